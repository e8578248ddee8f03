"""Page 1 for two groups, before and after."""

from __future__ import annotations

import math

from reportgen.document import Axis, Figure, Mark, Plot
from reportgen.results import Answer, Change, ChangeDetails, Clause, Effect
from reportgen.wording.axes import outcome_axis, time_axis
from reportgen.wording.conditions import in_words
from reportgen.wording.first_page.effect import about_cause, against_matters
from reportgen.wording.first_page.effect_charts import HEIGHT, WAYS
from reportgen.wording.first_page.gap import counts_table, plain_measure
from reportgen.wording.first_page.page import Page, basis, like_for_like, with_right_range
from reportgen.wording.first_page.rollout import periods_differ
from reportgen.wording.numbers import unsigned
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

Level = tuple[str, str]  # a column, and one of its values


def page(words: Phrases, answer: Answer, details: ChangeDetails) -> Page:
    effect, sides = answer.effect, sides_of(words, answer.effect.change, details)
    said = "clear" if answer.conclusion in ("higher", "lower") else answer.conclusion
    moved, (further, between) = _moves(words, details, sides), _further(words, effect, details, sides)
    told = paragraph(say("change.range", between=between), moved)
    if said != "clear":
        chance = say("change.range" if effect.direction else "change.could_be_chance", between=between)
        estimate = say("change.estimate", average=words.average, further=further)
        told = paragraph(moved, estimate, chance, against_matters(words, answer))
    if said == "clear" and details.over_time and periods_differ(answer):
        told = paragraph(told, say("change.varies"))
    cause = say("change.cause.named" if details.label else "change.cause.unnamed", change=details.label)
    if (trends := words.check("earlier_trends")) and trends.kind == "untested":
        cause = paragraph(cause, say("change.cause.untested"))
    if words.results.spec.get("randomised") or details.changed is None:
        cause = about_cause(words, answer, details.held_constant)
    found = Page(
        say(
            "change.topic.named" if details.label else "change.topic.unnamed",
            outcome=words.outcome,
            change=details.label,
        ),
        say(f"change.headline.{said}", further=further),
        paragraph(told, like_for_like(words, _alike_in(details)), cause),
        notes=tuple(_definitions(words, effect.change, details)),
    )
    if not details.groups:
        return found
    names, periods = [sides["first"], sides["second"]], [say("change.before"), say("change.after")]
    title = say(f"change.chart.{WAYS[effect.direction]}", **sides)
    controls = words.columns(details.held_constant, 3)
    subtitle = say(
        f"change.chart.measure.{basis(details.held_constant)}",
        outcome=words.charted,
        controls=controls,
        **sides,
    )
    if details.over_time or not math.isfinite(details.otherwise):
        subtitle = plain_measure(words, details)
    figure = Figure(title, (_plot(words, details, names, periods),), subtitle=subtitle)
    return found._replace(figure=figure, table=counts_table(words, details, "change", names, periods))


def _further(
    words: Phrases, effect: Effect, details: ChangeDetails, sides: dict[str, str]
) -> tuple[str, str]:
    """What one group did beyond the other, and its range in the same words."""
    size, ranged = unsigned(words.size(effect)), with_right_range(words, effect)
    moves = {1 if after > before else -1 for before, after in (group.means for group in details.groups)}
    if len(moves) != 1 or words.in_percent:  # two percentages do not differ by subtraction
        further = say("change.further.than_expected", difference=words.difference(effect), **sides)
        if times := words.times(ranged):
            return further, say("change.between.factor", near=times[1], far=times[2])
        return further, say("change.between.than_that", between=words.between(ranged))
    [move] = moves
    more = say("change.more" if effect.estimate * move > 0 else "change.less")
    way = "rose" if move > 0 else "fell"
    further = say(f"change.further.{way}", size=size, more=more, **sides)
    if ranged.direction:
        return further, say("change.between.one_way", **words.ends(ranged))
    ends = (words.size(ranged, end=end, unit=words.has_short_unit) for end in ("low", "high")[::move])
    less, most = map(unsigned, ends)
    return further, say(f"change.between.both_ways.{way}", less=less, most=most, **sides)


def _alike_in(details: ChangeDetails) -> tuple[str, ...]:
    """A control that also defines the groups or the periods cannot be the same on both sides."""
    conditions = filter(None, (details.changed, details.after))
    defining = {clause.variable for condition in conditions for clause in condition.clauses}
    return tuple(column for column in details.held_constant if column not in defining)


def blanks_of(words: Phrases, sides: dict[str, str]) -> dict[str, str]:
    """For '{average} is 5% higher {contrast}'."""
    return {"average": words.average_outcome, "contrast": say("change.against_trend", **sides)}


def sides_of(words: Phrases, change: Change, details: ChangeDetails) -> dict[str, str]:
    """The two groups: their names, as {first} and {second}, and where they are, as {ours} and {theirs}."""
    if details.changed is None:
        ours, theirs = (words.where(change.variable, level) for level in (change.level, change.reference))
        return {"ours": ours, "theirs": theirs, **words.pair(change)}
    changed, unchanged = _levels(details)
    first, ours = _side(words, changed, say("labels.change.affected"))
    second, theirs = _side(words, unchanged, say("labels.change.comparison"))
    return {"ours": ours, "theirs": theirs, "first": first, "second": second}


def _levels(details: ChangeDetails) -> tuple[Level | None, Level | None]:
    """Of those with the change and of the rest, where a group is one level of a column."""
    match details.changed and details.changed.clauses:
        case [Clause(column, "==" | "!=" as relation, [value])]:
            named, other = (column, value), (column, details.other_level) if details.other_level else None
            return (named, other) if relation == "==" else (other, named)
    return None, None


def _side(words: Phrases, level: Level | None, otherwise: str) -> tuple[str, str]:
    if level is None:
        return otherwise, say("change.in_group", group=otherwise)
    return words.name(*level), words.where(*level)


def _definitions(words: Phrases, change: Change, details: ChangeDetails) -> list[str]:
    assert change.partner
    if not (details.changed and details.after):
        after = words.where_it_is(change.partner.variable, change.partner.level)
        return [say("change.means.later_level", rows=words.rows, where=after)]
    changed, unchanged = _levels(details)
    found = [say("change.means.after", rows=words.rows, condition=in_words(words, details.after))]
    if not changed and not unchanged:
        found.append(say("change.means.both", rows=words.rows, condition=in_words(words, details.changed)))
    elif not (changed and unchanged) and (named := changed or unchanged):
        rest = say("labels.change.comparison" if changed else "labels.change.affected")
        found.append(say("change.means.rest", group=rest, rows=words.rows, where=words.where_it_is(*named)))
    return found


def _moves(words: Phrases, details: ChangeDetails, sides: dict[str, str]) -> str | None:
    if not details.groups or details.held_constant:  # plain figures would seem to contradict the estimate
        return None
    (before, after), (their_before, their_after) = (
        [words.figure(mean).text for mean in group.means] for group in details.groups
    )
    figures = {"before": before, "after": after, "their_before": their_before, "their_after": their_after}
    return say("change.moves", average=words.plain_average, **figures, **sides)


def _plot(words: Phrases, details: ChangeDetails, names: list[str], periods: list[str]) -> Plot:
    """Through time where the spec names it, so that earlier trends can be seen."""
    marks = []
    if details.over_time:
        x = time_axis(words, str(words.results.data.time), details.over_time[0].x)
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
