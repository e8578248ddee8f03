"""The spec's several models, side by side."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.document import Axis, Bar, Bars, Cell, Figure, ReportTable, Section
from reportgen.results import EffectDetails, Range, Rung
from reportgen.wording import cells
from reportgen.wording.axes import effect_axis
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say

MOST_NAMED = 3


def section(words: Phrases) -> Section | None:
    ladder = words.results.ladder
    if not ladder or len(words.results.models) == 1:
        return None
    if any(rung.effect for rung in ladder):
        title, figures = _steps_title(ladder), [_answers(words)]
    elif tested := [rung for rung in ladder if math.isfinite(rung.held_out_miss)]:
        best = min(tested, key=lambda rung: rung.held_out_miss)
        title, figures = say("ladder.title.best", name=best.name), [_misses(words, tested)]
    else:
        title, figures = say("ladder.title.neutral"), []
    table = replace(_table(words), printed=not figures)
    return Section("ladder", say("ladder.name"), title, (*figures, table))


def _steps_title(ladder: tuple[Rung, ...]) -> str:
    if moved := [rung for rung in ladder if rung.moved]:
        nested = all(rung.test for rung in moved)
        return say("ladder.title.moves" if nested else "ladder.title.differs")
    comparable = len({rung.logged for rung in ladder}) == 1 and all(rung.effect for rung in ladder)
    return say("ladder.title.steady" if comparable else "ladder.title.neutral")


def _answers(words: Phrases) -> Figure:
    ladder, details = words.results.ladder, words.results.details
    effects = [(rung, rung.effect) for rung in ladder if rung.effect]
    bars = []
    for rung, effect in effects:
        miss = "" if math.isnan(rung.held_out_miss) else words.amount(rung.held_out_miss).text
        size = words.size(effect, unit=False)
        bars.append(Bar(_label(words, rung), words.measure(effect), size, rung.reported, aside=miss))
    over_misses = say("health.average_miss", rows=words.rows) if any(bar.aside for bar in bars) else ""
    chart = Bars(effect_axis(words), tuple(bars), columns=("", over_misses))
    # A step's size depends on the order of the models. Page 1's decomposition does not.
    credit = None
    if isinstance(details, EffectDetails) and details.movers:
        credit = say("ladder.credit", movers=words.labels(details.movers))
    caption = paragraph(say("ladder.reported"), say("ladder.ranges", range=words.range_name), credit)
    title = say("ladder.chart", comparison=words.comparison(effects[0][1].change))
    return Figure(title, (chart,), caption)


def _misses(words: Phrases, tested: list[Rung]) -> Figure:
    bars = []
    for rung in tested:
        miss = words.amount(rung.held_out_miss)
        bars.append(Bar(_label(words, rung), Range(miss.value, math.nan, math.nan), miss.text, rung.reported))
    title = say("health.average_miss", rows=words.rows)
    return Figure(title, (Bars(Axis(), tuple(bars)),), say("ladder.reported"))


def _label(words: Phrases, rung: Rung) -> str:
    """A model with no name of its own also says what it adds."""
    if rung.named or not rung.added:
        return rung.name
    names = {"name": rung.name, "labels": words.labels(rung.added, MOST_NAMED)}
    if rung is words.results.ladder[0]:
        return say("ladder.first", **names)
    return say("ladder.adding", **names) if rung.test else rung.name


def _table(words: Phrases) -> ReportTable:
    ladder, answered = words.results.ladder, words.results.answer is not None
    rows: list[tuple[Cell, ...]] = []
    for rung in ladder:
        answer = words.cells(rung.effect) if answered else ()
        fit = (cells.ratio(value) for value in (rung.r2, rung.adj_r2, rung.held_out_r2))
        test = cells.chance(rung.test.p_value) if rung.test else ""
        rows.append((rung.name, *answer, *fit, words.amount(rung.held_out_miss), test))
    keys = ["model", "r2", "adjusted", "held_out", "miss", "test"]
    if answered:
        keys[1:1] = ["estimate", "low", "high"]
    header = tuple(say(f"ladder.column.{key}") for key in keys)
    logged = say("ladder.logged") if any(rung.logged for rung in ladder) else None
    strong = next(i for i, rung in enumerate(ladder) if rung.reported)
    caption = paragraph(say("ladder.test"), logged)
    return ReportTable("ladder", say("ladder.table"), header, tuple(rows), caption, strong)
