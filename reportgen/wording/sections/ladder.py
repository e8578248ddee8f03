"""Why the number moves: the models side by side, and the variables that account for each shift."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from reportgen.document import Axis, Bars, Block, Bullets, Cell, Figure, Mark, Paragraph, Plot, Section, Table
from reportgen.formatting import capital, gap, percent
from reportgen.results import Answer, Rung
from reportgen.wording.answer import main_shifts, moved, travels_with
from reportgen.wording.phrases import Words, chance, ratio
from reportgen.wording.plots import ROOMY, axis_for, solid


def section(words: Words) -> Section | None:
    ladder, answer = words.results.ladder, words.results.answer
    if not ladder:
        return None
    steps = tuple(text for before, after in pairwise(ladder) if (text := _step(words, before, after)))
    blocks: list[Block] = [
        Paragraph(f"Every model uses the same {words.rows}, so each change comes from the model alone.")
    ]
    blocks += [Bullets(steps)] if steps else []
    chosen = None
    if answer and answer.alone and moved(answer.alone, answer.effect):
        chosen = main_shifts(answer.shifts, answer.variable)
    blocks += _stand_in(words, chosen[0].variable) if chosen else ()
    best = max(ladder, key=lambda rung: rung.adj_r2 if math.isnan(rung.held_out_r2) else rung.held_out_r2)
    title = f"“{best.name}” {'fits' if math.isnan(best.held_out_r2) else 'predicts'} best"
    blocks += [*_figure(words, title), _table(words)]
    if answer and answer.alone:
        title = (
            "The figure moves little as more is held constant"
            if chosen is None
            else "The figure depends on what is held constant"
        )
        title = (
            f"The figure moves mainly because of {words.labels([s.variable for s in chosen])}"
            if chosen
            else title
        )
    return Section(
        "ladder", "Why the number moves" if answer else "The models compared", title, tuple(blocks)
    )


def _figure(words: Words, title: str) -> Iterator[Figure]:
    ladder = words.results.ladder
    charts: list[Bars | Plot] = [*_shifts(words, words.results.answer)]
    caption = "Each bar is the part of the change that one variable accounts for. " * bool(charts)
    title = "What moves the figure, from face value to like with like" if charts else title
    if len(words.results.models) > 1:
        charts.append(_staircase(ladder))
        if len({rung.logged for rung in ladder}) > 1:
            caption += (
                "R² does not compare between a log and a level model. "
                "Held-out R² is in the outcome's units, and does."
            )
        else:
            caption += "R² never falls as variables are added. Held-out R² does, when they add only noise."
    if len(charts) == 1:
        charts = [replace(charts[0], width="full", title="")]
    if charts:
        yield Figure(title, tuple(charts), caption)


def _step(words: Words, before: Rung, after: Rung) -> str:
    opening = f"{after.name}: " + (f"adding {words.labels(after.added, 4)}" if after.added else "this")
    if not (before.effect and after.effect):
        if before.logged != after.logged:
            return ""
        return f"{opening} takes R² from {percent(before.r2)} to {percent(after.r2)}."
    old, new = words.size(before.effect), words.size(after.effect)
    if before.logged != after.logged or not moved(before.effect, after.effect):
        return (
            f"{opening} {'gives' if before.logged != after.logged else 'changes the figure little, to'} "
            f"{new}."
        )
    text = f"{opening} moves the figure from {old} to {new}."
    change = after.effect.change
    for shift in main_shifts(after.shifts, change.variable)[:1]:
        if companion := travels_with(words, shift, sized=True):
            return f"{text} {capital(words.change(change))} also goes with {companion}."
        return f"{text} {capital(words.labels([change.variable, shift.variable]))} go hand in hand."
    return text


def _stand_in(words: Words, cause: str) -> Iterator[Paragraph]:
    """The main cause of the whole change may move nothing at its own step."""
    moved_earlier = False
    for before, after in pairwise(words.results.ladder):
        if not (before.effect and after.effect and after.test):
            continue
        moves = moved(before.effect, after.effect)
        if cause in after.added:
            if moved_earlier and not moves:
                label = words.label(cause)
                yield Paragraph(
                    f"Adding {label} changes little only because an earlier variable stood in for it."
                )
            return
        moved_earlier |= moves


def _shifts(words: Words, answer: Answer | None) -> Iterator[Bars]:
    if not (answer and answer.alone and len(answer.shifts) > 1 and moved(answer.alone, answer.effect)):
        return
    # Each share of the whole change, so that percentages add up too.
    total = words.measure(answer.effect).estimate - words.measure(answer.alone).estimate
    largest = sorted(answer.shifts, key=lambda shift: -abs(shift.share))[:7]
    outcome = words.results.outcome
    texts = [
        percent(s.share * total, True)[:-1]
        if words.logged
        else gap(s.share * total, outcome, signed=True, unit=False)
        for s in largest
    ]
    bars = [
        solid(
            "Its own shape" if s.variable == answer.variable else capital(words.label(s.variable)),
            s.share * total,
            text,
        )
        for s, text in zip(largest, texts, strict=True)
    ]
    axis = (
        Axis("Percentage points", "percent", signed=True)
        if words.logged
        else axis_for(outcome, "Change in the figure", True)
    )
    yield Bars(axis, tuple(bars), "Each variable's part", "half", pitch=ROOMY if len(bars) < 6 else None)


def _staircase(ladder: tuple[Rung, ...]) -> Plot:
    lines = {
        "R²": [r.r2 for r in ladder],
        "Adjusted": [r.adj_r2 for r in ladder],
        "Held-out": [r.held_out_r2 for r in ladder],
    }
    marks = [
        Mark("line", range(len(ladder)), [max(value, -1) for value in values], series=i, label=label)
        for i, (label, values) in enumerate(lines.items())
        if not all(map(math.isnan, values))
    ]
    x = Axis("Model", names=tuple(str(i + 1) for i in range(len(ladder))))
    return Plot(x, Axis("", "percent", "%"), tuple(marks), "Variation explained", height=140)


def _table(words: Words) -> Table:
    ladder, focus = words.results.ladder, words.results.answer is not None
    rows: list[tuple[Cell, ...]] = [
        (
            f"{i + 1}. {rung.name}",
            *(words.cells(rung.effect) if focus else ()),
            *map(ratio, (rung.r2, rung.adj_r2, rung.held_out_r2)),
            chance(rung.test.p_value) if rung.test else "",
        )
        for i, rung in enumerate(ladder)
    ]
    header = (
        "Model",
        *(("Estimate", "Low", "High") if focus else ()),
        "R²",
        "Adjusted R²",
        "Held-out R²",
        "p-value",
    )
    caption = (
        "The reported model is in bold. A p-value under 0.05 says that a model adds something to "
        "the one above."
    )
    if any(rung.logged for rung in ladder):
        caption += (
            " For a log model, R² is of the log, and held-out R² of the outcome itself, so the two differ."
        )
    strong = next(i for i, rung in enumerate(ladder) if rung.reported)
    units = words.in_units() if focus and not words.logged else ""
    return Table("ladder", f"The models side by side{units}", header, tuple(rows), caption, strong)
