"""Why the number moves: the models side by side, and the variables that account for each shift."""

from __future__ import annotations

import math
from itertools import pairwise

from reportgen.document import Axis, Block, Bullets, Cell, Figure, Mark, Paragraph, Plot, ReportTable, Section
from reportgen.phrasing import numbers as show
from reportgen.phrasing.grammar import capital, sentences
from reportgen.results import Rung, Shift
from reportgen.wording.cells import ratio
from reportgen.wording.words import Words


def section(words: Words) -> Section | None:
    ladder, answer = words.results.ladder, words.results.answer
    if not ladder or len(words.results.models) == 1:
        return None
    steps = tuple(text for before, after in pairwise(ladder) if (text := _step(words, before, after)))
    blocks: list[Block] = [
        Paragraph(
            f"Every model uses the same {words.rows}, so each change comes from the model alone.", "intro"
        )
    ]
    blocks += [Bullets(steps)] if steps else []
    best = max(ladder, key=lambda rung: rung.adj_r2 if math.isnan(rung.held_out_r2) else rung.held_out_r2)
    title = f"“{best.name}” {'fits' if math.isnan(best.held_out_r2) else 'predicts'} best"
    blocks.append(_staircase(words, title))
    return Section(
        "ladder", "Why the number moves" if answer else "The models compared", title, (*blocks, _table(words))
    )


def _step(words: Words, before: Rung, after: Rung) -> str:
    opening = f"{after.name}: " + (f"adding {words.labels(after.added, 4)}" if after.added else "this")
    if not (before.effect and after.effect):
        comparable = before.logged == after.logged and not math.isnan(before.r2 + after.r2)
        return (
            f"{opening} takes R² from {show.percent(before.r2)} to {show.percent(after.r2)}."
            if comparable
            else ""
        )
    old, new, change = words.size(before.effect), words.size(after.effect), after.effect.change
    if before.logged != after.logged:
        return f"{opening} gives {new}."
    if not after.moved:
        return f"{opening} changes the figure little, to {new}."
    shift = next((each for each in after.shifts[:1] if each.variable != change.variable), None)
    companion = shift and _travels_with(words, shift)
    also = f"{capital(words.change(change))} also goes with {companion}." if companion else None
    return sentences(f"{opening} moves the figure from {old} to {new}.", also)


def _travels_with(words: Words, shift: Shift) -> str:
    """'470 sq ft higher floor space', for a number that differs with the focus."""
    variable = words.variables[shift.variable]
    if math.isnan(shift.travels):
        return f"a different mix of {variable.label}"
    size, way = show.gap(abs(shift.travels), variable), words.way(shift.travels, variable)
    return (
        f"{variable.label} being {size} {way}"
        if way in ("earlier", "later")
        else f"{size} {way} {variable.label}"
    )


def _staircase(words: Words, title: str) -> Figure:
    ladder = words.results.ladder
    lines = {
        "R²": [r.r2 for r in ladder],
        "Adjusted R²": [r.adj_r2 for r in ladder],
        "Held-out R²": [r.held_out_r2 for r in ladder],
    }
    marks = [
        Mark("line", range(len(ladder)), [max(value, -1) for value in values], series=i, label=label)
        for i, (label, values) in enumerate(lines.items())
        if not all(map(math.isnan, values))
    ]
    caption = "R² never falls as variables are added. Held-out R² does, when they add only noise."
    if len({rung.logged for rung in ladder}) > 1:
        caption = (
            "R² does not compare between a log and a level model. "
            "Held-out R² is in the outcome's units, and does."
        )
    x = Axis("Model", names=tuple(str(i + 1) for i in range(len(ladder))))
    return Figure(
        title,
        (Plot(x, Axis("Variation explained", "percent", "%"), tuple(marks), width="full", height=125),),
        caption,
    )


def _table(words: Words) -> ReportTable:
    ladder, focus = words.results.ladder, words.results.answer is not None
    measures = {"R²": "r2", "Adjusted R²": "adj_r2"} if words.linear else {}
    measures["Held-out R²"] = "held_out_r2"
    rows: list[tuple[Cell, ...]] = [
        (
            f"{i + 1}. {rung.name}",
            *(words.cells(rung.effect) if focus else ()),
            *(ratio(getattr(rung, key)) for key in measures.values()),
            f"F test, p {'' if rung.test.p_value < 0.001 else '= '}{show.p_value(rung.test.p_value)}"
            if rung.test
            else "",
        )
        for i, rung in enumerate(ladder)
    ]
    header = (
        "Model",
        *(("Estimate", "Low", "High") if focus else ()),
        *measures,
        "Do the added variables help?",
    )
    caption = sentences(
        "The reported model is in bold. "
        "The last column tests the variables that a model adds to the one above",
        "(it says nothing of the estimate)." if focus else "it.",
        "For a log model, R² is of the log, and held-out R² of the outcome itself."
        if any(r.logged for r in ladder)
        else None,
    )
    strong = next(i for i, rung in enumerate(ladder) if rung.reported)
    return ReportTable(
        "ladder",
        f"The models side by side{words.effects_in_units() if focus else ''}",
        header,
        tuple(rows),
        caption,
        strong,
    )
