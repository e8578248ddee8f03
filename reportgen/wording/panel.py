"""The words and labels of the live what-if panel."""

from __future__ import annotations

import math
import re

from reportgen.currency import CURRENCY_SIGN
from reportgen.document import Panel, Unit
from reportgen.results import WhatIf
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, catalogue, paragraph, say

# The sentences that the script fills in, as the reader types.
LIVE = ("panel.live.", "phrases.number.", "phrases.list.")


def panel(words: Phrases, tables: WhatIf) -> Panel:
    outcome, model = words.measured, words.results.model
    options = []
    for control in tables.controls:
        options.append(tuple(words.level(control.variable, option) for option in control.options))
    return Panel(
        tables=tables,
        variables=tuple(words.results.variables[control.variable] for control in tables.controls),
        options=tuple(options),
        outcome=outcome,
        scale=model.scale,
        log_base=None if math.isnan(model.log_base) else model.log_base,
        unit=_unit(outcome.unit),
        gap_unit=_unit(show.gap_unit(outcome)),
        money=bool(re.fullmatch(CURRENCY_SIGN, outcome.unit or "")),
        year=show.is_year(outcome),
        words={
            "prediction": capital(words.label(None)),
            "range": _range(words),
            "verdict": _verdict(words),
            "note": paragraph(_counts(words), _absorbed(words, tables)),
            **{key: sentence for key, sentence in catalogue().items() if key.startswith(LIVE)},
        },
    )


def _range(words: Phrases) -> str:
    """The template puts the two ends in the place of {span}."""
    kind = "chance" if words.yes_or_no else "one_row"
    return say(f"panel.range.{kind}", range=words.range_name, rows=words.rows, span="{span}")


def _verdict(words: Phrases) -> str:
    grade = words.results.verdict.grade
    return "" if grade in ("solid", "care") else say(f"panel.verdict.{grade}")


def _counts(words: Phrases) -> str | None:
    if not words.results.model.is_rate:
        return None
    exposure = words.measured.exposure
    if exposure and exposure.variable:
        return say("panel.counts_of", exposure=words.label(exposure.variable))
    return say("panel.counts")


def _absorbed(words: Phrases, tables: WhatIf) -> str | None:
    offered = {control.variable for control in tables.controls}
    averaged = [each.variable for each in words.results.model.absorbed if each.variable not in offered]
    return say("panel.absorbed", names=words.labels(averaged)) if averaged else None


def _unit(unit: str | None) -> Unit:
    before, _, after = show.with_unit("{}", unit).partition("{}")
    return Unit(before, after, one=show.with_unit("1", unit))
