"""Charts of the outcome itself: against a predictor, through time, and against its prediction."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Axis, Bars, Figure, Mark, Plot
from reportgen.phrasing import numbers as show
from reportgen.phrasing.grammar import capital
from reportgen.results import Accuracy, Series, Validation
from reportgen.wording.charts.axis import axis_for
from reportgen.wording.charts.effects import ROOMY, solid
from reportgen.wording.words import Words

METHODS = {"linear": "This model", "ridge": "Ridge", "lasso": "Lasso", "knn": "Nearest neighbours"}


def _data(words: Words, series: Series) -> tuple[Mark, str]:
    if series.name == "averages":
        return Mark("dots", series.x, series.y), f"Each dot is the average of many {words.rows}."
    return Mark("points", series.x, series.y), f"Each dot is one {words.row}."


def _averaged(words: Words) -> Axis:
    if words.per:
        return axis_for(words.measured, words.outcome + words.per)
    return axis_for(
        words.measured, f"{'typical' if words.results.model.logged else 'average'} {words.outcome}"
    )


def relation_figure(words: Words, points: Series, line: Series, height: float) -> Figure:
    column, (data, caption) = words.results.associations[0].variable, _data(words, points)
    marks = data, Mark("line", line.x, line.y, series=0)
    plot = Plot(
        axis_for(words.variables[column]),
        axis_for(words.measured),
        marks,
        width="full",
        zero=False,
        height=height,
    )
    return Figure(
        capital(f"{words.outcome} against {words.label(column)}, with the model's line"), (plot,), caption
    )


def over_time_figure(words: Words, actual: Series, fitted: Series, height: float | None = None) -> Figure:
    marks = (
        Mark("line", actual.x, actual.y, series=0, label="Actual"),
        Mark("line", fitted.x, fitted.y, series=1, label="The model"),
    )
    time = words.variables[str(words.results.data.time)]
    y = _averaged(words) if words.per or len(actual.x) < words.results.model.n else axis_for(words.measured)
    plot = Plot(axis_for(time), y, marks, width="full", zero=False, height=height)
    return Figure(capital(f"{words.outcome} over time, actual and as the model has it"), (plot,))


def methods(found: Validation) -> list[tuple[str, Accuracy]]:
    named = [(METHODS[each.name], each.accuracy) for each in found.benchmarks] or [
        ("This model", found.held_out)
    ]
    return [*named, ("Guessing the average", found.guessing)]


def accuracy_figure(words: Words, found: Validation, height: float | None = None) -> Figure:
    outcome, named, (data, caption) = words.measured, methods(found), _data(words, found.chart)
    ends = (min(found.chart.x), max(found.chart.x)) if found.chart.x else ()
    x, y = axis_for(outcome, words.label(None)), axis_for(outcome, f"actual {words.outcome}")
    plot = Plot(x, y, (data, Mark("guide", ends, ends)), zero=False, height=height)
    caption += " On the dashed line, the prediction was exactly right."
    if words.yes_or_no:
        return Figure(
            f"Calibration: predicted chances against what happened to unseen {words.rows}",
            (replace(plot, width="full"),),
            caption,
        )
    misses = [accuracy.typical_miss for _, accuracy in named]
    bars = tuple(
        solid(name, miss, show.gap(miss, outcome, unit=False), i == 0)
        for i, ((name, _), miss) in enumerate(zip(named, misses, strict=True))
    )
    axis = replace(axis_for(outcome, "typical miss", difference=True), signed=False)
    saved = 1 - misses[0] / misses[-1] if misses[-1] else 0
    title = f"The model's typical miss is {show.percent(saved)} smaller than a guess's"
    return Figure(
        title if saved > 0.02 else "The model's typical miss is little or no smaller than a guess's",
        (plot, Bars(axis, bars, width="half", pitch=min(1.3 * ROOMY, ((height or 130) - 27) / len(bars)))),
        caption,
    )
