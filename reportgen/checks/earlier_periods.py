"""For a roll-out: whether subjects were already parting from the others before their change."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.checks.rollout_refits import RolloutRefitter
from reportgen.verdict import thresholds
from reportgen.verdict.rule import at_least

LEADS = 5  # periods before the start that are each tested


def check(context: Context) -> Finding | None:
    study, refitter = context.study, context.refitter
    if not isinstance(refitter, RolloutRefitter) or study.model.exact:
        return None
    imputation = study.imputation
    trends, leads = _departures(imputation.periods, imputation.starts)
    trend_p, lead_p = (_tests(context, columns) for columns in (trends, leads))
    if not (trend_p or lead_p):
        return Finding("earlier_periods", "untested", "noted")
    # Bonferroni's correction, with half of the chance of a false alarm for each kind of test.
    shares = [min(tests.values()) * len(tests) for tests in (trend_p, lead_p) if tests]
    facts = {"p_value": min(1.0, min(shares) * len(shares))}
    if not facts["p_value"] < thresholds.SIGNIFICANT:
        return Finding("earlier_periods", "alike", "none", facts=facts, featured=True)

    schedule, rows = study.treated.schedule, refitter.rows
    trends, leads = _departures(schedule.period_of(rows), schedule.start_of(rows))
    if trend_p and min(trend_p.values()) < thresholds.SIGNIFICANT:
        way, controls = Way("trend", variant="earlier"), [trends[min(trend_p, key=trend_p.__getitem__)]]
    else:
        way, controls = Way("trend", variant="lead"), [leads[min(lead_p, key=lead_p.__getitem__)]]
    refit = context.keep(refitter.with_controls(way, controls))
    harm = at_least("care", refit.harm) if refit else "care"
    return Finding("earlier_periods", "apart", harm, facts=facts, refit=refit)


def _departures(periods: np.ndarray, starts: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Columns for two trends, and for each of the last periods before the start.

    One trend is of all who get the change. The other is steeper the sooner they get it, and so can be
    seen even where everyone gets it.
    """
    reached = np.isfinite(starts)
    last = starts[reached].max(initial=0)
    sooner = np.where(reached, last + 1 - starts, 0)
    leads = [(periods - starts == -lead) * 1.0 for lead in range(1, LEADS + 1)]
    return [reached * periods * 1.0, sooner * periods], leads


def _tests(context: Context, columns: list[np.ndarray]) -> dict[int, float]:
    """The p-value of each that the untreated rows can estimate, by its place."""
    imputation, tests = context.study.imputation, {}
    for i, values in enumerate(columns):
        if found := imputation.coefficient(values):
            tests[i] = imputation.p_value(found)
    return tests
