"""The words and labels of the live what-if panel."""

from __future__ import annotations

import math

from reportgen.document import Panel
from reportgen.phrasing import numbers as show
from reportgen.results import WhatIf
from reportgen.wording.words import Words


def panel(words: Words, tables: WhatIf) -> Panel:
    outcome, model = words.measured, words.results.model
    texts = {
        "title": "Try it yourself",
        "prediction": f"Expected {words.outcome}",
        "range": words.range_name if words.yes_or_no else f"{words.range_name} for one {words.row}",
        "outside": "Outside the data, so only an extrapolation:",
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
        places=1 if words.yes_or_no else show.places_for(outcome.sd, 3),
        pattern=show.with_unit("{}", "%" if words.yes_or_no else outcome.unit),
        words=texts,
    )
