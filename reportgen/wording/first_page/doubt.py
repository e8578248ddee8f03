"""Page 1 under an open or unsafe verdict. Its headline gives no figure, which would be remembered."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Figure, ReportTable
from reportgen.results import Change, ChangeDetails, Check, Effect, RolloutDetails
from reportgen.wording.evidence_charts import evidence_figure
from reportgen.wording.findings import move_sentence
from reportgen.wording.first_page.change import blanks_of, sides_of
from reportgen.wording.first_page.gap import each_gap
from reportgen.wording.first_page.page import (
    Page,
    basis,
    held_constant,
    of_several,
    outcome_alone,
    topic,
    topic_of_contrast,
)
from reportgen.wording.numbers import unsigned
from reportgen.wording.phrases import Phrases
from reportgen.wording.revenue import revenue_with
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import only_the_range_fails, only_the_size_fails, reasons_of


def in_doubt(words: Phrases, page: Page) -> Page:
    results, reasons = words.results, reasons_of(words)
    if results.verdict.grade == "open":
        return _open(words, page, reasons[0])
    chief = reasons[0] if reasons else None
    cause = chief and chart_of_cause(words, chief)
    subject = "answer" if results.answer else results.details.question
    stands = only_the_range_fails(words)
    warning = say("doubt.unsafe.may_mislead") if results.answer and not stands else None
    # The box gives the reason and links to its page, so the lead has it only where no chart shows it.
    reason = chief.text if chief and not cause else None
    if chief and cause and chief.cured and chief.cured.kind == "errors":  # the advice is to quote this range
        reason = move_sentence(words, chief.cured)
    heading, finding = _topic(words, page), say(f"doubt.unsafe.headline.{subject}")
    # Of several levels, one pair that could be chance says nothing of the others.
    if stands and chief and chief.cured and (chief.cured.effect.direction or not of_several(words)):
        heading, finding = _direction_alone(words, heading, chief.cured.effect)
    if words.leading_effect and only_the_size_fails(words):
        heading, finding = _direction_alone(words, heading, words.leading_effect)
        warning = say("doubt.unsafe.size_may_mislead")
    return page._replace(
        topic=heading,
        finding=finding,
        lead=paragraph(_as_fitted(words, chief), warning, _expected(words), reason),
        figure=cause or _own_chart(words, page),
        # Either would suggest what the verdict denies: clear links, or a top tenth that stands out.
        table=None if subject == "drivers" or (subject == "prediction" and words.yes_or_no) else page.table,
        notes=_definitions(words, page),
    )


def _direction_alone(words: Phrases, heading: str, effect: Effect) -> tuple[str, str]:
    if not effect.direction:
        return heading, say("doubt.unsafe.headline.could_be_chance")
    if words.results.details.question == "gap":
        return heading, say("doubt.unsafe.headline.gaps_differ")
    if not effect.change.is_one_result:
        heading = topic_of_contrast(words, effect.change)
    way = words.way(effect.estimate)
    blanks = _blanks(words, effect.change)
    if effect.change.kind in ("step", "percent"):  # or the step would seem to be what is uncertain
        blanks["contrast"] = say("drivers.at_higher", variable=words.column(effect.change.variable))
    return heading, say("doubt.unsafe.headline.range", way=say(f"doubt.unsafe.way.{way}"), **blanks)


def chart_of_cause(words: Phrases, check: Check) -> Figure | None:
    """The verdict links to its copy beside the full reason."""
    if check.kind == "carried":  # its dots are unnamed, and say less than the question's own chart
        return None
    figure = evidence_figure(words, check)
    return figure and replace(figure, anchor="")


def _own_chart(words: Phrases, page: Page) -> Figure | None:
    """Its title would assert the very finding that is in doubt."""
    tested = words.results.details.question == "prediction"
    return page.figure and replace(
        page.figure, title=say("doubt.unsafe.test" if tested else "doubt.unsafe.chart")
    )


def _topic(words: Phrases, page: Page) -> str:
    answer = words.results.answer
    if answer is None:
        return outcome_alone(words)
    return page.topic if answer.effect.change.is_one_result else topic(words, answer.effect.change)


def _definitions(words: Phrases, page: Page) -> tuple[str, ...]:
    """Of the terms that the question's own lead would have explained."""
    answer, details = words.results.answer, words.results.details
    return (
        page.notes
        if isinstance(details, ChangeDetails | RolloutDetails) or not answer
        else (of_several(words),)
    )


def _blanks(words: Phrases, change: Change) -> dict[str, str]:
    """For '{average} is 5% higher {contrast}'."""
    details = words.results.details
    if isinstance(details, ChangeDetails):
        return blanks_of(words, sides_of(words, change, details))
    return {"average": words.average_outcome, "contrast": words.contrast(change)}


def _expected(words: Phrases) -> str | None:
    answer, details = words.results.answer, words.results.details
    if answer and isinstance(details, ChangeDetails):
        return say("change.expected", **sides_of(words, answer.effect.change, details))
    return None


def _two_gaps(words: Phrases) -> str | None:
    answer, details = words.results.answer, words.results.details
    if answer and details.question == "gap":
        return each_gap(words, answer.effect, details)
    return None


