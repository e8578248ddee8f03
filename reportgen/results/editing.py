"""Changes to finished records, for the two filters: `sendable` and `private`."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from reportgen.results.predictions import Control, Lookup, WhatIf
from reportgen.results.whole import field_names

T = TypeVar("T")
R = TypeVar("R")
_NO_RECORDS = (str, float, int, Lookup)  # a panel's lookups are thousands of bare numbers


def replace_each(record: R, kind: type[T], change: Callable[[T], object]) -> R:
    """The record with everything of one kind changed, however deep it lies."""

    def visit(value: Any) -> Any:
        if isinstance(value, kind):
            return change(value)
        if value is None or isinstance(value, _NO_RECORDS):
            return value
        if isinstance(value, tuple) and value and not isinstance(value[0], float | int):
            items = tuple(map(visit, value))
            return value if all(map(operator.is_, items, value)) else items
        if isinstance(value, dict):
            return {visit(key): visit(item) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            changes = {}
            for name in field_names(type(value)):
                before = getattr(value, name)
                if (after := visit(before)) is not before:
                    changes[name] = after
            return replace(value, **changes) if changes else value
        return value

    changed: R = visit(record)
    return changed


def coarse(value: float, sd: float, to_whole: Callable[[float], int] = round) -> float:
    """To the second digit of the standard deviation, so that it is no longer some row's own value.

    A small value keeps two digits of its own, and so its sign.
    """
    if not (sd > 0 and value and math.isfinite(value + sd)):
        return value
    places = 1 - math.floor(math.log10(min(sd, abs(value))))
    return float(round(to_whole(round(value * 10.0**places, 9)) / 10.0**places, places))


def with_options(tables: WhatIf, offered: Callable[[str, float], bool]) -> WhatIf:
    """The panel with only these values of its numbers, and those that it starts from."""
    controls, masks = [], []
    for i, control in enumerate(tables.controls):
        mask = [
            isinstance(option, str) or math.isnan(option) or offered(control.variable, option)
            for option in control.options
        ]
        if tables.levels and i in tables.levels.controls:  # these are levels, with a table of their own
            mask = [True] * len(mask)
        mask[control.start] = True
        masks.append(mask)
        controls.append(_with_only(control, mask))
    lookups = []
    for lookup in tables.lookups:
        kept = map(all, itertools.product(*(masks[i] for i in lookup.controls)))
        lookups.append(replace(lookup, entries=tuple(itertools.compress(lookup.entries, kept))))
    return replace(tables, controls=tuple(controls), lookups=tuple(lookups))


def _with_only(control: Control, mask: list[bool]) -> Control:
    options = tuple(itertools.compress(control.options, mask))
    numbers = sum(not isinstance(option, str) and not math.isnan(option) for option in options)
    smooth = control.smooth and numbers > 2  # the page draws a parabola through three
    return replace(control, options=options, start=sum(mask[: control.start]), smooth=smooth)


def with_spread_at(tables: WhatIf, places: list[float]) -> WhatIf:
    """The panel with the spread of its ranges tabulated at other places."""
    predictor, places = tables.predictor, sorted(set(places))
    old = np.array(predictor.spread_at, float)
    spread = tuple(np.interp(places, old, predictor.spread).tolist())
    smearings = predictor.smearings and tuple(np.interp(places, old, predictor.smearings).tolist())
    predictor = replace(predictor, spread_at=tuple(places), spread=spread, smearings=smearings)
    return replace(tables, predictor=predictor)
