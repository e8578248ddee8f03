"""What if: scenarios, the live panel, and how well the model predicts."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from reportgen import formatting as show
from reportgen.document import (
    Bars,
    Block,
    Cell,
    Figure,
    Heading,
    Mark,
    Number,
    Panel,
    Paragraph,
    Plot,
    Section,
    Table,
    TableRows,
)
from reportgen.results import Accuracy, Scenario, Validation, WhatIf
from reportgen.wording.phrases import Words, figure, ratio
from reportgen.wording.plots import ROOMY, axis_for, solid

METHODS = {"linear": "This model", "ridge": "Ridge", "lasso": "Lasso", "knn": "Nearest neighbours"}
WORKED_TERMS = 14


def section(words: Words) -> Section | None:
    results, found = words.results, words.results.validation
    if not (found or results.scenarios or results.what_if) or (words.exact and not results.scenarios):
        return None
    blocks: list[Block] = [_panel(words, results.what_if)] if results.what_if else []
    title = "What the model predicts"
    if results.scenarios:
        blocks += [*_scenarios(words), *_worked(words, results.scenarios[0])]
    if found and not words.exact:
        if results.outcome.kind != "share":
            title = f"Predictions typically miss by {show.gap(found.held_out.typical_miss, results.outcome)}"
        blocks += [Heading(f"Accuracy on unseen {words.rows}")] if results.scenarios else []
        blocks += _accuracy(words, found)
    return Section("predictions", "What if" if results.scenarios else "Predictions", title, tuple(blocks))


def _panel(words: Words, tables: WhatIf) -> Panel:
    outcome = words.results.outcome
    variables = tuple(words.results.variables[control.variable] for control in tables.controls)
    options = tuple(
        tuple(show.level(option, v, exact=True) for option in c.options)
        for c, v in zip(tables.controls, variables, strict=True)
    )
    share = outcome.kind == "share"
    places = 1 if share else show.places_for(outcome.sd, 3)
    texts = {
        "title": "Try it yourself",
        "prediction": f"Expected {words.outcome}",
        "range": words.range_name + f" for one {words.row}" * (not share),
        "outside": "Outside the data, so only an extrapolation:",
    }
    pattern = show.with_unit("{}", "%" if share else outcome.unit)
    return Panel(
        tables,
        variables,
        options,
        outcome,
        words.results.model.log_base if words.logged else None,
        places,
        pattern,
        texts,
    )


def _scenarios(words: Words) -> Iterator[Block]:
    scenarios, outcome = words.results.scenarios, words.results.outcome
    rows: list[tuple[Cell, ...]] = []
    for s in scenarios:
        stated = [
            f"{words.label(c)}: {words.value(c, v, True)}" for c, v in s.values.items() if c not in s.assumed
        ]
        text = "; ".join(stated) or "all typical"
        text += f" (outside the data for {words.labels(s.outside)})" if s.outside else ""
        rows.append(
            (
                s.name,
                text,
                *(Number(v, show.level(v, outcome, unit=False)) for v in (s.prediction, s.low, s.high)),
            )
        )
    assumed = {c: s.values[c] for s in scenarios for c in s.assumed}
    caption = (
        f"Low and high are the {words.range_name} for a single {words.row}, which is far wider than "
        "that of an average."
    )
    if outcome.kind == "share":
        caption = (
            f"Low and high are the {words.range_name} for the chance. A straight line can pass 0% or 100%."
        )
    caption += (" It is for an average weight, unless the scenario gives one.") * bool(
        words.results.data.weights
    )
    caption += " It widens where the model's misses do." * words.results.range_follows_spread
    if assumed:
        typical = [
            f"{words.label(column)} {words.value(column, value, True)}" for column, value in assumed.items()
        ]
        caption += f" Values not stated are typical: {show.listed(typical, 12)}."
    if outcome.kind != "share" and any(s.low < 0 <= outcome.low for s in scenarios):
        caption += " A range that dips below zero shows the model's limits there."
    unit = f", in {outcome.unit}" if outcome.unit and not show.is_attached(outcome.unit) else ""
    header = ("Scenario", "Given", "Expected", "Low", "High")
    yield Table("scenarios", f"Expected {words.outcome} in each scenario{unit}", header, tuple(rows), caption)


def _worked(words: Words, scenario: Scenario) -> Iterator[Table]:
    terms, results = scenario.terms, words.results
    rows: list[tuple[Cell, ...]] = [
        (
            "Constant (a starting point for the sum only)"
            if term.label == "Intercept"
            else show.capital(term.label),
            Number(term.value, show.trimmed(show.figure(term.value, 6))),
            figure(term.coefficient, 5),
            figure(term.value * term.coefficient, 5),
        )
        for term in terms[:WORKED_TERMS]
    ]
    if rest := terms[WORKED_TERMS:]:
        rows.append(
            (
                show.count(len(rest), "further terms"),
                "",
                "",
                figure(sum(t.value * t.coefficient for t in rest), 5),
            )
        )
    total = sum(term.value * term.coefficient for term in terms)
    rows.append(("Sum", "", "", figure(total, 5)))
    if words.logged:
        base = "e" if results.model.log_base == math.e else f"{results.model.log_base:g}"
        label = f"{base} to the power of the sum, times {results.smearing:.4f} to give the average"
        rows.append((label, "", "", figure(scenario.prediction, 5)))
    header = ("Term", "Value", "× coefficient", "Adds")
    yield Table(
        "worked example", f"“{scenario.name}”, worked by hand", header, tuple(rows), strong=len(rows) - 1
    )


def _accuracy(words: Words, found: Validation) -> Iterator[Block]:
    outcome, held = words.results.outcome, found.held_out
    column = words.label(found.column)
    how = {
        "random": (
            f"The {words.rows} were split at random into {found.folds} parts, and each was "
            "predicted from the others."
        ),
        "group": (
            f"The {words.rows} were split by {column} into {found.folds} parts, and each was "
            "predicted from the others."
        ),
        "time": f"Each of {found.folds} periods of {column} was predicted from earlier {words.rows} only.",
    }[found.split]
    result = (
        f"The predictions explain {show.percent(held.r2)} of the variation."
        if held.r2 > 0
        else "The predictions do no better than guessing the average."
    )
    yield Paragraph(f"{how} {result} {_benchmark_sentence(words, found)}")
    named = _methods(found)
    ends = max(min(found.chart.x), min(found.chart.y)), min(max(found.chart.x), max(found.chart.y))
    marks = Mark("points", found.chart.x, found.chart.y), Mark("guide", ends, ends)
    plot = Plot(
        axis_for(outcome, words.label(None)), axis_for(outcome, f"actual {words.outcome}"), marks, zero=False
    )
    measure, misses = show.usual_miss(held, outcome)[0], [show.usual_miss(a, outcome)[1] for _, a in named]
    bars = tuple(
        solid(name, miss, show.gap(miss, outcome, unit=False), name == named[0][0])
        for (name, _), miss in zip(named, misses, strict=True)
    )
    axis = replace(axis_for(outcome, f"{measure} miss", difference=True), signed=False)
    saved = 1 - misses[0] / misses[-1] if misses[-1] else 0
    title = f"The model's {measure} miss is {show.percent(saved)} smaller than a guess's"
    title = title if saved > 0.02 else "The model does little or no better than a guess"
    yield Figure(
        title,
        (plot, Bars(axis, bars, width="half", pitch=1.3 * ROOMY)),
        "Dots on the dashed line were predicted exactly.",
    )


def _methods(found: Validation) -> list[tuple[str, Accuracy]]:
    named = [(METHODS[each.name], each.accuracy) for each in found.benchmarks] or [
        ("This model", found.held_out)
    ]
    return [*named, ("Guessing the average", found.guessing)]


def accuracy_table(words: Words, found: Validation) -> Table:
    named = _methods(found)
    named.insert(1, (f"This model, on its own {words.rows}", found.fitted))
    rows: TableRows = tuple(
        (name, *(words.amount(v, False) for v in (a.typical_miss, a.mean_miss, a.rmse)), ratio(a.r2))
        for name, a in named
    )
    caption = "Half of all misses are smaller than the typical one."
    if found.benchmarks and found.benchmark_rows < words.results.model.n:
        caption += f" The methods are compared on a random sample of {found.benchmark_rows:,}."
    header = ("Method", "Typical miss", "Average miss", "RMSE", "R²")
    return Table(
        "accuracy", f"Accuracy on unseen {words.rows}{words.in_units()}", header, rows, caption, strong=0
    )


def _benchmark_sentence(words: Words, found: Validation) -> str:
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
