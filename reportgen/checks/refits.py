"""The one way to refit: another formula, other rows or other errors, and what that does to the answer."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import contrast_of, effect_of, effects_of
from reportgen.analysis.study import Sample, Study
from reportgen.data.roles import Errors
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.formulas.terms import Formula
from reportgen.models.refit import SampleFit, refit
from reportgen.results import Alternative, AlternativeKind, Effect, Harm
from reportgen.verdict.rule import Move, at_most, gravity


@dataclass(frozen=True)
class Way:
    """How a refit differs from the reported model. What is not given stays as it is."""

    kind: AlternativeKind
    variable: str | None = None
    variant: str = ""  # of its kind: which scale, family or cure
    formula: Formula | None = None
    rows: Rows | None = None
    errors: Errors | None = None


@dataclass(frozen=True)
class Refit:
    kind: AlternativeKind
    variable: str | None
    variant: str
    formula: Formula
    before: Effect  # the reported model on the rows that were refitted, which may be a sample
    after: Effect
    move: Move
    most_harm: Harm = "unsafe"

    @property
    def harm(self) -> Harm:
        return at_most(self.most_harm, self.move.harm_to_range if self.kind == "errors" else self.move.harm)

    def record(self, matters: bool) -> Alternative:
        own = self.move.before
        return Alternative(
            kind=self.kind,
            variable=self.variable,
            variant=self.variant,
            formula=str(self.formula),
            effect=self.after,
            before=self.before,
            matters=matters,
            inside=own.low <= self.move.after.estimate <= own.high,
        )


def gravest(refits: Iterable[Refit | None]) -> Refit | None:
    """Of several that do as much harm, the one that moves furthest. Of harmless ones, the first."""

    def rank(refit: Refit) -> tuple[int, bool, float]:
        if refit.harm == "none":
            return 0, False, 0.0
        return gravity(refit.harm), refit.move.reverses, refit.move.margins

    return max(filter(None, refits), key=rank, default=None)


@dataclass(frozen=True)
class Refitter:
    study: Study
    answers: tuple[Effect, ...]  # the effects that the verdict is about, the chief one first
    matters: float = math.nan

    def refit(self, way: Way) -> Refit | None:
        """For the answer that it harms most. None where it cannot be fitted."""
        refits = self.each(way)
        worst = gravest(refits)
        if worst and self.study.plan.focus and refits[0].harm != "none":
            return refits[0]  # page 1's own gap, of several
        return worst

    def each(self, way: Way) -> list[Refit]:
        """For each of the answers that the refit still gives."""
        study = self.study
        own = study.sample.refit(study.formula)
        if not own or not self.answers or study.model.exact:
            return []
        other = self._fitted(way)
        if not other or other.model.exact:
            return []
        found = []
        for answer in self.answers:
            try:
                found.append(self._compared(way, answer, own, other))
            except ReportgenError:  # as when the rows that are left hold one cluster
                continue
        return [self._limited(refit) for refit in found if refit]

    def _limited(self, refit: Refit) -> Refit:
        """Of several gaps, one that page 1 does not lead with should not take the page over."""
        is_minor = self.study.plan.focus and refit.after.change != self.answers[0].change
        return replace(refit, most_harm="care") if is_minor else refit

    def between(self, way: Way, before: Effect, after: Effect, sureness: float = math.inf) -> Refit:
        """Also for an estimate that no formula gives, or that needs more rows than the sample has."""
        in_percent = self.study.in_percent
        move = Move(before.measure(in_percent), after.measure(in_percent), self.matters, sureness)
        return Refit(
            way.kind, way.variable, way.variant, way.formula or self.study.formula, before, after, move
        )

    def on_rows(self, rows: Rows) -> Effect | None:
        """The chief answer from some of the rows alone."""
        study = self.study
        try:
            return effect_of(Sample(rows, study.fit).refit(study.formula), self.answers[0].change)
        except ReportgenError:  # as when they hold one cluster
            return None

    def as_reported(self, answer: Effect) -> Effect | None:
        """On the sample, so that it compares with the refits."""
        study = self.study
        if study.fit.complete:
            return answer
        return effect_of(study.sample.refit(study.formula), answer.change)

    def _fitted(self, way: Way) -> SampleFit | None:
        study = self.study
        formula = way.formula or study.formula
        if way.errors:
            return refit(formula, study.fit.sample, study.plan.with_errors(way.errors))
        if way.rows is not None:
            return Sample(way.rows, study.fit).refit(formula)
        return study.sample.refit(formula)

    def _compared(self, way: Way, answer: Effect, own: SampleFit, other: SampleFit) -> Refit | None:
        first = contrast_of(own, answer.change)
        second = contrast_of(other, answer.change)
        before = self.as_reported(answer)
        if not (first and second and before):
            return None
        [after] = effects_of(other, [second])
        if other.rows is not own.rows or other.model.scale.name != own.model.scale.name:
            return self.between(way, before, after)
        # Two estimates from the same rows share most of their noise.
        influence = other.influence(second.estimate.gradient) - own.influence(first.estimate.gradient)
        error = _standard_error(self.study.plan.errors, own.rows, influence)
        gap = abs(second.estimate.value - first.estimate.value)
        return self.between(way, before, after, gap / (error or 1e-300))


def _standard_error(errors: Errors, rows: Rows, influence: np.ndarray) -> float:
    """From each row's influence, summed within clusters or stretches of time."""
    if errors.clusters:
        influence = np.bincount(pd.factorize(rows.keys(errors.clusters[0]))[0], influence)
    elif errors.time:
        order = pd.factorize(rows[errors.time], sort=True, use_na_sentinel=False)[0]
        stretch = max(1, round((order.max() + 1) ** (1 / 3)))
        influence = np.bincount(order // stretch, influence)
    return math.sqrt(influence @ influence * len(influence) / max(len(influence) - 2, 1))
