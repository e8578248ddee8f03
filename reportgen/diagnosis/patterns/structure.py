"""Curves, interactions and recorded clusters: add the best block until none is both real and large."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reportgen.diagnosis.patterns.candidates import BlockKind, Candidate, Candidates
from reportgen.diagnosis.patterns.findings import Finding
from reportgen.diagnosis.patterns.remainder import Remainder, Step
from reportgen.diagnosis.scatters import MAX_BOXES, Grouping, few_groups, grouped_by_level, scatter
from reportgen.formulas.evaluation import is_category
from reportgen.models.refit import SampleFit
from reportgen.results import SMALLEST_GROUP, PatternName

LEAST_CURVE, LEAST_CLUSTERS = 0.04, 0.1  # shares of the squared error
NEAR = 0.7  # of those
ALPHA: dict[BlockKind, float] = {"bend": 0.009, "interaction": 0.001, "shift": 0.002, "slopes": 0.0005}
SLACK = 2  # HC3 errs on the safe side, and is only the second hurdle
STILL_REAL = 0.01  # for a block that has passed once, when it is looked at again beside others
FEW_COLUMNS = 5
MOST_CODES = 8  # a number with more values, and a straight effect, is a missing predictor and not groups
MAX_STEPS = 6
MIN_DF = 6
SPENT = 1e-4  # with only this share of the squared error left, the rest is the spline's own error


class Option(NamedTuple):
    candidate: Candidate
    step: Step

    @property
    def size(self) -> float:
        """1 where it starts to matter. A slope for each of many groups must do as much as clusters."""
        narrow = self.candidate.pattern == "curve" and not self.wide
        return self.step.share / (LEAST_CURVE if narrow else LEAST_CLUSTERS)

    @property
    def wide(self) -> bool:
        return self.candidate.kind == "interaction" and self.step.added.df > FEW_COLUMNS

    @property
    def merit(self) -> float:
        """The fitted value, or many slopes, can stand in for a plainer cause, and so must win clearly."""
        return self.step.merit * (0.6 if self.wide else 0.8 if self.candidate.variable is None else 1)


class Structure:
    """The search, and what it has found so far."""

    def __init__(self, fitted: SampleFit, candidates: Candidates, start: Remainder) -> None:
        self.fitted = fitted
        self.candidates, self.start, self.rest = candidates, start, start
        self.taken: list[tuple[Option, Finding]] = []
        self.errors = candidates.space.plan.errors
        self.near: set[PatternName] = set()

    @property
    def found(self) -> list[Finding]:
        return [finding for _, finding in self.taken]

    @property
    def spent(self) -> bool:
        return self.rest.df < MIN_DF or self.rest.total <= SPENT * self.start.total

    def search(self) -> None:
        done: set[Candidate] = set()
        while len(done) < MAX_STEPS and not self.spent:
            options = sorted(self._options(done), key=lambda option: -option.merit)
            large = [option for option in options if option.size > 1]
            if not (best := next(filter(self._is_real, large), None)):
                self.near = {
                    each.candidate.pattern for each in options if each.size <= 1 and self._passes(each)
                }
                break
            best = self._bend_behind(best, large) or best
            done.add(best.candidate)
            self._take(best, large)
        self._drop_stand_ins()

    def _options(self, done: set[Candidate]) -> list[Option]:
        options = [
            Option(candidate, self.rest.adding(block))
            for candidate in self.candidates.shortlist(self.rest)
            if candidate not in done
            for block in self.candidates.blocks(candidate)
        ]
        return [each for each in options if each.step.df >= MIN_DF - 1 and each.size > NEAR]

    def _passes(self, option: Option) -> bool:
        kind, step = option.candidate.kind, option.step
        alpha = ALPHA[kind] / self.candidates.tried[kind] / (1 if option.candidate.variable else 10)
        return step.classical_p < alpha and self._p_value(option) < SLACK * alpha

    def _p_value(self, option: Option) -> float:
        """Whether the clusters themselves differ cannot be tested across clusters."""
        own = (
            option.candidate.pattern == "clusters"
            and option.candidate.variable in self.errors.cluster_columns
        )
        return option.step.p_value_by_row if own else option.step.p_value

    def _evidence(self, option: Option) -> float | None:
        """The p-value, if it passes. A few remote rows neither make a pattern nor hide one."""
        passes = self._passes(option)
        if len(self.rest.far):
            nearby = Option(option.candidate, self.rest.nearby.adding(option.step.added.block))
            agrees = nearby.size > 0.25 and nearby.step.classical_p < 3 * STILL_REAL
            if not (passes and agrees and nearby.step.explained @ option.step.explained > 0):
                return self._p_value(nearby) if nearby.size > 1 and self._passes(nearby) else None
        return self._p_value(option) if passes else None

    def _is_real(self, option: Option) -> bool:
        return self._evidence(option) is not None and (
            option.candidate.pattern == "curve" or self._groups(option)
        )

    def _groups(self, option: Option) -> bool:
        """Whether the column holds true groups that differ in the way that the candidate says."""
        (kind, column, _), space = option.candidate, self.candidates.space
        if column is None or space.unused.made_from_outcome(column):
            return False
        if kind == "slopes":
            sizes = np.bincount(space.groupings[column])
            if sizes.sum() - sizes.max() < SMALLEST_GROUP:  # a handful of rows, and no second slope
                return False
            shifted = self.rest.adding(*self.candidates.blocks(Candidate("shift", column))).after
            slopes = shifted.adding(option.step.added.block)
            # Where the groups differ mostly in level, that is the thing to say first.
            minor = slopes.added.gain < option.step.added.gain / 4
            if (
                minor
                or slopes.share < LEAST_CLUSTERS
                or self._p_value(Option(option.candidate, slopes)) > STILL_REAL / 5
            ):
                return False
        if is_category(values := space.rows[column]) or space.groupings[column].max() < MOST_CODES:
            return True
        line = np.nan_to_num(values - np.nanmean(values)) * space.roots
        return kind == "shift" and self.rest.adding(line[:, None]).share < 0.7 * option.step.share

    def _bend_behind(self, best: Option, options: list[Option]) -> Option | None:
        """Groups that merely track a predictor soak up most of its bend, but leave some within each."""
        if best.candidate.pattern != "clusters":
            return None
        bends = (
            option for option in options if option.candidate.kind == "bend" and option.candidate.variable
        )
        bend = next(filter(self._is_real, bends), None)
        if bend is None or bend.step.share < best.step.share / 3:
            return None
        # Within groups that track a predictor, a slope for each is the same thing as a bend.
        [shifts] = self.candidates.blocks(Candidate("shift", best.candidate.variable))
        within = self.rest.adding(shifts).after.adding(bend.step.added.block)
        shared = within.added.gain < 0.7 * bend.step.added.gain
        p_value = within.p_value_by_row if self.errors.time else within.p_value
        return bend if shared and p_value < STILL_REAL else None

    def _take(self, best: Option, options: list[Option]) -> None:
        named = best
        if best.candidate.variable is None:
            curves = [
                each for each in options if each.candidate.pattern == "curve" and each.candidate.variable
            ]
            curves.sort(key=lambda each: each.candidate.kind != "bend")
            named = next(filter(self._is_real, curves), best)
        if best.candidate.kind == "bend":
            axis = self.candidates.axes[best.candidate.variable]
            steps = [
                self.rest.adding(block) for block in (np.hstack([axis.spline, axis.square]), axis.rich_spline)
            ]
            steps = [step for step in steps if step.df >= MIN_DF]
            best = Option(best.candidate, max(steps, key=lambda step: step.merit, default=best.step))
        shown = best if named.candidate == best.candidate else named
        finding = self._finding(shown, self._evidence(named) or 0.0)
        strength, overall = max(finding.strength, named.step.share), best.candidate.variable is None
        self.taken.append((best, replace(finding, strength=strength, overall=overall)))
        self.rest = best.step.after

    def _drop_stand_ins(self) -> None:
        """An early block may only have stood in for those that came after it."""
        for early in self.taken[:-1]:
            others = [each for each in self.taken if each is not early]
            rest = self.start
            for option, _ in others:
                if option.candidate.variable != early[0].candidate.variable:  # slopes hold their own shifts
                    rest = rest.adding(option.step.added.block).after
            blocks = [*self.candidates.blocks(early[0].candidate), early[0].step.added.block]
            if all(rest.adding(block).classical_p > STILL_REAL for block in blocks):
                self.taken = others

    def _finding(self, option: Option, p_value: float) -> Finding:
        (kind, variable, partner), step = option
        space = self.candidates.space
        shape: str = kind
        if kind == "bend":
            shape = _bend_shape(self.candidates.axes[variable].x, step.explained / space.roots)
        # The search sees what is left beside the other patterns. The chart shows the model's own misses,
        # and so the sizes are theirs.
        places: tuple[str, ...] = ()
        if kind == "shift" and variable and (grouped := space.unused.groups(variable)):
            sizes, places = _extreme_groups(self.fitted, grouped_by_level(variable, *grouped))
        elif kind == "bend" and self.fitted.model.family.least_squares:
            chart = scatter(self.fitted, variable, points=0)
            line = chart.y if chart.binned else chart.trend
            sizes = (min(line), max(line)) if line else ()
        else:
            bias = self.start.adding(step.added.block).explained / space.roots
            sizes = tuple(np.quantile(bias, [0.025, 0.975]).tolist())
        return Finding(
            pattern=option.candidate.pattern,
            variable=variable,
            partner=partner,
            shape=shape,
            strength=step.share,
            p_value=p_value,
            sizes=sizes,
            places=places,
        )


def _extreme_groups(fitted: SampleFit, grouping: Grouping) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """The mean miss and the label of the lowest and the highest of the groups that the chart names."""
    codes, groups, _ = few_groups(grouping, fitted.misses, MAX_BOXES)
    counts = np.bincount(codes, minlength=len(groups))
    means = {}
    for code, group in enumerate(groups):
        if counts[code] >= SMALLEST_GROUP and group.levels:
            means[group.levels[0]] = _mean_miss(fitted, codes == code)
    ordered = sorted((mean, label) for label, mean in means.items() if np.isfinite(mean))
    if len(ordered) < 2:
        return (), ()
    (low, lowest), (high, highest) = ordered[0], ordered[-1]
    return (low, high), (lowest, highest)


def _mean_miss(fitted: SampleFit, rows: np.ndarray) -> float:
    """On the model's scale. For a chance or a rate, what happened against what was expected."""
    family = fitted.model.family
    if family.least_squares:
        return float(fitted.misses[rows].mean())
    actual = np.average(fitted.actual[rows], weights=fitted.weights[rows])
    expected = np.average(fitted.expected[rows], weights=fitted.weights[rows])
    if actual in family.bounds:  # infinitely far on this scale
        return np.nan
    return float(family.distribution.link(actual) - family.distribution.link(expected))


def _bend_shape(x: np.ndarray, bias: np.ndarray) -> str:
    """By the runs of one sign along x, leaving out those too slight to see."""
    ordered = bias[np.argsort(x, kind="stable")] - bias.mean()
    parts = np.array([part.mean() for part in np.array_split(ordered, min(len(x), 40))])
    signs = np.sign(parts[np.abs(parts) > 0.5 * parts.std()])
    square = np.polyfit(x, bias, 2)
    if np.count_nonzero(np.diff(signs)) > 2 or np.polyval(square, x).var() < bias.var() / 5:
        return "wave"
    return "bowl" if square[0] > 0 else "arch"
