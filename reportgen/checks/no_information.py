"""Rows that can say nothing about an effect: levels with no events, and subjects that never change."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.phrasing.grammar import capital, listed
from reportgen.phrasing.numbers import percent
from reportgen.results import Check

MANY = 0.05


def check(analysis: Analysis) -> Check | None:
    return _no_events(analysis) or _no_change(analysis)


def _no_events(analysis: Analysis) -> Check | None:
    study, say = analysis.study, analysis.say
    if not (levels := [(factor.names()[0], level) for factor, level in study.plan.uninformative]):
        return None
    left_out = study.fit.profile.left_out
    rows = sum(count for exclusion, count in left_out.items() if exclusion.reason == "no information")
    columns = list(dict.fromkeys(column for column, _ in levels))
    names = listed([f"{say.level(column, level)} ({say.label(column)})" for column, level in levels], 3)
    bears = study.plan.focus in columns or (analysis.lead != "answer" and rows > MANY * study.model.n)
    return Check(
        name="no_information",
        title=f"The outcome never varies for {names}",
        text=f"No chance or rate can be fitted there, so {say.count(rows)} are set aside. "
        "The figures do not cover them.",
        advice=f"Look at {names} on its own: that it never varies may be the finding.",
        variable=columns[0],
        featured=True,
        **graded("care" if bears else "none"),
    )


def _no_change(analysis: Analysis) -> Check | None:
    """Under absorbed effects, only a subject whose predictor changes is compared with itself."""
    study, say = analysis.study, analysis.say
    if not study.formula.absorbed or not analysis.answers or analysis.answers[0].change.partner:
        return None
    rows, variable = study.fit.sample, analysis.answers[0].change.variable
    idle = {}
    for column in study.formula.absorbed:
        codes = pd.factorize(rows.keys([column]))[0]
        values = np.bincount(codes[np.unique(rows.keys([column, variable]), return_index=True)[1]])
        idle[column] = float(np.mean(values[codes] == 1))
    column = max(idle, key=idle.__getitem__)
    if not idle[column]:
        return None
    count = ("about " if say.sampled else "") + say.count(round(idle[column] * study.model.n))
    return Check(
        name="no_information",
        status="fine",
        title=capital(f"{count} ({percent(idle[column])}) show no change in {say.label(variable)}"),
        text=f"It never varies within their {say.label(column)}, so they serve at most as a baseline.",
        variable=column,
        figures={"share": idle[column]},
        featured=idle[column] > MANY,
    )
