"""Levels in the order of their variable's, once the analysis has no more use for the model's own order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from reportgen.results.basics import Variable
from reportgen.results.whole import Results

T = TypeVar("T")


def with_levels_in_order(results: Results) -> Results:
    associations = []
    for each in results.associations:
        effects = _sorted(each.effects, results.variables[each.variable], lambda one: one.change.level)
        associations.append(replace(each, effects=effects))
    results = replace(results, associations=tuple(associations))
    if not (answer := results.answer):
        return results
    effects = _sorted(answer.effects, results.variables[answer.variable], lambda one: one.change.level)
    return replace(results, answer=replace(answer, effects=effects))


def _sorted(records: Iterable[T], variable: Variable, level_of: Callable[[T], str | None]) -> tuple[T, ...]:
    places: dict[str | None, int] = {level: place for place, level in enumerate(variable.levels)}
    return tuple(sorted(records, key=lambda record: places.get(level_of(record), 0)))
