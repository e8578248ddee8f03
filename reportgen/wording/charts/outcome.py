"""Charts of the outcome itself: against a predictor, through time, and against its prediction."""

from __future__ import annotations

from reportgen.document import Axis, Figure, Mark, Plot
from reportgen.phrasing.grammar import capital
from reportgen.results import Accuracy, Series, Validation
from reportgen.wording.charts.axis import axis_for
from reportgen.wording.words import Words

METHODS = {"linear": "This model", "ridge": "Ridge", "lasso": "Lasso", "knn": "Nearest neighbours"}


def _averaged(words: Words) -> Axis:
    if words.per:
        return axis_for(words.measured, words.outcome + words.per)
    return axis_for(
        words.measured, f"{'typical' if words.results.model.logged else 'average'} {words.outcome}"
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
