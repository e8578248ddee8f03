"""A fit with no misses at all."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding

ROUNDING = 1e-9  # of the outcome's spread


def check(context: Context) -> Finding | None:
    study, model = context.study, context.study.model
    if model.exact:
        return Finding("perfect_fit", "exact", "unsafe")
    # Absorbed effects can leave nothing but rounding, which the model then fits as if it were data.
    fitted = study.reported
    if study.formula.absorbed and fitted.misses.std() < ROUNDING * fitted.outcome.std():
        return Finding("perfect_fit", "absorbed", "unsafe", others=tuple(study.formula.absorbed))
    return None
