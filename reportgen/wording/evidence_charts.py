"""The picture of each finding, which marks the rows or groups that are meant."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from reportgen.document import Axis, Bar, Bars, Chart, Figure, Mark, Plot
from reportgen.results import Change, Check, Effect, GapDetails, Range, Series
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for, effect_axis, outcome_axis, time_axis
from reportgen.wording.charts.misses import legend_name
from reportgen.wording.charts.periods import periods_plot
from reportgen.wording.phrases import Phrases, largest
from reportgen.wording.sentences import capital, paragraph, say

HEIGHT = 170.0  # points
ON_THE_HEALTH_PAGE = ("overlap", "accuracy", "misfit")


class Drawn(NamedTuple):
    charts: tuple[Chart, ...]
    subtitle: str


def evidence_figure(words: Phrases, check: Check) -> Figure | None:
    """The finding's own picture, or else the answer with and without its refit."""
    draw = PICTURES.get(check.name)
    drawn = draw(words, check) if draw and (check.kind or check.picture) else None
    drawn = drawn or _before_and_after(words, check)
    if drawn is None:
        return None
    return Figure(check.title, drawn.charts, subtitle=drawn.subtitle, anchor=f"reason-{check.name}")


def link_to(words: Phrases, check: Check) -> str:
    if figure := evidence_figure(words, check):
        return figure.anchor
    return "health" if check.name in ON_THE_HEALTH_PAGE else "trust"


def effect_bars(words: Phrases, rows: Sequence[tuple[str, Effect, bool]], like: Effect | None = None) -> Bars:
    """Each row is a label, an effect, and whether to stress it."""
    bars = [
        Bar(capital(label), words.measure(e), words.size(e, unit=False, like=like), strong)
        for label, e, strong in rows
    ]
    return Bars(effect_axis(words), tuple(bars))


def about_bars(words: Phrases, effect: Effect) -> str:
    return paragraph(what_is_drawn(words, effect.change), say("effect.chart.ranges"))


def what_is_drawn(words: Phrases, change: Change) -> str:
    if not change.partner:
        return say("effect.chart.measure", difference=words.difference_in(change))
    details = words.results.details
    if details.question == "change":
        return say("change.chart.one_figure")
    if not (isinstance(details, GapDetails) and details.gaps):
        return ""
    like = max(details.gaps, key=lambda gap: gap.margin)  # as on page 1
    first, second = (
        show.number(1 + words.measure(gap).estimate, places=2)
        if words.in_percent
        else words.size(gap, like=like)
        for gap in details.gaps
    )
    blanks = {
        "first": first,
        "second": second,
        "gap": words.size(details.gaps[1]),
        **words.sides(change.partner),
    }
    return say(f"gap.chart.one_figure.{words.results.model.reading}", **blanks)


def as_reported(words: Phrases) -> str:
    if words.results.groups_differ and not words.sampled:  # page 1 has only the groups' own figures
        return say("refits.way.reported.together")
    return say("refits.way.reported.on_sample" if words.sampled else "refits.way.reported.any")


def _before_and_after(words: Phrases, check: Check) -> Drawn | None:
    refit = check.cured
    if not refit or not refit.before:
        return None
    own = as_reported(words)
    if check.harm == "open":  # page 1 reports neither figure as the answer
        own = say("doubt.open.table.before", variable=words.column(check.variable))
    rows = [(own, refit.before, check.harm == "open"), (refit.description, refit.effect, True)]
    bars = effect_bars(words, rows, like=refit.effect if refit.kind == "errors" else None)
    return Drawn((bars,), about_bars(words, refit.effect))


def _plot(x: Axis, y: Axis, marks: Sequence[Mark]) -> Plot:
    return Plot(x, y, tuple(marks), width="full", zero=False, height=HEIGHT)


def _has_points(check: Check) -> bool:
    """A private report has none of single rows."""
    return bool(check.picture) and all(series.x for series in check.picture)


def _own_axis(words: Phrases, column: str | None) -> Axis:
    return axis_for(words.results.variables[column]) if column else axis_for(words.measured)


def _unusual_rows(words: Phrases, check: Check) -> Drawn | None:
    """The other rows, and the unusual ones: the outcome along `others`, or else along the prediction."""
    if not _has_points(check):
        return None
    rest, marked = check.picture
    x = _own_axis(words, check.others[0]) if check.others else axis_for(words.measured, words.label(None))
    marks = [
        Mark("points", rest.x, rest.y),
        Mark("marked", marked.x, marked.y, series=1, label=say("evidence.chart.unusual")),
    ]
    return Drawn((_plot(x, axis_for(words.measured), marks),), say("evidence.chart.dots", rows=words.rows))


