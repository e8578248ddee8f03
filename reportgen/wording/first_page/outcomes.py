"""Page 1 for several outcomes: one table, with each one's answer in its own units and its verdict."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Cell, ReportTable, VerdictBox
from reportgen.results import Answer, Change, Effect, RolloutDetails
from reportgen.wording.cells import whole
from reportgen.wording.findings import only_the_size_is_open
from reportgen.wording.first_page.page import Page, held_constant, like_for_like, with_right_range
from reportgen.wording.first_page.rows import selection_sentence
from reportgen.wording.first_page.verdict import to_do
from reportgen.wording.phrases import Phrases, largest, listed
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import as_sentence, grade_name, only_the_range_fails, reasons_of

MOST_NAMED = 3


def each_outcome(words: Phrases) -> list[Phrases]:
    """The formula's own, and then the others."""
    return [words, *(Phrases(outcome.results) for outcome in words.results.outcomes)]


def answer_of(words: Phrases) -> Answer:
    assert words.results.answer
    return words.results.answer


def page(words: Phrases) -> Page:
    shortest = _page(words, every_level=False, most=2)
    shorter = _page(words, every_level=False, most=MOST_NAMED)._replace(shorter=shortest)
    fuller = _page(words, every_level=True, most=MOST_NAMED)._replace(shorter=shorter)
    return _page(words, every_level=True, most=MOST_NAMED + 1)._replace(shorter=fuller)


def after_correction(words: Phrases) -> Page:
    """For one outcome's own text, where its range leaves out zero and yet it fails the correction."""
    topic = say("first_page.topic.alone", outcome=words.outcome)
    size = words.sized(answer_of(words).effect)
    return Page(topic, say("outcomes.failed.headline"), say("outcomes.failed.lead", size=size))


def fails_only_the_correction(words: Phrases) -> bool:
    answer = words.results.answer
    if not answer or not answer.p_holm >= 0 or answer.clear or answer.conclusion == "negligible":
        return False
    return any(effect.direction for effect in answer.effects)


def _only_needed_a_wider_range(words: Phrases) -> bool:
    """The table then gives that one."""
    return only_the_range_fails(words) and len(answer_of(words).effects) == 1


def _standing(words: Phrases) -> str:
    answer = answer_of(words)
    if _only_needed_a_wider_range(words):
        return "clear" if answer.clear and with_right_range(words, answer.effect).direction else "unclear"
    if words.results.verdict.grade in ("open", "unsafe") and not only_the_size_is_open(words):
        return "doubt"
    if answer.conclusion == "negligible":
        return "negligible"
    return "clear" if answer.clear else "unclear"


def _page(words: Phrases, every_level: bool, most: int) -> Page:
    every = each_outcome(words)
    names: dict[str, list[str]] = {"clear": [], "negligible": [], "unclear": [], "doubt": []}
    for each in every:
        names[_standing(each)].append(each.column(None))
    # The headline has the clear outcomes, or else the formula's own, and the lead has the rest.
    first = "clear" if names["clear"] else _standing(words)
    rest = [standing for standing in names if names[standing] and standing != first]
    is_number = answer_of(words).effect.change.kind in ("step", "percent")
    what = say("outcomes.what.number" if is_number else "outcomes.what.level")
    headline = say(f"outcomes.headline.{first}", what=what, names=_listed(names, first, most))
    if not rest:
        some = first == "clear" and len(answer_of(words).effects) > 1  # of each one's several comparisons
        headline = say("outcomes.all.some_clear" if some else f"outcomes.all.{first}", what=what)
    unsized = [each.column(None) for each in every if only_the_size_is_open(each)]
    lead = paragraph(
        _which_way([each for each in every if _standing(each) == "clear"], most),
        say("outcomes.lead.size_open", names=listed(unsized, most, others="other_outcomes"))
        if unsized
        else None,
        *(say(f"outcomes.lead.{each}", what=what, names=_listed(names, each, most)) for each in rest),
        _cause(words),
    )
    return Page(_topic(words, len(every), is_number), headline, lead, None, _table(words, every, every_level))


def _topic(words: Phrases, count: int, is_number: bool) -> str:
    if words.results.details.question in ("change", "rollout"):
        return say("outcomes.topic.change", count=count)
    focus = answer_of(words).variable
    if partner := answer_of(words).effect.change.partner:
        return say(
            "outcomes.topic.gap", count=count, focus=words.label(focus), other=words.label(partner.variable)
        )
    return say(
        "outcomes.topic.number" if is_number else "outcomes.topic.focus",
        count=count,
        focus=words.set_off(focus),
    )


