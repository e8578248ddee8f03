"""Errors that the spec asks for, where uneven misses make their range too narrow."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.data.roles import Errors


def check(context: Context) -> Finding | None:
    if context.study.plan.errors.kind not in ("classical", "HC0", "HC1", "HC2"):
        return None
    refit = context.refitter.refit(Way("errors", variant="uneven", errors=Errors("robust")))
    if not refit or refit.harm == "none":
        return None
    context.keep(refit)
    facts = {"widening": refit.move.widening}
    return Finding(
        "stated_errors", "narrow", refit.harm, facts=facts, refit=refit, spec_lines="errors: robust"
    )
