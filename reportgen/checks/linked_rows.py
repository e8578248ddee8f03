"""Rows that share a subject, run in streaks or copy each other, and whether the range allows for that."""

from __future__ import annotations

import math

import pandas as pd

from reportgen.analysis.dependence.search import WIDER, Link
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.formulas.nodes import call, name
from reportgen.verdict import thresholds

MOST_PERIODS = 200  # each costs the refit a column
ROWS_EACH = 10  # with fewer to a period, a logistic refit is biased


def check(context: Context) -> Finding | None:
    study, link = context.study, context.dependence.link
    if link is None:
        return _no_further_link(context)
    facts = {"widening": link.widening}
    if link.kind == "streaks":
        facts["autocorrelation"] = link.figure
    if link.kind == "copies":
        facts["copies"] = link.figure
    if link.kind == "streaks" and (found := _clear_within_periods(context, link)):
        return found
    ignored = link.effects if not link.applied and study.plan.spec.errors.stated else ()
    for wider in ignored:  # page 1's own figure comes first
        before = next(each for each in context.answers if each.change == wider.change)
        refit = context.refitter.between(Way("errors", link.column, "linked"), before, wider)
        if refit.harm != "none":
            context.keep(refit)
            return Finding("linked_rows", f"{link.kind}_ignored", refit.harm, link.column, facts, refit)
    kind = f"{link.kind}_widened" if link.applied and link.widening > WIDER else link.kind
    if link.kind == "subject" and not link.applied:
        kind = "subject_harmless"
    featured = not study.formula.absorbed or not math.isnan(link.widening)
    return Finding("linked_rows", kind, "none", link.column, facts, featured=featured)


def _clear_within_periods(context: Context, link: Link) -> Finding | None:
    """Streaks can blur an answer that needs no comparison of periods, where each has many rows."""
    study, time = context.study, str(link.column)
    if len(link.effects) != 1 or link.effects[0].direction or link.widening < thresholds.FAR_TOO_NARROW:
        return None
    periods = len(pd.unique(study.fit.sample[time]))
    if time in study.formula.inputs or periods > min(MOST_PERIODS, len(study.fit.sample) / ROWS_EACH):
        return None
    formula = study.formula.adding((call("C", name(time)),))
    refit = context.refitter.refit(Way("within", time, formula=formula))
    if not refit or not refit.after.direction * link.effects[0].estimate > 0:
        return None
    context.keep(refit)
    return Finding("linked_rows", "by_period", "care", time, refit=refit, spec_lines=context.lines_for(refit))


def _no_further_link(context: Context) -> Finding | None:
    study = context.study
    if study.model.exact:
        return None
    if clusters := tuple(key[0] for key in study.plan.errors.clusters):
        count = study.model.residuals.covariance.units
        few = count < thresholds.FEW_CLUSTERS_FOR_CR1
        return Finding(
            "linked_rows", "stated", "none", facts={"clusters": count}, others=clusters, featured=few
        )
    return Finding("linked_rows", "independent", "none") if context.dependence.searched else None
