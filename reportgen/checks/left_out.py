"""Unused columns that move the answer. The data cannot tell a cause from a result, so each is a question."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.additions import dummies
from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.likeness import is_recoding, likeness
from reportgen.checks.refits import Refit, Way
from reportgen.checks.screening import Screen
from reportgen.checks.subjects import known_subjects
from reportgen.checks.within_groups import within_groups
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import Node, call, name
from reportgen.formulas.terms import Formula, variables_of
from reportgen.questions.focused import per_unit
from reportgen.results import Harm, OpenQuestion, Series
from reportgen.spec.yaml_text import as_yaml
from reportgen.verdict import thresholds
from reportgen.verdict.rule import gravity

LEAST_MOVE = 0.2  # standard errors; a column that moves the answer less is not refitted
ALWAYS_TRIED = 3
LARGE_MOVE = 1.5  # standard errors; past the first few, only these can become a question
MOST_TRIED = 8
MOST_WIDENING = 10  # times; such a column all but repeats the focus, and leaves nothing to compare


def check(context: Context) -> Finding | None:
    study = context.study
    if study.plan.spec.randomised:  # chance alone decided the focus, so nothing left out can bias it
        return None
    refits = [refit for refit in _refits(context) if refit.harm != "none"]
    if not refits:
        return None
    refits.sort(
        key=lambda refit: (
            -gravity(refit.harm),
            not _is_quoted(context, refit),
            not refit.move.reverses,
            -refit.move.size,
        )
    )
    chief = refits[0]
    alike = [refit for refit in refits if refit.harm == chief.harm]
    harm = _harm(study, chief)
    picture: tuple[Series, ...] = ()
    if harm != "noted" and len(study.model.predictors) == 1:  # plain averages then show what the model does
        picture = within_groups(study, chief.after.change, str(chief.variable))
    return Finding(
        "left_out",
        _kind(chief),
        harm,
        chief.variable,
        refit=chief,
        others=tuple(str(refit.variable) for refit in alike[1:]),
        picture=picture,
        spec_lines=context.lines_for(chief),
        questions=tuple(_question(context, refit) for refit in alike),
    )


def _is_quoted(context: Context, refit: Refit) -> bool:
    return not context.study.plan.focus or refit.after.change == context.answers[0].change


def _harm(study: Study, refit: Refit) -> Harm:
    if study.plan.considered is not None:  # these are known to come first
        return refit.harm
    return "open" if refit.harm == "unsafe" else "noted"


def _kind(refit: Refit) -> str:
    move = refit.move
    if move.reverses:
        return "reverses"
    if move.before.direction == move.after.direction or move.share < thresholds.SOME:
        return "changes"
    return "fades" if move.before.direction else "appears"


def _question(context: Context, refit: Refit) -> OpenQuestion:
    study = context.study
    figures = per_unit(study, study.sample.refit(refit.formula), refit.after)
    return OpenQuestion(
        variable=str(refit.variable),
        estimate=figures["estimate"],
        ci_low=figures["ci_low"],
        ci_high=figures["ci_high"],
        hold_lines=context.lines_for(refit),
        spelled=as_yaml(str(refit.variable), inline=True),
    )


def _refits(context: Context) -> list[Refit]:
    """For the columns that would move the answer most, which are not those that would explain most."""
    study = context.study
    moves = _screened(context)
    movers = [column for column in study.plan.in_file_order(moves) if moves[column] > LEAST_MOVE]
    ranked = sorted(movers, key=lambda c: -round(moves[c], 6))
    found: list[Refit] = []
    for column in ranked[: 3 * MOST_TRIED]:
        if len(found) == MOST_TRIED or (len(found) >= ALWAYS_TRIED and moves[column] < LARGE_MOVE):
            break
        formula = study.formula.adding((_term(study, column),))
        if study.plan.considered is None and (_is_no_control(context, column) or _gives_away(study, formula)):
            continue
        refit = context.refitter.refit(Way("column", column, formula=formula))
        if refit and not refit.after.margin > MOST_WIDENING * refit.before.margin:
            context.keep(refit)
            found.append(refit)
    return found


def _screened(context: Context) -> dict[str, float]:
    study = context.study
    columns = _candidates(context)
    screen = Screen.of(study, context.answers) if columns else None
    if not screen:
        return {}
    rows = screen.fitted.rows
    moves = screen.numbers(
        [c for c in columns if _term(study, c).kind == "name" and not is_category(rows[c])]
    )
    for column in columns:
        if column not in moves and (groups := study.unused.groups(column)):
            moves[column] = screen.block(dummies(groups[0], screen.fitted.working.roots))
    return moves


def _candidates(context: Context) -> list[str]:
    """Time and subjects have checks of their own."""
    study, plan, unused = context.study, context.study.plan, context.study.unused
    if plan.considered is not None:
        return [column for column in unused.beside(study.formula) if column in plan.considered]
    taken = plan.sources(study.formula.inputs) | {context.dependence.time, *known_subjects(context)}
    asked = plan.sources([*plan.roles.asked, *(effect.change.variable for effect in context.answers)])
    found = []
    for column in unused.beside(study.formula):
        if column in taken or plan.sources([column]) & asked:
            continue
        if blank(unused.rows[column]).mean() < 0.5 and not unused.is_identifier(column):
            found.append(column)
    return found


def _term(study: Study, column: str) -> Node:
    """A number enters as groups where the errors, or the search for clusters, take it for codes."""
    clusters = study.findings(study.formula).main.get("clusters")
    is_code = column in study.plan.errors.cluster_columns or (clusters and clusters.variable == column)
    if is_code and not is_category(study.fit.sample[column]):
        return call("C", name(column))
    return name(column)


def _is_no_control(context: Context, column: str) -> bool:
    """The outcome or the focus by another measure, or a predictor that the model has already."""
    study, rows = context.study, context.study.search.rows
    if study.unused.made_from_outcome(column):
        return True
    values = rows[column]
    if is_category(values):  # groups can account for nearly all of a number, and yet be its cause
        controls = set(study.model.predictors) - {context.answers[0].change.variable}
        return any(study.unused.is_range_of(column, each) for each in controls)
    for other in (rows.values(study.formula.level), rows[context.answers[0].change.variable]):
        if likeness(values, other) > thresholds.SAME_THING:
            return True
    used = (*study.model.predictors, *variables_of(study.formula.offsets))
    return any(is_recoding(values, rows[each]) for each in used)


def _gives_away(study: Study, formula: Formula) -> bool:
    """No true cause tells yes from no without fail."""
    if study.variables.outcome.kind != "share" or not (wider := study.sample.refit(formula)):
        return False
    if formula.has_trials:  # a share of many trials is no yes or no
        return False
    before, after = (np.mean(np.abs(each.actual - each.expected) > 0.5) for each in (study.reported, wider))
    return bool(after < before / 10)
