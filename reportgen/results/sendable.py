"""What any report may show of its Results. The rest is for the analyst, in results.json and the repr.
A shortlist stays, since the spec asked for it.

This is applied as a report is composed, and so also to a results.json of an earlier release.
"""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.results.basics import Variable
from reportgen.results.editing import coarse, replace_each, with_options, with_spread_at
from reportgen.results.effects import Alternative
from reportgen.results.predictions import Scenario, WhatIf
from reportgen.results.whole import Results

LONGEST_SCALE = 12  # the ends of a rating or of a small count are ordinary values


def sendable(results: Results) -> Results:
    diagnostics = results.diagnostics
    results = replace(
        results,
        diagnostics=diagnostics and replace(diagnostics, influential=(), repeated_value=math.nan),
        refits=_refits(results.refits),
        outcomes=tuple(replace(each, results=sendable(each.results)) for each in results.outcomes),
        scenarios=tuple(map(_scenario, results.scenarios)),
        what_if=results.what_if and _what_if(results.what_if, results.variables),
    )
    variables = replace_each(results.variables, Variable, _variable)
    return replace(results, outcome=_variable(results.outcome), variables=variables)


def _refits(refits: tuple[Alternative, ...]) -> tuple[Alternative, ...]:
    """An unused column that was tried is named only if it matters, or takes the answer out of its range."""
    shown = []
    for each in refits:
        unnamed = replace(each, variable=None, description="", formula="")
        shown.append(unnamed if each.kind == "column" and each.inside and not each.matters else each)
    return tuple(shown)


def _scenario(scenario: Scenario) -> Scenario:
    """A lag that was looked up is one row's exact value, and the worked terms would give it too."""
    if not scenario.looked_up:
        return scenario
    values = {column: value for column, value in scenario.values.items() if column not in scenario.looked_up}
    return replace(scenario, values=values, terms=())


def _has_own_extremes(variable: Variable) -> bool:
    """Whether its lowest and highest values may each be some one row's."""
    is_scale = variable.whole and variable.high - variable.low <= LONGEST_SCALE
    return variable.sd > 0 and not (is_scale or variable.levels or variable.labels)


def _variable(variable: Variable) -> Variable:
    """With round bounds in place of its extremes, unless ten rows share them."""
    if not _has_own_extremes(variable):
        return variable
    low, high = variable.low, variable.high
    step = 10.0 ** math.floor(math.log10(variable.sd))
    if low != variable.inner_low:
        low = step * (math.ceil(low / step) - 1)
        low = max(low, 0.0) if variable.low >= 0 else low
    if high != variable.inner_high:
        high = step * (math.floor(high / step) + 1)
    return replace(variable, low=low, high=high)


def _what_if(tables: WhatIf, variables: dict[str, Variable]) -> WhatIf:
    """Earlier releases ran each slider, and the table of the spread, out to the furthest row."""
    sliders = {control.variable for control in tables.controls if len(control.options) > 3}

    def offered(name: str, value: float) -> bool:
        variable = variables[name]
        if name not in sliders or not _has_own_extremes(variable):
            return True
        return value not in (variable.low, variable.high) or value in (
            variable.inner_low,
            variable.inner_high,
            coarse(value, variable.sd),
        )

    tables = with_options(tables, offered)
    along = variables.get(tables.predictor.spread_along or "")
    if along and _has_own_extremes(along):
        return with_spread_at(tables, [coarse(float(at), along.sd) for at in tables.predictor.spread_at])
    return tables
