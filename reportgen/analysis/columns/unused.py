"""The columns that a model could have used: never an identifier, nor one made from the outcome."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
import pandas as pd

from reportgen.data.levels import in_shown_order
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.terms import TRANSFORMS, Formula
from reportgen.results import BLANK
from reportgen.tables import label_of

MAX_GROUPS = 30
MAX_NAMED_GROUPS = 60  # such as states, where the column is text
LONG_CODE = 10**6  # whole numbers past this, all different and of one length, are serial numbers
_IDENTITY_ROWS = 400
_BAND_ROWS = 3_000
_BAND_LEAST = 25  # two smaller groups that lie apart cannot be told from two that were cut apart
_BAND_REACH = 1.85  # no range of a single-peaked number ends more than √3 standard deviations from its mean


class UnusedColumns:
    def __init__(self, rows: Rows, plan: Plan, total: int) -> None:
        """`rows` are a sample of `total`."""
        self.rows, self.plan, self.total = rows, plan, total
        self.outcome = rows.values(plan.formula.level)
        self.groups = cache(self._groups)
        self.identity = cache(self._identity)
        self.is_band = cache(self._is_band)

    def beside(self, formula: Formula) -> list[str]:
        used = set(formula.inputs)
        return [column for column in self._free if column not in used]

    @cached_property
    def _free(self) -> list[str]:
        plan, outcome = self.plan, self.plan.formula.outcome.names()
        taken = plan.sources(outcome) | plan.ignored | {plan.roles.id, plan.roles.by, plan.weights.column}
        columns = plan.in_file_order(self.rows.columns.keys() - taken)
        return [c for c in columns if plan.sources([c], through_lags=False).isdisjoint(outcome)]

    @cached_property
    def outcome_is_a_log(self) -> bool:
        """Whether it was logged before it reached the file, and so must not be logged again."""
        level = self.plan.formula.level
        return level.calls(*TRANSFORMS) or self.unlogged_outcome is not None

    @cached_property
    def unlogged_outcome(self) -> str | None:
        """The column whose log the outcome is."""
        names, numbers = self._numbers
        outcome = self.outcome[:_IDENTITY_ROWS]
        with np.errstate(all="ignore"):
            logs, plain = (np.abs(_correlations(each, outcome)) for each in (np.log(numbers), numbers))
        found = np.flatnonzero((logs > 0.99999) & (1 - logs < (1 - plain) / 100))
        return names[found[0]] if len(found) and len(np.unique(outcome)) > 7 else None

    def _groups(self, column: str) -> tuple[np.ndarray, list[str]] | None:
        """Codes and labels, where the column parts the rows into a few groups. A blank is one of them."""
        values, most = self.rows[column], min(MAX_GROUPS, len(self.rows) // 5)
        if is_category(values):
            values = in_shown_order(values, self.plan.variable(column).order)
            codes, distinct = values.codes.astype(np.intp), values.categories
            most = max(most, min(MAX_NAMED_GROUPS, len(codes) // 10))
        elif len(np.unique(values[:200])) > most:
            return None
        else:
            codes, distinct = pd.factorize(values, sort=True)
        codes[codes < 0] = len(distinct)
        present = np.bincount(codes, minlength=len(distinct) + 1) > 0
        if not 2 <= present.sum() <= most:
            return None
        labels = [*(distinct.tolist() if is_category(values) else map(label_of, distinct)), BLANK]
        return (present.cumsum() - 1)[codes], list(itertools.compress(labels, present))

    def is_identifier(self, column: str) -> bool:
        values = self.rows[column]
        if is_category(values):
            return self.groups(column) is None
        if np.any(values % 1) or len(pd.unique(values)) < 0.95 * len(values):
            return False
        dense = np.ptp(values) < 1.2 * max(np.ptp(self.rows.numbers), self.total) + 2
        serial = values.min() >= LONG_CODE and np.ptp(np.floor(np.log10(values))) == 0
        return self.plan.headers[column].kind != "date" and bool(dense or serial)

    def made_from_outcome(self, column: str) -> bool:
        return self.is_band(column) or self.identity(column) is not None or self._is_blank_by_outcome(column)

    def _is_blank_by_outcome(self, column: str) -> bool:
        """Whether it is recorded only for some outcomes, as a wage is for those in work."""
        theirs = self.outcome[blank(self.rows[column])]
        if len(theirs) < _BAND_LEAST or np.ptp(theirs):
            return False
        alike = self.outcome == theirs[0]
        return bool(len(theirs) > alike.sum() / 2 and alike.mean() ** len(theirs) < 1e-6)

    def is_range_of(self, column: str, number: str) -> bool:
        """Whether its groups are bands of the number, as age groups are of age."""
        grouped, values = self.groups(column), self.rows[number]
        if not grouped or is_category(values):
            return False
        known = ~np.isnan(values) & ~blank(self.rows[column])
        return _cut_from(values[known], np.unique(grouped[0][known], return_inverse=True)[1])

    def _is_band(self, column: str) -> bool:
        """Whether the groups are ranges of the outcome, or of the outcome per unit of a predictor."""
        if not (grouped := self.groups(column)):
            return False
        known = np.flatnonzero(~blank(self.rows[column]))[:_BAND_ROWS]
        codes = np.unique(grouped[0][known], return_inverse=True)[1]
        if not codes.any():
            return False
        for divisor, whole in self._ratios.items():
            ratio = whole[known]
            # In bands, a group's first rows already lie apart from the other groups': a cheap way to say no.
            if divisor == column or not _apart(ratio[:40], codes[:40]):
                continue
            # Groups that follow the divisor itself, as cylinders do an engine's size, part the ratio anyway.
            if divisor and _share_between(np.log(self.rows[divisor][known]), codes) > 0.5:
                continue
            if _cut_from(ratio, codes):
                return True
        return False

    @cached_property
    def _ratios(self) -> dict[str | None, np.ndarray]:
        numbers = (c for c in self.plan.formula.predictors if not is_category(self.rows[c]))
        positive = itertools.islice((c for c in numbers if (self.rows[c] > 0).all()), 20)
        return {None: self.outcome, **{column: self.outcome / self.rows[column] for column in positive}}

    @cached_property
    def _numbers(self) -> tuple[list[str], np.ndarray]:
        outcome = self.plan.formula.outcome.names()
        names = [c for c, values in self.rows.columns.items() if not is_category(values) and c not in outcome]
        return names, np.array([self.rows[c][:_IDENTITY_ROWS] for c in names]).reshape(
            len(names), min(len(self.rows), _IDENTITY_ROWS)
        )

    def _identity(self, column: str) -> str | None:
        """The column whose sum, product or ratio with this one is the outcome; "" if this alone is."""
        if is_category(self.rows[column]) or blank(self.rows[column]).mean() > 0.5 or len(self.rows) < 12:
            return None
        own, outcome = self.rows[column][:_IDENTITY_ROWS], self.outcome[:_IDENTITY_ROWS]
        if _is_function_of(own, outcome):
            return ""
        if self.plan.formula.has_trials:
            failures = (1 - outcome) * self.plan.weights.or_ones(self.rows)[:_IDENTITY_ROWS]
            if np.allclose(own, failures):
                return self.plan.weights.column
        with np.errstate(all="ignore"):
            found = (
                other for scale in (np.log, np.positive) for other in self._completing(own, outcome, scale)
            )
            return next((other for other in found if other != column), None)

    def _completing(self, own: np.ndarray, outcome: np.ndarray, scale: np.ufunc) -> Iterator[str]:
        """The columns that, added to or taken from `own` on this scale, give the outcome."""
        names, others = self._numbers
        usable = np.isfinite(scale(outcome) + scale(own))
        if usable.mean() < 0.5:
            return
        y, x, z = scale(outcome[usable]), scale(own[usable]), scale(others[:, usable])
        for rest in (y - x, y + x):
            left = np.fmin((rest - z).std(axis=1), (rest + z).std(axis=1))
            # Both columns must be needed, and together leave next to nothing.
            enough = left < 0.03 * np.fmin(min(y.std(), rest.std(), x.std()), z.std(axis=1))
            yield from (names[i] for i in np.flatnonzero(enough))


def _correlations(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    rows, values = rows - rows.mean(axis=1, keepdims=True), values - values.mean()
    return rows @ values / np.linalg.norm(rows, axis=1) / np.linalg.norm(values)


def _is_function_of(own: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether one is the other in other units, or its log, root or inverse."""
    known = ~np.isnan(own)
    own, outcome = own[known], outcome[known]
    if len(own) < 12:
        return False
    with np.errstate(all="ignore"):
        forms = [
            np.array([each, np.log(each), np.log1p(each), np.sqrt(each), 1 / each]) for each in (own, outcome)
        ]
        fits = np.abs([*_correlations(forms[0], outcome), *_correlations(forms[1], own)])
    return bool(np.any(fits > 0.999999))


