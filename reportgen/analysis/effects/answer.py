"""The answer to the question that the focus asks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from reportgen.analysis.effects.changes import main_effect
from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.effects.elasticity import elasticity_and_revenue
from reportgen.analysis.effects.ladder import has_moved, holds_something_constant, movers, shifts
from reportgen.analysis.effects.over_time import around_the_change
from reportgen.analysis.effects.question import focus_effects, surest_first
from reportgen.analysis.effects.trial import arms_assigned, balance
from reportgen.analysis.effects.within_groups import within_groups
from reportgen.analysis.study import Study
from reportgen.phrasing.answer import answer_sentences
from reportgen.phrasing.grammar import sentences
from reportgen.results import Alternative, Answer, Association, Comparison, Effect, Rung, Verdict


def answer(
    study: Study,
    focus: Association,
    rungs: tuple[Rung, ...],
    alternatives: Sequence[Alternative],
    verdict: Verdict,
) -> Answer:
    arms, fit = focus_effects(study), study.fit
    effect = surest_first(arms)[0]
    change = effect.change
    alone = (
        effect_of(study.seen(fit.alone), change) if fit.alone and holds_something_constant(study) else None
    )
    whole = shifts(study, fit.alone, study.model, change) if fit.alone else ()
    moved, asked = (
        bool(alone and has_moved(alone, effect)),
        {change.variable, *change.together, study.plan.focus},
    )
    by_level = change.kind == "level" and not change.partner
    elasticity, revenue = elasticity_and_revenue(study, effect)
    before_after, groups_over_time = around_the_change(study, change)
    found = Answer(
        variable=change.variable,
        **_per_unit(study, main_effect(study, arms) if by_level else effect),
        effect=effect,
        arms=tuple(arms),
        comparisons=tuple(
            Comparison(str(e.change.level), e.estimate, e.ci_low, e.ci_high)
            for e in focus.effects
            if by_level
        ),
        held_constant=tuple(
            c for c in study.model.predictors if c not in (*asked, study.plan.roles.focus_partner)
        ),
        alone=alone,
        shifts=whole,
        moved=moved,
        movers=movers(rungs, whole, change.variable) if moved else (),
        alternatives=tuple(alternatives),
        rivals=_rivals(study, effect, arms),
        randomised=study.plan.spec.randomised,
        assigned=arms_assigned(study, focus.effects) if by_level else (),
        balance=balance(study, focus.effects) if by_level else (),
        elasticity=elasticity,
        revenue=revenue,
        before_after=before_after,
        groups_over_time=groups_over_time,
        within_groups=within_groups(study, change, verdict),
        text="",
    )
    # Whoever prints this text alone must not lose the verdict.
    warning = [verdict.text, *(reason.text for reason in verdict.reasons[:2])] if verdict.reasons else []
    return replace(
        found,
        text=sentences(*answer_sentences(study.phrases, found, focus, study.formula.absorbed), *warning),
    )


def _rivals(study: Study, surest: Effect, arms: Sequence[Effect]) -> Effect | None:
    """Whoever must pick one level needs more than each against the reference."""
    others = [arm for arm in arms if arm.change != surest.change and arm.estimate * surest.direction > 0]
    if not others:
        return None
    rival = max(others, key=lambda arm: abs(arm.estimate))
    return effect_of(study.reported, replace(surest.change, reference=rival.change.level))


def _per_unit(study: Study, effect: Effect) -> dict[str, float]:
    """results.json is per unit, unless the spec sets a step; the text takes one that suits the
    variable's spread.
    """
    change, size = effect.change, 1.0
    if change.kind == "step" and not study.plan.variable(change.variable).step and change.size != 1:
        unit = effect_of(study.reported, replace(change, size=1.0)) if change.size > 1 else None
        effect, size = (unit, 1.0) if unit else (effect, change.size)
    return {key: getattr(effect, key) / size for key in ("estimate", "std_error", "ci_low", "ci_high")}
