"""What goes with the outcome: a sentence for each variable, and charts of those that need one."""

from __future__ import annotations

from reportgen.document import Block, Bullets, Figure, Paragraph, ReportTable, Section
from reportgen.phrasing.associations import association_sentence
from reportgen.phrasing.grammar import agree, capital, count, sentences
from reportgen.phrasing.numbers import percent
from reportgen.results import Association, Slopes
from reportgen.wording.cells import chance
from reportgen.wording.charts.effects import bars_caption, effect_bars, shares_figure, slopes_figure
from reportgen.wording.charts.outcome import over_time_figure
from reportgen.wording.words import Words

SENTENCES = 12
FEW_LEVELS = 2  # which a sentence gives in full
LEVELS_IN_A_COLUMN = 14
FIGURES = 3  # of each kind; the appendix has every effect


def section(words: Words) -> Section | None:
    results, found = words.results, words.ranked
    if not found or (
        len(found) == 1
        and len(found[0].effects) <= 6
        and not (found[0].slopes or found[0].blank or results.over_time)
    ):
        return None
    alike = f"Each figure compares {words.rows} that are alike in the model's other variables."
    blocks: list[Block] = [Paragraph(alike, "intro")] if len(found) > 1 else []
    blocks.append(
        Bullets(
            tuple(
                sentences(association_sentence(words, each), _blank(words, each))
                for each in found[:SENTENCES]
            )
        )
    )
    if len(found) > SENTENCES:
        blocks.append(
            Paragraph(f"The appendix has {count(len(found) - SENTENCES, 'weaker variables')}.", "note")
        )
    return Section(
        "effects", f"What goes with {words.the_outcome}", _title(words), (*blocks, *_figures(words))
    )


def _figures(words: Words) -> list[Block]:
    results, found, blocks = words.results, words.ranked, list[Block]()
    if len(results.shares) > 1:
        blocks.append(shares_figure(words))
    blocks += [_levels(words, each) for each in found if len(each.effects) > FEW_LEVELS][:FIGURES]
    varying = [slopes for each in found for slopes in each.slopes if slopes.lines]
    for i, slopes in enumerate(varying[:FIGURES]):
        if slopes is not None:
            blocks.append(slopes_figure(words, slopes))
        if slopes.by != slopes.effects[0].change.variable:
            blocks.append(_slopes_table(words, slopes, i))
    if results.over_time and not (results.answer and results.answer.effect.change.together):
        blocks.append(over_time_figure(words, *results.over_time))
    return blocks


def _title(words: Words) -> str:
    shares, clear = words.results.shares, {each.variable for each in words.strongest}
    if not (top := next((share for share in shares if clear & set(share.variables)), None)):
        return f"No variable clearly goes with {words.the_outcome}"
    names = words.labels(top.variables, 3)
    if len(shares) == 1:
        return f"How {words.outcome_verb('varies', 'vary')} with {names}"
    if top is not shares[0]:
        return f"The clearest link is with {names}"
    return capital(
        f"{names} {agree(len(top.variables) > 1, 'explains', 'explain')} the most about {words.the_outcome}"
    )


def _blank(words: Words, association: Association) -> str:
    if not (effect := association.blank):
        return ""
    blanks = words.count(words.variables[association.variable].blanks)
    return (
        f"Where it is blank ({blanks}), we find {words.with_range(effect)} compared with an average value; "
        f"marking the blanks explains a further {percent(association.blank_r2)} of the variation."
    )


def _levels(words: Words, association: Association) -> Figure:
    column, ordered = association.variable, sorted(association.effects, key=lambda effect: -effect.estimate)
    rows = [(words.level(column, effect.change.level), effect) for effect in ordered]
    label, reference = words.label(column), words.level(column, ordered[0].change.reference)
    clear = sum(bool(effect.direction) for effect in ordered)
    title = capital(
        f"{label}: {clear or 'none'} of {len(ordered)} {agree(clear > 1, 'differs', 'differ')} "
        f"clearly from {reference}"
    )
    title = title if association.clear else f"No clear difference by {label}, against {reference}"
    if len(rows) <= LEVELS_IN_A_COLUMN * 3 // 4:
        return Figure(title, (effect_bars(words, rows),), bars_caption(words))
    half = min((len(rows) + 1) // 2, LEVELS_IN_A_COLUMN)
    sides = rows[:half], rows[max(half, len(rows) - half) :]
    measures = [words.measure(effect) for side in sides for _, effect in side]
    limits = min(each.low for each in measures), max(each.high for each in measures)
    some = f"The {half} highest and {half} lowest of {len(rows)} are shown." if len(rows) > 2 * half else None
    charts = tuple(effect_bars(words, side, width="half", limits=limits) for side in sides)
    return Figure(title, charts, sentences(bars_caption(words), some))


def _slopes_table(words: Words, slopes: Slopes, index: int) -> ReportTable:
    by = words.label(slopes.by)
    rows = tuple(
        (words.value(slopes.by, e.at), *words.cells(e, False), words.cell(e, True) if e.percent else "")
        for e in slopes.effects
    )
    title = capital(f"{words.change(slopes.effects[0].change)}, by {by}{words.in_units()}")
    test = f"Test that the slopes are all the same: p-value {chance(slopes.p_value)}."
    return ReportTable(
        f"slopes {index + 1}",
        title,
        (capital(by), "Amount", "Low", "High", "Percent"),
        rows,
        test if slopes.p_value >= 0 else "",
    )
