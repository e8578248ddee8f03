"""The columns that a model could have used: never an identifier, nor one made from the outcome."""

from __future__ import annotations

import re
from functools import cache, cached_property

import numpy as np
import pandas as pd

from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.fitting.selection import BLANK
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.terms import Formula
from reportgen.tables import label_of

MAX_GROUPS = 30
_ID_NAME = re.compile(r"(?i)(^|[\W_])(p?id|key|index|row|rownames|order|no|nr|serial|unnamed)($|[\W_\d])")
_IDENTITY_ROWS = 400


class SpareColumns:
    def __init__(self, rows: Rows, plan: Plan) -> None:
        self.rows, self.plan = rows, plan
        self.outcome = rows.values(plan.formula.level)
        self.groups = cache(self._groups)
        self.identity = cache(self._identity)
        self.is_band = cache(self._is_band)

    def unused(self, formula: Formula) -> list[str]:
        plan, outcome = self.plan, set(formula.outcome.names())
        taken = plan.sources(formula.outcome.names()) | set(formula.predictors)
        taken |= {plan.roles.get(role, "") for role in ("id", "weights", "counts", "by")}
        return sorted(c for c in self.rows.columns if c not in taken and not plan.sources((c,)) & outcome)

    def _groups(self, column: str) -> tuple[np.ndarray, list[str]] | None:
        """Codes and labels, where the column parts the rows into a few groups. A blank is one of them."""
        values = self.rows[column]
        if not is_category(values) and len(pd.unique(values[:200])) > MAX_GROUPS:
            return None
        codes, distinct = pd.factorize(values, sort=True)
        if not 2 <= len(distinct) + (codes.min() < 0) <= min(MAX_GROUPS, len(codes) // 5):
            return None
        labels = list(distinct) if is_category(values) else list(map(label_of, distinct))
        return (codes, labels) if codes.min() >= 0 else (codes % (len(labels) + 1), [*labels, BLANK])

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
        divisors = [self.rows[c] for c in self.plan.formula.predictors if c != column]
        positive = [d for d in divisors if not is_category(d) and (d > 0).all()][:20]
        return any(_cut_from(self.outcome / divisor, grouped[0]) for divisor in [1.0, *positive])

    @cached_property
    def _numbers(self) -> tuple[list[str], np.ndarray]:
        outcome = self.plan.formula.outcome.names()
        names = [c for c, values in self.rows.columns.items() if not is_category(values) and c not in outcome]
        return names, np.array([self.rows[c][:_IDENTITY_ROWS] for c in names]).reshape(len(names), -1)

    def _identity(self, column: str) -> str | None:
        """The column that with this one, added, multiplied or divided, gives the outcome back; "" if it does alone."""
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


def _cut_from(values: np.ndarray, codes: np.ndarray) -> bool:
    """Bands of a number meet where rows are plenty. True clusters overlap, or have a gap between them."""
    order = np.argsort(values, kind="stable")
    values, codes = values[order], codes[order]
    cuts = np.flatnonzero(np.diff(codes))
    if len(cuts) != len(np.unique(codes)) - 1:
        return False
    spacing, reach = np.diff(values), max(3, len(values) // 40)
    near = sum(np.mean(spacing[max(cut - reach, 0) : cut + reach + 1]) for cut in cuts)
    wide = sum(np.mean(spacing[max(cut - 8 * reach, 0) : cut + 8 * reach + 1]) for cut in cuts)
    return bool(near < 2.5 * wide)
