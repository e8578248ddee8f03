"""The effect in each period around a change that came to one group at one time."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.effects.contrasts import Contrast, Quantity, contrast_of, effects_of
from reportgen.analysis.study import Study
from reportgen.data.periods import counted_periods
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import in_order, variables_of
from reportgen.models.fit import fit_models
from reportgen.models.refit import SampleFit
from reportgen.results import Change, Effect, PeriodEffect
from reportgen.tables import label_of

MOST_BEFORE, MOST_AFTER = 36, 120  # periods that are reported


def period_effect(study: Study, offset: int, effect: Effect, rows: int) -> PeriodEffect:
    return PeriodEffect(
        offset=int(offset),
        estimate=effect.estimate,
        ci_low=effect.ci_low,
        ci_high=effect.ci_high,
        size=effect.measure(study.in_percent),
        rows=int(rows),
    )


def around_a_change(study: Study, change: Change) -> tuple[PeriodEffect, ...]:
    """The gap between the groups in each period, less its mean over the (other) earlier ones.

    Empty unless `data.time` has over two periods, each wholly before the change or wholly after it.
    """
    assert change.partner
    time, rows = study.plan.roles.time, study.fit.sample
    if time is None or np.isnan(rows[time]).any():
        return ()
    times, is_after = np.unique(rows[time]), rows[change.partner.variable] == 1
    start = rows[time][is_after].min(initial=np.inf)
    if not 2 < len(times) <= MOST_BEFORE + MOST_AFTER or np.any(is_after != (rows[time] >= start)):
        return ()
    fitted = _with_each_period(study, change.variable, change.partner.variable, time)
    if fitted is None:
        return ()

    # Only a period that holds both groups has a gap.
    in_group = rows[change.variable] == 1
    sizes = {}
    for at in times:
        here = in_group[rows[time] == at]
        if size := min(here.sum(), (~here).sum()):
            sizes[at] = size
    gaps = _gaps(fitted, change, time, list(sizes))
    numbers = counted_periods(times, study.plan.headers[time].kind)
    offsets = dict(zip(times, numbers - numbers[times == start], strict=True))
    periods = []
    for at, gap in gaps.items():
        earlier = [each for when, each in gaps.items() if when < start and when != at]
        if earlier:
            [effect] = effects_of(fitted, [_less_mean(gap, earlier)])
            periods.append(period_effect(study, offsets[at], effect, sizes[at]))
    return tuple(periods)


def _with_each_period(study: Study, group: str, after: str, time: str) -> SampleFit | None:
    """On all the rows, with the periods in the place of before and after."""
    period, formula = call("C", name(time)), study.plan.formula
    controls = [term for term in formula.terms if not {after, time} & set(variables_of(term))]
    terms = in_order([(name(group),), (period,), (name(group), period), *controls])
    plan = replace(
        study.plan,
        formulas=(replace(formula, terms=terms),),
        names=(None,),
        places=(study.plan.place,),
        primary=0,
    )
    try:
        fit = fit_models(plan, lambda _: study.parts)[0]
    except ReportgenError:  # too few rows for so many terms, or a period with no events
        return None
    return SampleFit(fit.primary, fit.sample, plan)


def _gaps(fitted: SampleFit, change: Change, time: str, times: list[float]) -> dict[float, Contrast]:
    """Each against the gap at the first of the times."""
    gaps = {}
    for at in times[1:]:
        period = Change(time, "level", level=label_of(at), reference=label_of(times[0]))
        if gap := contrast_of(fitted, replace(change, partner=period)):
            gaps[at] = gap
    if not gaps:
        return {}
    other = next(iter(gaps.values()))
    return {times[0]: _less_mean(other, [other]), **gaps}


def _less_mean(gap: Contrast, others: list[Contrast]) -> Contrast:
    value = gap.estimate.value - float(np.mean([each.estimate.value for each in others]))
    gradient = gap.estimate.gradient - np.mean([each.estimate.gradient for each in others], axis=0)
    estimate = Quantity(value, gradient)
    # For a chance, the estimate is itself the amount. Otherwise the amount follows from it.
    return replace(gap, estimate=estimate, amount=estimate if gap.amount is gap.estimate else None)
