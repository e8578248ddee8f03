"""The Fit: all that later steps may know of the data. It keeps no copy of the rows."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import pandas as pd

from reportgen.data.clocks import counts_time
from reportgen.data.parts import InMemory, Part, Parts
from reportgen.data.plain_figures import Cell, with_overall_figures
from reportgen.data.plan import Plan
from reportgen.data.profile import Profile, check_profile, profile_part, too_few_rows
from reportgen.data.roles import Errors
from reportgen.data.rows import Rows
from reportgen.data.sampling import Drawn, Sampler, sample_size
from reportgen.data.survey import with_units_drawn
from reportgen.data.units import EVEN_UNITS, is_plausible_unit
from reportgen.design.coding import Coding, learn, ordered_levels, with_outcomes_learnt
from reportgen.design.indicators import with_indicators
from reportgen.design.matrix import Design, make_design
from reportgen.errors import ReportgenError, TooFewRowsError, located
from reportgen.formulas.nodes import Node, name
from reportgen.formulas.terms import MAX_COLUMNS, Formula, in_order, too_wide, variables_of
from reportgen.messages import Message
from reportgen.models.estimates import Estimates
from reportgen.models.glm import Iterate, fit_generalised, with_null_model
from reportgen.models.linear import Reduced, System, merged
from reportgen.models.model import FittedModel
from reportgen.models.outcomes import PartsOf, with_informative_rows
from reportgen.models.residuals import ResidualSummary, summarise_residuals
from reportgen.tables import memory_limit


@dataclass(frozen=True)
class Fit:
    plan: Plan
    profile: Profile
    models: tuple[FittedModel, ...]  # one for each model of the spec
    other_scale: FittedModel | None  # the reported model with the log taken or undone, if that exists
    alone: FittedModel | None  # the focus with nothing held constant
    sample: Rows
    lost: Rows  # a sample of the rows that lack only a predictor
    notes: tuple[str, ...]
    overall: Cell | None  # of all the rows, where the profile does not tell: for a rate, a survey or trials
    whole: Part | None  # for predictions under absorbed effects or lags, which hold all the rows in any case

    @property
    def primary(self) -> FittedModel:
        return self.models[self.plan.primary]

    @property
    def every_model(self) -> list[FittedModel]:
        return [*self.models, *filter(None, [self.other_scale, self.alone])]

    @property
    def complete(self) -> bool:
        """Whether the sample is all the rows."""
        return len(self.sample) == self.profile.n


def fit_models(plan: Plan, parts_of: PartsOf) -> tuple[Fit, Parts]:
    """The fit, and the rows that it used."""
    plan, parts = with_informative_rows(plan, parts_of)
    with located(plan.place):
        plan = with_outcomes_learnt(plan, parts)
    profile = reduce(operator.add, parts.map("Looking the data over", partial(profile_part, plan)))
    notes = check_profile(profile, plan)
    designs, other_scale, alone = _designs(plan, profile, parts)
    # The other scale follows its model, so that the two share their work.
    extra = [design for design in (other_scale, alone) if design and design not in designs]
    ordered = (*designs[: plan.primary + 1], *extra, *designs[plan.primary + 1 :])
    try:
        estimates, sample, lost = _estimate(ordered, plan, profile, parts)
    except TooFewRowsError as error:
        raise too_few_rows(profile, str(error), plan) from None
    primary = estimates[ordered.index(designs[plan.primary])]
    _check_focus(plan, primary)
    plan = _with_panel_errors(plan, profile, sample)
    plan = with_units_drawn(plan, parts)
    plan, overall = with_overall_figures(plan, parts)
    fitted = _with_errors(estimates, primary, plan, profile, parts)
    models = tuple(fitted[ordered.index(design)] for design in designs)
    return Fit(
        plan=plan,
        profile=profile,
        models=models,
        other_scale=fitted[ordered.index(other_scale)] if other_scale else None,
        alone=fitted[ordered.index(alone)] if alone else None,
        sample=sample,
        lost=lost,
        notes=tuple(notes),
        overall=overall,
        whole=parts.part if isinstance(parts, InMemory) and (plan.absorbed or plan.lags) else None,
    ), parts


def with_errors(fit: Fit, errors: Errors, parts: Parts) -> Fit:
    """The same estimates under other errors."""
    plan = with_units_drawn(fit.plan.with_errors(errors), parts)
    estimates = [model.estimates for model in fit.every_model]
    fitted = iter(_with_errors(estimates, estimates[plan.primary], plan, fit.profile, parts))
    models = tuple(itertools.islice(fitted, len(fit.models)))
    return replace(
        fit,
        plan=plan,
        models=models,
        other_scale=fit.other_scale and next(fitted),
        alone=fit.alone and next(fitted),
    )


def with_whole_subjects(fit: Fit, subject: str, parts: Parts) -> Fit:
    """With a sample in which each subject's rows can be compared with each other."""
    if fit.complete:
        return fit
    sampler = Sampler(fit.plan, fit.profile, len(fit.sample), subject)
    return replace(fit, sample=sampler.finish(list(parts.map("Sampling subjects", sampler.draw, None)))[0])


