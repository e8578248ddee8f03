"""Page 1 for two groups, before and after."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from reportgen.document import Axis, Figure, Mark, Plot
from reportgen.results import Answer, Change, ChangeDetails
from reportgen.wording.axes import axis_for, outcome_axis
from reportgen.wording.conditions import in_words, only_level
from reportgen.wording.first_page.effect import about_cause, too_small
from reportgen.wording.first_page.effect_charts import HEIGHT, WAYS
from reportgen.wording.first_page.gap import counts_table, plain_measure
from reportgen.wording.first_page.page import Page, basis, like_for_like, range_sentence
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say


def page(words: Phrases, answer: Answer, details: ChangeDetails) -> Page:
    effect, sides = answer.effect, sides_of(words, answer.effect.change, details)
    said = "clear" if answer.conclusion in ("higher", "lower") else answer.conclusion
    contrast, moved = say("change.contrast", **sides), _moves(words, details, sides)
    estimate = say(
        "change.estimate.clear" if effect.direction else "change.estimate.unclear",
        difference=words.difference(effect),
        between=words.between(effect),
        **blanks_of(words, sides),
    )
    figures = (
        range_sentence(words, effect) if said == "clear" else paragraph(estimate, too_small(words, answer))
    )
    cause = say("change.cause.named" if details.label else "change.cause.unnamed", change=details.label)
    if words.results.spec.get("randomised") or details.changed is None:
        cause = about_cause(words, answer, details.held_constant)
    found = Page(
        say(
            "change.topic.named" if details.label else "change.topic.unnamed",
            outcome=words.outcome,
            change=details.label,
        ),
        say(f"change.headline.{said}", difference=words.difference(effect), contrast=contrast, **sides),
        paragraph(figures, like_for_like(words, _alike_in(details)), moved, cause),
        notes=tuple(_definitions(words, effect.change, details)),
    )
    if not details.groups:
        return found
    names, periods = [sides["first"], sides["second"]], [say("change.before"), say("change.after")]
    title = say(f"change.chart.{WAYS[effect.direction]}", **sides)
    subtitle = say("change.chart.measure", outcome=words.charted, **sides)
    if details.over_time or not math.isfinite(details.otherwise):
        subtitle = plain_measure(words, details)
    figure = Figure(title, (_plot(words, details, names, periods),), subtitle=subtitle)
    return found._replace(figure=figure, table=counts_table(words, details, "change", names, periods))


def _alike_in(details: ChangeDetails) -> tuple[str, ...]:
    """A control that also defines the groups or the periods cannot be the same on both sides."""
    conditions = filter(None, (details.changed, details.after))
    defining = {clause.variable for condition in conditions for clause in condition.clauses}
    return tuple(column for column in details.held_constant if column not in defining)


def blanks_of(words: Phrases, sides: dict[str, str]) -> dict[str, str]:
    """For '{average} is 5% higher {contrast}'."""
    return {
        "average": words.average_outcome,
        "contrast": say(f"change.against_trend.{words.results.model.reading}", **sides),
    }


def sides_of(words: Phrases, change: Change, details: ChangeDetails) -> dict[str, str]:
    """The two groups: their names, as {first} and {second}, and where they are, as {ours} and {theirs}."""
    if details.changed is None:
        ours, theirs = (words.where(change.variable, level) for level in (change.level, change.reference))
        return {"ours": ours, "theirs": theirs, **words.pair(change)}
    first, second = say("labels.change.affected"), say("labels.change.comparison")
    ours, theirs = (say("change.in_group", group=group) for group in (first, second))
    if level := only_level(details.changed):
        first, ours = words.name(*level), words.where(*level)
    return {"ours": ours, "theirs": theirs, "first": first, "second": second}


def _definitions(words: Phrases, change: Change, details: ChangeDetails) -> list[str]:
    assert change.partner
    if not (details.changed and details.after):
        after = words.where_it_is(change.partner.variable, change.partner.level)
        return [say("change.means.later_level", rows=words.rows, where=after)]
    return [
        say("change.means.after", rows=words.rows, condition=in_words(words, details.after)),
        say(
            "change.means.comparison" if only_level(details.changed) else "change.means.both",
            rows=words.rows,
            condition=in_words(words, details.changed),
        ),
    ]


def _moves(words: Phrases, details: ChangeDetails, sides: dict[str, str]) -> str | None:
    if not details.groups or details.held_constant:  # plain figures would seem to contradict the estimate
        return None
    (before, after), (their_before, their_after) = (
        [words.figure(mean).text for mean in group.means] for group in details.groups
    )
    figures = {"before": before, "after": after, "their_before": their_before, "their_after": their_after}
    return say("change.moves", average=words.plain_average, **figures, **sides)


def _time_axis(words: Phrases, times: Sequence[float]) -> Axis:
    """A time that the model does not use has no figures of its own, which tell years from amounts."""
    time = words.results.variables[str(words.results.data.time)]
    return axis_for(replace(time, low=min(times), high=max(times), whole=not any(at % 1 for at in times)))


def _plot(words: Phrases, details: ChangeDetails, names: list[str], periods: list[str]) -> Plot:
    """Through time where the spec names it, so that earlier trends can be seen."""
    marks = []
    if details.over_time:
        x = _time_axis(words, details.over_time[0].x)
        for i, (series, name) in enumerate(zip(details.over_time, names, strict=True)):
            marks.append(Mark("line", series.x, series.y, series=i, label=capital(name)))
        heights = [y for series in details.over_time for y in series.y]
        ends = (min(heights), max(heights))
        marks.append(Mark("guide", (details.start, details.start), ends, label=say("change.chart.start")))
    else:
        x = Axis(names=tuple(periods))
        for i, (group, name) in enumerate(zip(details.groups, names, strict=True)):
            marks.append(Mark("line", (0, 1), group.means, series=i, label=capital(name)))
            marks.append(Mark("dots", (0, 1), group.means, series=i))
        if math.isfinite(details.otherwise):
            path = (details.groups[0].means[0], details.otherwise)
            marks.append(
                Mark(
                    "guide", (0, 1), path, label=say(f"change.chart.otherwise.{basis(details.held_constant)}")
                )
            )
    return Plot(x, outcome_axis(words), tuple(marks), width="full", zero=False, height=HEIGHT)
