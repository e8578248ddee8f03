"""Page 1: the answer, one chart, the report card and what to do next."""

from __future__ import annotations

import math
import re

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
from reportgen.results import Effect, Rung, Slopes
from reportgen.wording.answer import answer_paragraphs, moved
from reportgen.wording.associations import lead_effect, ranked
from reportgen.wording.card import report_card
from reportgen.wording.headline import headline, headline_effect
from reportgen.wording.next_steps import next_steps
from reportgen.wording.phrases import Words
from reportgen.wording.plots import axis_for, bars_caption, effect_bars, slopes_figure
from reportgen.wording.rows import rows_sentence

BARS = 6
# In points: what is left of the page after the key figures, the headings and a chart's title and caption.
ROOM = {"A4": 545, "Letter": 510}
CHART_HEIGHTS = (105, 235)


def section(words: Words) -> Section:
    title, (lead, rest) = headline(words), answer_paragraphs(words)
    card, steps, rows = tuple(report_card(words).values()), tuple(next_steps(words)), rows_sentence(words)
    rows += " A miss is the gap between an actual value and the model's prediction."
    rows += " Percentages compare geometric means, which extreme values sway less." * words.logged
    # The chart takes the room that is left. Each text has its letters to a line, line height and spacing.
    texts = [
        (words.results.title, 44, 26, 0),
        (title, 66, 18, 0),
        (lead, 103, 14.6, 6),
        (rest, 112, 13.5, 6),
        (rows, 130, 11, 3),
    ]
    texts += [(f"{v.title}. {v.text}", 104, 12.1, 6) for v in card] + [(step, 108, 13.5, 2) for step in steps]
    room = ROOM[words.results.style.paper] - sum(
        math.ceil(len(t) / per) * line + gap for t, per, line, gap in texts
    )
    blocks: list[Block | None] = [
        KeyFigures(tuple(_key_figures(words))),
        Paragraph(lead, "lead"),
        Paragraph(rest),
        _chart(words, min(max(room, CHART_HEIGHTS[0]), CHART_HEIGHTS[1])),
        Heading("How far to trust it"),
        Card(card),
        Heading("What to do next"),
        Bullets(steps),
        Paragraph(rows, "note"),
    ]
    # If it may spill over, the next section follows on, and leaves no page nearly empty.
    fits = room > CHART_HEIGHTS[0] + 15 and "answer" not in words.results.style.notes
    return Section("answer", "The answer", title, tuple(filter(None, blocks)), own_page=fits)


def featured_slopes(words: Words) -> Slopes | None:
    """Where the spec has no ladder, the way in which the answer varies makes the better picture."""
    if not words.results.answer or len(words.results.models) > 1:
        return None
    return next((slopes for slopes in words.results.associations[0].slopes if slopes.lines), None)


def _key_figures(words: Words) -> list[KeyFigure]:
    results, figures = words.results, []
    answer, effect = results.answer, headline_effect(words)
    if effect:
        label = "Like with like" if answer and answer.alone else words.short_change(effect.change)
        label += "" if effect.amount.direction else ": no clear difference"
        note = "an exact fit" if words.exact else f"{words.range_name}: {words.span(effect)}"
        figures.append(KeyFigure(label, words.size(effect), note))
    if answer and answer.alone:
        figures.append(KeyFigure("At face value", words.size(answer.alone), "with nothing held constant"))
    elif results.validation and not words.exact:
        measure, miss = show.usual_miss(results.validation.held_out, results.outcome)
        note = f"when predicting an unseen {words.row}"
        figures.append(KeyFigure(f"{measure.capitalize()} miss", show.gap(miss, results.outcome), note))
    average = f"average {words.outcome}: {show.level(results.outcome.mean, results.outcome)}"
    return [*figures, KeyFigure(f"{show.capital(words.rows)} used", f"{results.model.n:,}", average)]


def _rung_label(words: Words, rung: Rung) -> str:
    """'Model 3' tells the reader nothing, so a model with no name is known by what it adds."""
    if not re.fullmatch(r"Model \d+", rung.name):
        return rung.name
    if rung is words.results.ladder[0]:
        return show.capital(words.labels(rung.added, 2)) + " alone" * (len(rung.added) == 1)
    return f"Adding {words.labels(rung.added, 2)}" if rung.added and rung.test else rung.name


def _chart(words: Words, height: float) -> Figure | None:
    results = words.results
    if slopes := featured_slopes(words):
        return slopes_figure(words, slopes, max(height, 135))
    rungs = [rung for rung in results.ladder if rung.effect]
    if results.answer and len(rungs) > 1:
        if len(rungs) > 7:  # the section on the ladder lists them all
            rungs = [rung for i, rung in enumerate(rungs) if i < 3 or i >= len(rungs) - 3 or rung.reported]
        rows = [(_rung_label(words, rung), rung.effect) for rung in rungs if rung.effect]
        verb = "changes" if any(moved(rows[0][1], effect) for _, effect in rows) else "holds steady"
        title = (
            f"The figure for {words.change(results.answer.effect.change)} {verb} from one model to the next"
        )
        strong = next((i for i, rung in enumerate(rungs) if rung.reported), None)
        return Figure(
            title, (effect_bars(words, rows, strong, pitch=_pitch(height, rows)),), bars_caption(words)
        )
    if results.relation:
        (points, line), column = results.relation, results.associations[0].variable
        marks = Mark("points", points.x, points.y), Mark("line", line.x, line.y, series=0)
        plot = Plot(
            axis_for(results.variables[column]),
            axis_for(results.outcome),
            marks,
            width="full",
            zero=False,
            height=height,
        )
        title = show.capital(f"{words.outcome} against {words.label(column)}, with the model's line")
        return Figure(title, (plot,), f"Each dot is one {words.row}.")
    rows = _top_effects(words)
    if not rows:
        return None
    title = (
        ("The variables that explain most, the clear ones first")
        if len(rows) == BARS
        else f"What goes with {words.outcome}"
    )
    return Figure(title, (effect_bars(words, rows, pitch=_pitch(height, rows)),), bars_caption(words))


def _pitch(height: float, rows: list[tuple[str, Effect]]) -> float:
    return min((height - 27) / len(rows), 42)


def _top_effects(words: Words) -> list[tuple[str, Effect]]:
    """One bar for each variable, or for each level where there is room."""
    found = [each for each in ranked(words) if each.effects]
    effects = [effect for each in found for effect in each.effects]
    if len(effects) > BARS:
        effects = (
            list(map(lead_effect, found)) if len(found) > 1 else sorted(effects, key=lambda e: e.p_value)
        )
    return [(words.short_change(effect.change), effect) for effect in effects[:BARS]]