def _designs(plan: Plan, profile: Profile, parts: Parts) -> tuple[list[Design], Design | None, Design | None]:
    levels: dict[Node, tuple[str, ...]] = {}
    with located(plan.place):
        coding = Coding(levels, learn(plan.factors, parts, plan))
    designs = []
    for formula, place in zip(plan.formulas, plan.places, strict=True):
        with located(place):
            for factor in set(formula.factors) & profile.levels.keys():
                levels[factor] = ordered_levels(factor, profile.levels[factor], plan)
            gaps = [
                c
                for c in formula.predictors
                if name(c) in profile.moments and profile.moments[name(c)].blanks
            ]
            gaps = [column for column in gaps if plan.variable(column).missing == "indicator"]
            designs.append(make_design(with_indicators(formula, gaps, plan), coding))
    primary, other_scale = designs[plan.primary], None
    formula = primary.formula
    if (
        formula.traits.least_squares
        and not formula.offsets
        and (formula.transform or profile.moments[formula.level].low > 0)
    ):
        other_scale = replace(primary, formula=formula.other_scale())
    alone = _alone(formula, plan)
    return designs, other_scale, make_design(alone, coding) if alone else None


def _alone(formula: Formula, plan: Plan) -> Formula | None:
    """A difference in differences already has a comparison built in, and so has no face value."""
    own = [(factor,) for factor in formula.factors if variables_of([factor]) == (plan.focus,)]
    if not own or len(plan.roles.asked) > 1:
        return None
    return replace(formula, terms=in_order([(), *own]), absorbed=())


def _estimate(
    designs: Sequence[Design], plan: Plan, profile: Profile, parts: Parts
) -> tuple[list[Estimates], Rows, Rows]:
    """The estimates, the sample and the lost rows' sample.

    One pass both reduces the rows and draws from them.
    """
    kinds = dict.fromkeys(design.formula.absorbed for design in designs)
    systems = [
        System(tuple(d for d in designs if d.formula.absorbed == kind), plan.weights) for kind in kinds
    ]
    subject = _subject_of(plan, parts)
    sampler = Sampler(plan, profile, sample_size(max(system.width for system in systems)), subject)
    for system in systems:
        _check_size(
            system, profile.rows if system.designs[0].formula.absorbed else 0, min(sampler.size, profile.n)
        )
    drawn: list[Drawn] = []
    reduced: list[Reduced] = []
    with located(plan.place):
        for pieces, sample in parts.map("Fitting", partial(_reduce_and_draw, systems, sampler), None):
            reduced = list(map(merged, zip(reduced, pieces, strict=True))) if reduced else pieces
            drawn.append(sample)
    found = [each for s, own in zip(systems, reduced, strict=True) for each in s.estimates(own, profile.n)]
    solved = [d for system in systems for d in system.designs]
    estimates = [found[solved.index(design)] for design in designs]
    rows, lost = sampler.finish(drawn)
    if not estimates[0].family.least_squares:
        with located(plan.place):
            estimates = fit_generalised([_head_start(each, rows) for each in estimates], parts, exactly=True)
            estimates = [with_null_model(each, parts) for each in estimates]
    return estimates, rows, lost


