"""Rows that can say nothing about an effect: levels with no events, and subjects that never change."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Harm
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    return _no_events(context) or _no_change(context)


def _no_events(context: Context) -> Finding | None:
    study, focus = context.study, context.study.plan.focus
    levels: dict[str, list[str]] = {}
    for factor, level in study.plan.uninformative:
        levels.setdefault(factor.names()[0], []).append(level)
    if not levels:
        return None
    column = focus if focus and focus in levels else next(iter(levels))
    count = sum(rows for why, rows in study.fit.profile.left_out.items() if why.reason == "no information")
    # Rows whose chance cannot move would shrink a difference in chances, but leave a ratio as it is.
    covers_less = not focus or not study.in_percent
    bears = column == focus or (covers_less and count > thresholds.SOME_LOST * study.model.n)
    harm: Harm = "care" if bears else "noted"
    always = sum(factor.names()[0] == column for factor, _ in study.plan.always_yes)
    facts: dict[str, float] = {"count": count, "always": always}
    return Finding("no_information", "no_events", harm, column, facts, levels=tuple(levels[column]))


def _no_change(context: Context) -> Finding | None:
    """Under absorbed effects, only a subject whose predictor changes is compared with itself."""
    study = context.study
    if not study.formula.absorbed or not context.answers or context.answers[0].change.partner:
        return None
    rows, variable = study.fit.sample, context.answers[0].change.variable
    idle = {}
    for column in study.formula.absorbed:
        codes = pd.factorize(rows.keys([column]))[0]
        values = np.bincount(codes[np.unique(rows.keys([column, variable]), return_index=True)[1]])
        idle[column] = float(np.mean(values[codes] == 1))
    column = max(idle, key=idle.__getitem__)
    if not idle[column]:
        return None
    facts, many = {"share": idle[column]}, idle[column] > thresholds.SOME_LOST
    return Finding("no_information", "no_change", "none", column, facts, others=(variable,), featured=many)
