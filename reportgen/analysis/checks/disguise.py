"""A predictor that is the outcome under another name, such as price per foot beside price."""

from __future__ import annotations

from reportgen.analysis.names import names_outcome
from reportgen.analysis.study import Study
from reportgen.formatting import capital, listed
from reportgen.results import Check, Results

MOST_CHECKED = 60


def check(study: Study, results: Results) -> Check | None:
    outcome, spare = set(study.formula.outcome.names()), study.spare
    # An outcome such as price / area shares `area` with its predictors, and rightly so.
    outcome = set(study.formula.outcome.names()[:1]) if len(outcome) > 1 else outcome
    suspects = []
    for column in [each.variable for each in results.associations][:MOST_CHECKED]:
        other = None if study.model.exact else spare.identity(column)
        if (
            study.plan.sources((column,)) & outcome
            or spare.is_band(column)
            or other == ""
            or (other and _looks_computed(study, column, other))
        ):
            suspects.append(column)
    if not suspects:
        return None
    names, label = listed([study.variables.label(column) for column in suspects], 3), results.outcome.label
    several = len(suspects) > 1
    return Check(
        "disguise",
        "problem",
        f"{capital(names)} look{'s' * (not several)} like {label} in disguise",
        f"{'They seem' if several else 'It seems'} to be calculated from {label}. That flatters the fit, "
        "and distorts every other effect.",
        f"Ask the analyst to take {names} out of the model, unless known before {label} is.",
    )


def _looks_computed(study: Study, column: str, other: str) -> bool:
    """Of two columns that give the outcome back, whether this is the one that was made from it."""
    named = [names_outcome(each, study.variables.outcome.name) for each in (column, other)]
    whole = [study.variables[each].whole for each in (column, other)]
    if named[0] != named[1]:
        return named[0]
    return whole[1] if whole[0] != whole[1] else other in study.formula.predictors
