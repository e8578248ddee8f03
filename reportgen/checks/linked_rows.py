"""Rows that share a subject, run in streaks or copy each other, and whether the range allows for that."""

from __future__ import annotations

import math

from reportgen.analysis.dependence.search import WIDER
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    study, link = context.study, context.dependence.link
    if link is None:
        return _no_further_link(context)
    facts = {"widening": link.widening}
    if link.kind == "streaks":
        facts["autocorrelation"] = link.figure
    if link.kind == "copies":
        facts["copies"] = link.figure
    ignored = link.effects if not link.applied and study.plan.spec.errors.stated else ()
    for wider in ignored:  # page 1's own figure comes first
        before = next(each for each in context.answers if each.change == wider.change)
        refit = context.refitter.between(Way("errors", link.column, "linked"), before, wider)
        if refit.harm != "none":
            context.keep(refit)
            return Finding("linked_rows", f"{link.kind}_ignored", refit.harm, link.column, facts, refit)
    kind = f"{link.kind}_widened" if link.applied and link.widening > WIDER else link.kind
    featured = not study.formula.absorbed or not math.isnan(link.widening)
    return Finding("linked_rows", kind, "none", link.column, facts, featured=featured)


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
