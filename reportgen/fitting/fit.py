"""The Fit: all that later steps may know of the data. Its size does not grow with the rows."""

from __future__ import annotations

import operator
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from reportgen.errors import ReportgenError, located
from reportgen.fitting.coding import Coding, learn, ordered_levels, with_outcomes_learnt
from reportgen.fitting.design import Design, make_design
from reportgen.fitting.estimate import Estimate
from reportgen.fitting.estimation import System, TooFewRowsError, estimate_all
from reportgen.fitting.least_squares import merge_triangles
from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.fitting.sampling import Drawn, Sampler, sample_size
from reportgen.fitting.selection import Part, Parts
from reportgen.fitting.survey import Survey, check_survey, survey_part, too_few_rows
from reportgen.formulas.nodes import Node, call, name
from reportgen.formulas.terms import MAX_COLUMNS, Formula, in_order, too_wide, variables_of
from reportgen.tables import memory_limit


@dataclass(frozen=True)
class Fit:
    plan: Plan
    survey: Survey
    models: tuple[Estimate, ...]  # one for each model of the spec
    twin: Estimate | None  # the reported model on the other scale, where the outcome is positive
    alone: Estimate | None  # the focus with nothing held constant
    system: System
    shrunk: np.ndarray  # the system's square stand-in for the weighted rows
    sample: Rows
    lost: Rows  # a sample of the rows that lack only a predictor
    notes: tuple[str, ...]

    @property
    def primary(self) -> Estimate:
        return self.models[self.plan.primary]

    @property
    def complete(self) -> bool:
        """Whether the sample is all the rows."""
        return len(self.sample) == self.survey.n

    def columns(self, model: Estimate) -> np.ndarray:
        """The model's kept columns in the shrunken system. Without the first row, they are centred."""
        return self.shrunk[:, self.system.positions(model.design)[model.solution.kept]]

    def outcome(self, model: Estimate) -> np.ndarray:
        return self.shrunk[:, self.system.position[model.formula.outcome]]


def fit_models(plan: Plan, parts: Parts) -> Fit:
    with located(plan.places[plan.primary]):
        plan = with_outcomes_learnt(plan, parts)
    survey = reduce(operator.add, parts.map("Surveying the data", partial(survey_part, plan)))
    notes = check_survey(survey, plan)
    levels: dict[Node, tuple[str, ...]] = {}
    designs = []
    with located(plan.places[plan.primary]):
        learnt = learn(plan.factors, parts, plan)
    coding = Coding(levels, learnt)
    for formula, place in zip(plan.formulas, plan.places, strict=True):
        with located(place):
            for factor in set(formula.factors) & survey.levels.keys():
                levels[factor] = ordered_levels(factor, survey.levels[factor], plan)
            designs.append(make_design(_with_indicators(formula, survey, plan), coding))
    primary = designs[plan.primary]
    twin = alone = None
    if survey.moments[primary.formula.level].low > 0:
        twin = replace(primary, formula=primary.formula.other_scale())
    if plan.focus:
        alone = _alone(primary, plan.focus)
    # The twin follows its model, so that the two share their work.
    extra = [design for design in (twin, alone) if design and design not in designs]
    ordered = (*designs[: plan.primary + 1], *extra, *designs[plan.primary + 1 :])
    system = System(ordered, plan)
    sampler = Sampler(plan, survey, sample_size(len(system.position)))
    _check_size(system, min(sampler.size, survey.n))

    drawn: list[Drawn] = []
    shrunk = np.empty(0)
    with located(plan.places[plan.primary]):
        for piece, sample in parts.map(
            "Fitting", partial(_shrink_and_draw, system, sampler), every_column=True
        ):
            shrunk = merge_triangles([shrunk, piece]) if drawn else piece
            drawn.append(sample)
    try:
        estimates = estimate_all(system, shrunk, parts, survey.n)
    except TooFewRowsError as error:
        raise too_few_rows(survey, str(error)) from None

    def estimate_of(design: Design) -> Estimate:
        return estimates[ordered.index(design)]

    models = tuple(map(estimate_of, designs))
    if plan.focus and plan.focus not in models[plan.primary].predictors:
        raise ReportgenError(
            f"{plan.spec.origin.place('focus')}: '{plan.focus}' never varies in the rows used, "
            "or only repeats "
            "the terms before it, so it has no effect of its own. "
            "Remove what it repeats, or check the filter."
        )
    twins = estimate_of(twin) if twin else None, estimate_of(alone) if alone else None
    return Fit(plan, survey, models, *twins, system, shrunk, *sampler.finish(drawn), tuple(notes))


def _shrink_and_draw(system: System, sampler: Sampler, part: Part) -> tuple[np.ndarray, Drawn]:
    return system.shrink(part), sampler.draw(part)


def _with_indicators(formula: Formula, survey: Survey, plan: Plan) -> Formula:
    gaps = [column for column in formula.predictors if name(column) in survey.moments]
    gaps = [c for c in gaps if survey.moments[name(c)].blanks and plan.variable(c).missing == "indicator"]
    return with_indicators(formula, gaps, plan)


def with_indicators(formula: Formula, columns: list[str], plan: Plan) -> Formula:
    """A number with blanks gets a was-blank column; a category gets a level instead.

    It joins the number's interactions too, or the zeros that fill the blanks would bend the slopes.
    """
    for column in columns:
        own = [factor for factor in formula.factors_of(column) if not plan.is_category(factor)]
        indicator = call("missing", name(column))
        rests = [tuple(f for f in term if f not in own) for term in formula.terms if set(term) & set(own)]
        formula = formula.adding(
            *[(indicator, *rest) for rest in [()] * bool(own) + rests if indicator not in rest]
        )
    return formula


def _alone(design: Design, focus: str) -> Design | None:
    own = [(factor,) for factor in design.formula.factors if variables_of([factor]) == (focus,)]
    return make_design(replace(design.formula, terms=in_order([(), *own])), design.coding) if own else None


def _check_size(system: System, sample: int) -> None:
    width = len(system.position)
    if width > 2 * MAX_COLUMNS:
        raise too_wide(f"{width:,}")
    # Refits hold a few copies of the sample's matrix, and each model a few square ones.
    needed = 8 * width * (12 * sample + 6 * width * len(system.designs))
    if needed > memory_limit() * 0.5:
        raise ReportgenError(
            f"a model of {width:,} columns needs about {needed / 1e9:.1f} GB of memory, more than there is. "
            "Use fewer interactions, or categories with fewer levels."
        )
