"""A roll-out's effect: treated outcomes, less what a model of the untreated rows predicts for them.

This is the imputation estimator of Borusyak, Jaravel and Spiess (2024), which statsmodels lacks. Each figure
is a weighted sum of the rows' misses, and its variance comes from adding those up within clusters.
"""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.data.exposure import exposure_of
from reportgen.data.plan import Plan
from reportgen.data.rollout import Treated
from reportgen.data.rows import Rows, stack
from reportgen.design.absorb import AbsorbedLevels, Projection, at_levels
from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.models.estimates import Estimates
from reportgen.models.model import critical_value, t_test
from reportgen.results import Change, Effect, Range

FEWEST_IN_START = 3  # clusters; fewer have too little spread about their own mean
NOISE_CELLS = 2_000_000  # rows times draws of each kind; many rows seldom need many draws
FEWEST_DRAWS, MOST_DRAWS = 8, 500
NOTHING = 1e-9  # as a share of what it is set against


class Estimate(NamedTuple):
    value: float  # on the model's scale
    std_error: float
    df: float
    scores: np.ndarray  # each cluster's part in the error


class Imputation:
    """`model` was fitted to the `untreated` rows, and can predict each of the `treated` ones."""

    def __init__(self, model: Estimates, untreated: Rows, treated: Treated, plan: Plan) -> None:
        self.model, self.plan = model, plan
        schedule = treated.schedule
        cluster = plan.errors.clusters[0] if plan.errors.clusters else (schedule.subject,)
        columns = {*model.formula.outcome.names(), *model.formula.inputs, *plan.roles.columns}
        rows = stack([untreated.only(columns), treated.rows.only(columns)])
        # An order of the rows' own, so that the draws of noise do not depend on the file's.
        order = np.lexsort((rows[schedule.time], rows.keys([schedule.subject]), rows.keys(cluster)))
        self.rows = rows = rows.take(order)

        self.treated = rows[str(plan.roles.after)] == 1
        self.subjects = rows.keys([schedule.subject])
        self.clusters = pd.factorize(rows.keys(cluster))[0]
        self.periods = schedule.period_of(rows)
        self.starts = schedule.start_of(rows)
        self.offsets = self.periods - self.starts
        self.weights = plan.weights.or_ones(rows)

        self.counts = model.family.counts
        expected = model.family.mean(model.predict(rows))
        if self.counts:
            expected[np.isin(self.subjects, treated.eventless)] = 0
        self.misses = self.weights * (rows.values(model.formula.outcome) - expected)
        self.working_weights = self.weights * (expected if self.counts else 1)

    # Estimates

    def average(self, chosen: np.ndarray) -> Estimate | None:
        """Over some treated rows: the mean miss, or for counts the log of actual over predicted."""
        total = self.working_weights[chosen].sum()
        if not total > 0:
            return None
        excess = self.misses[chosen].sum() / total
        ratio = 1 + excess if self.counts else 1.0
        if ratio < NOTHING:  # no events at all
            return None
        # An untreated row counts by how far it moves the predictions for the chosen ones.
        through_model = self._fit((chosen * self.working_weights / total)[:, None])[:, 0]
        loadings = np.where(self.treated, chosen / total, -through_model)
        scores = self._scores(loadings)
        if self.counts:
            own = np.where(self.treated, loadings / ratio, loadings)
            scores[:, 0] = np.bincount(self.clusters, own * self._residuals[:, 0])
        return self._with_error(math.log(ratio) if self.counts else excess, loadings, scores)

    def coefficient(self, values: np.ndarray) -> Estimate | None:
        """That of a further column in the model of the untreated rows; for counts, by one Newton step.

        None where the model already holds it.
        """
        weights = self.working_weights * ~self.treated
        new = values - self._fit((weights * values)[:, None])[:, 0]
        information = weights @ new**2
        if not information > NOTHING * (weights @ values**2):
            return None
        loadings = new * ~self.treated / information
        scores = self._scores(loadings)
        # The misses as they would be with the column in the model.
        scores -= np.outer(np.bincount(self.clusters, loadings * weights * new), scores.sum(axis=0))
        return self._with_error(float(loadings @ self.misses), loadings, scores)

    def at_offset(self, offset: int) -> Estimate | None:
        """Before the start, a period's rows are set against what all the other untreated rows predict."""
        if offset >= 0:
            return self.average(self.offsets == offset)
        found = self.coefficient((self.offsets == offset) * 1.0)
        if not (found and self.counts):
            return found
        ratio = 1 + found.value
        if ratio < NOTHING:
            return None
        return found._replace(value=math.log(ratio), std_error=found.std_error / ratio)

    def p_value(self, found: Estimate) -> float:
        return self._tested(found)[1]

    def effect(self, found: Estimate, chosen: np.ndarray) -> Effect:
        """With its size in the outcome's own units, for these rows."""
        ends, p_value = self._tested(found)
        scale, actual = self.model.scale, self.mean(chosen)
        if scale.is_level:
            without = actual - ends
        elif scale.reading == "percent":
            without = actual / scale.inverse(ends)
        else:
            outcome = self.rows.values(self.model.formula.outcome)[chosen]
            without = np.average(scale.inverse(outcome - ends[:, None]), 1, self.weights[chosen])
        base = float(without[0])
        amount = ends if scale.is_level else actual - without
        percent = None
        if scale.reading == "percent":
            percent = Range(*(scale.inverse(ends) - 1).tolist())
        elif base > 0 and self._has_true_zero:
            percent = Range(*(amount / base).tolist())
        return Effect(
            change=Change(str(self.plan.roles.after), "rollout"),
            estimate=float(ends[0]),
            std_error=found.std_error,
            p_value=p_value,
            ci_low=float(ends[1]),
            ci_high=float(ends[2]),
            amount=Range(*amount.tolist()),
            percent=percent,
            base=base,
        )

    @cached_property
    def overall(self) -> Estimate | None:
        return self.average(self.treated)

    def mean(self, chosen: np.ndarray) -> float:
        """Of the plain outcome; under an exposure, its rate."""
        weights = self.weights[chosen]
        rate = weights @ self._actual[chosen] / (weights @ self._exposure[chosen])
        return float(rate * (self.plan.rate_per if self.model.formula.is_rate else 1))

    def check_controls(self) -> None:
        """A column that the untreated rows cannot estimate must say nothing new of the treated ones."""
        design = self.model.design
        faulty: list[str] = []
        for factor in design.coding.levels.keys() & set(design.formula.factors):
            if np.any(design.coding.values(factor, self.rows, strict=False) < 0):
                faulty += factor.names()
        weights = self.working_weights * ~self.treated
        for column in self.model.aliases:
            values = design.matrix(self.rows, [column], strict=False)
            new = (values - self._fit(weights[:, None] * values))[self.working_weights > 0]
            if np.abs(new).max() > 1e-6 * np.abs(values).max():
                faulty += design.variables[column]
        if faulty:
            raise ReportgenError(
                f"{self.plan.place}: '{min(faulty)}' takes values under the change that the untreated rows "
                "cannot estimate. A roll-out's formula holds only controls that the change does not affect, "
                "or 1. Take it out of the formula.",
                plainly=Message("rollout.group.no_comparison"),
            )

    @cached_property
    def _actual(self) -> np.ndarray:
        return self.rows.values(self.model.formula.level)

    @cached_property
    def _exposure(self) -> np.ndarray:
        return exposure_of(self.model.formula, self.rows)

    @cached_property
    def _has_true_zero(self) -> bool:
        """And is not 0 or 1, whose percentage would be taken for points."""
        low, high = self._actual.min(), self._actual.max()
        return bool(low >= 0 and (low, high) != (0, 1))

    # The model of the untreated rows, as a linear map

    def _fit(self, weighted: np.ndarray) -> np.ndarray:
        """Z (Z'WZ)⁻¹ Z' times these columns, where W weighs the untreated rows alone."""
        return self._by_levels(weighted) + self._controls @ (self._controls.T @ weighted)

    def _by_levels(self, weighted: np.ndarray) -> np.ndarray:
        projection = self._projection
        sums = projection.dummies.T @ weighted
        lengths = np.sqrt((sums**2).T @ (1 / projection.sizes)) + 1e-150
        return at_levels(projection.solve(sums / lengths) * lengths, projection.codes)

    @cached_property
    def _projection(self) -> Projection:
        levels = AbsorbedLevels.of(self.model.formula.absorbed, self.rows)
        weights = self.working_weights * ~self.treated
        # A subject with no events has no weight. A trace keeps its level solvable, and moves no other.
        weights[self.working_weights == 0] = NOTHING * weights.mean()
        return Projection(levels, levels.codes(self.rows), weights)

    @cached_property
    def _controls(self) -> np.ndarray:
        """Less the absorbed effects, and orthonormal over the untreated rows."""
        varying = [int(i) for i in self.model.kept if self.model.design.columns[i]]
        matrix = self.model.design.matrix(self.rows, varying, strict=False)
        if not varying:
            return matrix
        weights = (self.working_weights * ~self.treated)[:, None]
        matrix = matrix - matrix.mean(axis=0)
        matrix -= self._by_levels(weights * matrix)
        return matrix @ np.linalg.inv(np.linalg.qr(matrix * np.sqrt(weights), mode="r"))

    # Errors

    def _with_error(self, value: float, loadings: np.ndarray, scores: np.ndarray) -> Estimate | None:
        """The clustered variance, corrected as Bell and McCaffrey's is.

        A subject that is alone in its start, or the last one untreated, fits itself and shows no miss.
        So the same sum is taken of pure noise, whose true variance is known. That tells how far the sum
        falls short, and its spread gives the degrees of freedom. Of two kinds of noise, the one that
        gives the wider range counts.
        """
        variances = np.sum(scores**2, axis=0)
        independent = np.sum(loadings**2 * self._noise_variances)
        walking = np.sum(np.cumsum(loadings * self.working_weights) ** 2)
        found = []
        for true, of_noise in zip((independent, walking), np.split(variances[1:], 2), strict=True):
            if not of_noise.mean() > NOTHING * true:
                return None
            error = math.sqrt(variances[0] * true / of_noise.mean())
            df = np.clip(2 * of_noise.mean() ** 2 / of_noise.var(), 1, len(scores) - 1)
            found.append(Estimate(float(value), error, float(df), scores[:, 0].copy()))
        confidence = self.plan.spec.confidence
        return max(found, key=lambda each: each.std_error * critical_value(confidence, each.df))

    def _scores(self, loadings: np.ndarray) -> np.ndarray:
        """Each cluster's sum: first for the data, and then for each draw of noise."""
        ends = np.append(0, np.bincount(self.clusters).cumsum())
        return sparse.csr_array((loadings, np.arange(len(loadings)), ends)) @ self._residuals

    @cached_property
    def _noise_variances(self) -> np.ndarray:
        """Of a weighted miss. A survey's weight says nothing of a row's precision."""
        return self.working_weights * (self.weights if self.plan.weights.kind == "survey" else 1)

    @cached_property
    def _residuals(self) -> np.ndarray:
        """The data's misses and then those of noise, each less the effect where there is one."""
        draws = int(np.clip(NOISE_CELLS // len(self.rows), FEWEST_DRAWS, MOST_DRAWS))
        misses = np.random.default_rng(0).standard_normal((len(self.rows), 1 + 2 * draws))
        independent, walking = np.hsplit(misses[:, 1:], 2)
        independent *= np.sqrt(self._noise_variances)[:, None]
        # A random walk. It need not start afresh with each subject, whose own level is absorbed.
        walking[:] = np.cumsum(walking, axis=0) * self.working_weights[:, None]
        misses -= self.working_weights[:, None] * self._fit(misses * ~self.treated[:, None])
        misses[:, 0] = self.misses

        treated = np.flatnonzero(self.treated)
        offsets = pd.factorize(self.offsets[treated])[0]
        cells = pd.factorize(pd.factorize(self.starts[treated])[0] * len(treated) + offsets)[0]
        sizes = pd.Series(self.clusters[treated]).groupby(cells).nunique().to_numpy()
        # The effect is the mean of a start and period, or for a small start that of all at the same offset.
        own, weights = misses[treated], self.working_weights[treated]
        small = sizes[cells] < FEWEST_IN_START
        effects = _means(cells, own, weights)[cells]
        effects[small] = _means(offsets, own, weights)[offsets[small]]
        misses[treated] = own - weights[:, None] * effects
        return misses

    def _tested(self, found: Estimate) -> tuple[np.ndarray, float]:
        """The estimate with the two ends of its range, and its p-value."""
        value, error, df = np.array([[found.value], [found.std_error], [found.df]])
        tested = t_test(value, error, df, self.plan.spec.confidence)
        return np.array([found.value, tested.low[0], tested.high[0]]), float(tested.p_value[0])


def _means(groups: np.ndarray, weighted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    totals = members @ weights
    return members @ weighted / np.where(totals > 0, totals, np.inf)[:, None]
