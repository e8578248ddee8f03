"""Which comparisons the verdict is about."""

from __future__ import annotations

from reportgen.analysis.effects.associations import effects_for
from reportgen.analysis.effects.changes import compared, difference_in_differences, with_its_lags
from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError
from reportgen.results import Change, Effect

MOST_ARMS = 6
LEADING_VARIABLES = 3


def focus_effects(study: Study) -> list[Effect]:
    """The answer: the one effect, or each level against the reference unless `compare` picks one."""
    focus = str(study.plan.focus)
    if study.plan.roles.focus_partner:
        effects = list(filter(None, [effect_of(study.reported, difference_in_differences(study))]))
    elif effects := effects_for(study, focus):
        lasting = with_its_lags(study, effects[0].change)
        picked = effect_of(study.reported, lasting) if lasting else compared(study, effects)
        effects = [picked] if picked else effects
    if not effects:
        raise ReportgenError(
            f"{study.plan.spec.origin.place('focus')}: "
            f"'{focus}' cannot be told apart from the other predictors, "
            "as when one category lies wholly inside another. Remove the one that repeats it."
        )
    return effects


def surest_first(effects: list[Effect]) -> list[Effect]:
    return sorted(effects, key=lambda effect: -effect.sureness)


def main_changes(study: Study) -> list[Change]:
    """The focus's, the surest first. With no focus, one for each of the variables that explain most."""
    if study.plan.focus:
        return [effect.change for effect in surest_first(focus_effects(study))[:MOST_ARMS]]
    leading = [column for share in study.shares for column in share.variables][:LEADING_VARIABLES]
    return [effect.change for column in leading for effect in surest_first(effects_for(study, column))[:1]]
