"""What the questions about one thing share: an estimate, its range, and what follows from that."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reportgen.analysis.effects.changes import main_effect
from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.effects.plain import plain_figures_by
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError
from reportgen.models.refit import SampleFit
from reportgen.questions.limits import for_one_figure
from reportgen.questions.question import Limits, Question
from reportgen.ratios import ratio_of
from reportgen.results import Answer, Association, Comparison, Conclusion, Effect, PeriodEffect

MOST_JUDGED = 6  # levels of a category; each costs every refit another contrast


class FocusedQuestion(Question):
    @abstractmethod
    def comparisons(self, study: Study) -> list[Effect]:
        """The one effect, or each level against the reference. Empty where the data cannot tell."""

    @property
    def limits(self) -> Limits:
        return for_one_figure(self.plan)

    def effects(self, study: Study) -> list[Effect]:
        found = self.comparisons(study)
        if not found:
            spec = self.plan.spec
            raise ReportgenError(
                f"{spec.origin.place('change' if spec.change else 'focus')}: '{self.plan.focus}' cannot be "
                "told apart from the other predictors, as when one category lies wholly inside another. "
                "Remove the one that repeats it."
            )
        return sorted(found, key=lambda effect: -effect.sureness)[:MOST_JUDGED]

    def answer(self, study: Study, associations: tuple[Association, ...]) -> Answer:
        effects = self.comparisons(study)
        main = effects[0]
        association = next((each for each in associations if each.variable == main.change.variable), None)
        clear = bool(main.direction)
        if association and len(effects) > 1:
            main = main_effect(study, effects)
            clear = association.clear
        levels = []
        if association and main.change.kind == "level" and not main.change.partner:
            for each in association.effects:
                levels.append(Comparison(str(each.change.level), each.estimate, each.ci_low, each.ci_high))
        matters = _per_step(study, main, _smallest_that_matters(study, main))
        return Answer(
            variable=main.change.variable,
            **per_unit(study, study.reported, main),
            conclusion=_conclusion(study, main, effects, matters),
            effects=tuple(effects),
            clear=clear,
            matters=matters,
            comparisons=tuple(levels),
            periods=self.periods(study),
        )

    def periods(self, study: Study) -> tuple[PeriodEffect, ...]:
        """The effect in each period, where the question is about a change."""
        return ()

    def held_constant(self, study: Study, effect: Effect) -> tuple[str, ...]:
        asked = {*self.plan.roles.asked, *effect.change.together}
        others = dict.fromkeys([*study.model.predictors, *study.formula.absorbed])
        return tuple(column for column in others if column not in asked)


def per_unit(study: Study, fitted: SampleFit | None, effect: Effect) -> dict[str, Any]:
    """results.json is per unit unless the spec sets a step, while a sentence takes a step that suits."""
    change, size = effect.change, 1.0
    if change.kind == "step" and not study.plan.variable(change.variable).step and change.size != 1:
        unit = effect_of(fitted, replace(change, size=1.0)) if change.size > 1 else None
        effect, size = (unit, 1.0) if unit else (effect, change.size)
    return {key: getattr(effect, key) / size for key in ("estimate", "std_error", "ci_low", "ci_high")}


def _smallest_that_matters(study: Study, effect: Effect) -> float:
    stated, outcome = study.plan.spec.matters, study.variables.outcome
    if stated is None:
        return math.nan
    size, is_percent = float(stated.rstrip("% ")), stated.endswith("%")
    if study.in_percent and not is_percent:
        raise ReportgenError(
            f"{study.plan.spec.origin.place('matters')}: this model's answer is a percentage, and {stated} "
            "could mean several things. Write it as one, such as: matters: 2%"
        )
    if study.in_percent or outcome.kind == "share":
        return size / 100
    if not is_percent:
        return size
    mean = outcome.mean
    if effect.change.kind == "level":
        for group in plain_figures_by(study, effect.change.variable).groups:
            if group.level == effect.change.reference:
                mean = group.mean
    return abs(mean) * size / 100


def _per_step(study: Study, effect: Effect, matters: float) -> float:
    """`matters` is per unit unless the spec sets a step, while a sentence takes a step that suits."""
    change = effect.change
    if change.kind != "step" or study.plan.variable(change.variable).step:
        return matters
    return ratio_of(change.size * math.log1p(matters)) - 1 if study.in_percent else change.size * matters


def _conclusion(study: Study, main: Effect, effects: Sequence[Effect], matters: float) -> Conclusion:
    ranges = [effect.measure(study.in_percent) for effect in effects]
    if all(-matters <= each.low and each.high <= matters for each in ranges):
        return "negligible"
    if not main.direction:
        return "inconclusive"
    return "higher" if main.direction > 0 else "lower"
