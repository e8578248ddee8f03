"""No focus: which variables go with the outcome most."""

from __future__ import annotations

from reportgen.analysis.effects.associations import effects_for
from reportgen.analysis.effects.gaps import quoted_gaps
from reportgen.analysis.effects.plain import plain_figures_by
from reportgen.analysis.effects.themes import themes
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.questions.limits import for_a_ranking, for_one_figure
from reportgen.questions.question import Limits, Question
from reportgen.results import Answer, Association, Driver, DriversDetails, Effect

LEADERS = 3


class DriversQuestion(Question):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return True

    @property
    def limits(self) -> Limits:
        if len(self.plan.formula.predictors) == 1:
            return for_one_figure(self.plan) | {"comparable": None, "borderline": None}
        return for_a_ranking() | {"accuracy": "care"}  # a link can be sound where predictions are poor

    def effects(self, study: Study) -> list[Effect]:
        return leading_effects(study)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> DriversDetails:
        drivers = _drivers(study, associations)
        clear = [driver for driver in drivers if driver.clear]
        effect = clear[0].effect if clear else None
        if effect and len(clear) > 1 and (clear[0].theme or effect.change.kind != "level"):
            effect = None  # page 1 would not use its plain figures, which cost a pass over the data
        return DriversDetails(
            drivers=tuple(drivers),
            strongest=_has_strongest(study, drivers),
            together=study.is_clear(study.p_value_together),
            plain=plain_figures_by(study, effect.change.variable) if effect else None,
        )


def _drivers(study: Study, associations: tuple[Association, ...]) -> list[Driver]:
    drivers = []
    for theme in themes(study, associations):
        share = study.variation.together(_places(study, theme.variables))
        drivers.append(Driver(**theme._asdict(), share=share, clear=True, theme=True))
    in_themes = {column for driver in drivers for column in driver.variables}
    free = [each for each in associations if each.effects and each.variable not in in_themes]
    for place, each in enumerate(study.shares):
        own = [association for association in free if association.variable in each.variables]
        if not own:
            continue
        surest = max(own, key=lambda association: (association.stands_out, association.surest.sureness))
        effect = surest.surest
        if len(surest.effects) > 1 and surest.stands_out and not study.plan.states_reference(surest.variable):
            gap = quoted_gaps(study, surest.effects, has_reference=False).chief
            effect = gap if gap.direction else effect
        share = study.variation.together([place])
        if surest.blank and surest.blank.sureness > effect.sureness:
            effect = surest.blank  # most of the share is then from being blank
        drivers.append(Driver(variables=each.variables, share=share, clear=surest.stands_out, effect=effect))
    return sorted(drivers, key=lambda driver: -driver.share.estimate)


def _places(study: Study, variables: tuple[str, ...]) -> list[int]:
    return [place for place, share in enumerate(study.shares) if share.variables[0] in variables]


def _has_strongest(study: Study, drivers: list[Driver]) -> bool:
    """It must beat every rival, so the number of them needs no correction."""
    if len(drivers) < 2 or not drivers[0].clear:
        return False
    first, *rivals = (_places(study, driver.variables) for driver in drivers)
    return all(study.variation.exceeds(first, rival) for rival in rivals)


def leading_effects(study: Study) -> list[Effect]:
    """The surest effect of each of the variables that explain most."""
    ranked = [column for share in study.shares for column in share.variables]
    found = []
    for column in ranked[:LEADERS]:
        if effects := effects_for(study, column):
            found.append(max(effects, key=lambda effect: effect.sureness))
    return found
