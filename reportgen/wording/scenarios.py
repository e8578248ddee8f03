"""The spec's scenarios: what each is given, its prediction, and the first one worked by hand."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Block, Bullets, Cell, Number, Paragraph, ReportTable
from reportgen.results import Scenario
from reportgen.wording import first_page
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for
from reportgen.wording.cells import figure
from reportgen.wording.first_page.prediction import MOST_SCENARIOS
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

MOST_VALUES = 12
WORKED_TERMS = 6


def scenario_blocks(words: Phrases) -> Iterator[Block]:
    results = words.results
    if not results.scenarios:
        return
    table = first_page.content(words).table  # which a full page goes without
    on_page_one = bool(table and table.name == "first scenarios") and len(results.scenarios) <= MOST_SCENARIOS
    if on_page_one:  # so paper adds only what stands behind each figure
        yield Bullets(tuple(_described(words, scenario) for scenario in results.scenarios))
        counts = say("predictions.scenarios.counts_on_page_one") if results.model.is_rate else None
        if note := paragraph(counts, _assumptions(words)):
            yield Paragraph(note, "note")
    yield _table(words, printed=not on_page_one)
    if results.scenarios[0].terms:
        yield _worked(words, results.scenarios[0])


def _described(words: Phrases, scenario: Scenario) -> str:
    rate = None
    if scenario.rate:
        size = words.figure(scenario.rate.estimate)
        rate = say("predictions.scenario.rate", quantity=words.quantity, rate=size)
    return say(
        "predictions.scenario.named", name=scenario.name, text=paragraph(_given(words, scenario), rate)
    )


def _given(words: Phrases, scenario: Scenario) -> str:
    stated = {column: value for column, value in scenario.values.items() if column not in scenario.assumed}
    sentences = []
    if stated:
        sentences.append(say("predictions.scenario.given", values=words.values(stated, len(stated))))
    if scenario.looked_up:
        sentences.append(say("predictions.scenarios.looked_up", names=words.labels(scenario.looked_up)))
    if not sentences:
        sentences.append(say("predictions.scenario.none_given"))
    if scenario.outside:
        sentences.append(say("predictions.scenario.outside", names=words.labels(scenario.outside)))
    if scenario.unlikely:
        sentences.append(say("predictions.scenario.unlikely"))
    if scenario.impossible:
        sentences.append(say("predictions.scenario.impossible"))
    elif scenario.unprecedented:
        sentences.append(say("predictions.scenario.unprecedented"))
    return paragraph(*sentences)


def _assumptions(words: Phrases) -> str:
    results = words.results
    assumed = {column: each.values[column] for each in results.scenarios for column in each.assumed}
    sentences = []
    if assumed:
        sentences.append(say("predictions.scenarios.typical", values=words.values(assumed, MOST_VALUES)))
    if results.data.weights and results.data.weight_kind == "precision" and words.results.model.least_squares:
        sentences.append(
            say("predictions.scenarios.average_weight", weights=words.column(results.data.weights))
        )
    if results.range_follows_spread:
        sentences.append(say("predictions.scenarios.follows_spread"))
    return paragraph(*sentences)


def _table(words: Phrases, printed: bool) -> ReportTable:
    results = words.results
    rows = []
    for scenario in results.scenarios:
        row: list[Cell] = [scenario.name, _given(words, scenario)]
        for value in (scenario.prediction, scenario.low, scenario.high):
            row.append(Number(value, show.level(value, words.measured, unit=False), percent=words.yes_or_no))
        if scenario.rate:
            row.append(words.figure(scenario.rate.estimate, unit=False))
        rows.append(tuple(row))

    outcome = axis_for(words.measured, words.label(None)).label
    title = say("predictions.scenarios.title", outcome=outcome)
    columns = ["scenario", "given", "count" if results.model.is_rate else "expected", "low", "high"]
    kind = "of_a_chance" if words.yes_or_no else "of_one_row"
    caption = [say(f"predictions.scenarios.{kind}", range=words.range_name, rows=words.rows)]
    if words.measured.trials:
        caption.append(say("predictions.scenarios.of_trials", rows=words.rows))
    if results.model.is_rate:
        caption.append(_counts(words))
    if results.scenarios[0].rate:
        title = say("predictions.scenarios.counts_title", outcome=outcome)
        columns.append("as_rate")
        caption.append(say("predictions.scenarios.rate", rate=words.quantity))
    header = tuple(say(f"predictions.scenarios.{column}") for column in columns)
    return ReportTable(
        "scenarios", title, header, tuple(rows), paragraph(*caption, _assumptions(words)), printed=printed
    )


def _counts(words: Phrases) -> str:
    exposure = words.measured.exposure
    if exposure and exposure.variable:
        return say("predictions.scenarios.counts_of", exposure=words.label(exposure.variable))
    return say("predictions.scenarios.counts")


def _worked(words: Phrases, scenario: Scenario) -> ReportTable:
    """A term that is zero here, such as each level that the scenario is not at, gets no row of its own."""
    terms = sorted(scenario.terms, key=lambda term: -abs(term.adds))
    shown = [term for term in terms if term.value][:WORKED_TERMS]
    others = [term.adds for term in terms if term not in shown]
    start = 0.0 if math.isnan(scenario.start) else scenario.start

    def total(label: str, value: float) -> tuple[Cell, ...]:
        return label, "", "", "", figure(value, 5)

    rows = [total(say("predictions.worked.start"), start)] if start else []
    for term in shown:
        here, average = (
            Number(each, show.trimmed(show.figure(each, 5))) for each in (term.value, term.average)
        )
        rows.append((capital(term.label), here, average, figure(term.coefficient, 5), figure(term.adds, 5)))
    if others:
        rows.append(total(say("predictions.worked.others"), sum(others)))
    rows.append(total(say("predictions.worked.sum"), start + sum(term.adds for term in terms)))
    if (scale := words.results.model.scale) != "level":
        rows.append(total(say(f"predictions.worked.back.{scale}"), scenario.prediction))
    columns = ("term", "here", "average", "coefficient", "adds")
    return ReportTable(
        "worked example",
        say("predictions.worked.title", name=scenario.name),
        tuple(say(f"predictions.worked.{column}") for column in columns),
        tuple(rows),
        say("predictions.worked.caption"),
        strong=len(rows) - 1,
        printed=False,
    )
