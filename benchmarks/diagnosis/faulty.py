"""Families with a fan, a curve, clusters, or several of them."""

from __future__ import annotations

import numpy as np

from benchmarks.diagnosis import sound
from benchmarks.diagnosis.draft import Draft, rank, unit


def widening(d: Draft) -> None:
    d.fan(1 + d.rng.uniform(3, 7) * rank(d.mean))


def narrowing(d: Draft) -> None:
    d.fan(1 + d.rng.uniform(3, 7) * rank(-d.x))


def bow_tie(d: Draft) -> None:
    d.fan(0.25 + np.abs(d.x - np.median(d.x)))


def fan_by_category(d: Draft) -> None:
    d.fan(d.rng.permutation([1, 1.5, 4])[d.kind], "kind")


def heavy_tailed_fan(d: Draft) -> None:
    d.noise = d.rng.standard_t(5, d.n)
    widening(d)


def counts(d: Draft) -> None:
    d.data["y"] = d.rng.poisson(1 + 40 * rank(d.mean) ** 2)
    d.must["fan"], d.may = None, {"curve"}


def multiplicative(d: Draft) -> None:
    d.data["y"] = np.exp(4 + 0.6 * unit(d.mean) + 0.35 * d.noise)
    d.must["fan"], d.may = None, {"curve"}


def square(d: Draft) -> None:
    d.bend(d.x**2)


def diminishing(d: Draft) -> None:
    d.bend(np.log(d.x - d.x.min() + 0.3))


def wave(d: Draft) -> None:
    d.bend(np.sin(2 * np.pi * 1.25 * rank(d.x)))


def sharp_curve(d: Draft) -> None:
    d.bend(np.abs(d.x) if d.sign() > 0 else np.exp(d.x), size=8)


def curve_with_tracker(d: Draft) -> None:
    """An unused count follows the bent predictor, and has no effect of its own."""
    d.data["cylinders"] = np.round(np.clip(5 + 1.5 * d.x + 0.4 * d.rng.normal(size=d.n), 2, 9))
    square(d)


def curve_under_log(d: Draft) -> None:
    square(d)
    sound.log_outcome(d)


def weighted_curve(d: Draft) -> None:
    square(d)
    sound.precision_weights(d)


def interaction(d: Draft) -> None:
    d.data["dose"] = d.rng.uniform(0, 10, d.n)
    d.mean = d.mean + d.rng.uniform(0.7, 1.2) * d.x * unit(d.data["dose"])
    d.terms.append("dose")
    d.must["curve"] = "x1"


def slopes_by_category(d: Draft) -> None:
    d.mean = d.mean + d.x * d.rng.permutation([-1.2, 0, 1.2])[d.kind]
    d.must["curve"] = "x1"


def crossed_categories(d: Draft) -> None:
    d.mean = d.mean + 3 * (d.kind == 0) * np.isin(d.data["region"], ["north", "south"])
    d.terms.append("region")
    d.must["curve"] = "kind"


def unequal_groups(d: Draft) -> None:
    groups = d.groups([0.88, 0.12])
    d.segment(groups, d.sign() * d.rng.uniform(3, 6) * groups)


def many_groups(d: Draft) -> None:
    groups = d.rng.integers(count := min(d.n // 10, 20), size=d.n)
    d.segment(groups, 1.5 * unit(d.rng.normal(size=count))[groups])


def coded_groups(d: Draft) -> None:
    groups = d.groups([0.4, 0.35, 0.25])
    d.segment(groups, d.rng.uniform(2, 4) * d.rng.permutation(3)[groups])
    d.data["segment"] = groups + 1


def confounded_groups(d: Draft) -> None:
    """Simpson's paradox: the groups differ in x1 too."""
    groups = d.groups([0.4, 0.3, 0.3])
    d.data["x1"] = d.data["x1"] + 2 * d.data["x1"].std() * groups
    d.segment(groups, d.rng.uniform(3, 5) * np.array([0, 1, d.rng.choice([0.3, 2])])[groups])


def group_slopes(d: Draft) -> None:
    groups = d.groups([0.5, 0.5])
    d.segment(groups, d.rng.uniform(2, 3) * d.x * (groups - 0.5))


def hidden_groups(d: Draft) -> None:
    shares = ([0.5, 0.5], [0.8, 0.2], [0.35, 0.35, 0.3])[d.rng.integers(3)]
    d.mean = d.mean + d.rng.uniform(5, 8) * d.groups(shares)
    d.must["clusters"] = None


def curve_and_fan(d: Draft) -> None:
    narrowing(d)
    diminishing(d)


def all_three(d: Draft) -> None:
    widening(d)
    square(d)
    coded_groups(d)


FAMILIES = (
    widening, narrowing, bow_tie, fan_by_category, heavy_tailed_fan, counts, multiplicative,
    square, diminishing, wave, sharp_curve, curve_with_tracker, curve_under_log, weighted_curve,
    interaction, slopes_by_category, crossed_categories, unequal_groups, many_groups, coded_groups,
    confounded_groups, group_slopes, hidden_groups, curve_and_fan, all_three,
)  # fmt: skip
