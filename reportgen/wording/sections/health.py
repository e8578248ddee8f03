"""The model's health: always the same six cells, under their usual names."""

from __future__ import annotations

import math

from reportgen.document import HealthCell, HealthStrip, Section, Standing
from reportgen.phrasing import numbers as show
from reportgen.results import PATTERNS, Pattern, PatternName
from reportgen.wording.charts.misses import thumbnail
from reportgen.wording.patterns import FEW_ROWS, pattern_standing
from reportgen.wording.words import Words, standing

_NONE = {"fan": "Misses are even", "curve": "No bend missed", "clusters": "None found"}


def section(words: Words) -> Section:
    return Section("health", "The model's health", "The model's health", (health_strip(words),))


def health_strip(words: Words) -> HealthStrip:
    cells = (
        *(_pattern(words, name) for name in PATTERNS),
        _log_or_level(words),
        _overlap(words),
        _fit(words),
    )
    harmless = (
        " (◆ is worth knowing, and does not change the verdict)"
        if any(cell.status == "noted" for cell in cells)
        else ""
    )
    return HealthStrip(f"The model's health{harmless}", cells)


def _pattern(words: Words, name: PatternName) -> HealthCell:
    pattern, found, title = words.results.model.patterns[name], words.results.diagnostics, name.capitalize()
    if words.exact or pattern.not_applicable:
        return HealthCell(title, "unknown", "Does not apply", figure=show.NONE)
    scatter = pattern.chart or (found and found.fitted)
    picture = thumbnail(words, scatter, name) if scatter else None
    status, linked = pattern_standing(words, name), words.check("linked_rows")
    if pattern.detected or pattern.slight:
        finding, note = _found(words, name, pattern)
    elif name == "clusters" and linked and linked.variable and "autocorrelation" not in linked.figures:
        status, finding, note = (
            standing(linked),
            f"By {words.label(linked.variable)}",
            "" if linked.limits_answer else "allowed for",
        )
    elif not pattern.judged:
        finding, note = "Too few to tell", ""
    else:
        finding, note = "None seen" if words.results.model.n < FEW_ROWS else _NONE[name], ""
    return HealthCell(title, status, finding, note, "" if picture else show.NONE, picture)


def _found(words: Words, name: PatternName, pattern: Pattern) -> tuple[str, str]:
    label = words.label(pattern.variable)
    if name == "fan":
        return (
            "Slightly uneven" if pattern.slight else "Uneven misses",
            f"{'by' if pattern.shape == 'by group' else 'along'} {label}",
        )
    if name == "curve":
        return (
            ("An interaction", f"of {label} and {words.label(pattern.partner)}")
            if pattern.partner
            else ("A bend", f"in {label}")
        )
    return "Groups differ", f"by {label}" if pattern.variable else "by something not recorded"


def _log_or_level(words: Words) -> HealthCell:
    found, used = words.results.model.log_vs_level, "log" if words.in_percent else "level"
    if not found or not found.recommendation:
        return HealthCell("Log or level", "unknown", "Not compared", figure=show.NONE)
    if found.recommendation in (used, "either"):
        finding = "Either will do" if found.recommendation == "either" else "The better fit"
        return HealthCell(
            "Log or level",
            "fine",
            finding,
            "in percentages" if used == "log" else "in amounts",
            used.capitalize(),
        )
    check = words.check("other_models")
    status = standing(check) if check and (not check.cured or check.cured.kind == "scale") else "noted"
    note = f"than the {used} used"
    return HealthCell(
        "Log or level", status, f"{found.recommendation.capitalize()} fits better", note, used.capitalize()
    )


def _overlap(words: Words) -> HealthCell:
    vifs, check, name = words.results.model.vif, words.check("overlap"), "Overlap (VIF)"
    if len(vifs) < 2 or not check:
        return HealthCell(name, "unknown", "Does not apply", "to one predictor", show.NONE)
    largest = max(vifs, key=lambda each: each.vif)
    figure = show.number(largest.vif, 2) if largest.vif < 1000 else "over 999"
    if check.status == "fine":
        return HealthCell(name, "fine", "Low", "predictors are distinct", figure)
    return HealthCell(
        name, standing(check), "Some overlap", f"in {words.label(check.variable or largest.term)}", figure
    )


def _fit(words: Words) -> HealthCell:
    model, found, check = words.results.model, words.results.validation, words.check("accuracy")
    status: Standing = standing(check) if check else "unknown"
    name, explained = (
        ("Adjusted R²", model.adj_r2) if words.linear else ("Fit (pseudo-R²)", model.deviance_explained)
    )
    figure = show.NONE if math.isnan(explained) else show.percent(max(explained, 0))
    within = f"within R²: {show.percent(model.within_r2)}" if model.within_r2 >= 0 else None
    if not found or words.exact:
        return HealthCell(name, status, "Accuracy untested", within or "", figure)
    if found.held_out.auc > 0:
        note = f"AUC {show.fixed(found.held_out.auc, 2)}"
    else:
        measure, miss = show.usual_miss(found.held_out, words.measured)
        note = f"{measure} miss {show.gap(miss, words.measured, unit=False)}"
    return HealthCell(
        name, status, "Beats a guess" if status == "fine" else "Weak on single cases", within or note, figure
    )