def _apart(words: Phrases, effect: Effect) -> str:
    size = unsigned(words.size(effect))
    return say("doubt.in_proportion", size=size) if words.in_percent else size


def _as_fitted(words: Phrases, chief: Check | None) -> str:
    """Of several figures, the one that the chief reason goes on to quote."""
    answer, effect = words.results.answer, words.leading_effect
    if not (answer and effect):
        return say("doubt.unsafe.findings")
    if chief and chief.cured and chief.cured.before and len(answer.effects) > 1:
        effect = chief.cured.before
    if gaps := _two_gaps(words):
        # With no figure, which rounding would set at odds with the reader's own subtraction.
        return paragraph(gaps, None if effect.direction else say("gap.percent.unclear"))
    figure = {"difference": words.difference(effect), **_blanks(words, effect.change)}
    revenue, form = revenue_with(words, effect), basis(held_constant(words))
    figure["basis"] = say(f"doubt.unsafe.basis.{form}", count=len(held_constant(words)))
    is_wider = chief and chief.cured and chief.cured.kind == "errors"  # whose own range follows
    kind = "price" if revenue else "figure" if effect.direction or is_wider else "unclear"
    return say(f"doubt.unsafe.{kind}", revenue=revenue, **figure)


def _open(words: Phrases, page: Page, check: Check) -> Page:
    assert check.cured and check.cured.before
    before, after = check.cured.before, check.cured.effect
    names = {"rows": words.rows, "variable": words.column(check.variable)}
    if gaps := _two_gaps(words):
        lead = paragraph(
            gaps,
            say(
                "doubt.open.gap.same" if before.estimate * after.estimate > 0 else "doubt.open.gap.opposite",
                before=_apart(words, before),
                after=_apart(words, after),
                **names,
            ),
        )
    else:
        figures = {"before": words.difference(before), "after": words.difference(after)}
        controls = held_constant(words)
        figures["controls"] = words.columns(controls)
        lead = say(
            f"doubt.open.figure.{basis(controls)}",
            count=len(controls),
            **_blanks(words, after.change),
            **figures,
            **names,
        )
    kind = "changes" if after.change.is_one_result else check.kind
    revenue = revenue_with(words, before)
    agree = not revenue and before.direction and before.direction == after.direction
    if of_several(words):
        kind, names = "one_of_several", names | {"both": words.both(after.change)}
    elif agree and not gaps:
        kind = "size"
    figure = chart_of_cause(words, check)
    sampled = say("refits.on_sample", count=words.results.data.sampled, rows=words.rows)
    if kind == "size" and after.change.is_one_result:  # no one variable is there to have a link with
        way = say(f"doubt.unsafe.way.{words.way(after.direction)}")
        kind, names = "result", names | {"way": way, "contrast": _blanks(words, after.change)["contrast"]}
    return Page(
        _topic(words, page),
        say(f"doubt.open.headline.{kind}", **names),
        paragraph(
            _at_face_value(words, before.change),
            lead,
            _expected(words),
            revenue and say("doubt.open.revenue", before=revenue, after=revenue_with(words, after)),
            say("doubt.open.unsettled") if gaps else _how_to_choose(words, check, after.change),
            sampled if words.sampled else None,
        ),
        figure
        and replace(
            figure, title=say(f"doubt.open.chart.{'groups' if check.picture else 'answers'}", **names)
        ),
        _two_answers(words, before, after, names["variable"]),
        notes=_definitions(words, page),
    )


def _how_to_choose(words: Phrases, check: Check, change: Change) -> str:
    """A reader who knows the subject can often settle it on the spot."""
    variable, focus = words.column(check.variable), words.cause(change)
    return say("doubt.open.how", variable=variable, focus=focus, outcome=words.column(None))


def _at_face_value(words: Phrases, change: Change) -> str | None:
    """The table of the two answers takes the place of the plain figures, which no question affects."""
    plain = getattr(words.results.details, "plain", None)
    if not plain or change.kind != "level" or len(plain.groups) < 2 or plain.hidden:
        return None
    if words.in_percent and not held_constant(words) and words.results.model.family != "poisson":
        return None  # the model's own plain comparison is then not the ratio of the averages
    lowest, *between, highest = sorted(plain.groups, key=lambda group: group.mean)
    figures = {"high": words.figure(highest.mean).text, "low": words.figure(lowest.mean).text}
    sides = words.sides(replace(change, level=highest.level, reference=lowest.level))
    return say(
        f"doubt.open.plain.{'many' if between else 'two'}", average=words.plain_average, **figures, **sides
    )


def _two_answers(words: Phrases, before: Effect, after: Effect, variable: str) -> ReportTable:
    rows = []
    for name, effect in (
        (say("doubt.open.table.before", variable=variable), before),
        (say("doubt.open.table.after", variable=variable), after),
    ):
        rows.append((name, words.cell(effect)._replace(text=words.size(effect)), words.span(effect)))
    header = (say("doubt.open.table.answer"), say("effects.column.difference"), say("effects.column.range"))
    return ReportTable("two answers", say("doubt.open.table.title"), header, tuple(rows))
