"""Page 1: the answer, one chart, the report card and what to do next."""

from __future__ import annotations

from dataclasses import replace

from reportgen import formatting as show
from reportgen.document import (
    Block,
    Bullets,
    Card,
    Figure,
    Heading,
    KeyFigure,
    KeyFigures,
    Mark,
    Paragraph,
    Plot,
    Section,
)
from reportgen.wording.answer import answer_paragraphs, headline, lead_effect, moved, rows_sentence, strongest
from reportgen.wording.card import next_steps, report_card
from reportgen.wording.phrases import Words
from reportgen.wording.plots import axis_for, bars_caption, effect_bars

BARS = 6


def section(words: Words) -> Section:
    lead, rest = answer_paragraphs(words)
    blocks: list[Block | None] = [
        KeyFigures(tuple(_key_figures(words))),
        Paragraph(lead, "lead"),
        Paragraph(rest),
        _chart(words),
        Heading("How far to trust it"),
        Card(tuple(report_card(words).values())),
        Heading("What to do next"),
        Bullets(tuple(next_steps(words))),
        Paragraph(rows_sentence(words), "note"),
    ]
    return Section("answer", "The answer", headline(words), tuple(filter(None, blocks)))


def _key_figures(words: Words) -> list[KeyFigure]:
    results, figures = words.results, []
    answer, clear = results.answer, strongest(results)
    effect = answer.effect if answer else lead_effect(clear[0]) if clear else None
    if effect:
        label = "Like with like" if answer and answer.alone else words.short_change(effect.change)
        note = "an exact fit" if words.exact else f"{words.range_name}: {words.span(effect)}"
        figures.append(KeyFigure(label, words.size(effect), note))
    if answer and answer.alone:
        figures.append(KeyFigure("At face value", words.size(answer.alone), "with nothing held constant"))
    elif results.validation and results.outcome.kind != "share" and not words.exact:
        miss = show.gap(results.validation.held_out.typical_miss, results.outcome)
        figures.append(KeyFigure("Typical miss", miss, f"when predicting an unseen {words.row}"))
    average = f"average {words.outcome}: {show.level(results.outcome.mean, results.outcome)}"
    return [*figures, KeyFigure(f"{show.capital(words.rows)} used", f"{results.model.n:,}", average)]


def _chart(words: Words) -> Figure | None:
    results = words.results
    rungs = [rung for rung in results.ladder if rung.effect]
    if results.answer and len(rungs) > 1:
        if len(rungs) > 7:  # the section on the ladder lists them all
            rungs = [rung for i, rung in enumerate(rungs) if i < 3 or i >= len(rungs) - 3 or rung.reported]
        rows = [(rung.name, rung.effect) for rung in rungs if rung.effect]
        verb = "changes" if any(moved(rows[0][1], effect) for _, effect in rows) else "holds steady"
        title = (
            f"The figure for {words.change(results.answer.effect.change)} {verb} from one model to the next"
        )
        strong = next((i for i, rung in enumerate(rungs) if rung.reported), None)
        return Figure(title, (effect_bars(words, rows, strong, roomy=len(rows) < 5),), bars_caption(words))
    if results.relation:
        (points, line), column = results.relation, results.associations[0].variable
        marks = Mark("points", points.x, points.y), Mark("line", line.x, line.y, series=0)
        plot = Plot(
            axis_for(results.variables[column]),
            axis_for(results.outcome),
            marks,
            width="full",
            zero=False,
            height=185,
        )
        title = show.capital(f"{words.outcome} against {words.label(column)}, with the model's line")
        return Figure(title, (plot,), f"Each dot is one {words.row}.")
    rows = top_effects(words)
    if not rows:
        return None
    title = "The strongest associations" if len(rows) == BARS else f"What goes with {words.outcome}"
    return Figure(title, (replace(effect_bars(words, rows), roomy=len(rows) < 5),), bars_caption(words))


def top_effects(words: Words) -> list:
    """One bar for each variable, or for each level where there is room."""
    found = [each for each in words.results.associations if each.effects]
    effects = [effect for each in found for effect in each.effects]
    if len(effects) > BARS:
        effects = (
            list(map(lead_effect, found)) if len(found) > 1 else sorted(effects, key=lambda e: e.p_value)
        )
    return [(words.short_change(effect.change), effect) for effect in effects[:BARS]]
