"""What the model leaves out: unused columns, a trend, a bend in a control, and each subject's own level."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from reportgen.analysis.additions import addition, dummies, within
from reportgen.analysis.dependence.search import Dependence
from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Study
from reportgen.checks.sensitivity.refits import Refit, compare
from reportgen.data.names import share_a_stem
from reportgen.diagnosis.patterns.covariates import Covariate
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import LOGS, Node, call, name, spline
from reportgen.models.refit import SampleFit
from reportgen.results import AlternativeKind, Effect
from reportgen.tables import Column

MOVERS = 3
LEAST_MOVE = 0.2  # standard errors; a column that moves the answer less is not refitted
REPEATS_FOCUS = 9  # a column that widens the variance this many times over leaves nothing to compare
SAME_AS_FOCUS, SAME_AS_OUTCOME = 0.7, 0.8  # shares of variance at which two columns measure one thing
MOST_BENDS = 12


def left_out(study: Study, answers: Sequence[Effect], dependence: Dependence) -> Iterator[Refit]:
    """Chance alone decided a randomised focus, so nothing left out can bias it."""
    if study.plan.spec.randomised:
        return
    formula, label, refit = study.formula, study.variables.label, study.sample.refit
    time = dependence.time if dependence.time not in formula.inputs else None
    subjects = [
        column for column in dependence.subjects if formula.family != "logistic" and formula.has_intercept
    ]
    tried: list[tuple[SampleFit | None, AlternativeKind, str, str]] = []
    searched = _directions(study, answers)
    for column in _movers(study, answers, *searched, skip={time, *subjects}) if searched else ():
        wider = refit(formula.adding((_term(study, column),)))
        if wider and not _gives_outcome_away(study, wider):
            tried.append((wider, "column", f"also holding {label(column)} constant", column))
    for column in subjects:
        tried.append(
            (
                refit(formula.absorbing(column)),
                "within",
                f"comparing each {label(column)} with itself",
                column,
            )
        )
    if time and not _measures_focus(study, time, answers[0].change.variable):
        tried.append(
            (refit(formula.adding((name(time),))), "trend", f"with a trend over {label(time)}", time)
        )
    if searched and (bent := _bent_control(study, answers, *searched)):
        flexible = refit(formula.swapping(formula.factors_of(bent)[0], spline(bent, 4)))
        tried.append((flexible, "curve", f"with a flexible curve in {label(bent)}", bent))
    yield from filter(None, (compare(study, answers, *each) for each in tried))


def _gives_outcome_away(study: Study, wider: SampleFit) -> bool:
    """No true cause tells yes from no without fail."""
    if study.variables.outcome.kind != "share":
        return False
    wrong = [np.mean(np.abs(each.actual - each.expected) > 0.5) for each in (study.reported, wider)]
    return bool(wrong[1] < wrong[0] / 10)


def _asked(study: Study, answers: Sequence[Effect]) -> set[str]:
    return {effect.change.variable for effect in answers} | set(study.plan.roles.asked)


def _term(study: Study, column: str) -> Node:
    """A number whose values are codes enters as groups, where the search for clusters found them so."""
    clusters = study.findings(study.formula).main.get("clusters")
    coded = clusters and clusters.variable == column and not is_category(study.fit.sample[column])
    return call("C", name(column)) if coded else name(column)


def _measures_focus(study: Study, time: str, focus: str) -> bool:
    return _explained(
        study.search.rows[time], study.search.rows[focus]
    ) > 0.995 or time in study.plan.sources([focus])


def _directions(study: Study, answers: Sequence[Effect]) -> tuple[SampleFit, np.ndarray] | None:
    """The searched fit, and each answer's direction in its working problem, per standard error."""
    fitted = study.search.refit(study.formula)
    contrasts = list(filter(None, (contrast_of(fitted, effect.change) for effect in answers)))
    if not fitted or not contrasts:
        return None
    directions = np.array([fitted.model.direction(contrast.estimate.gradient) for contrast in contrasts])
    return fitted, directions / np.linalg.norm(directions, axis=1, keepdims=True)


def _movers(
    study: Study, answers: Sequence[Effect], fitted: SampleFit, directions: np.ndarray, skip: set[str | None]
) -> list[str]:
    """The unused columns that would move the answer most, which are not those that would explain most."""
    unused = study.unused
    columns = [column for column in _possible_controls(study, answers) if column not in skip]
    numbers = [
        column
        for column in columns
        if _term(study, column).kind == "name" and not is_category(fitted.rows[column])
    ]
    moves = dict(zip(numbers, _number_moves(fitted, directions, numbers), strict=True))
    for column in set(columns) - set(numbers):
        if groups := unused.groups(column):
            moves[column] = _block_move(fitted, directions, dummies(groups[0], fitted.working.roots))
    least = LEAST_MOVE * fitted.model.mean_square**0.5
    ranked = sorted(
        (column for column in moves if moves[column] > least), key=lambda column: (-moves[column], column)
    )
    ranked = [column for column in ranked[: 6 * MOVERS] if not unused.made_from_outcome(column)]
    doubles = [column for column in ranked if measures_the_same(study, column, answers[0].change.variable)]
    return [column for column in ranked if column not in doubles][:MOVERS] + doubles[:1]


