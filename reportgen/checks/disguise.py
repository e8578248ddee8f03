"""A predictor that is the outcome under another name, such as price per foot beside price."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding

MOST_CHECKED = 60


def check(context: Context) -> Finding | None:
    columns = [each.variable for each in context.associations[:MOST_CHECKED]]
    suspects = [column for column in columns if _is_made_from_outcome(context.study, column)]
    if not suspects:
        return None
    # Groups that part the outcome cleanly may also be a very strong cause of it.
    kind = "bands" if all(map(context.study.unused.is_band, suspects)) else "calculated"
    return Finding("disguise", kind, "unsafe", suspects[0], others=tuple(suspects[1:]))


def _is_made_from_outcome(study: Study, column: str) -> bool:
    # An outcome such as price / area shares `area` with its predictors, and rightly so.
    if study.formula.outcome.names()[0] in study.plan.sources([column], through_lags=False):
        return True
    other = None if study.model.exact else study.unused.identity(column)
    if study.unused.is_band(column) or other == "":
        return True
    return other is not None and _looks_computed(study, column, other)


def _looks_computed(study: Study, column: str, other: str) -> bool:
    """Of two columns that give the outcome back, whether this is the one that was made from it."""
    own_is_whole, other_is_whole = (not (study.search.rows[c] * 2 % 1 > 0).any() for c in (column, other))
    if own_is_whole != other_is_whole:
        return other_is_whole
    return other in study.formula.predictors
