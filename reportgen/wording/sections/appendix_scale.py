"""For the analyst: level against log, measure by measure."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Cell, ReportTable
from reportgen.results import LogVsLevel, ScaleForm
from reportgen.wording import numbers as show
from reportgen.wording.cells import figure
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say

MEASURES = ("mean_miss", "rmse", "aic", "coverage", "patterns")


def scale_tables(words: Phrases) -> Iterator[ReportTable]:
    found = words.results.model.log_vs_level
    if found is None or found.recommendation is None:
        return
    yield _measures(words, found)
    yield from _both_ways(words, found)
    if len(found.forms) == 4:
        yield _four_forms(words, found)


def _measures(words: Phrases, found: LogVsLevel) -> ReportTable:
    level, log = (_figures(words, form) for form in found.forms[:2])
    rows = []
    for key in MEASURES:
        if vote := found.votes.get(key):
            name = say(f"scale.measure.{key}", rows=words.rows)
            rows.append((name, level[key], log[key], say(f"scale.side.{vote}")))
    header = (
        say("scale.table.measure"),
        say("scale.side.level"),
        say("scale.side.log"),
        say("scale.table.better"),
    )
    caption = paragraph(
        found.reason,
        say("scale.table.close") if "either" in found.votes.values() else None,
        _multiplier(words, found),
    )
    return ReportTable("level against log", say("scale.table.title"), header, tuple(rows), caption)


def _figures(words: Phrases, form: ScaleForm) -> dict[str, Cell]:
    patterns = listed([say(f"scale.pattern.{name}") for name in form.patterns])
    lowest, highest = min(form.coverage, default=math.nan), max(form.coverage, default=math.nan)
    return {
        "mean_miss": words.amount(form.accuracy.mean_miss),
        "rmse": words.amount(form.accuracy.rmse),
        "aic": figure(form.aic),
        "coverage": say("phrases.range.span", low=show.percent(lowest), high=show.percent(highest)),
        "patterns": patterns or say("scale.pattern.none"),
    }


def _multiplier(words: Phrases, found: LogVsLevel) -> str | None:
    """What one percentage comes to, where the outcome is lowest and where it is highest."""
    if len(found.multiplier) < 2:
        return None
    low, *_, high = sorted(found.multiplier, key=lambda effect: effect.base)
    if by := found.multiplier_by:
        here, there = words.where(by, low.at), words.where(by, high.at)
    else:
        here, there = (say(f"scale.where.{effect.at}") for effect in (low, high))
    sizes = {"percent": words.size(low, True), "low": words.size(low, False), "high": words.size(high, False)}
    return say(
        "scale.multiplier", difference=words.difference_in(low.change), here=here, there=there, **sizes
    )


def _both_ways(words: Phrases, found: LogVsLevel) -> Iterator[ReportTable]:
    level, log = found.forms[:2]
    percentages = {effect.change: effect for effect in log.effects}
    rows = []
    for amount in level.effects:
        if percent := percentages.get(amount.change):
            as_amount = words.cell(amount, False), words.span(amount, False)
            as_percent = words.cell(percent, True), words.span(percent, True)
            rows.append((words.comparison(amount.change), *as_amount, *as_percent))
    if rows:
        keys = "comparison", "amount", "amount_range", "percent", "percent_range"
        header = tuple(say(f"scale.both_ways.{key}") for key in keys)
        yield ReportTable("both ways", say("scale.both_ways.title"), header, tuple(rows), printed=False)


def _four_forms(words: Phrases, found: LogVsLevel) -> ReportTable:
    forms = sorted(found.forms, key=lambda form: form.name.split("-")[::-1])
    column = next((effect.change.variable for effect in found.forms[-1].effects), None)
    rows = []
    for form in forms:
        misses = words.amount(form.accuracy.mean_miss), words.amount(form.accuracy.rmse)
        rows.append(
            (say(f"scale.form.{form.name}"), _reading(words, form, column), *misses, figure(form.aic))
        )
    header = tuple(say(f"scale.forms.{key}") for key in ("form", "reads", "miss", "rmse", "aic"))
    best = forms.index(min(forms, key=lambda form: form.aic))
    title, caption = say("scale.forms.title"), say("scale.forms.caption")
    return ReportTable("four forms", title, header, tuple(rows), caption, best)


def _reading(words: Phrases, form: ScaleForm, column: str | None) -> str:
    effect = next((each for each in form.effects if each.change.variable == column), None)
    if effect is None:
        return ""
    size = words.size(effect, form.name.startswith("log"))
    return say("scale.forms.reading", comparison=words.comparison(effect.change), size=size)
