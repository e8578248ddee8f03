"""`focus: x`: how much the outcome differs with one variable, like for like."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from reportgen.analysis.effects.associations import effects_for
from reportgen.analysis.effects.changes import compared, with_its_lags
from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.effects.gaps import leads_at_the_ends, quoted_gaps, widest_gap
from reportgen.analysis.effects.ladder import has_moved, movers, shifts
from reportgen.analysis.effects.plain import plain_figures_by
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.questions.focused import FocusedQuestion
from reportgen.results import Answer, Association, Effect, EffectDetails, QuotedGaps, Range, Shift


class EffectQuestion(FocusedQuestion):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return bool(plan.focus)

    def comparisons(self, study: Study) -> list[Effect]:
        effects = effects_for(study, str(self.plan.focus))
        if not effects:
            return []
        if lasting := with_its_lags(study, effects[0].change):
            picked = effect_of(study.reported, lasting)
        else:
            picked = compared(study, effects)
        return [picked] if picked else effects

    def effects(self, study: Study) -> list[Effect]:
        """Of several levels, the gap that page 1 quotes comes first, whatever the default reference."""
        surest = super().effects(study)
        if len(surest) == 1:
            return surest
        quoted = self._quoted(study, self.comparisons(study)).chief
        ends = {quoted.change.level, quoted.change.reference}
        return [quoted, *(each for each in surest if {each.change.level, each.change.reference} != ends)]

    def has_reference(self, effects: Sequence[Effect]) -> bool:
        return self.plan.states_reference(str(self.plan.focus))

    def _quoted(self, study: Study, effects: Sequence[Effect]) -> QuotedGaps:
        return quoted_gaps(study, effects, self.has_reference(effects))

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> EffectDetails:
        assert answer
        effect = answer.effect
        held_constant = self.held_constant(study, effect)
        plain = plain_figures_by(study, answer.variable)
        alone, parts = None, tuple[Shift, ...]()
        if study.fit.alone and held_constant:
            alone = effect_of(study.seen(study.fit.alone), effect.change)
        if study.fit.alone and alone:
            parts = _sized(study, shifts(study, study.fit.alone, study.model, effect.change), alone, effect)
        moved = bool(alone and has_moved(alone, effect))
        several = len(answer.effects) > 1
        return EffectDetails(
            held_constant=held_constant,
            plain=plain,
            alone=alone,
            moved=moved,
            shifts=parts,
            movers=movers(parts, answer.variable) if moved else (),
            widest=widest_gap(study, answer.effects) if several else None,
            leads=leads_at_the_ends(study, answer.effects) if several else (),
            quoted=self._quoted(study, answer.effects) if several else None,
            elasticity=self.elasticity(study, effect),
        )

    def elasticity(self, study: Study, effect: Effect) -> Range | None:
        if effect.change.kind != "percent" or not study.in_percent:
            return None
        return elasticity_over(effect, effect.change.size / 100)


def elasticity_over(effect: Effect, rise: float) -> Range | None:
    """`rise` is the effect's change in the predictor, as a share of it."""
    percent = effect.percent
    if not percent or not percent.low > -1:
        return None
    return Range(
        *(math.log1p(end) / math.log1p(rise) for end in (percent.estimate, percent.low, percent.high))
    )


def _sized(study: Study, parts: tuple[Shift, ...], alone: Effect, effect: Effect) -> tuple[Shift, ...]:
    """The parts are on the model's scale. Each takes the same share of the gap as that is worded."""
    gap = effect.measure(study.in_percent).estimate - alone.measure(study.in_percent).estimate
    if not gap * sum(part.estimate for part in parts) > 0:  # odds can move one way and chances the other
        return parts
    return tuple(replace(part, size=part.share * gap) for part in parts)
