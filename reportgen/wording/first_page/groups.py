"""Page 1 under `by`: the answer in each group, and whether the groups differ."""

from __future__ import annotations

from typing import Any

from reportgen.document import Bars, Cell, Figure, GroupLink, ReportTable, VerdictBox
from reportgen.results import BLANK, Effect, Grade, Group, Results
from reportgen.wording.axes import effect_axis
from reportgen.wording.cells import whole
from reportgen.wording.evidence_charts import what_is_drawn
from reportgen.wording.findings import move_sentence
from reportgen.wording.first_page.effect_charts import effect_bar
from reportgen.wording.first_page.page import Page, like_for_like, of_several, topic
from reportgen.wording.first_page.plain_figures import MOST_BARS, MOST_ROWS
from reportgen.wording.first_page.verdict import to_do
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import as_sentence, grade_name, reasons_of

SLIGHT = 0.15  # of the smallest figure
STATUSES: dict[Grade, Any] = {
    "unsafe": "problem",
    "open": "open",
    "care": "caution",
    "solid": "fine",
}  # the worst first


def across_groups(words: Phrases, page: Page) -> Page:
    results, by = words.results, str(words.results.by)
    failed = [words.name(by, group.label) for group in _named(results) if not group.results]
    missing = say("groups.not_fitted", names=listed(failed, 3)) if failed else None
    answers = answers_of(results)
    if len(answers) < 2:
        return page._replace(lead=paragraph(page.lead, missing))
    ordered = sorted(answers, key=lambda pair: words.measure(pair[1]).estimate)
    (lowest, low), (highest, high) = ordered[0], ordered[-1]
    change = low.change
    way = "differ" if results.groups_differ else "alike"
    if results.groups_differ and _any_in_doubt(answers) and not _sound_ones_differ(answers):
        way = "doubtful"
    kind = "result" if change.is_one_result else "link"
    if kind == "link" and change.kind == "level" and not words.is_flag(change):
        kind = "gap"
    if way == "alike" and _all_clear_alike(answers):
        kind = "all_clear"  # or "no clear sign" would be read as no link at all
    elif way == "alike" and _together(words, low, high) and _is_clear_together(words, answers):
        kind = "clear_overall"
    elif way == "alike" and _most_are_clear(answers):
        kind = "most_clear"
    blanks = {
        "here": words.among(by, lowest.label),
        "there": words.among(by, highest.label),
        "low": words.difference(low),
        "high": words.difference(high),
    }
    ends = say("groups.ends.result", **blanks)
    if not change.is_one_result:
        ends = say(
            "groups.ends.figure", average=words.average_outcome, contrast=words.contrast(change), **blanks
        )
    lead = paragraph(
        of_several(words),
        ends,
        say("groups.of_many", count=len(answers), by=words.column(by)) if len(answers) > 2 else None,
        # Of groups that are alike, to call one clear and another not would suggest that they differ.
        _which_are_clear(words, answers) if results.groups_differ or _none_is_clear(answers) else None,
        say("groups.curved", focus=words.column(change.variable)) if _any_curves(answers) else None,
        _together(words, low, high),
        _extremes_together(words),
        say("groups.other_levels", by=words.column(by)) if _differs_at_other_levels(words) else None,
        like_for_like(words, getattr(lowest.results and lowest.results.details, "held_constant", ())),
        missing,
        say("effect.no_proof.adjusted") if results.details.question == "effect" else None,
    )
    both = words.both(change) if kind == "gap" else ""
    shown = answers if len(answers) <= MOST_BARS else ordered[: MOST_BARS // 2] + ordered[-MOST_BARS // 2 :]
    return Page(
        page.topic if change.is_one_result else topic(words, change),
        say(f"groups.{way}.headline.{kind}", by=words.set_off(by), both=both),
        lead,
        _figure(words, say(f"groups.{way}.chart", by=words.set_off(by)), shown, len(shown) < len(answers)),
        verdicts_table(words) if len(results.groups) <= MOST_ROWS else None,
        rows_used=sum(group.results.data.used for group, _ in answers if group.results),
    )


def _all_clear_alike(answers: list[tuple[Group, Effect]]) -> bool:
    return len({effect.direction for _, effect in answers}) == 1 and all(_is_firm(*each) for each in answers)


def _most_are_clear(answers: list[tuple[Group, Effect]]) -> bool:
    ways = [effect.direction for group, effect in answers if _is_firm(group, effect)]
    return len(set(ways)) == 1 and len(ways) > len(answers) / 2


def _differ_little(answers: list[tuple[Group, Effect]]) -> bool:
    """With many rows, a difference can be clear and yet lost in how the figures are quoted."""
    estimates = [effect.estimate for _, effect in answers]
    return max(estimates) - min(estimates) < SLIGHT * min(map(abs, estimates))


def _any_curves(answers: list[tuple[Group, Effect]]) -> bool:
    found = [(group.results, effect.change.variable) for group, effect in answers if group.results]
    return any(
        slopes.clear and slopes.by == focus
        for results, focus in found
        for each in results.associations
        if each.variable == focus
        for slopes in each.slopes
    )


def _together(words: Phrases, low: Effect, high: Effect) -> str | None:
    """Where the groups are alike, this is the figure to plan on, unless mixing them has moved it."""
    results, answer = words.results, words.results.answer
    if results.groups_differ or results.verdict.grade != "solid" or not answer or len(answer.effects) > 1:
        return None
    whole = answer.effect
    if whole.change != low.change or not low.estimate <= whole.estimate <= high.estimate:
        return None
    return say("groups.together", difference=words.difference(whole), between=words.between(whole))


def _extremes_together(words: Phrases) -> str | None:
    """The groups are compared on one pair of levels, which need not hold the best or the worst."""
    results, quoted = words.results, words.quoted_gaps
    if results.groups_differ or results.verdict.grade not in ("solid", "care"):
        return None
    if not quoted or quoted.kind != "widest":
        return None
    return say("groups.extremes", average=words.average, **words.sides(quoted.chief.change))


def _differs_at_other_levels(words: Phrases) -> bool:
    """The groups are compared on one pair of levels, and the model of all the rows on every level."""
    results, bend = words.results, words.check("bend")
    return bool(of_several(words) and not results.groups_differ and bend and bend.variable == results.by)


def _named(results: Results) -> list[Group]:
    """The rows with no value for `by` are no group to compare."""
    return [group for group in results.groups if group.label != BLANK]


def answers_of(results: Results) -> list[tuple[Group, Effect]]:
    return [(g, g.results.answer.effect) for g in _named(results) if g.results and g.results.answer]


def _none_is_clear(answers: list[tuple[Group, Effect]]) -> bool:
    return not any(effect.direction for _, effect in answers)


def _is_in_doubt(group: Group) -> bool:
    return bool(group.results and group.results.grade in ("open", "unsafe"))


def _any_in_doubt(answers: list[tuple[Group, Effect]]) -> bool:
    return any(_is_in_doubt(group) for group, _ in answers)


def _sound_ones_differ(answers: list[tuple[Group, Effect]]) -> bool:
    """Whether two groups that are not in doubt have ranges that do not even meet."""
    sound = [effect for group, effect in answers if not _is_in_doubt(group)]
    return bool(sound) and max(each.ci_low for each in sound) > min(each.ci_high for each in sound)


def _which_are_clear(words: Phrases, answers: list[tuple[Group, Effect]]) -> str:
    by = str(words.results.by)
    if _any_in_doubt(answers):  # the verdict says which
        unclear = [words.name(by, g.label) for g, each in answers if not each.direction]
        return say("groups.clear.not_for", names=listed(unclear, 4)) if unclear else ""
    clear = [words.name(by, group.label) for group, effect in answers if _is_firm(group, effect)]
    rest = [words.name(by, group.label) for group, effect in answers if not _is_firm(group, effect)]
    if clear and rest:
        some = "borderline_rest" if len(clear) < sum(bool(each.direction) for _, each in answers) else "some"
        return say(f"groups.clear.{some}", names=listed(clear, 4), rest=listed(rest, 4))
    if rest and _none_is_clear(answers) and _is_clear_together(words, answers):
        return say("groups.clear.together")
    if rest and any(effect.direction for _, effect in answers):
        return say("groups.clear.borderline")
    return say("groups.clear.all" if clear else "groups.clear.none")


def _is_clear_together(words: Phrases, answers: list[tuple[Group, Effect]]) -> bool:
    """Not where the whole lies outside its groups, since mixing them has then made the link."""
    answer, estimates = words.results.answer, [effect.estimate for _, effect in answers]
    if not (answer and answer.effect.direction and words.results.verdict.grade == "solid"):
        return False
    return min(estimates) <= answer.effect.estimate <= max(estimates)


def _is_firm(group: Group, effect: Effect) -> bool:
    reasons = reasons_of(Phrases(group.results)) if group.results else ()
    in_doubt = any(check.name == "borderline" or check.harm in ("open", "unsafe") for check in reasons)
    return bool(effect.direction) and not in_doubt


def groups_elsewhere(words: Phrases) -> str | None:
    """For a page 1 that is about a doubt over the whole, and so has no table of groups."""
    results = words.results
    if not results.by:
        return None
    labels = [g.label for g in results.groups if g.results and g.results.verdict.grade == "unsafe"]
    if not labels or results.verdict.grade == "unsafe":
        alike = len(answers_of(results)) > 1 and not results.groups_differ and results.grade == "open"
        return say("groups.alike_elsewhere" if alike else "groups.elsewhere", by=words.column(results.by))
    names = listed([words.name(str(results.by), label) for label in labels], 3)
    return say("groups.unsafe_elsewhere", names=names)


def verdict_box(words: Phrases) -> VerdictBox:
    """Page 1 is about the groups, so the verdict on it is the worst of theirs."""
    answers, by = answers_of(words.results), str(words.results.by)
    grades = {group.label: group.results.verdict.grade for group, _ in answers if group.results}
    worst = next(grade for grade in STATUSES if grade in grades.values())
    status, name, advice = STATUSES[worst], say(f"groups.verdict.{worst}.name"), f"{worst}.advice"
    unclear = [words.name(by, group.label) for group, effect in answers if not effect.direction]
    if worst == "solid" and _none_is_clear(answers):
        status, name, advice = "unknown", say("groups.verdict.inconclusive.name"), "inconclusive.advice"
    elif worst == "solid" and unclear:
        name = say("groups.verdict.partly.name")
    if advice == "solid.advice" and not words.results.groups_differ:
        advice = "alike.advice"
        if _is_clear_together(words, answers) or _all_clear_alike(answers):
            advice = "alike.clear_advice"
    if advice == "solid.advice" and _differ_little(answers):
        advice = "slight.advice"
    graded = [
        (words.name(by, g.label), g.results) for g, _ in answers if g.results and grades[g.label] == worst
    ]
    names = listed([name for name, _ in graded], 3)
    step = say(f"groups.verdict.{advice}", by=words.column(by), names=names, count=len(graded))
    if worst == "unsafe" and len(graded) < len(answers) and "open" not in grades.values():
        careful = listed([words.name(by, label) for label, grade in grades.items() if grade == "care"], 3)
        step = paragraph(
            step,
            say("groups.verdict.the_rest_with_care" if careful else "groups.verdict.the_rest", names=careful),
        )
    text = say(f"groups.verdict.{worst}.text", names=names, count=len(graded))
    if worst == "solid" and 0 < len(unclear) < len(answers):
        text = paragraph(say("groups.verdict.partly.text", names=listed(unclear, 3)), text)
    if worst == "care" and len(graded) == len(answers):
        text = say("groups.verdict.every_care")
    first, its_results = graded[0]
    if reasons := reasons_of(Phrases(its_results)):
        reason = as_sentence(reasons[0])
        shared = all(reason in map(as_sentence, reasons_of(Phrases(each))) for _, each in graded)
        if worst == "open":
            reason, step = (
                paragraph(reason, move_sentence(Phrases(its_results), reasons[0].cured)),
                reasons[0].advice or step,
            )
            shared = len(graded) == 1
            names_in_it = {
                "variable": Phrases(its_results).column(reasons[0].variable),
                "focus": words.cause(answers[0][1].change),
                "outcome": words.column(None),
            }
            step = paragraph(step, say("groups.verdict.open.not_if", **names_in_it))
        text = paragraph(text, reason if shared else say("groups.verdict.for_one", name=first, reason=reason))
    return VerdictBox(status, name, text, (), "groups", to_do(step))


def _figure(words: Phrases, title: str, shown: list[tuple[Group, Effect]], some: bool) -> Figure:
    by = str(words.results.by)
    bars = [
        effect_bar(words, words.name(by, group.label), each, bool(each.direction)) for group, each in shown
    ]
    subtitle = paragraph(
        what_is_drawn(words, shown[0][1].change),
        say("effect.chart.ranges"),
        say("effect.chart.some_levels", count=MOST_BARS // 2) if some else None,
    )
    return Figure(title, (Bars(effect_axis(words), tuple(bars)),), subtitle=subtitle)


def verdicts_table(words: Phrases) -> ReportTable:
    rows = tuple((*group_cells(words, group), group_grade(group)) for group in _named(words.results))
    header = (capital(words.label(words.results.by)), capital(words.rows), say("groups.table.verdict"))
    return ReportTable("verdicts", say("groups.table.verdicts"), header, rows)


def group_cells(words: Phrases, group: Group) -> tuple[Cell, Cell]:
    """Its name, and its count of rows."""
    name = capital(words.level(str(words.results.by), group.label))
    if group.results:
        return GroupLink(name, group.folder), whole(group.results.n)
    return name, whole(group.rows)


def group_grade(group: Group) -> str:
    found = group.results
    if found is None:
        return group.reason or ""
    if found.verdict.grade == "solid":  # which is not to say that its result is clear
        return say("groups.grade.passed")
    return grade_name(found.verdict.grade)
