"""The columns that a model could have used: never an identifier, nor one made from the outcome."""

from __future__ import annotations

import itertools
import re
from functools import cache, cached_property

import numpy as np
import pandas as pd

from reportgen.fitting.levels import BLANK
from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.terms import Formula
from reportgen.tables import label_of

MAX_GROUPS = 30
MAX_NAMED_GROUPS = 60  # such as states, where the column is text and not called an id
_ID_NAME = re.compile(r"(?i)(^|[\W_])(p?id|key|index|row|rownames|order|no|nr|serial|unnamed)($|[\W_\d])")
_IDENTITY_ROWS = 400
_BAND_ROWS = 3_000
_BAND_REACH = 1.85  # no range of a single-peaked number ends more than √3 standard deviations from its mean


class SpareColumns:
    def __init__(self, rows: Rows, plan: Plan) -> None:
        self.rows, self.plan = rows, plan
        self.outcome = rows.values(plan.formula.level)
        self.groups = cache(self._groups)
        self.identity = cache(self._identity)
        self.is_band = cache(self._is_band)

    def unused(self, formula: Formula) -> list[str]:
        predictors = set(formula.predictors)
        return [column for column in self._free if column not in predictors]

    @cached_property
    def _free(self) -> list[str]:
        plan, outcome = self.plan, self.plan.formula.outcome.names()
        taken = plan.sources(outcome) | {plan.roles.get(role) for role in ("id", "weights", "counts", "by")}
        return sorted(
            c for c in self.rows.columns if c not in taken and plan.sources((c,)).isdisjoint(outcome)
        )

    def _groups(self, column: str) -> tuple[np.ndarray, list[str]] | None:
        """Codes and labels, where the column parts the rows into a few groups. A blank is one of them."""
        values, most = self.rows[column], min(MAX_GROUPS, len(self.rows) // 5)
        if is_category(values):
            codes, distinct = values.codes.astype(np.intp), values.categories
            if not _ID_NAME.search(column):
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
        dense = np.ptp(values) < 1.2 * np.ptp(self.rows.numbers) + 2
        return self.plan.headers[column].kind != "date" and bool(dense or _ID_NAME.search(column))

    def made_from_outcome(self, column: str) -> bool:
        return self.is_band(column) or self.identity(column) is not None

    def _is_band(self, column: str) -> bool:
        """Whether the groups are ranges of the outcome, or of the outcome per unit of a predictor."""
        if not (grouped := self.groups(column)):
            return False
        known = np.flatnonzero(~blank(self.rows[column]))[:_BAND_ROWS]
        codes = np.unique(grouped[0][known], return_inverse=True)[1]
        if not codes.any():
            return False
        ratios = [ratio[known] for divisor, ratio in self._ratios.items() if divisor != column]
        # In bands, a group's first rows already lie apart from the other groups': a cheap way to say no.
        return any(_apart(ratio[:40], codes[:40]) and _cut_from(ratio, codes) for ratio in ratios)

    @cached_property
    def _ratios(self) -> dict[str | None, np.ndarray]:
        numbers = (c for c in self.plan.formula.predictors if not is_category(self.rows[c]))
        positive = itertools.islice((c for c in numbers if (self.rows[c] > 0).all()), 20)
        return {None: self.outcome, **{column: self.outcome / self.rows[column] for column in positive}}

    @cached_property
    def _numbers(self) -> tuple[list[str], np.ndarray]:
        outcome = self.plan.formula.outcome.names()
        names = [c for c, values in self.rows.columns.items() if not is_category(values) and c not in outcome]
        return names, np.array([self.rows[c][:_IDENTITY_ROWS] for c in names]).reshape(len(names), -1)

    def _identity(self, column: str) -> str | None:
        """The column whose sum, product or ratio with this one is the outcome; "" if this alone is."""
        if is_category(self.rows[column]) or blank(self.rows[column]).mean() > 0.5:
            return None
        (names, others), own = self._numbers, self.rows[column][:_IDENTITY_ROWS]
        outcome = self.outcome[:_IDENTITY_ROWS]
        if len(own) < 12:
            return None
        with np.errstate(all="ignore"):
            for scale in (np.log, np.positive):
                y, x = scale(outcome), scale(own)
                usable = np.isfinite(y + x)
                if usable.mean() < 0.5:
                    continue
                y, x, z = y[usable], x[usable], scale(others[:, usable])
                if max(abs(np.corrcoef(y, x)[0, 1]), abs(np.corrcoef(y, own[usable])[0, 1])) > 0.999999:
                    return ""
                for rest in (y - x, y + x):
                    left = np.fmin((rest - z).std(axis=1), (rest + z).std(axis=1))
                    # Both columns must be needed, and together leave next to nothing.
                    enough = left < 0.03 * np.fmin(min(y.std(), rest.std(), x.std()), z.std(axis=1))
                    if found := [names[i] for i in np.flatnonzero(enough) if names[i] != column]:
                        return found[0]
        return None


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
    rounding = steps.min() ** 2 / 12
    reaches = [
        min(abs((low.max() + high.min()) / 2 - g.mean()) / np.sqrt(g.var() + rounding) for g in (low, high))
        for low, high in itertools.pairwise(groups)
    ]
    # Five groups that never overlap by chance are rarer than bands with few rows in each.
    return len(groups) > 4 or bool(np.median(reaches) < _BAND_REACH)
