"""A predictor that is the outcome under another name, such as price per foot beside price."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.data.names import names_outcome
from reportgen.phrasing.grammar import agree, capital
from reportgen.results import Check

MOST_CHECKED = 60


def check(analysis: Analysis) -> Check | None:
    columns = [each.variable for each in analysis.associations[:MOST_CHECKED]]
    if not (suspects := [column for column in columns if _is_made_from_outcome(analysis.study, column)]):
        return None
    names, outcome, several = (analysis.say.labels(suspects, 3), analysis.say.event, len(suspects) > 1)
    finding = f"{names} {agree(several, 'looks', 'look')} like {outcome} in disguise"
    return Check(
        name="disguise",
        title=capital(finding),
        text=f"{agree(several, 'It seems', 'They seem')} to be calculated from {outcome}. "
        "That flatters the fit, and distorts every other effect.",
        advice=f"Ask the analyst to take {names} out of the model, unless known before {outcome} is.",
        caveat=finding,
        variable=suspects[0],
        **graded("unsafe"),
    )


def _is_made_from_outcome(study: Study, column: str) -> bool:
    # An outcome such as price / area shares `area` with its predictors, and rightly so.
    if study.formula.outcome.names()[0] in study.plan.sources([column], through_lags=False):
        return True
    other = None if study.model.exact else study.unused.identity(column)
    return (
        study.unused.is_band(column) or other == "" or bool(other and _looks_computed(study, column, other))
    )


def _looks_computed(study: Study, column: str, other: str) -> bool:
    """Of two columns that give the outcome back, whether this is the one that was made from it."""
    named = [names_outcome(each, study.variables.outcome.name) for each in (column, other)]
    whole = [not (study.search.rows[each] * 2 % 1 > 0).any() for each in (column, other)]
    if named[0] != named[1]:
        return named[0]
    return whole[1] if whole[0] != whole[1] else other in study.formula.predictors
