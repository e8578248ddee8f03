"""`missing: indicator`: a number with blanks gets a was-blank column. A category gets a level instead."""

from __future__ import annotations

from collections.abc import Iterable

from reportgen.data.plan import Plan
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import Formula


def with_indicators(formula: Formula, columns: Iterable[str], plan: Plan) -> Formula:
    """Each joins its number's interactions too, or the zeros that fill the blanks would bend the slopes."""
    for column in columns:
        if own := {factor for factor in formula.factors_of(column) if not plan.is_category(factor)}:
            indicator = call("missing", name(column))
            rests = [tuple(f for f in term if f not in own) for term in formula.terms if own & set(term)]
            formula = formula.adding(*[(indicator, *rest) for rest in [(), *rests] if indicator not in rest])
    return formula