def _possible_controls(study: Study, answers: Sequence[Effect]) -> list[str]:
    unused, asked = study.unused, study.plan.sources(_asked(study, answers))
    columns = [c for c in unused.beside(study.formula) if not study.plan.sources([c]) & asked]
    return [c for c in columns if blank(unused.rows[c]).mean() < 0.5 and not unused.is_identifier(c)]


def _number_moves(fitted: SampleFit, directions: np.ndarray, columns: list[str]) -> np.ndarray:
    """For all the numbers at once, since a table may have hundreds."""
    if not columns:
        return np.empty(0)
    working, block = fitted.working, np.array([fitted.rows[column] for column in columns]).T
    block = np.nan_to_num(block - np.nanmean(block, axis=0)) * working.roots[:, None]
    block = within(block, fitted.projection) if fitted.projection else block
    overlap, own = working.basis.T @ block, np.einsum("ij,ij->j", block, block)
    new, along = np.maximum(own - np.sum(overlap**2, axis=0), 1e-9 * own + 1e-300), directions @ overlap
    return np.max(np.abs(along * (working.residual @ block) / new) * (along**2 / new < REPEATS_FOCUS), axis=0)


def _block_move(fitted: SampleFit, directions: np.ndarray, block: object) -> float:
    added = addition(block, fitted.working.basis, fitted.working.residual, fitted.projection)
    along = directions @ added.overlap
    distinct = np.sum((along @ added.whitening) ** 2, axis=1) < REPEATS_FOCUS * 10
    return float(np.max(np.abs(along @ added.coefficients) * distinct))


def _bent_control(
    study: Study, answers: Sequence[Effect], fitted: SampleFit, directions: np.ndarray
) -> str | None:
    """A bend too slight to count as a pattern can still lend the focus an effect."""
    if study.model.df_residual < 30:
        return None
    formula, moves = study.formula, {}
    asked = _asked(study, answers)
    for column in [c for c in fitted.model.predictors if c not in asked and not study.variables[c].levels][
        :MOST_BENDS
    ]:
        [factor, *more] = formula.factors_of(column) or [call("missing")]
        straight = factor.kind == "name" or (factor.calls(*LOGS) and factor.args[0].kind == "name")
        if straight and not more and not fitted.model.design.partners(column):
            along = Covariate(fitted.rows.values(factor), fitted.working.roots)
            moves[column] = _block_move(fitted, directions, along.spline) if along.distinct > 6 else 0.0
    most = max(moves, key=moves.__getitem__, default=None)
    return most if most and moves[most] > 2.5 * LEAST_MOVE * fitted.model.mean_square**0.5 else None


def measures_the_same(study: Study, column: str, focus: str) -> str | None:
    """The focus or the outcome, if this column is much the same thing by another measure."""
    rows, outcome = study.search.rows, study.formula.level
    if _explained(rows[column], rows[focus]) > SAME_AS_FOCUS or share_a_stem(column, focus):
        return study.variables.label(focus)
    alike = _explained(rows[column], rows.values(outcome))
    named = any(share_a_stem(column, each) for each in outcome.names())
    return study.variables.outcome.label if alike > SAME_AS_OUTCOME or (named and alike > 0.1) else None


def _explained(first: Column, second: Column) -> float:
    """The share of one column's variation that the other accounts for, by ranks."""
    known = ~blank(first) & ~blank(second)
    first, second = sorted((first[known], second[known]), key=is_category, reverse=True)
    if known.sum() < 3 or is_category(second):
        return _agreement(first, second) if known.sum() >= 3 else 0.0
    ranks = stats.rankdata(second) - (len(second) + 1) / 2
    if is_category(first):
        sizes = np.bincount(first.codes)
        return float(
            np.sum(np.bincount(first.codes, ranks) ** 2 / np.maximum(sizes, 1)) / (ranks @ ranks or 1)
        )
    other = stats.rankdata(first) - (len(first) + 1) / 2
    return float((ranks @ other) ** 2 / ((ranks @ ranks) * (other @ other) or 1))


def _agreement(first: Column, second: Column) -> float:
    """Cramér's V, squared."""
    table = pd.crosstab(first, second).to_numpy()
    return float(stats.contingency.association(table) ** 2) if min(table.shape) > 1 else 0.0