def _few_clusters(words: Phrases, check: Check) -> Drawn | None:
    """The means of the other groups and of those that carry the answer, or else their placebos, by rank."""
    if not _has_points(check):
        return None
    rest, marked = check.picture
    label = say("evidence.chart.carries", count=len(marked.x))
    marks = [Mark("points", rest.x, rest.y), Mark("marked", marked.x, marked.y, series=1, label=label)]
    variable = words.column(check.variable)
    if check.kind == "placebos":
        x = Axis(say("evidence.chart.placebos_ranked"), numbered=False)
        return Drawn(
            (_plot(x, effect_axis(words), marks),), say("evidence.chart.placebos", variable=variable)
        )
    x = Axis(say("evidence.chart.ranked"), numbered=False)
    return Drawn(
        (_plot(x, axis_for(words.measured), marks),), say("evidence.chart.groups", variable=variable)
    )


def _pile_up(words: Phrases, check: Check) -> Drawn | None:
    """A histogram of all the rows, and one of the pile."""
    if not _has_points(check):
        return None
    every, pile = check.picture
    label = say(
        "evidence.chart.exactly", value=show.level(check.figures["value"], words.measured, exact=True)
    )
    marks = [Mark("columns", every.x, every.y), Mark("columns", pile.x, pile.y, series=1, label=label)]
    plot = _plot(axis_for(words.measured), Axis(capital(words.rows), numbered=False), marks)
    return Drawn((plot,), say("evidence.chart.columns", rows=words.rows))


def _comparable(words: Phrases, check: Check) -> Drawn | None:
    """A histogram of the control for each level of the focus."""
    answer = words.results.answer
    if not _has_points(check) or not answer:
        return None
    marks = []
    for i, series in enumerate(check.picture):
        marks.append(
            Mark("line", series.x, series.y, series=i, label=words.name(answer.variable, series.name))
        )
    along = _own_axis(words, check.variable)
    if check.kind == "in_mix":
        along = Axis(
            say("evidence.chart.mix", columns=words.columns([str(check.variable), *check.others], 3))
        )
    plot = _plot(along, Axis(capital(words.rows), numbered=False), marks)
    return Drawn((plot,), say("evidence.chart.spread", rows=words.rows))


def _drift(words: Phrases, check: Check) -> Drawn | None:
    """The outcome over time, and then the focus."""
    if not _has_points(check):
        return None
    time = time_axis(words, str(check.variable), check.picture[0].x)
    charts = []
    for i, (series, column) in enumerate(zip(check.picture, (None, *check.others), strict=False)):
        plot = _plot(time, _own_axis(words, column), [Mark("points", series.x, series.y, series=i)])
        charts.append(replace(plot, width="half") if len(check.picture) > 1 else plot)
    return Drawn(tuple(charts), say("evidence.chart.over_time"))


def _decides(words: Phrases, check: Check) -> Drawn | None:
    """The share of yes, in bins of the predictor."""
    if not _has_points(check):
        return None
    [shares] = check.picture
    plot = _plot(_own_axis(words, check.variable), outcome_axis(words), [Mark("dots", shares.x, shares.y)])
    return Drawn((plot,), say("evidence.chart.averages", rows=words.rows))


def _curve(words: Phrases, check: Check) -> Drawn:
    """The data's averages, and the curve through them if one follows them."""
    dots, *curves = check.picture
    marks = [Mark("dots", dots.x, dots.y), *(Mark("line", each.x, each.y, series=0) for each in curves)]
    adjusted = len(words.results.associations) > 1 or words.results.model.absorbed
    subtitle = paragraph(
        say("evidence.chart.averages_alike" if adjusted else "evidence.chart.averages", rows=words.rows),
        say("evidence.chart.curve") if curves else None,
    )
    return Drawn((_plot(_own_axis(words, check.variable), outcome_axis(words), marks),), subtitle)


