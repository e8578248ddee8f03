"""The panel on log or level: whether percentages or amounts describe the data better."""

from __future__ import annotations

from reportgen.document import Axis, Bars
from reportgen.results import LogVsLevel
from reportgen.results.health import scale_that_misses_less
from reportgen.wording.health.panel import Harm, Panel, solid_bar
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import reasons_of


def scale_panel(words: Phrases) -> Panel:
    results = words.results
    found = results.model.log_vs_level
    if found is None or found.recommendation is None:
        return _not_compared(found)
    better = found.recommendation
    used = "log" if words.in_percent else "level"
    level, log = (words.amount(form.accuracy.mean_miss) for form in found.forms[:2])
    misses = {"level": level, "log": log}
    shorter = scale_that_misses_less(found)
    agrees = shorter == better  # the recommendation weighs more than the average miss
    answers_differ = any(refit.kind == "scale" and refit.matters for refit in results.refits)

    harm: Harm = "nothing"
    if answers_differ:
        is_a_reason = any(check.cured and check.cured.kind == "scale" for check in reasons_of(words))
        harm = "answer" if is_a_reason else "minor"
    elif results.model.other_scale_fits_better:
        harm = "predictions" if agrees else "minor"
    text = paragraph(
        say("scale.panel.choice"),
        say(f"scale.panel.misses_less.{shorter}"),
        say("scale.panel.could_be_chance") if shorter != found.votes.get("mean_miss") == "either" else None,
        None if agrees else say(f"scale.panel.on_balance.{better}"),
        say(f"scale.panel.{'used' if {better, shorter} <= {used, 'either'} else 'kept'}.{used}"),
        say("scale.panel.answers_differ") if answers_differ else None,
    )
    bars = []
    for side, miss in misses.items():
        bars.append(solid_bar(say(f"scale.side.{side}"), miss.value, miss.text, side == shorter))
    title = say("health.average_miss", rows=words.rows)
    return Panel("scale", harm, text, Bars(Axis(title), tuple(bars), width="half"))


def _not_compared(found: LogVsLevel | None) -> Panel:
    if found is None or not found.reason:
        return Panel("scale", "unjudged", say("scale.panel.not_compared"))
    text = paragraph(None if found.code == "yes_or_no" else say("scale.panel.choice"), found.reason)
    return Panel("scale", "unjudged" if found.code == "few_rows" else "not_applicable", text)
