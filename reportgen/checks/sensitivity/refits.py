"""One refit's effect on the answer, and the rule that grades it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import contrast_of, effect_of, effects_of
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError
from reportgen.formulas.terms import Formula
from reportgen.models.refit import SampleFit
from reportgen.results import Alternative, AlternativeKind, Effect, Range

MUCH, SOME = 1 / 3, 0.15  # of the answer
SURE = 2.6  # standard errors of a shift
Harm = Literal["none", "care", "unsafe"]
GRAVITY = {"none": 0, "care": 1, "unsafe": 2}


@dataclass(frozen=True)
class Refit:
    kind: AlternativeKind
    description: str  # reads after the figure: "without the 3 unusual homes"
    formula: Formula
    reported: Effect
    before: Effect  # the reported model on the rows that were refitted, which may be a sample
    after: Effect
    as_percent: bool
    real: bool = True  # the shift is more than chance
    variable: str | None = None

    def measure(self, effect: Effect) -> Range:
        return effect.measure(self.as_percent)

    def margin(self, effect: Effect) -> float:
        return (self.measure(effect).high - self.measure(effect).low) / 2

    @property
    def shift(self) -> float:
        return abs(self.measure(self.after).estimate - self.measure(self.before).estimate)

    @property
    def share(self) -> float:
        """The shift over the answer."""
        return self.shift / (abs(self.measure(self.reported).estimate) or 1e-300)

    @property
    def reach(self) -> float:
        """The shift over half the answer's range."""
        return self.shift / (self.margin(self.reported) or 1e-300)

    @property
    def reverses(self) -> bool:
        return self.reported.direction * self.after.direction < 0

    @property
    def harm(self) -> Harm:
        clear = bool(self.reported.direction or self.after.direction)
        if not self.real:
            return "none"
        if self.reach > 1 and self.share > MUCH and clear:
            return "unsafe"
        changes_conclusion = (
            self.before.direction != self.after.direction and self.share > MUCH and self.reach > 0.6
        )
        return "care" if changes_conclusion or (self.reach > 1 and self.share > SOME) else "none"

    def alternative(self, matters: bool) -> Alternative:
        return Alternative(
            kind=self.kind,
            description=self.description,
            formula=str(self.formula),
            effect=self.after,
            matters=matters,
        )


def gravest(harms: Iterable[tuple[Harm, Refit]]) -> tuple[Harm, Refit | None]:
    """The first of the refits that do most harm."""
    found = max(harms, key=lambda pair: GRAVITY[pair[0]], default=None)
    return found or ("none", None)


def compare(
    study: Study,
    answers: Sequence[Effect],
    other: SampleFit | None,
    kind: AlternativeKind,
    description: str,
    variable: str | None = None,
) -> Refit | None:
    """Of several effects in the answer, the one that the refit moves furthest within its range."""
    own, found = study.sample.refit(study.formula), []
    for reported in answers if own and other and not other.model.exact else ():
        try:
            refit = _compare(study, reported, own, other, kind, description, variable)  # type: ignore[arg-type]
        except ReportgenError:  # as when the rows that are left hold one cluster
            continue
        found += [refit] if refit else []
    return max(
        found, key=lambda refit: (GRAVITY[refit.harm], refit.harm != "none" and refit.reach), default=None
    )


def _compare(
    study: Study,
    reported: Effect,
    own: SampleFit,
    other: SampleFit,
    kind: AlternativeKind,
    description: str,
    variable: str | None,
) -> Refit | None:
    first, second = contrast_of(own, reported.change), contrast_of(other, reported.change)
    if not (first and second):
        return None
    before = reported if study.fit.complete else effect_of(own, reported.change)
    [after], real = effects_of(other, [second]), True
    if other.rows is own.rows and other.model.scale.name == own.model.scale.name:
        pulls = other.influence(second.estimate.gradient) - own.influence(first.estimate.gradient)
        real = abs(second.estimate.value - first.estimate.value) > SURE * _standard_error(study, own, pulls)
    if before is None:
        return None
    return Refit(
        kind=kind,
        description=description,
        formula=other.formula,
        reported=reported,
        before=before,
        after=after,
        as_percent=study.phrases.in_percent,
        real=real,
        variable=variable,
    )


def _standard_error(study: Study, fitted: SampleFit, pulls: np.ndarray) -> float:
    """Of a difference between two estimates from the same rows, which share most of their noise."""
    errors, rows = study.plan.errors, fitted.rows
    if errors.clusters:
        pulls = np.bincount(pd.factorize(rows.keys(errors.clusters[0]))[0], pulls)
    elif errors.time:
        order = pd.factorize(rows[errors.time], sort=True, use_na_sentinel=False)[0]
        pulls = np.bincount(order // max(1, round((order.max() + 1) ** (1 / 3))), pulls)
    return math.sqrt(pulls @ pulls * len(pulls) / max(len(pulls) - 2, 1))
