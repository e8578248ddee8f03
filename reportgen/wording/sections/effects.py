"""What goes with the outcome: a sentence and an interval for each variable."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.document import Axis, Bars, Block, Bullets, Figure, Paragraph, Section, Table
from reportgen.formatting import capital, count, percent
from reportgen.results import Association, Slopes
from reportgen.wording.associations import association_sentence, ranked, strongest
from reportgen.wording.phrases import Words, chance
from reportgen.wording.plots import bars_caption, effect_bars, slopes_figure, solid
from reportgen.wording.sections.first_page import BARS, featured_slopes

SENTENCES = 12
FEW_LEVELS = 3  # share a chart with the numbers
LEVELS_IN_A_COLUMN = 16
FIGURES = 3  # of each kind; the appendix has every effect


def section(words: Words) -> Section | None:
    results = words.results
    found = ranked(words)
    if not found or (
        len(found) == 1 and len(found[0].effects) <= BARS and not found[0].slopes and not found[0].blank
    ):
        return None
    clear = {each.variable for each in strongest(words)}
    top = next((share for share in results.shares if clear & set(share.variables)), None)
    title = f"No variable clearly goes with {words.outcome}"
    if top:
        names = words.labels(top.variables, 3)
        title = capital(f"{names} explain{'s' * (len(top.variables) == 1)} the most about {words.outcome}")
        title = title if top is results.shares[0] else f"The clearest link is with {names}"
    if len(results.shares) == 1 and top:
        title = f"How {words.outcome} varies with {words.labels(top.variables, 3)}"
    sentences = [association_sentence(words, each) + _blank(words, each) for each in found[:SENTENCES]]
    blocks: list[Block] = []
    if len(found) > 1:
        blocks.append(
            Paragraph(f"Each figure compares {words.rows} that are alike in the model's other variables.")
        )
    blocks.append(Bullets(tuple(sentences)))
    if len(found) > SENTENCES:
        blocks.append(
            Paragraph(
                f"{count(len(found) - SENTENCES, 'weaker variables')} not described here: see the appendix.",
                "note",
            )
        )
    blocks += _overview(words)
    blocks += [_levels(words, each) for each in found if len(each.effects) > FEW_LEVELS][:FIGURES]
    varying = [slopes for each in found for slopes in each.slopes if slopes.lines]
    for i, slopes in enumerate(varying[:FIGURES]):
        if slopes is not featured_slopes(words):
            blocks.append(slopes_figure(words, slopes))
        if slopes.by != slopes.effects[0].change.variable:
            blocks.append(_slopes_table(words, slopes, i))
    return Section("effects", f"What goes with {words.outcome}", title, tuple(blocks))


def _blank(words: Words, association: Association) -> str:
    if not (effect := association.blank):
        return ""
    blanks = count(words.results.variables[association.variable].blanks, words.rows)
    return (
        f" Where it is blank ({blanks}), we find {words.with_range(effect)} compared with an average value;"
        f" marking the blanks explains a further {percent(association.blank_r2)} of the variation."
    )


def _overview(words: Words) -> Iterator[Figure]:
    results = words.results
    few = [each for each in ranked(words)[:SENTENCES] if len(each.effects) <= FEW_LEVELS]
    rows = [(words.short_change(effect.change), effect) for each in few for effect in each.effects][:18]
    on_first_page = not results.answer and sum(len(each.effects) for each in results.associations) <= BARS
    if len(rows) > 1 and not on_first_page:
        clear = sum(bool(effect.amount.direction) for _, effect in rows)
        some = (
            "All these"
            if clear == len(rows)
            else f"{clear} of these {len(rows)}"
            if clear
            else "None of these"
        )
        title = f"{some} differences {'is' if clear < 2 else 'are'} clear"
        yield Figure(title, (effect_bars(words, rows),), bars_caption(words))
    if len(results.shares) > 1:
        bars = [solid(capital(words.labels(s.variables, 3)), s.r2, percent(s.r2)) for s in results.shares[:8]]
        scale = "the log of " * words.logged + words.outcome
        chart = Bars(Axis(f"Share of the variation in {scale}", "percent", "%"), tuple(bars))
        title = "How much each variable explains"
        caption = (
            "What overlapping variables explain in common is shared out between them. "
            f"The shares are measured on the {words.rows} that were fitted, not on unseen ones."
        )
        yield Figure(title, (chart,), caption + " The eight largest are shown." * (len(results.shares) > 8))


def _levels(words: Words, association: Association) -> Figure:
    ordered = sorted(association.effects, key=lambda effect: -effect.estimate)
    rows = [(str(effect.change.level), effect) for effect in ordered]
    label, reference = words.label(association.variable), ordered[0].change.reference
    clear = sum(bool(effect.amount.direction) for effect in ordered)
    title = capital(
        f"{label}: {clear or 'none'} of {len(ordered)} differ{'s' * (clear < 2)} clearly from {reference}"
    )
    if not words.is_clear(association.p_value):
        title = f"No clear difference by {label}"
    caption = bars_caption(words)
    if len(rows) <= LEVELS_IN_A_COLUMN * 3 // 4:
        return Figure(title, (effect_bars(words, rows),), caption)
    half = min((len(rows) + 1) // 2, LEVELS_IN_A_COLUMN)
    if len(rows) > 2 * half:
        caption += f" The {half} highest and {half} lowest of {len(rows)} are shown."
    sides = rows[:half], rows[max(half, len(rows) - half) :]
    limits = (
        min(words.measure(e).low for side in sides for _, e in side),
        max(words.measure(e).high for side in sides for _, e in side),
    )
    return Figure(
        title, tuple(effect_bars(words, side, width="half", limits=limits) for side in sides), caption
    )


def _slopes_table(words: Words, slopes: Slopes, index: int) -> Table:
    by = words.label(slopes.by)
    rows = tuple(
        (words.value(slopes.by, e.at), *words.cells(e, False), words.cells(e, True)[0] if e.percent else "")
        for e in slopes.effects
    )
    title = capital(f"{words.change(slopes.effects[0].change)}, by {by}{words.in_units()}")
    test = f"Test that the slopes are all the same: p-value {chance(slopes.p_value)}."
    return Table(f"slopes {index + 1}", title, (capital(by), "Amount", "Low", "High", "Percent"), rows, test)
