"""What changed since the build that `--against` names."""

from __future__ import annotations

from reportgen.document import GRADES, Cell, Paragraph, ReportTable, Section
from reportgen.phrasing.grammar import sentences
from reportgen.results import Movement, SinceLast
from reportgen.wording.words import Words

_SAMPLES = {
    "same": "The two use the same rows, so any change comes from the spec.",
    "overlapping": "The two share some rows, so a change cannot be tested against chance.",
    "separate": "The two share no rows, so each change is tested against chance.",
    "unknown": "Whether the two share rows is not recorded. If they do, "
    "a change may be real though it looks like chance.",
}


def since_sentence(words: Words, since: SinceLast) -> str:
    """For page 1."""
    verdict = (
        None
        if since.grade == words.results.verdict.grade
        else f"The verdict was “{GRADES[since.grade][1].lower()}”."
    )
    if not (answer := since.answer):
        changed = [each.after.change.variable for each in since.effects if each.changed]
        text = f"Since the last report, the figure has clearly changed for {words.labels(changed, 3)}."
        return sentences(
            text if changed else "No main figure has clearly changed since the last report.", verdict
        )
    before = words.size(answer.before, like=answer.after)
    how = (
        "; the change is more than chance"
        if answer.changed
        else "; the change is within chance"
        if since.samples == "separate"
        else ""
    )
    return sentences(f"In the last report the figure was {before}{how}.", verdict)


def section(words: Words) -> Section | None:
    results, since = words.results, words.results.since
    if since is None:
        return None
    movements = [*filter(None, [since.answer]), *since.effects]
    text = sentences(
        since_sentence(words, since),
        f"That report used {words.count(since.rows)}, and this one uses {results.model.n:,}.",
        _SAMPLES[since.samples],
        None if since.same_model else "The model has changed too, which alone can move the figures.",
    )
    header = ("Comparison", "Then", "Now", "Low", "High", "More than chance?")
    table = ReportTable(
        "since",
        f"Then and now{words.effects_in_units()}",
        header,
        tuple(_row(words, since, each) for each in movements),
    )
    changed = sum(each.changed for each in movements)
    title = (
        f"{changed} of {len(movements)} main figures clearly changed"
        if changed
        else "No main figure has clearly changed"
    )
    return Section(
        "since", "Since the last report", title, (Paragraph(text), table) if movements else (Paragraph(text),)
    )


def _row(words: Words, since: SinceLast, movement: Movement) -> tuple[Cell, ...]:
    tested = "yes" if movement.changed else "no" if since.samples == "separate" else "not shown"
    before, after = movement.before, movement.after
    return words.short_change(after.change), words.cell(before, like=after), *words.cells(after), tested
