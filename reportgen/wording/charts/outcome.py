"""Charts of the outcome itself: against a predictor, through time, and against its prediction."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Axis, Bars, Figure, Mark, Plot
from reportgen.phrasing import numbers as show
from reportgen.phrasing.grammar import capital
from reportgen.results import Accuracy, Answer, Series, Validation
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


def before_and_after_figure(words: Words, answer: Answer, height: float) -> Figure:
    """Through time where the spec names it, so that earlier trends can be seen."""
    ours, theirs = (answer.groups_over_time or answer.before_after)[:2]
    marks = [
        Mark("line", each.x, each.y, series=i, label=capital(words.level(answer.variable, each.name)))
        for i, each in enumerate((ours, theirs))
    ]
    if answer.groups_over_time:
        x, ends = (
            axis_for(words.variables[str(words.results.data.time)]),
            (min(ours.y + theirs.y), max(ours.y + theirs.y)),
        )
        marks.append(Mark("guide", answer.groups_over_time[2].x * 2, ends))
        title, caption = (
            "The two groups over time",
            "The upright line marks the change. Before it, the two should move alike.",
        )
    else:
        grown = ours.y[0] * theirs.y[1] / theirs.y[0] if words.in_percent and theirs.y[0] else None
        otherwise = grown or ours.y[0] + theirs.y[1] - theirs.y[0]
        marks += [Mark("dots", each.x, each.y, series=i) for i, each in enumerate((ours, theirs))]
        marks.append(Mark("guide", ours.x, (ours.y[0], otherwise), label="Expected with no change"))
        x = Axis(names=("Before", "After"))
        title, caption = (
            "The two groups, before and after",
            "These are the plain figures, with nothing held constant.",
        )
    return Figure(
        title, (Plot(x, _averaged(words), tuple(marks), width="full", zero=False, height=height),), caption
    )


def within_groups_plot(words: Words, answer: Answer, height: float) -> Plot:
    (everyone, *groups), change = answer.within_groups, answer.effect.change
    # The third colour is black and dotted, like the line for all together.
    marks = [
        Mark("line", each.x, each.y, series=i + (i > 1), label=each.name) for i, each in enumerate(groups)
    ]
    x = axis_for(words.variables[answer.variable])
    if change.kind == "level":
        x = Axis(
            names=tuple(words.level(answer.variable, level) for level in (change.reference, change.level))
        )
    together = Mark("guide", everyone.x, everyone.y, label="all together")
    y = _averaged(words) if words.per else axis_for(words.measured, f"average {words.outcome}")
    return Plot(x, y, (*marks, together), zero=False, height=height)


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