def _share_between(values: np.ndarray, codes: np.ndarray) -> float:
    means = np.bincount(codes, values) / np.bincount(codes)
    return float(means[codes].var() / (values.var() or 1))


def _apart(values: np.ndarray, codes: np.ndarray) -> bool:
    """Whether no two groups overlap, save in a value at which they meet."""
    low, high = np.full(codes.max() + 1, np.inf), np.full(codes.max() + 1, -np.inf)
    np.minimum.at(low, codes, values)
    np.maximum.at(high, codes, values)
    order = np.lexsort((high, low))
    return bool((high[order][:-1] <= low[order][1:]).all())


def _cut_from(values: np.ndarray, codes: np.ndarray) -> bool:
    """Bands of a number meet where rows are plenty. True clusters overlap, or thin out before they meet."""
    steps = np.diff(np.unique(values))
    if not len(steps) or not _apart(values, codes):
        return False
    groups = sorted((values[codes == code] for code in range(codes.max() + 1)), key=np.mean)
    if any(low.max() == high.min() and np.ptp(high) > np.ptp(low) == 0 for low, high in _neighbours(groups)):
        return False  # a group with no events, beside one that has both kinds
    rounding = steps.min() ** 2 / 12
    reaches = [
        min(abs((low.max() + high.min()) / 2 - g.mean()) / np.sqrt(g.var() + rounding) for g in (low, high))
        for low, high in itertools.pairwise(groups)
    ]
    if len(groups) == 2 and min(map(len, groups)) < _BAND_LEAST and max(map(np.ptp, groups)) > 0:
        return False
    # A cut leaves no gap. A large effect does, which a widely spread group beside it can hide.
    gaps = [
        high.min() - low.max() - steps.min() > min(low.std(), high.std())
        for low, high in itertools.pairwise(groups)
    ]
    # Five groups that meet and never overlap by chance are rarer than bands with few rows in each.
    return bool(len(groups) > 4 or np.median(reaches) < _BAND_REACH) and not all(gaps)


def _neighbours(groups: list[np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each two in order, and then mirrored."""
    for low, high in itertools.pairwise(groups):
        yield from ((low, high), (-high, -low))
