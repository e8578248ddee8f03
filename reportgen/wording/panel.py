"""The words and labels of the live what-if panel."""

from __future__ import annotations

import math
import re

from reportgen.currency import CURRENCY_SIGN
from reportgen.document import Panel, Paragraph, Unit
from reportgen.phrasing import numbers as show
from reportgen.results import WhatIf
from reportgen.wording.words import Words


def panel(words: Words, tables: WhatIf) -> Panel:
    outcome, model = words.measured, words.results.model
    offered = {control.variable for control in tables.controls}
    absorbed = [each.variable for each in model.absorbed if each.variable not in offered]
    texts = {
        "title": "Try it yourself",
        "reset": "Reset",
        "blank": "Not known",
        "prediction": f"Expected {words.outcome}",
        "range": words.range_name if words.yes_or_no else f"{words.range_name} for one {words.row}",
        "start": "The starting case: all values are typical",
        "change": "from the starting case",
        "same": "No change",
        "beyond": "What you typed is outside the data or at its very edge, so this is for",
        "snapped": "This is for the nearest value that the page holds:",
        "outside": "Outside the data, so only an extrapolation:",
        "unlikely": f"No {words.row} in the data is much like this.",
        "impossible": "The model reaches impossible values here.",
        "absorbed": f"The figures are for an average {words.labels(absorbed)}." if absorbed else "",
        "no_scripts": "The “Try it yourself” panel needs scripts. Open this file in a web browser to use it.",
    }
    return Panel(
        tables=tables,
        variables=tuple(words.variables[control.variable] for control in tables.controls),
        options=tuple(
            tuple(words.value(c.variable, option, exact=True) for option in c.options)
            for c in tables.controls
        ),
        outcome=outcome,
        scale=model.scale,
        log_base=None if math.isnan(model.log_base) else model.log_base,
        unit=_unit(outcome.unit),
        gap_unit=_unit(show.gap_unit(outcome)),
        money=bool(re.fullmatch(CURRENCY_SIGN, outcome.unit or "")),
        year=show.is_year(outcome),
        words=texts,
    )


def _unit(unit: str | None) -> Unit:
    before, _, after = show.with_unit("{}", unit).partition("{}")
    return Unit(before, after, one=show.with_unit("1", unit))


def no_panel() -> Paragraph:
    why = "the model has more terms, levels or combinations of values than this page may carry"
    return Paragraph(f"There is no “Try it yourself” panel: {why}.", "note", printed=False)
