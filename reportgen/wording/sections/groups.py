"""The answer and the verdict in each group of `by`, so that this report can be read without theirs."""

from __future__ import annotations

from reportgen.document import (
    GRADES,
    Block,
    Bullets,
    Cell,
    Figure,
    GroupLink,
    Paragraph,
    ReportTable,
    Section,
)
from reportgen.phrasing.grammar import capital, count, sentences
from reportgen.results import Effect, Group, Results
from reportgen.wording.cells import whole
from reportgen.wording.charts.effects import bars_caption, effect_bars
from reportgen.wording.words import Words

MOST_BARS = 16


def section(words: Words) -> Section | None:
    results = words.results
    if not results.by:
        return None
    label, blocks = words.label(results.by), list[Block]()
    fitted = [(group, group.results) for group in results.groups if group.results]
    answered = [
        (words.value(results.by, group.label), found.answer.effect) for group, found in fitted if found.answer
    ]
    title = f"One report for each {label}"
    if len(answered) > 1:
        title = f"The answer {'differs' if results.groups_differ else 'does not clearly differ'} by {label}"
        blocks += _compared(words, label, sorted(answered, key=lambda pair: -pair[1].estimate))
    if fitted:
        header = (capital(label), capital(words.rows), "Estimate", "Low", "High", "Verdict")
        rows = tuple(_row(words, group, found) for group, found in fitted)
        blocks.append(
            ReportTable(
                "groups",
                f"Each group's answer and verdict{words.effects_in_units()}",
                header,
                rows,
                paper_rows=200,
            )
        )
    if failed := [group for group in results.groups if group.results is None]:
        blocks.append(Paragraph(f"There is no answer for {count(len(failed), 'groups')}:", "intro"))
        blocks.append(
            Bullets(
                tuple(
                    f"{words.value(results.by, g.label)} ({words.count(g.rows)}). {g.reason}" for g in failed
                )
            )
        )
    return Section("groups", f"By {label}", title, tuple(blocks))


def _compared(words: Words, label: str, ordered: list[tuple[str, Effect]]) -> list[Block]:
    change = words.change(ordered[0][1].change)
    low, high = (f"{words.size(effect)} for {name}" for name, effect in (ordered[-1], ordered[0]))
    text = (
        f"With the model fitted to each group on its own, the figure for {change} runs from {low} to {high}."
    )
    shown = ordered if len(ordered) <= MOST_BARS else ordered[: MOST_BARS // 2] + ordered[-MOST_BARS // 2 :]
    caption = sentences(
        bars_caption(words), "The highest and lowest groups are shown." if len(shown) < len(ordered) else None
    )
    return [Paragraph(text), Figure(capital(f"{change}, by {label}"), (effect_bars(words, shown),), caption)]


def _row(words: Words, group: Group, found: Results) -> tuple[Cell, ...]:
    reasons = Words.of(found).reasons
    verdict = GRADES[found.verdict.grade][1] + (f". {reasons[0].title}" if reasons else "")
    name = GroupLink(words.value(str(words.results.by), group.label), group.folder)
    return name, whole(found.model.n), *words.cells(found.answer.effect if found.answer else None), verdict
