"""What changed since the build that `--against` names."""

from __future__ import annotations

from reportgen.document import GRADES, Cell, Paragraph, ReportTable, Section
from reportgen.phrasing.grammar import sentences
from reportgen.results import Movement, SinceLast
from reportgen.wording.words import Words

_SAMPLES = {
    "same": "The two use the same rows.",
    "overlapping": "The two have rows in common, so a change cannot be tested against chance.",
    "separate": "The two share few rows or none, so each change is tested against chance.",
    "unknown": "Whether the two share rows is not known. If they do, "
    "a change may be real though it looks like chance.",
}


def since_sentence(words: Words, since: SinceLast) -> str:
    """For page 1."""
    figures = _answer_then(words, since, since.answer) if since.answer else _effects_then(words, since)
    if since.grade == words.results.verdict.grade:
        return figures
    return sentences(figures, f"The verdict was “{GRADES[since.grade][1].lower()}”.")


def _answer_then(words: Words, since: SinceLast, answer: Movement) -> str:
    text = f"In the last report the figure was {words.size(answer.before, like=answer.after)}"
    reported = words.results.answer
    if reported and reported.effect.change != answer.after.change:
        comparison, now = words.change(answer.after.change), words.size(answer.after)
        text += f", for {comparison}. The same comparison now gives {now}"
    if answer.changed:
        return f"{text}; the change is more than chance."
    if since.samples == "separate":
        return f"{text}; the change is within chance."
    return f"{text}."


def _effects_then(words: Words, since: SinceLast) -> str:
    if not since.effects:
        return "The last report has no figure that compares with these."
    lacking = (
        "The last report has no figure that compares with this answer." if words.results.answer else None
    )
    changed = [each.after.change.variable for each in since.effects if each.changed]
    if changed:
        return sentences(lacking, f"Clearly changed since the last report: {words.labels(changed, 3)}.")
    return sentences(lacking, "No figure that both reports give has clearly changed.")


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
    if not movements:
        return Section("since", "Since the last report", "No figures to compare", (Paragraph(text),))
    title = "No figure that both reports give has clearly changed"
    if changed := sum(each.changed for each in movements):
        title = f"{changed} of {len(movements)} main figures clearly changed"
    return Section("since", "Since the last report", title, (Paragraph(text), table))


def _row(words: Words, since: SinceLast, movement: Movement) -> tuple[Cell, ...]:
    tested = "yes" if movement.changed else "no" if since.samples == "separate" else "not shown"
    before, after = movement.before, movement.after
    return words.short_change(after.change), words.cell(before, like=after), *words.cells(after), tested