def _which_way(clear: list[Phrases], most: int) -> str | None:
    """Where the clear outcomes are for the same two groups, or the same step."""
    effects = [answer_of(each).effect for each in clear]
    changes, ways = {effect.change for effect in effects}, {effect.direction for effect in effects}
    if len(changes) != 1 or 0 in ways or effects[0].change.is_one_result:
        return None
    change, words = effects[0].change, clear[0]
    contrast = say("drivers.at_higher", variable=words.column(change.variable))
    if change.kind == "level":
        contrast = words.contrast(change)
    if len(ways) == 1:
        return say(f"outcomes.lead.{'higher' if 1 in ways else 'lower'}", count=len(clear), contrast=contrast)
    higher, lower = (
        listed(
            [each.column(None) for each in clear if answer_of(each).effect.direction == way],
            most,
            others="other_outcomes",
        )
        for way in (1, -1)
    )
    key = "outcomes.lead.both_ways" if change.kind == "level" else "outcomes.lead.rise_and_fall"
    return say(key, contrast=contrast, variable=words.column(change.variable), higher=higher, lower=lower)


def _listed(names: dict[str, list[str]], standing: str, most: int) -> str:
    """After "no", a list ends in "or"."""
    return listed(names[standing], most, "two" if standing == "clear" else "either", others="other_outcomes")


def _cause(words: Phrases) -> str:
    question = words.results.details.question
    if question == "trial":
        return say("trial.by_lot.unclear", what=say("trial.by_lot.groups"))
    if isinstance(details := words.results.details, RolloutDetails):
        count = details.periods_left_out
        return paragraph(
            say("outcomes.rollout_cause"), say("rollout.left_out", count=count) if count else None
        )
    return say("outcomes.change_cause") if question == "change" else say("effect.no_proof.adjusted")


def _table(words: Phrases, every: list[Phrases], every_level: bool) -> ReportTable:
    shown = [answer_of(each).effects if every_level else (_largest_clear(answer_of(each)),) for each in every]
    changes = {effect.change for effects in shown for effect in effects}
    rows: list[tuple[Cell, ...]] = []
    for each, effects in zip(every, shown, strict=True):
        used, grade = whole(each.results.n), shown_grade(each)
        for effect in effects:
            name = capital(each.quantity)
            if len(changes) > 1:
                name = say("outcomes.table.row", outcome=name, comparison=_briefly(each, effect.change))
            if _varies(each):
                name = say("outcomes.table.varies", outcome=name)
            rows.append((name, *_figures(each, effect), _clear(each, effect), used, grade))
    title = say("outcomes.table.each", focus=words.label(answer_of(words).variable))
    if len(changes) == 1:
        title = _title(words, *changes)
    caption = paragraph(
        like_for_like(words, held_constant(words)) if _is_like_for_like(words) else None,
        None if every_level else _one_pair(words),
        say("outcomes.caption.failed")
        if any(say("outcomes.clear.borderline") in row for row in rows)
        else None,
        say("outcomes.caption.open") if _has_unexplained_question(words, every) else None,
        say("outcomes.caption.varies") if any(map(_varies, every)) else None,
    )
    header = (
        say("outcomes.table.outcome"),
        *(say(f"effects.column.{key}") for key in ("difference", "range", "clear")),
        capital(words.rows),
        say("groups.table.verdict"),
    )
    return ReportTable("outcomes", title, header, tuple(rows), caption)


def _largest_clear(answer: Answer) -> Effect:
    """The level that a reader would pick, which a smaller but surer gap would hide."""
    clear = [effect for effect in answer.effects if effect.direction]
    return largest(clear) if clear else answer.effect


def _one_pair(words: Phrases) -> str | None:
    answer = answer_of(words)
    if len(answer.effects) == 1:
        return None
    return say(
        "outcomes.caption.one_pair",
        focus=words.column(answer.variable),
        count=len(answer.effects) + 1,
        reference=words.quoted(answer.variable, answer.effect.change.reference),
    )


def _is_like_for_like(words: Phrases) -> bool:
    """An answer that is in doubt may not be."""
    return bool(held_constant(words)) and words.results.grade in ("solid", "care")


def _has_unexplained_question(words: Phrases, every: list[Phrases]) -> bool:
    """The verdict's box explains only the worst grade."""
    return words.results.grade != "open" and any(each.results.verdict.grade == "open" for each in every)


def shown_grade(words: Phrases) -> str:
    """So that "solid" is not read as "there is no difference"."""
    grade = words.results.verdict.grade
    if grade == "solid" and _standing(words) == "unclear":
        return say("verdict.grade.inconclusive")
    return say("outcomes.verdict.corrected") if _only_needed_a_wider_range(words) else grade_name(grade)