def _reduce_and_draw(systems: list[System], sampler: Sampler, part: Part) -> tuple[list[Reduced], Drawn]:
    return [system.reduce(part.rows) for system in systems], sampler.draw(part)


def _head_start(estimates: Estimates, sample: Rows) -> Iterate:
    """From the sample's own fit, two or three passes over all the rows are enough."""
    if len(sample) == estimates.n or estimates.absorbed:
        return Iterate(estimates)
    try:
        [rough] = fit_generalised([Iterate(estimates)], InMemory(Part(sample)), exactly=True)
    except ReportgenError:  # a rare level may have no events in the sample
        return Iterate(estimates)
    return Iterate(rough, started=True, moved=0.0)


def _with_errors(
    estimates: list[Estimates], primary: Estimates, plan: Plan, profile: Profile, parts: Parts
) -> list[FittedModel]:
    whole = profile.moments[plan.formula.outcome].whole
    summaries = summarise_residuals(estimates, plan, parts, counts=whole, naming=primary)
    return [
        FittedModel.of(each, partial(_known, own)) for each, own in zip(estimates, summaries, strict=True)
    ]


def _known(summary: ResidualSummary) -> ResidualSummary:
    return summary


def _with_panel_errors(plan: Plan, profile: Profile, sample: Rows) -> Plan:
    """A subject's rows stay linked once its level is absorbed, so unless told otherwise they
    are clustered.
    """
    if plan.spec.errors.stated or plan.errors.kind != "robust":
        return plan
    subjects: list[str] = []
    for column in plan.formula.absorbed:
        if len(pd.unique(sample[column])) < EVEN_UNITS or not is_plausible_unit(column, sample, plan):
            continue
        if column == plan.roles.subject:
            subjects.insert(0, column)
        elif not _is_time(plan, column) and not counts_time(
            column, sample[column], len(sample) / profile.rows
        ):
            subjects.append(column)
    return plan.with_errors(Errors("CR2", ((subjects[0],),))) if subjects else plan


def _is_time(plan: Plan, column: str) -> bool:
    return column == plan.roles.time or plan.headers[column].kind == "date"


def _subject_of(plan: Plan, parts: Parts) -> str | None:
    """The absorbed column with the most levels, whose rows a sample must keep together."""
    columns = [column for column in plan.formula.absorbed if not _is_time(plan, column)]
    if len(columns) < 2 or not isinstance(parts, InMemory):
        return next(iter(columns), None)
    return max(columns, key=lambda column: len(pd.unique(parts.part.rows[column])))


def _check_focus(plan: Plan, model: Estimates) -> None:
    if plan.focus and plan.focus not in model.predictors:
        repeats = "the absorbed effects or the terms before it" if model.absorbed else "the terms before it"
        raise ReportgenError(
            f"{plan.spec.origin.place('focus')}: "
            f"'{plan.focus}' never varies in the rows used, or only repeats "
            f"{repeats}, so it has no effect of its own. Remove what it repeats, or check the filter.",
            plainly=Message("notes.group.constant_focus"),
        )


def _check_size(system: System, held: int, sample: int) -> None:
    """`held` rows have their whole matrix in memory at once."""
    width = system.width
    if width > 2 * MAX_COLUMNS:
        raise too_wide(f"{width:,}")
    # Refits hold a few copies of the sample's matrix, and each model a few square ones.
    needed = 8 * width * (3 * held + 12 * sample + 6 * width * len(system.designs))
    if needed > memory_limit() * 0.5:
        raise ReportgenError(
            f"a model of {width:,} columns needs about {needed / 1e9:.1f} GB of memory, more than there is. "
            "Use fewer interactions, or categories with fewer levels."
        )
