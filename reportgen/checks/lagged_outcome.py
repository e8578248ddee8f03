"""An earlier value of the outcome as a predictor, beside an effect for each subject, in a short panel.

A subject's own average holds the very misses that its earlier values are set against, which biases the
estimates however many subjects there are (Nickell, 1981).
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import as_effects, contrast_of
from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.panel_layout import codes_of, fixed_effects, is_period
from reportgen.checks.refits import Way, gravest
from reportgen.data.rows import combined_hash
from reportgen.formulas.evaluation import is_category
from reportgen.models.refit import SampleFit
from reportgen.results import Harm
from reportgen.verdict import thresholds

FEWEST_SUBJECTS = 3
LEAST_REPEATED = 0.4  # of the rows: with two periods, half the lagged values are outcomes too


def check(context: Context) -> Finding | None:
    study, rows = context.study, context.study.fit.sample
    for subject in fixed_effects(context):
        if is_period(context, subject) or len(pd.unique(rows[subject])) < FEWEST_SUBJECTS:
            continue
        lag = earlier_outcome(study, subject)
        fitted = study.sample.refit(study.formula)
        if not (lag and fitted) or study.model.exact:
            continue
        periods = np.bincount(codes_of(rows, subject))
        harm = _harm(context, fitted, lag, periods)
        if harm != "none":
            facts = {"periods": float(np.median(periods))}
            return Finding("lagged_outcome", "short_panel", harm, subject, facts, others=(lag,))
    return None


def earlier_outcome(study: Study, subject: str) -> str | None:
    """The predictor that is the subject's own earlier outcome: by lag(), or as a column of the file."""
    plan, rows, formula = study.plan, study.fit.sample, study.formula
    numbers = [column for column in study.model.predictors if not is_category(rows[column])]
    for column in numbers:
        node = plan.derive.get(column)
        if node and node.calls("lag") and node.args[0].names() == formula.outcome.names():
            return column if _is_subject(study, subject) else None
    for side in dict.fromkeys([formula.level, formula.outcome]):
        outcome = rows.values(side)
        seen = pd.Index(pd.unique(outcome))
        for column in numbers:
            alike = np.mean(seen.get_indexer(rows[column][:200]) >= 0)  # a quick way to rule out most
            if alike > LEAST_REPEATED and _repeats_outcome(study, subject, column, outcome):
                return column
    return None


def _is_subject(study: Study, column: str) -> bool:
    """Whether each of its levels is one of the series within which lags are taken."""
    rows, subject = study.fit.sample, study.plan.roles.subject
    if subject is None:
        return False
    return len({len(pd.unique(rows.keys(key))) for key in ([column], [subject], [column, subject])}) == 1


def _repeats_outcome(study: Study, subject: str, column: str, outcome: np.ndarray) -> bool:
    """Its values are among the same subject's outcomes, and seldom among another subject's."""
    rows = study.fit.sample
    subjects = codes_of(rows, subject)
    if np.bincount(subjects).max() > len(rows) / 2:  # it would hold nearly any value, and the others few
        return False
    next_subject = (subjects + 1) % (subjects.max() + 1)
    values = pd.util.hash_array(rows[column])
    outcomes = combined_hash([subjects, pd.util.hash_array(outcome)], len(rows))
    own = pd.Series(combined_hash([subjects, values], len(rows))).isin(outcomes).mean()
    if own < LEAST_REPEATED:
        return False
    by_chance = pd.Series(combined_hash([next_subject, values], len(rows))).isin(outcomes).mean()
    in_same_row = np.mean(rows[column] == outcome)
    return bool(own - by_chance > LEAST_REPEATED and in_same_row < 0.5 * own)


def _harm(context: Context, fitted: SampleFit, lag: str, periods: np.ndarray) -> Harm:
    """By the one rule, on the answer less its bias. That is known for a straight line in one lag."""
    model = fitted.model
    own = np.isin(model.kept, model.design.columns_of(lag)).astype(float)
    if not model.family.least_squares or own.sum() != 1:
        return "care" if np.median(periods) < thresholds.SHORT_PANEL else "none"
    along_lag = model.direction(own)
    estimated = carry_over = float(own @ model.coefficients)
    for _ in range(20):  # the bias depends on the true coefficient, which depends on the bias
        covariance = model.mean_square * _covariance(float(np.clip(carry_over, -1, 1)), periods)
        carry_over = estimated - covariance * (along_lag @ along_lag)
    refits = []
    for answer in context.answers:
        contrast = contrast_of(fitted, answer.change)
        before = context.refitter.as_reported(answer)
        if not (contrast and before):
            continue
        gradient = contrast.estimate.gradient
        bias = covariance * (model.direction(gradient) @ along_lag)
        corrected = np.array([contrast.estimate.value - bias])
        [after] = as_effects(fitted, [contrast], corrected, *model.errors(gradient[None, :]))
        refits.append(context.refitter.between(Way("within", lag), before, after))
    refit = gravest(refits)
    return refit.harm if refit else "none"


def _covariance(carry_over: float, periods: np.ndarray) -> float:
    """Of the lag with the miss, each less its subject's mean: summed over the rows, for a variance of 1."""
    total = 0.0
    for length, subjects in zip(*np.unique(periods, return_counts=True), strict=True):
        gaps = np.arange(1, length)
        total -= subjects * np.sum((length - gaps) * carry_over ** (gaps - 1)) / length
    return total