def _clear(words: Phrases, effect: Effect) -> str:
    """Of several levels, one is clear only if they pass the correction together."""
    standing = "in_direction" if only_the_size_is_open(words) else _standing(words)
    if standing == "clear" and not effect.direction:
        standing = "unclear" if answer_of(words).effect.direction else "as_a_set"
    if standing == "unclear" and effect.direction and fails_only_the_correction(words):
        standing = "borderline"
    return say(f"outcomes.clear.{standing}")


def _varies(words: Phrases) -> bool:
    """Whether the figure is an average along a curve, or over groups that differ."""
    answer = answer_of(words)
    own = [each for each in words.results.associations if each.variable == answer.variable]
    return not answer.effect.change.partner and any(slopes.clear for each in own for slopes in each.slopes)


def _figures(words: Phrases, effect: Effect) -> tuple[Cell, Cell]:
    estimate = words.cell(effect)._replace(text=words.size(effect))
    return estimate, "" if words.exact else words.span(with_right_range(words, effect), unit=False)


def _briefly(words: Phrases, change: Change) -> str:
    if change.kind != "level":
        return words.comparison(change)
    ours, theirs = (words.quoted(change.variable, level) for level in (change.level, change.reference))
    return say("outcomes.table.against", ours=ours, theirs=theirs)


def _title(words: Phrases, change: Change) -> str:
    if words.results.details.question == "change":
        return say("outcomes.table.change")
    if words.results.details.question == "rollout":
        return say("outcomes.table.rollout")
    if change.partner:
        gap = words.comparison(replace(change, partner=None))
        return say("outcomes.table.gap", gap=gap, contrast=words.contrast(change.partner))
    form = "adjusted" if _is_like_for_like(words) else "plain"
    return say(f"outcomes.table.contrast.{form}", contrast=words.contrast(change))


def verdict_box(words: Phrases) -> VerdictBox:
    """The worst of the outcomes' verdicts, with the outcomes that have it."""
    grade, every = words.results.grade, each_outcome(words)
    if grade == "solid" and all(_standing(each) == "unclear" for each in every):
        name, advice = shown_grade(words), to_do(say("outcomes.verdict.none_clear"))
        return VerdictBox("unknown", name, say("outcomes.verdict.solid"), (), "outcomes", advice)
    if grade == "solid":
        advice = to_do(say("outcomes.verdict.advice"))
        return VerdictBox("fine", grade_name(grade), say("outcomes.verdict.solid"), (), "outcomes", advice)
    worst = [each for each in every if each.results.verdict.grade == grade]
    first, chief = worst[0].column(None), reasons_of(worst[0])[0]
    names = listed([each.column(None) for each in worst], MOST_NAMED, others="other_outcomes")
    others = listed([each.column(None) for each in worst[1:]], 2, others="other_outcomes")
    applies = say("outcomes.verdict.applies", names=names)
    if len(worst) == len(every):
        applies = say("outcomes.verdict.applies_to_all")
    text = paragraph(applies, as_sentence(chief))
    if any(reasons_of(each)[0].title != chief.title for each in worst):
        text = paragraph(
            applies,
            say("outcomes.for_one", outcome=first, text=as_sentence(chief)),
            say("outcomes.verdict.other_reasons", names=others),
        )
    advice = None
    if step := _step(worst[0]):
        has_solid = any(
            each.results.verdict.grade == "solid" and _standing(each) == "clear" for each in every
        )
        step = paragraph(step, say("outcomes.verdict.the_rest") if has_solid else None)
        advice = (say("outcomes.verdict.lead_in", outcome=first), step)
        if len(worst) > 1 and all(_step(each) == _step(worst[0]) for each in worst):
            advice = (say("outcomes.verdict.lead_in_for_each"), step)
    if grade == "open":
        return VerdictBox("open", grade_name(grade), text, (), "outcomes", advice)
    name = (
        say("verdict.grade.unsafe_ranges")
        if all(map(_only_needed_a_wider_range, worst))
        else grade_name(grade)
    )
    return VerdictBox("problem" if grade == "unsafe" else "caution", name, text, (), "outcomes", advice)


def _step(words: Phrases) -> str | None:
    chief = reasons_of(words)[0]
    return say("outcomes.verdict.narrow") if chief.cured and chief.cured.kind == "errors" else chief.advice


def footnote(words: Phrases) -> str:
    data = words.results.data
    return paragraph(
        selection_sentence(words),
        say("outcomes.rows", rows=words.rows),
        say("first_page.rows.weighted", rows=words.rows, weights=words.column(data.weights))
        if data.weights
        else None,
        say("first_page.rows.set_aside", count=data.set_aside) if data.set_aside else None,
    )
