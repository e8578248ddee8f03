"""Whether some rows steer the answer: codes, other units, a group that lies apart, or a few extreme ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.checks.finding import Finding
from reportgen.checks.pictures import marked_points
from reportgen.checks.refits import Refit
from reportgen.checks.unusual_rows.search import UnusualRows
from reportgen.checks.unusual_rows.suspects import MIN_DF
from reportgen.formulas.evaluation import is_category
from reportgen.results import SMALLEST_GROUP, Series
from reportgen.tables import label_of
from reportgen.verdict import thresholds
from reportgen.verdict.rule import at_least

if TYPE_CHECKING:  # the search comes before the Context, which holds what it found
    from reportgen.checks.context import Context


def check(context: Context) -> Finding | None:
    found, model = context.unusual, context.study.model
    if model.exact or (model.df_residual < MIN_DF and found.harm == "none"):
        return None
    refit = context.keep(found.refit)
    facts: dict[str, float] = {"count": found.count}
    if found.harm == "none" and not found.is_error:
        return Finding("unusual_rows", "harmless" if found.count else "fine", "none", facts=facts)
    kind, lines = str(found.cause), None
    if found.cause == "code" and found.count < SMALLEST_GROUP:
        kind = "odd_value"  # a value that few rows share is theirs, and is told only to the analyst
    elif found.cause == "code":
        facts["code"] = found.figure
        lines = f"data: {{missing: [{label_of(found.figure)}]}}" if _is_only_a_code(context, found) else None
    elif found.cause == "units":
        facts["times"] = max(found.figure, 1 / found.figure)
    elif refit and found.harm == "care" and refit.move.share < thresholds.SOME and _is_blurred(refit):
        kind = "blur"
    along, picture = _picture(context, found)
    return Finding(
        "unusual_rows",
        kind,
        at_least("noted", found.harm),  # a plain error should be mended even if this answer survives it
        found.column,
        facts,
        refit,
        others=(along,) if along else (),
        picture=picture,
        spec_lines=lines,
    )


def _is_blurred(refit: Refit) -> bool:
    return refit.move.widening < 1 / thresholds.BLURRED


def _is_only_a_code(context: Context, found: UnusualRows) -> bool:
    """`missing` holds for every column, and so would blank each no of a 0/1 column."""
    columns = context.study.fit.sample.columns.values()
    return sum(bool(np.any(each == found.figure)) for each in columns if not is_category(each)) <= 1


def _picture(context: Context, found: UnusualRows) -> tuple[str | None, tuple[Series, ...]]:
    """The outcome along the column that is at fault or in question; else along the prediction."""
    if found.rows is None:
        return None, ()
    fitted = context.study.reported
    effect = found.refit.after if found.refit else context.answers[0]
    along = found.column or effect.change.variable
    values = fitted.rows[along]
    if is_category(values) or (len(np.unique(values[:500])) <= 2 and found.cause != "alone"):
        return None, marked_points(fitted.expected, fitted.actual, found.rows)
    return along, marked_points(values, fitted.actual, found.rows)
