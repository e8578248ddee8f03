"""Plain figures for groups of all the rows: counts, means, rates and medians, with nothing held constant.

Any number of groupings share one pass over the parts. Medians take one more.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from reportgen.data.exposure import exposure_of, round_amount
from reportgen.data.levels import labels_of
from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.formulas.nodes import Node
from reportgen.results import BLANK

Measure: TypeAlias = Callable[[Rows], np.ndarray]  # a number for each row, or NaN; it must be picklable
Key: TypeAlias = tuple[Any, ...]  # of a cell: its label under each split of its grouping

STEP = "Taking plain averages"
_LEADING_BITS = np.int64(-1 << 44)  # a float's sign, exponent and first eight binary digits


@dataclass(frozen=True)
class ValueOf:
    """The measure of a numeric column or expression."""

    node: Node

    def __call__(self, rows: Rows) -> np.ndarray:
        return rows.values(self.node)


@dataclass(frozen=True)
class ByLevel:
    """A cell for each level of a category, or for "False" and "True" of a condition. Blanks are a level."""

    factor: Node

    def split(self, rows: Rows) -> tuple[np.ndarray, list[Any]]:
        labels = labels_of(self.factor, rows.evaluator())
        names = labels.categories.tolist()
        if BLANK not in names:
            names.append(BLANK)
        return np.where(labels.codes < 0, names.index(BLANK), labels.codes.astype(np.int64)), names


@dataclass(frozen=True)
class ByBand:
    """Band 0 is up to and including the first cut, and so on. A blank is in no band."""

    measure: Measure
    cuts: tuple[float, ...]  # in rising order

    def split(self, rows: Rows) -> tuple[np.ndarray, list[Any]]:
        values = self.measure(rows)
        bands = np.searchsorted(self.cuts, values)
        return np.where(np.isnan(values), -1, bands), list(range(len(self.cuts) + 1))


@dataclass(frozen=True)
class ByValue:
    """A cell for each value of a number that has few, such as a period. A blank is in none."""

    measure: Measure

    def split(self, rows: Rows) -> tuple[np.ndarray, list[Any]]:
        codes, distinct = pd.factorize(self.measure(rows))
        return codes, distinct.tolist()


Split: TypeAlias = ByLevel | ByBand | ByValue
Grouping: TypeAlias = tuple[Split, ...]  # crossed with each other; with none, all the rows are one cell


@dataclass(frozen=True)
class Cell:
    """All but `rows` follow the spec's weights."""

    rows: int  # with counts, the rows that they stand for
    weight: float
    total: float  # of the outcome, in its own units
    exposure: float  # what that total is out of; with no exposure, the total weight
    mean: float  # under an exposure, the rate per `Plan.rate_per` of it
    transformed_mean: float  # of what stands left of the '~', such as log(pay)
    means: tuple[float, ...]  # of each further measure, over the rows that have it
    median: float = math.nan  # under an exposure, of the rows' own rates


Cells: TypeAlias = dict[Key, Cell]  # only those that have rows, in the order of their keys


def plain_figures(
    parts: Parts,
    plan: Plan,
    groupings: Sequence[Grouping],
    measures: Sequence[Measure] = (),
    *,
    medians: bool = False,
    columns: Sequence[str] = (),
) -> list[Cells]:
    """The cells of each grouping. `columns` are any that they read and the spec does not name."""
    pieces = list(parts.map(STEP, partial(_summarise, plan, groupings, measures, medians), columns))
    sums = _merged([piece.sums for piece in pieces], np.add)
    found = {place: _cell(plan, sums[place]) for place in sorted(sums)}
    if medians:
        histograms = _merged([piece.histograms for piece in pieces], _added)
        for place, median in _medians(parts, plan, groupings, histograms, columns).items():
            found[place] = replace(found[place], median=median)
    tables: list[Cells] = [{} for _ in groupings]
    for (index, key), cell in found.items():
        tables[index][key] = cell
    return tables


def with_overall_figures(plan: Plan, parts: Parts) -> tuple[Plan, Cell | None]:
    """The plan with its round amount of exposure. A pass is spent only on a rate, a survey or trials."""
    if not plan.formula.is_rate and plan.weights.kind not in ("survey", "trials"):
        return plan, None
    [cells] = plain_figures(parts, plan, [()])
    overall = cells[()]
    if not plan.formula.is_rate:
        return plan, overall
    rate = overall.total / overall.exposure
    amount = round_amount(rate)
    return replace(plan, rate_per=amount), replace(overall, mean=rate * amount)


_Place: TypeAlias = tuple[int, Key]  # a grouping's position, and one of its cells


class _Summary(NamedTuple):
    sums: dict[_Place, np.ndarray]
    histograms: dict[_Place, pd.Series]  # the weight at each coarse value of the outcome


def _summarise(
    plan: Plan, groupings: Sequence[Grouping], measures: Sequence[Measure], medians: bool, part: Part
) -> _Summary:
    rows = part.rows
    found = _Summary({}, {})
    if not len(rows):
        return found
    weights = plan.weights.or_ones(rows)
    addends = [
        plan.weights.counts(rows),
        weights,
        weights * rows.values(plan.formula.level),
        weights * exposure_of(plan.formula, rows),
        weights * rows.values(plan.formula.outcome),
    ]
    for measure in measures:
        values = measure(rows)
        known = ~np.isnan(values)
        addends += [np.where(known, weights * values, 0.0), weights * known]
    for index, grouping in enumerate(groupings):
        codes, keys = _cells_of(grouping, rows)
        sums = np.column_stack([np.bincount(codes, addend) for addend in addends])
        for code, key in keys.items():
            found.sums[index, key] = sums[code]
        if medians:
            for code, histogram in _weight_by_value(codes, _coarse(_outcome(plan, rows)), weights):
                if code in keys:
                    found.histograms[index, keys[code]] = histogram
    return found


