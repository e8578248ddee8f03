"""A logistic model with a level for every few rows, as when matched pairs are written as a category.

With m rows to a level, the other coefficients come out about m / (m - 1) times too large, however many
rows there are: for pairs, the odds ratio is squared (Breslow and Day, 1980).
"""

from __future__ import annotations

from dataclasses import replace

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.data.levels import present
from reportgen.diagnosis.cures import spec_lines
from reportgen.results import Harm
from reportgen.verdict import thresholds

FEWEST_LEVELS = 10  # with fewer, the fault is that there are few rows


def check(context: Context) -> Finding | None:
    study, profile = context.study, context.study.fit.profile
    if not study.formula.traits.yes_or_no or len(study.model.predictors) < 2:
        return None
    counts = {f: len(present(profile.levels[f])) for f in study.formula.factors if f in profile.levels}
    if not counts:
        return None
    factor = max(counts, key=counts.__getitem__)
    trials = study.variables.outcome.trials
    each = (trials.total if trials else profile.n) / counts[factor]
    if counts[factor] < FEWEST_LEVELS or each >= thresholds.SMALL_LEVELS:
        return None
    harm: Harm = "unsafe" if each < thresholds.VERY_SMALL_LEVELS else "care"
    column = factor.names()[0]
    linear = replace(study.formula.absorbing(column), family="linear")
    facts = {"levels_used": counts[factor], "each": each}
    lines = None if trials else spec_lines(study, linear)  # a linear model takes no trials
    return Finding("small_levels", "overstated", harm, column, facts, spec_lines=lines)
