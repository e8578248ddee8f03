"""Page 1 for two groups, before and after."""

from __future__ import annotations

import math

from reportgen.document import Axis, Figure, Mark, Plot
from reportgen.results import Answer, ChangeDetails, Condition
from reportgen.wording.axes import axis_for, outcome_axis
from reportgen.wording.first_page.effect import too_small
from reportgen.wording.first_page.effect_charts import HEIGHT, WAYS
from reportgen.wording.first_page.gap import counts_table, plain_measure
from reportgen.wording.first_page.page import Page, basis, like_for_like
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say


def page(words: Phrases, answer: Answer, details: ChangeDetails) -> Page:
    effect, change = answer.effect, answer.effect.change
    if details.changed:
        kind, (first, ours), second = "stated", _changed(words, details.changed), say("change.the_rest")
        theirs = say("phrases.where.named", level=second)
    else:
        kind = "seen"
        first, second = (words.name(change.variable, each) for each in (change.level, change.reference))
        ours, theirs = (words.where(change.variable, each) for each in (change.level, change.reference))
    names = {"ours": ours, "theirs": theirs, "first": first, "second": second}
    said = "clear" if answer.conclusion in ("higher", "lower") else answer.conclusion
    lead = paragraph(
        _moves(words, details, ours, theirs),
        say(f"change.{kind}.range.{basis(details.held_constant)}", between=words.between(effect), **names),
        too_small(words, answer) if said == "negligible" else None,
        say(f"change.{kind}.cause", **names),
    )
    found = Page(
        say(f"change.{kind}.topic", outcome=words.outcome, **names),
        say(f"change.{kind}.headline.{said}", difference=words.difference(effect), **names),
        lead,
    )
    if not details.groups:
        return found
    periods = [say("change.before"), say("change.after")]
    title = say(f"change.chart.{WAYS[effect.direction]}", **names)
    subtitle = paragraph(plain_measure(words), like_for_like(words, details.held_constant))
    figure = Figure(title, (_plot(words, details, [first, second], periods),), subtitle=subtitle)
    return found._replace(figure=figure, table=counts_table(words, details, [first, second], periods))


def _moves(words: Phrases, details: ChangeDetails, ours: str, theirs: str) -> str | None:
    if not details.groups:
        return None
    (before, after), (their_before, their_after) = (
        [words.figure(mean).text for mean in group.means] for group in details.groups
    )
    return say(
        "change.moves",
        before=before,
        after=after,
        their_before=their_before,
        their_after=their_after,
        ours=ours,
        theirs=theirs,
    )


def _changed(words: Phrases, condition: Condition) -> tuple[str, str]:
    """The group's name, and where it is."""
    if condition.variable:
        return words.name(condition.variable, condition.level), words.where(
            condition.variable, condition.level
        )
    group = say("change.the_group")
    return group, say("phrases.where.named", level=group)


def _plot(words: Phrases, details: ChangeDetails, names: list[str], periods: list[str]) -> Plot:
    """Through time where the spec names it, so that earlier trends can be seen."""
    marks = []
    if details.over_time:
        x = axis_for(words.results.variables[str(words.results.data.time)])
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
            marks.append(Mark("guide", (0, 1), path, label=say("change.chart.otherwise")))
    return Plot(x, outcome_axis(words), tuple(marks), width="full", zero=False, height=HEIGHT)
