"""What if: scenarios, the live panel, and how well the model predicts."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Block, Cell, Heading, Number, Paragraph, ReportTable, Section, TableRows
from reportgen.phrasing import numbers as show
from reportgen.phrasing.associations import tells_apart
from reportgen.phrasing.grammar import capital, count, listed, sentences
from reportgen.results import Scenario, Validation
from reportgen.wording.cells import figure
from reportgen.wording.charts.outcome import METHODS, accuracy_figure
from reportgen.wording.panel import panel
from reportgen.wording.words import Words

WORKED_TERMS = 12
_BACK = {
    "log": "Turned back from the log, as an average",
    "log1p": "Turned back from the log, as an average",
    "root": "Turned back from the square root, as an average",
    "logit": "Turned from log odds into a chance",
    "log link": "Turned back from the log",
}


def section(words: Words) -> Section | None:
    results, found = words.results, words.results.validation
    if not (found or results.scenarios or results.what_if) or (words.exact and not results.scenarios):
        return None
    blocks: list[Block] = [panel(words, results.what_if)] if results.what_if else []
    title = "What the model predicts"
    if results.scenarios:
        blocks += [_scenarios(words), _worked(words, results.scenarios[0])]
    if found and not words.exact:
        if not words.yes_or_no:
            title = f"Predictions typically miss by {show.gap(found.held_out.typical_miss, results.outcome)}"
        blocks += [Heading(f"Accuracy on unseen {words.rows}")] if results.scenarios else []
        blocks += _accuracy(words, found)
    return Section("predictions", "What if" if results.scenarios else "Predictions", title, tuple(blocks))


def _scenarios(words: Words) -> ReportTable:
    results, outcome = words.results, words.measured
    rows: TableRows = tuple(
        (
            s.name,
            _given(words, s),
            *(
                Number(v, show.level(v, outcome, unit=False), percent=words.yes_or_no)
                for v in (s.prediction, s.low, s.high)
            ),
            *([Number(s.rate.estimate, words.mean(s.rate.estimate))] if s.rate else []),
        )
        for s in results.scenarios
    )
    assumed = {column: s.values[column] for s in results.scenarios for column in s.assumed}
    typical = listed(
        [f"{words.label(column)} {words.value(column, value, True)}" for column, value in assumed.items()], 12
    )
    of = (
        "the chance"
        if words.yes_or_no
        else f"a single {words.row}, which is far wider than that of an average"
    )
    caption = sentences(
        f"Low and high are the {words.range_name} for {of}.",
        "It is for an average weight, unless the scenario gives one."
        if results.data.weights and results.data.weight_kind == "precision"
        else None,
        "It widens where the model's misses do." if results.range_follows_spread else None,
        f"Values not stated are typical: {typical}." if assumed else None,
    )
    unit = f", in {outcome.unit}" if outcome.unit and not show.is_attached(outcome.unit) else ""
    return ReportTable(
        "scenarios",
        f"Expected {words.outcome} in each scenario{unit}",
        ("Scenario", "Given", "Expected", "Low", "High", *([f"Rate{words.per}"] if words.per else [])),
        rows,
        caption,
    )


def _given(words: Words, scenario: Scenario) -> str:
    stated = [
        f"{words.label(c)}: {words.value(c, v, True)}"
        for c, v in scenario.values.items()
        if c not in scenario.assumed
    ]
    return sentences(
        "; ".join(stated) or "all typical",
        f"(outside the data for {words.labels(scenario.outside)})" if scenario.outside else None,
        f"(no {words.row} in the data is much like this)" if scenario.unlikely else None,
        "(the model reaches impossible values here)" if scenario.impossible else None,
    )


def _worked(words: Words, scenario: Scenario) -> ReportTable:
    terms = sorted(scenario.terms, key=lambda term: -abs((term.value - term.average) * term.coefficient))
    adds = [(term.value - term.average) * term.coefficient for term in terms]
    start = 0.0 if math.isnan(scenario.start) else scenario.start
    rows: list[tuple[Cell, ...]] = (
        [(f"The average {words.row}", "", "", "", figure(start, 5))] if start else []
    )
    for term, added in zip(terms[:WORKED_TERMS], adds, strict=False):
        value, average = (
            Number(each, show.trimmed(show.figure(each, 5))) for each in (term.value, term.average)
        )
        rows.append((capital(term.label), value, average, figure(term.coefficient, 5), figure(added, 5)))
    if rest := adds[WORKED_TERMS:]:
        rows.append((count(len(rest), "further terms"), "", "", "", figure(sum(rest), 5)))
    rows.append(("Sum", "", "", "", figure(start + sum(adds), 5)))
    if back := _BACK.get(words.results.model.scale):
        rows.append((back, "", "", "", figure(scenario.prediction, 5)))
    header = ("Term", "Here", "On average", "Coefficient", "Adds")
    caption = "Each term adds its distance from the average, times its coefficient."
    return ReportTable(
        "worked example",
        f"“{scenario.name}”, worked by hand",
        header,
        tuple(rows),
        caption,
        strong=len(rows) - 1,
    )


def _accuracy(words: Words, found: Validation) -> Iterator[Block]:
    held, column = found.held_out, words.label(found.column)
    split = "at random" if found.split == "random" else f"by {column}"
    how = (
        f"The {words.rows} were split {split} into {found.folds} parts, "
        "and each was predicted from the others."
    )
    if found.split == "time":
        how = f"Each of {found.folds} periods of {column} was predicted from earlier {words.rows} only."
    if held.auc > 0:
        result = capital(f"{tells_apart(words)} {show.percent(held.auc)} of the time (its AUC).")
    elif held.r2 > 0:
        result = f"The predictions explain {show.percent(held.r2)} of the variation."
    else:
        result = "Counting large misses heavily, the predictions explain none of the variation."
    covered = (
        f"Their {words.range_name}s held {show.percent(found.coverage)} of the actual values."
        if found.coverage > 0
        else None
    )
    if words.results.details.question != "prediction":  # or else page 1 has the chart
        yield accuracy_figure(words, found)
    yield Paragraph(sentences(how, result, covered, _benchmark_sentence(found)))


def _benchmark_sentence(found: Validation) -> str:
    if len(found.benchmarks) < 2:
        return ""
    own, best = found.benchmarks[0], min(found.benchmarks[1:], key=lambda each: each.accuracy.rmse)
    gain = 1 - best.accuracy.rmse / own.accuracy.rmse
    if gain < 0.03:
        return "None of the other methods tried does clearly better, so they show no accuracy left unused."
    why = (
        "a straight line leaves accuracy unused"
        if best.name == "knn"
        else "this model has more terms than the data supports"
    )
    return (
        f"The {METHODS[best.name].lower()} method cuts the RMSE by {show.percent(gain)}, "
        f"which suggests that {why}."
    )
