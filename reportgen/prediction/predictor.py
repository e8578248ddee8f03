"""The expected outcome for new cases, and the range for one of them.

The what-if panel follows the same steps.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.study import Study
from reportgen.data.rows import Rows
from reportgen.families.scales import Scale
from reportgen.models.estimates import offset_of
from reportgen.models.model import critical_value
from reportgen.prediction.absorbed_levels import level_parts, smeared
from reportgen.prediction.cases import Cases
from reportgen.prediction.counts import range_ends
from reportgen.prediction.spread import LocalSpread
from reportgen.results import Predictor

UNLIKE = 1.25  # a prediction this much less sure than any row's own is of a case unlike them all


@dataclass(frozen=True)
class Predictions:
    linear: np.ndarray  # on the model's scale, from which `expected` is turned back
    expected: np.ndarray
    low: np.ndarray
    high: np.ndarray
    outside: dict[
        str, np.ndarray
    ]  # for each variable, the cases beyond its range or in an unseen combination
    unlikely: np.ndarray  # each value is within the data, but no row has them together
    impossible: np.ndarray  # the figure or its range is one that the outcome cannot take


def make_predictor(study: Study) -> Predictor:
    """R's prediction interval, unless the size of the misses varies; then it follows their local spread."""
    model, local = study.model, study.spread(study.formula)
    sigma = math.sqrt(model.mean_square / model.mean_weight)
    if study.variables.outcome.kind == "share" or not model.family.least_squares:
        sigma = 0.0  # a single yes or no has no range, so the range is that of the chance
    plain = sigma > 0 and not local and study.plan.errors.by_row
    root = model.root_covariance(classical=plain or model.exact)
    spread = local or LocalSpread(None, (0.0,), (1.0,), ())
    counted = model.scale.name == "log link"
    whole = counted and study.fit.profile.moments[study.formula.outcome].whole
    lows, highs = range_ends(study.reported, study.confidence, whole) if counted else (None, None)
    # After the kept columns come the offset, whose coefficient is 1, and the columns that were left out.
    extra = 1 + len(model.aliases)
    unseen = (np.r_[mix, 0, -np.eye(extra - 1)[i]] for i, mix in enumerate(model.aliases.values()))
    return Predictor(
        coefficients=(*model.coefficients.tolist(), 1.0, *[0.0] * (extra - 1)),
        root_covariance=tuple(map(tuple, np.vstack([root, np.zeros((extra, model.rank))]).tolist())),
        critical=critical_value(
            study.confidence, model.df_residual if sigma else model.residuals.covariance.df
        ),
        smearing=model.smearing,
        smearings=spread.smearings,
        spread_along=spread.along,
        spread_at=spread.places,
        spread=tuple(sigma * ratio for ratio in spread.ratios),
        lows=lows,
        highs=highs,
        whole=whole,
        unseen=tuple(tuple(each.tolist()) for each in unseen),
        usual_doubt=UNLIKE * float(np.linalg.norm(study.reported.gradient[:10_000] @ root, axis=1).max()),
    )


def predict(study: Study, predictor: Predictor, cases: Cases) -> Predictions:
    model, rows, outcome = study.model, cases.rows, study.variables.outcome
    matrix = model.design.matrix(rows)
    gradient = matrix[:, model.kept]
    linear = gradient @ model.coefficients + offset_of(study.formula, rows)
    root = np.array(predictor.root_covariance[: model.rank])
    doubt = np.linalg.norm(gradient @ root, axis=1)
    average, error = linear, doubt
    between, often_zero = np.zeros(len(rows)), np.zeros(len(rows), bool)
    if model.absorbed:
        levels = level_parts(study, rows)
        linear = linear + levels.effects
        average = smeared(model.scale, linear, levels.smearings)
        # A level's effect is estimated at its own rows' means, so the slopes' error counts from there.
        error = np.hypot(np.linalg.norm((gradient - levels.centres) @ root, axis=1), levels.errors)
        between, often_zero = levels.between, levels.often_zero
    local = LocalSpread(predictor.spread_along, predictor.spread_at, predictor.spread, predictor.smearings)
    spread = local.at(local.ratios, rows, linear)
    if cases.weights is not None:
        spread = spread * np.sqrt(
            model.mean_weight / np.where(cases.weights > 0, cases.weights, model.mean_weight)
        )
    smearing = local.at(local.smearings, rows, linear) if local.smearings else predictor.smearing
    floor, ceiling = bounds(study)
    expected = model.scale.mean(average, smearing)
    low, high = range_of(model.scale, floor, predictor, linear, spread, error, between)
    low = np.where(often_zero, 0.0, low)
    impossible = (
        (low < floor) | (high > ceiling) if outcome.kind != "share" else (expected < 0) | (expected > 1)
    )
    if outcome.kind == "share":
        expected, low, high = np.clip([expected, low, high], 0, 1)
    outside = _outside(study, rows, matrix)
    unlikely = (doubt > predictor.usual_doubt) & ~np.any([*outside.values(), doubt < 0], axis=0)
    return Predictions(
        average, expected, low, high, outside=outside, unlikely=unlikely, impossible=impossible
    )


def bounds(study: Study) -> tuple[float, float]:
    """What the outcome cannot pass: nothing is negative where no row is, and no chance is over 1."""
    outcome = study.variables.outcome
    floor = 0.0 if outcome.low >= 0 and outcome.kind != "date" else -math.inf
    return floor, 1.0 if outcome.kind == "share" else math.inf


def range_of(
    scale: Scale,
    floor: float,
    predictor: Predictor,
    linear: np.ndarray,
    spread: np.ndarray,
    doubt: np.ndarray,
    between: np.ndarray | float = 0.0,
) -> tuple[np.ndarray, np.ndarray]:
    """`spread` is that of a single miss, and `doubt` the standard error of the linear predictor."""
    if predictor.lows and predictor.highs:
        shift = np.hypot(doubt, predictor.critical * between)
        low = np.interp(linear - shift, predictor.lows.x, predictor.lows.y)
        high = np.interp(linear + shift, predictor.highs.x, predictor.highs.y)
        return (np.rint(low), np.rint(high)) if predictor.whole else (low, high)
    margin = predictor.critical * np.sqrt(spread**2 + doubt**2 + between**2)
    low, high = scale.inverse(linear - margin), scale.inverse(linear + margin)
    return np.maximum(low, 0) if scale.name == "log1p" and floor == 0 else low, high


def _outside(study: Study, rows: Rows, matrix: np.ndarray) -> dict[str, np.ndarray]:
    model, outside = study.model, {}
    for column in rows.columns.keys() & study.variables.modelled:
        if (variable := study.variables[column]).kind != "category":
            outside[column] = (rows[column] < variable.low) | (rows[column] > variable.high)
    for left_out, seen in zip(model.aliases, model.estimable(matrix).T, strict=True):
        for column in set(model.design.variables[left_out]) & set(model.predictors):
            outside[column] = outside.get(column, False) | ~seen
    return {column: outside[column] for column in rows.columns if column in outside}
