"""So few rows that passing the other checks says little."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Harm
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    model, outcome = context.study.model, context.study.variables.outcome
    kind, count = "rows", model.n
    if outcome.kind == "share":  # the rarer outcome carries the information
        trials = outcome.trials.total if outcome.trials else model.n
        events = round(trials * min(outcome.mean, 1 - outcome.mean))
        if events <= count:
            kind, count = "events", events
    if count >= thresholds.FEW_ROWS or model.exact:
        return None
    harm: Harm = "care" if count < thresholds.VERY_FEW_ROWS else "noted"
    return Finding("few_rows", kind, harm, facts={"count": count})
