"""Errors that the spec asks for, where their range is too narrow. The answer keeps them all the same."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.effects.contrasts import as_effects, contrast_of
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Refit, Way, gravest
from reportgen.data.roles import Errors


def check(context: Context) -> Finding | None:
    plan = context.study.plan
    refit, kind, lines = None, "narrow", None
    if plan.errors.kind in ("classical", "HC0", "HC1", "HC2"):
        refit = context.refitter.refit(Way("errors", variant="uneven", errors=Errors("robust")))
        lines = "errors: robust"
    elif plan.errors.clusters and plan.spec.errors.stated and plan.focus:
        refit, kind = _with_all_the_noise(context), "clusters"
    if not refit or refit.harm == "none":
        return None
    context.keep(refit)
    facts = {"widening": refit.move.widening}
    return Finding("stated_errors", kind, refit.harm, facts=facts, refit=refit, spec_lines=lines)


def _with_all_the_noise(context: Context) -> Refit | None:
    """Clustered errors miss the noise in whatever one cluster settles alone, and two-way ones can cancel."""
    fitted, refits = context.study.reported, []
    for answer in context.answers:
        if contrast := contrast_of(fitted, answer.change):
            error, df = fitted.model.errors(contrast.estimate.gradient[None, :])
            [wider] = as_effects(fitted, [contrast], np.array([answer.estimate]), error, df)
            refits.append(context.refitter.between(Way("errors", variant="noise"), answer, wider))
    return gravest(refits)