def _cells_of(grouping: Grouping, rows: Rows) -> tuple[np.ndarray, dict[int, Key]]:
    """A code for each row, and the key of each code that is a cell."""
    codes = np.zeros(len(rows), np.int64)
    keys: dict[int, Key] = {0: ()}
    for split in grouping:
        own, labels = split.split(rows)
        width = len(labels) + 1  # one more for the rows that are in no cell
        codes, pairs = _numbered(codes * width + own + 1)
        crossed = {}
        for code, pair in enumerate(pairs.tolist()):
            earlier, position = divmod(pair, width)
            if earlier in keys and position:
                crossed[code] = (*keys[earlier], labels[position - 1])
        keys = crossed
    return codes, keys


def _numbered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each whole number's place among the distinct ones, and those in rising order."""
    if values.max(initial=0) > len(values):  # too sparse to count in a table
        return pd.factorize(values, sort=True)
    present = np.bincount(values) > 0
    return (present.cumsum() - 1)[values], np.flatnonzero(present)


def _merged(pieces: Iterable[dict[_Place, Any]], add: Callable[[Any, Any], Any]) -> dict[_Place, Any]:
    merged: dict[_Place, Any] = {}
    for piece in pieces:
        for place, value in piece.items():
            merged[place] = add(merged[place], value) if place in merged else value
    return merged


def _cell(plan: Plan, sums: np.ndarray) -> Cell:
    rows, weight, total, exposure, transformed, *measured = sums.tolist()
    pairs = zip(measured[::2], measured[1::2], strict=True)
    return Cell(
        rows=round(rows),
        weight=weight,
        total=total,
        exposure=exposure,
        mean=plan.rate_per * total / exposure,
        transformed_mean=transformed / weight,
        means=tuple(summed / known if known else math.nan for summed, known in pairs),
    )


def _outcome(plan: Plan, rows: Rows) -> np.ndarray:
    return plan.rate_per * rows.values(plan.formula.level) / exposure_of(plan.formula, rows)


def _coarse(values: np.ndarray) -> np.ndarray:
    """Cut to their leading digits, which keeps their order and needs no knowledge of their range."""
    return (values.view(np.int64) & _LEADING_BITS).view(np.float64) + 0.0  # + 0.0 turns -0 into 0


def _weight_by_value(
    codes: np.ndarray, values: np.ndarray, weights: np.ndarray
) -> list[tuple[Any, pd.Series]]:
    ranks, distinct = pd.factorize(values, sort=True)
    places, pairs = _numbered(codes * len(distinct) + ranks)
    totals = np.bincount(places, weights)
    owners, ranks = np.divmod(pairs, len(distinct))
    found, starts = np.unique(owners, return_index=True)
    spans = map(slice, starts, [*starts[1:], len(pairs)])
    series = (pd.Series(totals[span], distinct[ranks[span]]) for span in spans)
    return list(zip(found.tolist(), series, strict=True))


def _added(first: pd.Series, second: pd.Series) -> pd.Series:
    return first.add(second, fill_value=0).sort_index()


def _middle(histogram: pd.Series, below: float, total: float) -> tuple[float, float]:
    """The two middle values. They differ only where half the weight lies exactly on either side."""
    reached = below + histogram.to_numpy().cumsum()
    places = np.searchsorted(reached, total / 2 * np.array([1 - 1e-12, 1 + 1e-12]))
    low, high = histogram.index[np.minimum(places, len(histogram) - 1)]
    return float(low), float(high)


def _medians(
    parts: Parts,
    plan: Plan,
    groupings: Sequence[Grouping],
    histograms: dict[_Place, pd.Series],
    columns: Sequence[str],
) -> dict[_Place, float]:
    """Exact, with no part's rows sent whole: the histogram says where to look, and this pass looks there."""
    spans = {place: _middle(histogram, 0.0, histogram.sum()) for place, histogram in histograms.items()}
    pieces = parts.map(STEP, partial(_values_within, plan, groupings, spans), columns)
    found = {}
    for place, near in _merged(pieces, _added).items():
        histogram = histograms[place]
        below = histogram[histogram.index < spans[place][0]].sum()
        found[place] = sum(_middle(near, below, histogram.sum())) / 2
    return found


def _values_within(
    plan: Plan, groupings: Sequence[Grouping], spans: dict[_Place, tuple[float, float]], part: Part
) -> dict[_Place, pd.Series]:
    rows = part.rows
    found: dict[_Place, pd.Series] = {}
    if not len(rows):
        return found
    values = _outcome(plan, rows)
    coarse = _coarse(values)
    weights = plan.weights.or_ones(rows)
    for index, grouping in enumerate(groupings):
        codes, keys = _cells_of(grouping, rows)
        low, high = np.full((2, codes.max() + 1), np.nan)
        for code, key in keys.items():
            low[code], high[code] = spans[index, key]
        near = (low[codes] <= coarse) & (coarse <= high[codes])
        for code, weighed in _weight_by_value(codes[near], values[near], weights[near]):
            found[index, keys[code]] = weighed
    return found
