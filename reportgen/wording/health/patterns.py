"""The panels on a fan, a curve and clusters."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.document import Plot
from reportgen.results import Pattern, PatternName
from reportgen.results.health import has_few_rows, spread_ratio
from reportgen.wording import numbers as show
from reportgen.wording.charts.misses import histogram, miss_size, misses_plot
from reportgen.wording.health.panel import Harm, Panel, subject
from reportgen.wording.phrases import Phrases, listed, quote
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import reasons_of

HEIGHT = 150.0  # in points
STRAYS = 0.2  # of the dots: four times as many as chance gives
HUGE = 100  # times; past it, the narrow misses are all but zero, and their ratio means nothing


def pattern_panel(words: Phrases, name: PatternName) -> Panel:
    results = words.results
    pattern = results.model.patterns[name]
    if words.exact:
        return Panel(name, "not_applicable", say("health.exact"))
    chart = _chart(words, name, pattern)
    chart = chart and replace(chart, height=HEIGHT)
    if not pattern.applies:
        return Panel(name, "not_applicable", say("cures.no_fan"), chart)
    if pattern.slight:
        return Panel(name, "slight", say("health.fan.slight", label=words.label(pattern.variable)), chart)
    if pattern.detected:
        harm: Harm = "answer" if name in results.verdict.patterns else "predictions"
        has_boxes = chart and pattern.chart and pattern.chart.outlines and pattern.chart.variable is None
        text = paragraph(SENTENCES[name](words, pattern), say("health.boxes") if has_boxes else None)
        return Panel(name, harm, text, chart)
    if not pattern.judged:
        return Panel(name, "unjudged", say("health.unjudged", rows=words.rows), chart)
    if hidden := _found_by_a_check(words, name):
        return Panel(name, "answer", hidden, chart)
    return _nothing_found(words, name, chart)


def _found_by_a_check(words: Phrases, name: PatternName) -> str | None:
    """What the misses do not show, though a refit does."""
    limits = {check.name: check for check in reasons_of(words)}
    if name == "curve" and (bent := limits.get("bent_control")):
        return say("health.curve.hidden_control", label=words.label(bent.variable))
    if name == "curve" and (bend := limits.get("bend")) and bend.kind != "depends":
        return say("health.curve.hidden", label=words.label(bend.variable))
    if name == "clusters" and (subjects := limits.get("subjects")):
        return say("health.clusters.hidden", label=words.column(subjects.variable))
    return None


def _nothing_found(words: Phrases, name: PatternName, chart: Plot | None) -> Panel:
    model = words.results.model
    others = [quote(say(f"health.name.{key}")) for key, other in model.patterns.items() if other.detected]
    text = say(f"health.{name}.none")
    if has_few_rows(model):
        text = say(f"health.{name}.none_in_few", rows=words.rows)
    elif chart and others:
        text = paragraph(text, say("health.other_panel", names=listed(others, last="either")))
    elif chart and name == "curve" and _has_strays(chart):
        return Panel(name, "predictions", say("health.strays"), chart)
    elif chart and name != "clusters":
        text = paragraph(text, say("health.too_slight"))
    return Panel(
        name, "nothing", paragraph(text, _clustered_on(words) if name == "clusters" else None), chart
    )


def _has_strays(chart: Plot) -> bool:
    """Whether a chart of average misses has far more outside its shading than chance would."""
    if [mark.kind for mark in chart.marks] not in (["band", "dots"], ["ranges", "dots"]):
        return False
    band, dots = chart.marks
    strays = sum(not low <= miss <= high for low, miss, high in zip(band.y, dots.y, band.y2, strict=False))
    return strays > max(2, STRAYS * len(dots.y))


def _clustered_on(words: Phrases) -> str | None:
    check = words.check("linked_rows")
    if words.results.errors != "cluster" or not check or check.limits_answer or not words.results.answer:
        return None
    columns = [check.variable] if check.variable else check.others
    label = listed([words.column(column) for column in columns], last="either")
    return say("health.clusters.allowed_for", rows=words.rows, label=label) if columns else None


def _chart(words: Phrases, name: PatternName, pattern: Pattern) -> Plot | None:
    found = words.results.diagnostics
    if found and found.histogram and name == "clusters" and pattern.variable is None:
        return histogram(words, found.histogram, found.fitted)
    scatter = pattern.chart
    if found and scatter is None:
        scatter = found.fitted
        numbers = [each for each in found.predictors if not each.labels and len(each.band_x) > 2]
        if name == "curve" and numbers:  # the fan's panel has the predictions
            scatter = numbers[0]
    if scatter is None:
        return None
    return misses_plot(words, scatter, band=name == "fan", trend=name == "curve")


def _fan(words: Phrases, fan: Pattern) -> str:
    names = {"label": words.label(fan.variable)}
    ratio = spread_ratio(fan)
    if math.isnan(ratio):
        return say("health.fan.unsized", **names)
    if fan.variable and fan.places:
        names["narrow"] = words.where(fan.variable, fan.places[0])
        names["wide"] = words.where(fan.variable, fan.places[1])
    shape = fan.shape
    if fan.variable and shape in ("widening", "narrowing") and (ends := _two_values(words, fan.variable)):
        narrow, wide = ends if shape == "widening" else reversed(ends)
        names["narrow"] = words.where(fan.variable, narrow)
        names["wide"] = words.where(fan.variable, wide)
        shape = "by group"
    times = say("health.fan.huge", times=HUGE) if ratio > HUGE else show.number(ratio, 2)
    return say(f"health.fan.shape.{shape}", times=times, **names)


def _two_values(words: Phrases, column: str) -> tuple[str, ...]:
    """Those of a column such as 0 or 1, which makes two groups and has no high or low values."""
    variable = words.results.variables[column]
    if variable.kind == "date" or not variable.whole or variable.high - variable.low != 1:
        return ()
    return f"{variable.low:.10g}", f"{variable.high:.10g}"


def _curve(words: Phrases, curve: Pattern) -> str:
    label = words.label(curve.variable)
    if curve.partner:
        return say("health.curve.interaction", label=label, other=words.column(curve.partner))
    # A shape on the scale of odds or of logs of counts need not show in the misses themselves.
    shape = curve.shape if words.results.model.family == "linear" else "wave"
    if shape == "wave" and curve.variable is None:
        return say("health.curve.along_predictions")
    return say(f"health.curve.shape.{shape}", label=label)


def _clusters(words: Phrases, clusters: Pattern) -> str:
    column = clusters.variable
    sizes = [miss_size(words, size) for size in _drawn_sizes(words, clusters)]
    ends = dict(zip(("low", "high"), sizes, strict=False))
    if column is None and words.results.by:  # which the search does not try
        return say("health.clusters.maybe_by", by=words.column(words.results.by))
    if column is None:
        return say("health.clusters.unrecorded_sized" if ends else "health.clusters.unrecorded", **ends)
    label = words.label(column)
    if clusters.partner:
        return say("health.clusters.slopes", label=words.label(clusters.partner), by=label)
    shift = say("health.clusters.left_out", label=words.column(column))
    if _range_allows_for(words, column):
        shift = say("health.clusters.in_the_range", label=words.column(column), rows=words.rows)
    if not clusters.places:
        return shift
    here, there = (words.where(column, place) for place in clusters.places)
    if not ends:
        return paragraph(shift, say("health.clusters.placed", here=here, there=there))
    return paragraph(shift, say("health.clusters.sized", here=here, there=there, **ends))


def _range_allows_for(words: Phrases, column: str) -> bool:
    check = words.check("linked_rows")
    if check is None or subject(words) == "predictions" or "clusters" in words.results.verdict.patterns:
        return False
    return check.kind in ("subject", "subject_widened") and check.variable == column


def _drawn_sizes(words: Phrases, pattern: Pattern) -> tuple[float, ...]:
    """None where the chart is in other terms than the sizes, or a reader has no feel for those terms."""
    if words.results.model.scale not in ("level", "log") or (pattern.chart and pattern.chart.binned):
        return ()
    return pattern.sizes


SENTENCES = {"fan": _fan, "curve": _curve, "clusters": _clusters}
