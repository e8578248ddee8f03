"""Whether a refit changes what a price does to revenue.

Near an elasticity of -1, a shift that is too small to matter for sales can turn a gain into a loss.
"""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import percent_change
from reportgen.questions.price import revenue_change
from reportgen.results import Check


def check(analysis: Analysis) -> Check | None:
    if not analysis.study.plan.spec.revenue:
        return None
    for refit in sorted(analysis.every_refit, key=lambda r: -r.reach):
        # Another scale asks another question, and a shift that does harm has its own check.
        if refit.kind == "scale" or refit.harm != "none" or not refit.real or refit.reach <= 1:
            continue
        before, after = (revenue_change(analysis.study, e) for e in (refit.before, refit.after))
        if before and after and before.direction != after.direction:
            there = (
                f"changes by {percent_change(after.low, after)} to {percent_change(after.high, after)}"
                + analysis.say.on_sample
            )
            return Check(
                name="revenue",
                title="What becomes of revenue depends on the model",
                text=f"{capital(refit.description)}, revenue {there}.",
                advice="Do not count on a change in price to raise revenue, or to lower it.",
                caveat="that depends on the model",
                **cured_by(analysis, refit),
                **graded("care"),
            )
    return None
