"""The second step of a private report: remove from Results all that is about single rows.

The first, in data/small_cells.py, has left no level or cell of under ten rows.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from reportgen.results.answers import (
    Answer,
    ChangeDetails,
    Details,
    PlainFigures,
    RolloutDetails,
    TrialDetails,
)
from reportgen.results.basics import SMALLEST_GROUP, Series, Variable
from reportgen.results.diagnosis import Scatter
from reportgen.results.editing import coarse, replace_each, with_options, with_spread_at
from reportgen.results.effects import Association
from reportgen.results.predictions import WhatIf
from reportgen.results.whole import Data, Group, Outcome, Results


def without_single_rows(results: Results) -> Results:
    groups = tuple(_group(group) for group in results.groups if group.results or group.rows >= SMALLEST_GROUP)
    outcomes = results.outcomes
    results = replace(results, groups=(), outcomes=(), shortlist=None, data=_data(results.data))
    results = replace_each(results, Variable, _variable)
    results = replace_each(results, PlainFigures, _plain_figures)
    results = replace_each(results, Answer, _answer)
    results = replace_each(results, RolloutDetails, _rollout)
    results = replace_each(results, Scatter, _scatter)
    results = replace_each(results, Series, lambda series: series.averages or series)
    results = _without_short_series(_without_unusual_rows(results))
    relation = results.relation
    if relation:
        relation = relation[0], _within(relation[1], results.variables[results.associations[0].variable])
    return replace(
        results,
        groups=groups,
        outcomes=tuple(_outcome(outcome, results) for outcome in outcomes),
        details=_details(results.details),
        relation=relation,
        associations=tuple(_association(each, results) for each in results.associations),
        what_if=results.what_if and _what_if(results.what_if, results),
    )


def _group(group: Group) -> Group:
    return replace(group, results=group.results and without_single_rows(group.results))


def _outcome(outcome: Outcome, own: Results) -> Outcome:
    """Two outcomes' rows may differ by one, whose predictors would follow from two sets of means."""
    found = without_single_rows(outcome.results)
    shared = {column: own.variables[column] for column in own.variables.keys() & found.variables.keys()}
    found = replace(found, variables=found.variables | shared, correlations=None, what_if=None)
    return replace(outcome, results=found)


def _details(details: Details) -> Details:
    """A small level of a baseline column goes with all the others, or it could be found by subtraction."""
    if not isinstance(details, TrialDetails):
        return details
    small = {each.variable for each in details.balance if min(each.rows, default=0) < SMALLEST_GROUP}
    return replace(details, balance=tuple(each for each in details.balance if each.variable not in small))


def _data(data: Data) -> Data:
    """A note on a column quotes its labels, however few rows have them. The fingerprint hashes rows."""
    return replace(
        data,
        notes=tuple(note for note in data.notes if note not in data.column_notes),
        announcements=tuple(note for note in data.announcements if note not in data.column_notes),
        column_notes=(),
        fingerprint=None,
        span=(math.nan, math.nan),
        row_marks=None,
    )


def _variable(variable: Variable) -> Variable:
    if variable.kind == "share":
        return variable
    return replace(variable, low=variable.inner_low, high=variable.inner_high)


def _plain_figures(plain: PlainFigures) -> PlainFigures:
    """A number's bands may be small, and one that is left out could be found by subtraction."""
    if plain.hidden or any(group.rows < SMALLEST_GROUP for group in plain.groups):
        return replace(plain, groups=())
    return plain


def _answer(answer: Answer) -> Answer:
    return replace(answer, periods=tuple(each for each in answer.periods if each.rows >= SMALLEST_GROUP))


def _rollout(details: RolloutDetails) -> RolloutDetails:
    if any(stage.rows < SMALLEST_GROUP for stage in details.stages):
        return replace(details, stages=())
    return details


def _scatter(scatter: Scatter) -> Scatter:
    if scatter.binned:
        return scatter
    return scatter.in_outline or replace(scatter, x=(), y=())


def _within(line: Series, variable: Variable) -> Series:
    """A model's line runs as far as the furthest rows."""
    if line.x[0] >= variable.low and line.x[-1] <= variable.high:
        return line
    first, last = np.clip([line.x[0], line.x[-1]], variable.low, variable.high)
    x = np.linspace(first, last, len(line.x))
    return Series(line.name, tuple(x.tolist()), tuple(np.interp(x, line.x, line.y).tolist()))


def _association(association: Association, results: Results) -> Association:
    variable, slopes = results.variables[association.variable], []
    for each in association.slopes:
        slopes.append(replace(each, lines=tuple(_within(line, variable) for line in each.lines)))
    return replace(association, slopes=tuple(slopes))


def _without_short_series(results: Results) -> Results:
    """Averages of ten rows may be too few to draw."""
    if results.over_time and len(results.over_time[0].x) < 4:
        results = replace(results, over_time=None)
    details = results.details
    if isinstance(details, ChangeDetails) and any(len(series.x) < 3 for series in details.over_time):
        results = replace(results, details=replace(details, over_time=()))
    return results


def _without_unusual_rows(results: Results) -> Results:
    if not (found := results.diagnostics):
        return results
    found = replace(
        found,
        influential=(),
        repeated_value=math.nan,
        quantiles=Series("quantiles", (), ()),
        leverage=Series("leverage", (), ()),
    )
    if found.unusual_rows >= SMALLEST_GROUP:
        return replace(results, diagnostics=found)
    # The figure without a few rows, taken from the one with them, gives their outcome.
    checks = []
    for check in results.checks:
        checks.append(replace(check, cured=None) if check.name in ("unusual_rows", "one_subject") else check)
    refits = tuple(each for each in results.refits if each.kind != "influence")
    found = replace(found, without_unusual=())
    return replace(results, diagnostics=found, checks=tuple(checks), refits=refits)


def _what_if(tables: WhatIf, results: Results) -> WhatIf | None:
    variables, absorbed = results.variables, {each.variable for each in results.model.absorbed}
    if any(control.variable in absorbed for control in tables.controls):
        return None  # it would hold the effect of each absorbed level, and those may be small
    tables = with_options(tables, lambda name, value: variables[name].low <= value <= variables[name].high)
    places, along = tables.predictor.spread_at, tables.predictor.spread_along
    if len(places) < 2 or (along and variables[along].levels):
        return tables
    # The outer places are the means of a row or two. The middle half of the list covers 70% of the rows.
    outer = len(places) // 4
    low, high = float(places[outer]), float(places[-1 - outer])
    if along:
        low, high = variables[along].low, variables[along].high
    return with_spread_at(tables, [coarse(place, high - low) for place in np.linspace(low, high, 20)])
