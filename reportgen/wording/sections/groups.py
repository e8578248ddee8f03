"""The answer in each group of `by`."""

from __future__ import annotations

from reportgen.document import Block, Bullets, Figure, Link, Paragraph, Section, Table
from reportgen.formatting import capital, count
from reportgen.results import Effect
from reportgen.wording.card import all_verdicts
from reportgen.wording.phrases import Words, ratio, whole
from reportgen.wording.plots import bars_caption, effect_bars

MOST_BARS = 30


def section(words: Words) -> Section | None:
    results = words.results
    if not results.by:
        return None
    label, blocks = words.label(results.by), list[Block]()
    fitted = [(group, group.results) for group in results.groups if group.results]
    answered = [(group.label, found.answer.effect) for group, found in fitted if found.answer]
    title = f"One report for each {label}"
    if answered:
        ordered = sorted(answered, key=lambda pair: -pair[1].estimate)
        change = words.change(ordered[0][1].change)
        if len(ordered) > 1:
            differs = words.is_clear(results.groups_p_value)
            title = f"The answer {'differs' if differs else 'does not clearly differ'} by {label}"
            ends = [f"{words.size(effect)} for {name}" for name, effect in (ordered[-1], ordered[0])]
            text = (
                f"With the model fitted to each group on its own, the figure for {change} runs from "
                f"{ends[0]} to {ends[1]}."
            )
            blocks.append(Paragraph(text))
        shown: list[tuple[str, Effect]] = (
            ordered if len(ordered) <= MOST_BARS else ordered[: MOST_BARS // 2] + ordered[-MOST_BARS // 2 :]
        )
        caption = bars_caption(words) + " The highest and lowest groups are shown." * (
            len(shown) < len(ordered)
        )
        blocks.append(Figure(capital(f"{change}, by {label}"), (effect_bars(words, shown),), caption))
    rows = [
        (
            Link(group.label, group.folder),
            whole(found.model.n),
            *words.cells(found.answer.effect if found.answer else None),
            ratio(found.model.adj_r2),
            whole(sum(v.status in ("caution", "problem") for v in all_verdicts(Words(found)).values())),
        )
        for group, found in fitted
    ]
    header = (capital(label), capital(words.rows), "Estimate", "Low", "High", "Adjusted R²", "Warnings")
    if rows:
        blocks.append(
            Table("groups", "Each group has its own report" + words.in_units(), header, tuple(rows))
        )
    if failed := [group for group in results.groups if group.results is None]:
        blocks.append(Paragraph(f"The model could not be fitted for {count(len(failed), 'groups')}:"))
        blocks.append(Bullets(tuple(f"{g.label} ({count(g.rows, words.rows)}): {g.reason}" for g in failed)))
    return Section("groups", f"By {label}", title, tuple(blocks))
