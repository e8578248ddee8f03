"""Odds ratios, calibration and gains. They are in the appendix, unless the question is prediction."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Axis, Block, Cell, Figure, Mark, Number, Plot, ReportTable, Section
from reportgen.results import OddsRatio, OddsRatios, Range, Validation
from reportgen.rounding import places_for
from reportgen.wording import numbers as show
from reportgen.wording.cells import ratio, share, whole
from reportgen.wording.first_page.prediction import splits_rows
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

HEIGHT = 125
ROWS_FOR_A_DECIMAL = 100  # in a tenth: with fewer, one row is more than a whole point


def section(words: Phrases) -> Section | None:
    found = tuple(blocks(words))
    if not found or words.results.details.question == "prediction":
        return None
    return Section("odds", say("yes_no.name"), _title(words), found, appendix=True)


def blocks(words: Phrases) -> Iterator[Block]:
    found = _tested(words)
    if found and found.tenths:
        yield _figure(words, found)
        yield _gains(words, found)
    elif found and words.results.details.question != "prediction":  # or else page 1 has this chart
        yield _figure(words, found)
    if words.results.odds_ratios:
        yield _odds(words, words.results.odds_ratios)


def _tested(words: Phrases) -> Validation | None:
    results = words.results
    if not words.yes_or_no or words.exact or not results.associations:
        return None
    return results.validation if results.validation and len(results.validation.chart.x) > 1 else None


def _title(words: Phrases) -> str:
    parts = ["odds"] if words.results.odds_ratios else []
    if found := _tested(words):
        parts.append("gains" if found.tenths else "calibration")
    return say(f"yes_no.title.{'_'.join(parts)}")


def _percent_axis(label: str) -> Axis:
    return Axis(label, "percent", "%")


def _figure(words: Phrases, found: Validation) -> Figure:
    dots = found.chart
    ends = (min(*dots.x, *dots.y), max(*dots.x, *dots.y))
    calibration = Plot(
        _percent_axis(say("yes_no.calibration.predicted")),
        _percent_axis(say("yes_no.calibration.actual")),
        (Mark("dots", dots.x, dots.y), Mark("guide", ends, ends, label=say("prediction.chart.exact"))),
        say("yes_no.calibration.chart"),
        zero=False,
        height=HEIGHT,
    )
    subtitle = say("yes_no.calibration.subtitle", rows=words.rows)
    if not found.tenths:
        return Figure(say("yes_no.calibration.plain_title"), (calibration,), subtitle=subtitle)
    taken = [place / 10 for place in range(11)]
    marks = (
        Mark(
            "line",
            taken,
            [0.0, *(tenth.found for tenth in found.tenths)],
            series=0,
            label=say("health.fit.model"),
        ),
        Mark("guide", (0.0, 1.0), (0.0, 1.0), label=say("yes_no.gains.at_random")),
    )
    x, y = (
        _percent_axis(say("yes_no.gains.taken", rows=words.cases)),
        _percent_axis(say("yes_no.gains.found")),
    )
    gains = Plot(x, y, marks, say("yes_no.gains.chart"), zero=False, height=HEIGHT)
    digits = 1 if _places(found) == 0 and found.widest_gap < 0.1 else 2
    title = say("yes_no.calibration.title", gap=show.gap(found.widest_gap, words.measured, digits=digits))
    return Figure(title, (calibration, gains), subtitle=subtitle)


def _gains(words: Phrases, found: Validation) -> ReportTable:
    rows = []
    for place, tenth in enumerate(found.tenths, start=1):
        chances = (_share(tenth.predicted, _places(found)), _share(tenth.actual, _places(found)))
        rows.append((str(place), whole(tenth.rows), *chances, ratio(tenth.lift, 2), share(tenth.found)))
    header = (
        say("yes_no.gains.tenth"),
        capital(words.cases),
        say("yes_no.calibration.predicted"),
        say("yes_no.calibration.actual"),
        say("yes_no.gains.lift"),
        say("yes_no.gains.found_so_far"),
    )
    caption = paragraph(
        say("yes_no.event", outcome=words.column(None)),
        say("yes_no.gains.caption", rows=words.cases),
        say("prediction.chart.ties") if splits_rows(words, math.inf) else None,
    )
    return ReportTable("gains", say("yes_no.gains.title"), header, tuple(rows), caption)


def _places(found: Validation) -> int:
    """Of a percentage in the table, and so of the gap that the chart's title takes from it."""
    return 1 if found.tenths[0].rows >= ROWS_FOR_A_DECIMAL else 0


def _share(value: float, places: int) -> Number:
    if 0 < value < 0.01 or 0.99 < value < 1:
        return share(value)
    return Number(value, show.with_unit(show.number(100 * value, places=places), "%"), percent=True)


def _odds(words: Phrases, found: OddsRatios) -> ReportTable:
    results = words.results
    everyone = say("yes_no.odds.all", rows=words.cases)
    rows: list[tuple[Cell, ...]] = [(everyone, whole(found.rows), whole(found.events), "", "", "")]
    for term in found.terms:
        counts = (
            ("", "") if term.rows is None or term.events is None else (whole(term.rows), whole(term.events))
        )
        rows.append((_label(words, term), *counts, *_ratio_cells(term.ratio)))
    header = (
        say("yes_no.odds.term"),
        capital(words.cases),
        say("yes_no.events"),
        *(say(f"yes_no.odds.{column}") for column in ("ratio", "low", "high")),
    )
    caption = paragraph(
        say("yes_no.event", outcome=words.column(None)),
        say("yes_no.odds.unweighted")
        if results.data.weights and results.data.weight_kind not in ("counts", "trials")
        else None,
        say("yes_no.odds.reading"),
        say("yes_no.odds.plain_counts") if _counts_disagree(found) else None,
        say("yes_no.odds.range", range=words.range_name),
        say("yes_no.odds.joint") if found.joint else None,
    )
    return ReportTable("odds ratios", say("yes_no.odds.title"), header, tuple(rows), caption)


def _counts_disagree(found: OddsRatios) -> bool:
    """Whether some level's share of events and its ratio lie on opposite sides of the reference's."""
    counted = [(term, (term.events or 0) / term.rows) for term in found.terms if term.rows]
    references = {term.variable: share for term, share in counted if term.ratio is None}
    return any(
        (share - references[term.variable]) * (term.ratio.estimate - 1) < 0
        for term, share in counted
        if term.ratio and term.variable in references
    )


def _label(words: Phrases, term: OddsRatio) -> str:
    if term.variable is None:
        return capital(
            next(each.label for each in words.results.model.coefficients if each.term == term.term)
        )
    label = words.results.variables[term.variable].label
    if term.level is None:
        size = show.step(1, words.results.variables[term.variable])
        return say("phrases.comparison.step", label=label, size=size)
    level = words.level(term.variable, term.level)
    return say("yes_no.odds.level" if term.ratio else "yes_no.odds.reference", label=label, level=level)


def _ratio_cells(odds: Range | None) -> tuple[Cell, ...]:
    """With places enough to tell the ends from each other and from 1, as for a ratio for each dollar."""
    if odds is None:
        return Number(1.0, "1"), "", ""
    places = max(2, places_for(odds.high - odds.low, 2)) if odds.high > odds.low else 2
    cells = []
    for value in (odds.estimate, odds.low, odds.high):
        own = max(places, places_for(value - 1, 1), places_for(value, 2)) if math.isfinite(value) else places
        cells.append(Number(value, show.figure(value, 3) if value >= 100 else show.number(value, places=own)))
    return tuple(cells)
