"""Whether a refit changes what a price does to revenue.

Near an elasticity of -1, a shift that is too small to matter for sales can turn a gain into a loss.
"""

from __future__ import annotations

from reportgen.analysis.effects.elasticity import elasticity_and_revenue
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.phrasing.answer import REVENUE_IN_DOUBT, revenue_phrase
from reportgen.phrasing.grammar import capital
from reportgen.results import Check


def check(analysis: Analysis) -> Check | None:
    if analysis.lead != "answer":
        return None
    for refit in sorted(analysis.every_refit, key=lambda r: -r.reach):
        # Another scale asks another question, and a shift that does harm has its own check.
        if refit.kind == "scale" or refit.harm != "none" or not refit.real or refit.reach <= 1:
            continue
        before, after = (elasticity_and_revenue(analysis.study, e)[1] for e in (refit.before, refit.after))
        if before and after and before.direction != after.direction:
            there = revenue_phrase(after) + analysis.say.on_sample
            return Check(
                name="revenue",
                title="What becomes of revenue depends on the model",
                text=f"{capital(refit.description)}, revenue {there}.",
                advice=REVENUE_IN_DOUBT,
                caveat="that depends on the model",
                **cured_by(analysis, refit),
                **graded("care"),
            )
    return None
