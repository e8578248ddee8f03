"""Can we trust it? Each reason for the verdict in full, the other ways it was fitted, and every
further check.
"""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.document import Block, Code, Figure, Heading, Paragraph, Remarks, Section
from reportgen.phrasing.grammar import capital, sentences
from reportgen.results import Check
from reportgen.wording.charts.effects import bars_caption, effect_bars
from reportgen.wording.unusual_rows import without_table
from reportgen.wording.words import Words, remark, standing

MOST_ALTERNATIVES = 12


def section(words: Words) -> Section | None:
    results = words.results
    detailed = in_full(words)
    blocks = [block for check in detailed for block in _finding(words, check)]
    if len(results.refits) > 1:
        blocks.append(_alternatives(words))
    if rest := sorted(
        (check for check in results.checks if check not in detailed),
        key=lambda check: standing(check) == "fine",
    ):
        blocks += [Heading("Further checks")] if blocks else []
        blocks.append(Remarks(tuple(map(remark, rest))))
    return (
        Section(
            "trust",
            "Can we trust it?",
            f"{words.grade}. {results.verdict.text.partition('. ')[0].removesuffix('.')}",
            tuple(blocks),
        )
        if blocks
        else None
    )


def in_full(words: Words) -> list[Check]:
    """The checks that get a heading of their own."""
    return [*words.reasons, *(c for c in words.results.checks if c.spec_lines and c not in words.reasons)]


def _finding(words: Words, check: Check) -> Iterator[Block]:
    yield Heading(check.title, standing(check))
    yield Paragraph(sentences(check.text, check.advice))
    found = words.results.diagnostics
    if check.name == "unusual_rows" and found and found.without_unusual:
        yield without_table(words, found)
    if check.spec_lines:
        yield from (Paragraph("For the analyst, in the spec:", "intro"), Code(check.spec_lines))


def _alternatives(words: Words) -> Figure:
    own, *others = words.results.refits
    others = [each for each in others if each.effect.change == own.effect.change]
    shown = sorted(others, key=lambda each: not each.matters)[:MOST_ALTERNATIVES]
    rows = [("The same model, on the sample" if words.sampled else "As reported", own.effect)]
    rows += [(capital(each.description), each.effect) for each in shown]
    caption = sentences(
        bars_caption(words),
        f"All are fitted on a random sample of {words.count(words.results.data.sampled)}."
        if words.sampled
        else None,
        "The extra variables tried are those that move the answer most."
        if any(each.kind == "column" for each in shown)
        else None,
    )
    title = f"The figure for {words.change(own.effect.change)}, fitted in other ways"
    return Figure(title, (effect_bars(words, rows, strong=0),), caption)