def _bend(words: Phrases, check: Check) -> Drawn | None:
    # On axes of amounts, a bend in percentages can look straight.
    in_percent = words.in_percent or any(effect.change.kind == "percent" for effect in check.effects)
    if check.picture and not (check.kind in ("bends", "steepens", "flattens") and in_percent):
        return _curve(words, check)
    if not check.effects or not check.variable:
        return None
    rows = []
    for effect in check.effects:
        place = say(
            "evidence.chart.near",
            variable=words.label(check.variable),
            value=words.level(check.variable, effect.at),
        )
        if isinstance(effect.at, str):
            place = words.name(check.variable, effect.at)
        rows.append((place, effect, True))
    bars = effect_bars(words, rows, largest(check.effects))
    subtitle, estimates = about_bars(words, check.effects[0]), [each.estimate for each in check.effects]
    if (answer := words.results.answer) and not min(estimates) <= answer.effect.estimate <= max(estimates):
        subtitle = paragraph(subtitle, say("evidence.chart.flexible"))
    return Drawn((bars,), subtitle)


def _unstable(words: Phrases, check: Check) -> Drawn:
    halves = zip(("earlier", "later"), check.effects, strict=True)
    rows = [(say(f"evidence.chart.half.{half}"), effect, True) for half, effect in halves]
    return Drawn((effect_bars(words, rows),), about_bars(words, check.effects[0]))


def _within_groups(words: Phrases, check: Check) -> Drawn | None:
    """Means along the focus: of all the rows, and then of each group or third of the unused column."""
    if not _has_points(check) or not check.cured:
        return None
    change = check.cured.effect.change
    every, *groups = check.picture
    marks = [Mark("guide", every.x, every.y, series=5, label=say("evidence.chart.together"))]
    for i, series in enumerate(groups):
        marks.append(Mark("line", series.x, series.y, series=i, label=_group_name(words, check, series)))
    x = _own_axis(words, change.variable)
    if change.kind == "level":
        names = tuple(words.level(change.variable, level) for level in (change.reference, change.level))
        x = Axis(capital(words.label(change.variable)), names=names)
    subtitle = say("evidence.chart.within", variable=words.column(check.variable), rows=words.rows)
    if len({series.y[-1] > series.y[0] for series in groups if len(series.y) > 1}) > 1:
        subtitle = paragraph(subtitle, say("evidence.chart.lines_differ"))
    return Drawn((_plot(x, outcome_axis(words), marks),), subtitle)


def _group_name(words: Phrases, check: Check, series: Series) -> str:
    if not series.group or not check.variable:  # format 2 holds the name itself
        return series.name
    return capital(legend_name(words, [check.variable], series.group))


def _lost_rows(words: Phrases, check: Check) -> Drawn | None:
    figures = check.figures
    if check.kind == "arms":
        names = [words.name(str(check.variable), level) for level in check.levels]
        bars = [
            _share_bar(names[0], figures["most_lost"], True),
            _share_bar(names[1], figures["least_lost"], False),
        ]
        return Drawn(
            (Bars(Axis("", "percent", "%"), tuple(bars)),), say("evidence.chart.lost", rows=words.rows)
        )
    if "lost_mean" not in figures or check.cured:
        return None
    bars = []
    for name in ("kept_mean", "lost_mean"):
        value = Range(figures[name], math.nan, math.nan)
        bars.append(
            Bar(say(f"evidence.chart.{name}"), value, words.figure(figures[name]).text, name == "lost_mean")
        )
    return Drawn(
        (Bars(outcome_axis(words, ""), tuple(bars)),),
        say("evidence.chart.mean", rows=words.rows, outcome=words.quantity),
    )


def _ranges(words: Phrases, check: Check) -> Drawn | None:
    if check.kind != "narrow":
        return None
    bars = [
        _share_bar(say(f"evidence.chart.{n}"), check.figures[n], n == "covered") for n in ("meant", "covered")
    ]
    return Drawn(
        (Bars(Axis("", "percent", "%"), tuple(bars)),), say("evidence.chart.coverage", rows=words.rows)
    )


def _earlier_periods(words: Phrases, check: Check) -> Drawn | None:
    answer = words.results.answer
    if not answer or not any(period.offset < 0 for period in answer.periods):
        return None
    subtitle = say("rollout.chart.meaning")
    return Drawn((periods_plot(words, answer.periods, HEIGHT),), subtitle)


def _share_bar(label: str, share: float, strong: bool) -> Bar:
    return Bar(capital(label), Range(share, math.nan, math.nan), show.percent(share), strong)


PICTURES: dict[str, Callable[[Phrases, Check], Drawn | None]] = {
    "unusual_rows": _unusual_rows,
    "few_clusters": _few_clusters,
    "pile_up": _pile_up,
    "comparable": _comparable,
    "drift": _drift,
    "earlier_periods": _earlier_periods,
    "decides": _decides,
    "bend": _bend,
    "unstable": _unstable,
    "left_out": _within_groups,
    "lost_rows": _lost_rows,
    "ranges": _ranges,
}
