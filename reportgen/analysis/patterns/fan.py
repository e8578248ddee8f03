"""Whether the size of the misses changes along the fitted value, a predictor or a category."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special, stats

from reportgen.analysis.patterns.findings import Finding, Remainder
from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import is_category

LEAST_RATIO = 1.5
ALPHA = 0.005


def find_fan(
    trial: Trial, rest: Remainder, structure: list[Finding], least: float = LEAST_RATIO
) -> Finding | None:
    usable = rest.leverage < 1 - 1e-6
    misses = np.abs(rest.scaled())[usable]
    sizes = np.minimum(misses, np.quantile(misses, 0.95))
    if not np.ptp(sizes):
        return None
    axes: dict[str | None, np.ndarray] = {c: trial.rows[c] for c in trial.model.predictors}
    if len(axes) > 1:
        axes = {None: np.round((trial.fitted - trial.fitted.mean()) / (trial.fitted.std() or 1), 9), **axes}
    found = [
        each for column, values in axes.items() for each in _along(column, values[usable], sizes, misses)
    ]
    real = [each for each in found if each.p_value < ALPHA / len(found) and each.strength > least]
    return min(real, key=lambda each: (each.p_value, -each.strength), default=None)


def _along(
    column: str | None, values: np.ndarray, sizes: np.ndarray, misses: np.ndarray
) -> Iterator[Finding]:
    n = len(sizes)
    if is_category(values):
        codes, labels = pd.factorize(values, use_na_sentinel=False)
        counts = np.bincount(codes)
        means = np.bincount(codes, sizes) / counts
        large = np.flatnonzero(counts >= max(8, n // 25))
        if len(large) > 1:
            between = counts @ (means - sizes.mean()) ** 2
            f = (
                between
                / (len(counts) - 1)
                / (max(n * sizes.var() - between, 1e-300) / max(n - len(counts), 1))
            )
            ends = large[[means[large].argmin(), means[large].argmax()]]
            typical = tuple(float(np.median(misses[codes == end])) for end in ends)
            p_value = float(special.fdtrc(len(counts) - 1, max(n - len(counts), 1), f))
            ratio = float(means[ends[1]] / max(means[ends[0]], 1e-9 * means[ends[1]]))
            yield Finding(
                "fan", column, "by group", ratio, p_value, typical, tuple(str(labels[i]) for i in ends)
            )
        return
    rank = (stats.rankdata(np.where(np.isnan(values), np.nanmedian(values), values)) - 0.5) / n
    for bow_tie, x in ((False, rank), (True, np.abs(2 * rank - 1))):
        if np.ptp(x) < 1e-9:
            continue
        slope = np.cov(x, sizes, bias=True)[0, 1] / x.var()
        r2 = min(slope**2 * x.var() / sizes.var(), 1 - 1e-12)
        low, high = np.quantile(x, [0.1, 0.9])
        ends = sizes.mean() + slope * (np.array([low, high]) - x.mean())
        cuts = np.quantile(x, [0.2, 0.8])
        typical = float(np.median(misses[x <= cuts[0]])), float(np.median(misses[x >= cuts[1]]))
        shape = ("bow-tie" if slope > 0 else "bulge") if bow_tie else "widening" if slope > 0 else "narrowing"
        p_value = float(special.fdtrc(1, n - 2, r2 / (1 - r2) * (n - 2)))
        yield Finding(
            "fan", column, shape, float(ends.max() / max(ends.min(), 0.02 * ends.max())), p_value, typical
        )
