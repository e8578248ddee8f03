"""A product without one of its main effects, which forces that effect to be zero and takes it over."""

from __future__ import annotations

import itertools

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.formulas.terms import Formula, Term, variables_of


def check(context: Context) -> Finding | None:
    study, formula = context.study, context.study.formula
    own = study.sample.refit(formula)
    missing = []
    for term in _lower_terms(formula):
        # Absorbed effects, or a category's own slopes, often hold it already.
        wider = study.sample.refit(formula.adding(term))
        if own and wider and wider.model.rank > own.model.rank:
            missing.append(term)
    if not missing:
        return None
    first, *others = variables_of([factor for term in missing for factor in term])
    refit = context.refit(Way("main_effects", first, formula=formula.adding(*missing)))
    if not refit or refit.harm == "none":
        return None
    lines = context.lines_for(refit)
    return Finding("main_effects", "missing", refit.harm, first, {}, refit, tuple(others), spec_lines=lines)


def _lower_terms(formula: Formula) -> list[Term]:
    """The parts of each product that the formula does not list."""
    seen = {frozenset(term) for term in formula.terms}
    found = []
    for product in formula.terms:
        for size in range(1, len(product)):
            for term in itertools.combinations(product, size):
                if frozenset(term) not in seen:
                    seen.add(frozenset(term))
                    found.append(term)
    return found
