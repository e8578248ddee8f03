"""The notes for the analyst, with spec lines. They close the appendix, and the command prints them."""

from __future__ import annotations

import math
from typing import NamedTuple

from reportgen.document import Block, Code, Paragraph, Remark, Remarks, Section, Standing
from reportgen.results import Check, EffectDetails
from reportgen.wording import numbers as show
from reportgen.wording.first_page.outcomes import each_outcome
from reportgen.wording.health.notes import health_notes
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.status import marked
from reportgen.wording.verdict import reasons_of, standing


class Note(NamedTuple):
    status: Standing
    title: str
    text: str
    spec_lines: str | None = None


def section(words: Phrases) -> Section | None:
    blocks: list[Block] = []
    for note in notes(words):
        blocks.append(Remarks((Remark(note.status, note.title, note.text),)))
        if note.spec_lines:
            blocks.append(Code(note.spec_lines))
    if not blocks:
        return None
    if by := words.results.by:
        blocks.insert(0, Paragraph(say("groups.all_together", by=words.column(by)), "intro"))
    if passed := [check.title for check in words.results.checks if standing(check) == "fine"]:
        sentences = [say("verdict.sentence", title=title) for title in passed]
        blocks.append(Paragraph(paragraph(say("analyst.passed"), *sentences), "note", printed=False))
    return Section("analyst", say("analyst.name"), say("analyst.name"), tuple(blocks), appendix=True)


def printed_lines(words: Phrases) -> list[str]:
    """For a terminal, and so with the rows to check, which no report holds."""
    lines = []
    for note in notes(words):
        title = say("verdict.sentence", title=note.title)
        lines.append(marked(note.status, paragraph(title, note.text)))
        lines += [f"{'':15}{line}" for line in (note.spec_lines or "").splitlines()]
    rows = _rows_to_check(words)
    for group in words.results.groups:
        if group.results:
            rows += [
                say("analyst.rows.in_group", group=words.name(str(words.results.by), group.label), line=line)
                for line in _rows_to_check(Phrases(group.results))
            ]
    for each in each_outcome(words)[1:]:
        for line in _rows_to_check(each):
            rows.append(say("outcomes.for_one", outcome=each.measured.label, text=line))
    if lines:
        lines.insert(0, say("analyst.name_by_group" if words.results.by else "analyst.name"))
    if rows:
        lines += [say("analyst.rows.heading"), *(f"  - {line}" for line in rows)]
    return lines


def notes(words: Phrases) -> list[Note]:
    if not words.results.outcomes:
        return _own_notes(words)
    found = []
    for each in each_outcome(words):
        label = each.measured.label
        for note in _own_notes(each):
            note = note._replace(title=say("outcomes.for_one", outcome=label, text=note.title))
            if note.spec_lines and each is not words:  # in this spec they would change the formula's outcome
                note = note._replace(
                    spec_lines=say("outcomes.own_spec", outcome=label, lines=note.spec_lines)
                )
            found.append(note)
    return found


def _own_notes(words: Phrases) -> list[Note]:
    """The verdict's reasons first, then their symptoms, and then what is only worth knowing."""
    reasons = reasons_of(words)
    rest = [check for check in words.results.checks if check not in reasons and standing(check) != "fine"]
    found = []
    for check in [*reasons, *sorted(rest, key=lambda check: not check.limits_answer)]:
        if check.harm == "open":
            found += _questions(words)
        else:
            found.append(_note(check, is_symptom=check.limits_answer and check not in reasons))
    given = {note.spec_lines for note in found}
    for text, lines in health_notes(words):
        if lines not in given:
            found.append(Note("noted", say("analyst.another_model"), text, lines))
    details = words.results.details
    if isinstance(details, EffectDetails) and (elasticity := details.elasticity):
        size, low, high = (show.within(end, elasticity) for end in vars(elasticity).values())
        text = say("analyst.elasticity.text", range=words.range_name, low=low, high=high)
        found.append(Note("noted", say("analyst.elasticity.title", size=size), text))
    if (answer := words.results.answer) and details.question == "gap":
        title = say("analyst.gap.title", size=words.size(answer.effect))
        reading = words.results.model.reading
        text = say(f"analyst.gap.{reading}", range=words.range_name, span=words.span(answer.effect))
        found.append(Note("noted", title, text))
    return found


def _note(check: Check, is_symptom: bool) -> Note:
    if is_symptom and check.kind:
        return Note(standing(check), check.title, paragraph(check.text, say("analyst.symptom")))
    # Formats 1 and 2 had one piece of advice, for both readers.
    text = paragraph(check.text, check.note if check.kind else check.advice)
    return Note(standing(check), check.title, text, check.spec_lines)


def _questions(words: Phrases) -> list[Note]:
    """All at once, so that one round of answers settles them."""
    results, found = words.results, []
    refits = [*results.refits, *(check.cured for check in results.checks)]
    for question in results.verdict.questions:
        variable = words.column(question.variable)
        refit = next(
            (r for r in refits if r and r.kind == "column" and r.variable == question.variable), None
        )
        text = ""
        if refit:
            change = refit.effect.change
            difference = say("refits.estimate") if change.partner else words.difference_in(change)
            text = say("analyst.question.moves", difference=difference, figure=words.sized(refit.effect))
        lines = say("analyst.question.lines", hold=question.hold_lines, column=question.spelled)
        found.append(Note("caution", say("analyst.question.title", variable=variable), text, lines))
    found.append(Note("noted", say("analyst.close.title"), say("analyst.close.text"), "consider: []"))
    return found


def _rows_to_check(words: Phrases) -> list[str]:
    found = words.results.diagnostics
    if not found:
        return []
    unusual = [row for row in found.influential if row.unusual]
    lines = []
    for row in unusual:
        place = say(
            "analyst.rows.in_file" if row.file else "analyst.rows.row", file=row.file, row=str(row.row)
        )
        if row.label:
            place = say("analyst.rows.labelled", place=place, label=row.label)
        actual = show.level(row.actual, words.measured, exact=True)
        if words.yes_or_no and not words.measured.trials:
            actual = say("analyst.rows.yes" if row.actual else "analyst.rows.no")
        lines.append(
            say(
                "analyst.rows.line",
                place=place,
                actual=actual,
                expected=show.level(row.expected, words.measured),
            )
        )
    if 0 < len(unusual) < found.unusual_rows:
        lines.append(say("analyst.rows.some", shown=len(unusual), count=found.unusual_rows))
    if not math.isnan(found.repeated_value):
        lines.append(say("analyst.rows.code", code=f"{found.repeated_value:.15g}"))
    return lines
