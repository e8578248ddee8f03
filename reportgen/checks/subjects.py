"""Whether the link holds when each subject is compared with itself."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from reportgen.checks.by_definition import leaves_nothing
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.lagged_outcome import earlier_outcome
from reportgen.checks.refits import Way, gravest
from reportgen.results import Harm
from reportgen.verdict import thresholds
from reportgen.verdict.rule import at_most

FEW_SWITCH = 0.1  # of the subjects


def check(context: Context) -> Finding | None:
    study, formula = context.study, context.study.formula
    if study.plan.spec.randomised or formula.has_trials or not formula.has_intercept:
        return None
    if not formula.traits.absorbs:  # a straight line gives much the same difference in chances
        if study.in_percent or not study.plan.focus:
            return None
        formula = replace(formula, family="linear")
    if set(formula.outcome.names()) & study.plan.sources(formula.predictors):
        return None  # absorbing subjects would bias a lag of the outcome (Nickell)
    subjects = [column for column in known_subjects(context) if not earlier_outcome(study, column)]
    subjects = [column for column in subjects if not _has_nothing_within(context, column)]
    ways = [Way("within", column, formula=formula.absorbing(column)) for column in subjects]
    refit = gravest([context.refit(way) for way in ways])
    if not refit or refit.harm == "none":
        return None
    if formula.family != study.formula.family and not refit.move.changes_conclusion:
        return None  # another size may come from the other family
    harm: Harm = refit.harm
    if not refit.move.changes_conclusion and not _is_surely_a_subject(context, str(refit.variable)):
        harm = at_most("care", harm)  # within mere groups, a figure of another size may be as true
    kind = "reverses" if refit.move.reverses else "changes"
    if refit.before.direction and not refit.after.direction and study.plan.focus:
        kind = "fades"
    return Finding("subjects", kind, harm, refit.variable, refit=refit, spec_lines=context.lines_for(refit))


def _has_nothing_within(context: Context, column: str) -> bool:
    """The focus changes within next to no subject; or within few, and the outcome is theirs by definition."""
    study, rows = context.study, context.study.search.rows
    if not study.plan.focus:
        return False
    subjects, pairs = (len(pd.unique(rows.keys(key))) for key in ([column], [column, study.plan.focus]))
    if pairs - subjects < thresholds.FEWEST_CLUSTERS:
        return True
    return pairs < (1 + FEW_SWITCH) * subjects and leaves_nothing(study, study.formula.absorbing(column))


def known_subjects(context: Context) -> list[str]:
    """With ids. A few groups with alike rows may be a result of the focus, and are left to be asked about."""
    groups = context.study.unused.groups
    return [c for c in context.dependence.subjects if _is_surely_a_subject(context, c) or not groups(c)]


def _is_surely_a_subject(context: Context, column: str) -> bool:
    """The spec says so, or each of its values is followed over time."""
    roles, rows, time = context.study.plan.roles, context.study.search.rows, context.dependence.time
    if column in (roles.subject, roles.id):
        return True
    return time is not None and len(pd.unique(rows.keys([column, time]))) == len(rows)
