"""Amounts or percentages? Level against log."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Block, Cell, Figure, Paragraph, ReportTable, Section
from reportgen.phrasing.grammar import capital, listed, sentences
from reportgen.phrasing.numbers import level, number, percent
from reportgen.results import Effect, LogVsLevel, ScaleForm
from reportgen.wording.cells import figure
from reportgen.wording.charts.misses import misses_caption, misses_plot
from reportgen.wording.words import Words

NAME = "Log or level"
_SIDES = {"level": "Amounts", "log": "Percentages", "either": "Too close"}
_REASONS = {
    "aic": "overall fit",
    "mean_miss": "the average miss",
    "rmse": "large misses",
    "coverage": "how evenly its ranges hold",
    "patterns": "patterns in the misses",
}


def section(words: Words) -> Section | None:
    found = words.results.model.log_vs_level
    if found is None or words.exact or words.results.outcome.kind in ("share", "date"):
        return None
    if found.recommendation is None:
        return Section("scale", NAME, "Log and level could not be compared", (Paragraph(str(found.reason)),))
    amounts, percentages = found.forms[:2]
    title = {
        "log": f"Log: percentages describe {words.outcome} better than amounts",
        "level": f"Level: amounts describe {words.outcome} better than percentages",
        "either": "Log and level do about equally well",
    }[found.recommendation]
    meaning = (
        "A level model says that a variable adds the same amount everywhere; "
        "a log model, that it adds the same percentage. "
        f"This report uses {'percentages' if words.in_percent else 'amounts'}."
    )
    blocks: list[Block] = []
    if amounts.chart and percentages.chart:
        charts = (
            misses_plot(words, amounts.chart, "Amounts (level)"),
            misses_plot(words, percentages.chart, "Percentages (log)"),
        )
        blocks.append(
            Figure(_chart_title(amounts, percentages), charts, misses_caption(words, amounts.chart))
        )
    blocks.append(Paragraph(f"{meaning} {_reasons(found)}"))
    blocks += [_measures(words, found), *_both_ways(words, amounts, percentages), *_multiplier(words, found)]
    best = min(found.forms, key=lambda form: form.aic)
    if len(found.forms) == 4 and best in found.forms[2:] and best.aic < min(amounts.aic, percentages.aic) - 4:
        change = (
            "the wide-ranging predictors in percentages"
            if best.name.endswith("-log")
            else "the predictors in amounts"
        )
        blocks.append(
            Paragraph(
                f"With {change}, the {best.name} form fits better still. "
                "The appendix compares all four forms."
            )
        )
    return Section("scale", NAME, title, tuple(blocks))


def _reasons(found: LogVsLevel) -> str:
    wins = {
        side: [_REASONS[key] for key in _REASONS if found.votes.get(key) == side] for side in ("log", "level")
    }
    order = sorted(wins, key=lambda side: (side != found.recommendation, -len(wins[side])))
    parts = [f"the {side} model does better on {listed(wins[side])}" for side in order if wins[side]]
    if len(parts) == 2:
        text = f"The measures disagree: {parts[0]}, while {parts[1]}."
    else:
        text = capital(parts[0]) + "." if parts else "No measure clearly separates the two."
    return sentences(
        text,
        found.reason,
        "Use whichever is easier to explain." if found.recommendation == "either" else None,
    )


def _chart_title(amounts: ScaleForm, percentages: ScaleForm) -> str:
    if not percentages.coverage:
        return "The misses, both ways"
    fans = "fan" in amounts.patterns, "fan" in percentages.patterns
    if fans[0] == fans[1]:
        return "Misses vary in size either way" if fans[0] else "Neither shows a fan"
    return f"Misses are more even as {'percentages' if fans[0] else 'amounts'}"


def _measures(words: Words, found: LogVsLevel) -> ReportTable:
    forms = found.forms[:2]
    cells: dict[str, tuple[str, list[Cell]]] = {
        "mean_miss": (
            f"Average miss on unseen {words.rows}",
            [words.amount(f.accuracy.mean_miss) for f in forms],
        ),
        "rmse": ("RMSE, which stresses large misses", [words.amount(f.accuracy.rmse) for f in forms]),
        "aic": ("AIC, on a common scale (lower is better)", [figure(f.aic) for f in forms]),
        "coverage": (
            "Inside the 95% range, by fifth of the predictions",
            [f"{percent(min(f.coverage))} to {percent(max(f.coverage))}" for f in forms if f.coverage],
        ),
        "patterns": ("Patterns in the misses", [", ".join(f.patterns) or "none" for f in forms]),
    }
    rows = tuple(
        (label, *values, _SIDES[found.votes[key]])
        for key, (label, values) in cells.items()
        if key in found.votes
    )
    return ReportTable(
        "level against log", "The two on the same rows", ("Measure", "Amounts", "Percentages", "Better"), rows
    )


def _both_ways(words: Words, amounts: ScaleForm, percentages: ScaleForm) -> Iterator[ReportTable]:
    logs = {effect.change: effect for effect in percentages.effects}

    def cells(effect: Effect, as_percent: bool) -> tuple[Cell, Cell]:
        return words.cell(effect, as_percent)._replace(text=words.size(effect, as_percent)), words.span(
            effect, as_percent, False
        )

    rows = [
        (words.short_change(e.change), *cells(e, False), *cells(logs[e.change], True))
        for e in amounts.effects
        if e.change in logs
    ]
    if rows:
        header = ("Comparison", "Amount", "Its range", "Percentage", "Range in percent")
        yield ReportTable("both ways", "The main effects, both ways", header, tuple(rows[:5]))


def _multiplier(words: Words, found: LogVsLevel) -> Iterator[Paragraph]:
    if len(found.multiplier) < 2:
        return
    low, *_, high = sorted(found.multiplier, key=lambda effect: effect.base)
    places = [
        f"{words.size(e, False)} for "
        f"{words.level(found.multiplier_by, e.at) if found.multiplier_by else f'the {e.at} of {words.rows}'} "
        f"(average {level(e.base, words.results.outcome)})"
        for e in (low, high)
    ]
    yield Paragraph(
        f"One percentage means different amounts. In the log model, {words.change(low.change)} goes with "
        f"{words.size(low, True)}: that is {places[0]}, and {places[1]}."
    )


def _log_base(words: Words) -> float:
    """What turns the log forms' estimates into natural logs: they take the spec's own base, if any."""
    return math.log(words.log_base) if words.results.model.logged else 1.0


def four_forms(words: Words, forms: tuple[ScaleForm, ...]) -> ReportTable:
    ordered = sorted(forms, key=lambda form: form.name.split("-")[::-1])
    column = forms[-1].effects[0].change.variable if forms[-1].effects else None
    rows = []
    for form in ordered:
        reading = ""
        for effect in [each for each in form.effects if each.change.variable == column][:1]:
            reading = capital(
                f"{words.change(effect.change)}: {words.size(effect, form.name.startswith('log'))}"
            )
            if form.name == "log-log" and effect.change.kind == "percent":
                elasticity = effect.estimate * _log_base(words) / math.log1p(effect.change.size / 100)
                reading += f" (elasticity {number(elasticity, 2)})"
        rows.append(
            (
                capital(form.name),
                reading,
                words.amount(form.accuracy.mean_miss),
                words.amount(form.accuracy.rmse),
                figure(form.aic),
            )
        )
    best = min(range(4), key=lambda i: ordered[i].aic)
    caption = (
        "The first word is the scale of the outcome, the second that of the wide-ranging predictors. "
        "The lowest AIC is in bold."
    )
    return ReportTable(
        "four forms",
        "Level and log, for the outcome and for the predictors",
        ("Form", "How it reads", "Average miss", "RMSE", "AIC"),
        tuple(rows),
        caption,
        best,
    )
