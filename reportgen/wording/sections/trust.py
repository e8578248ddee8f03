"""The evidence for the verdict: each reason with its picture, and the answer calculated in other ways."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Block, Bullets, Figure, Heading, Paragraph, Section
from reportgen.results import Check
from reportgen.wording.evidence_charts import about_bars, as_reported, effect_bars, evidence_figure
from reportgen.wording.findings import is_the_answer
from reportgen.wording.first_page import is_about_groups
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import (
    only_the_range_fails,
    only_the_size_fails,
    reasons_of,
    single_turn,
    standing,
)

MOST_REFITS = 12


def section(words: Phrases) -> Section | None:
    return None if is_about_groups(words) else _evidence(words)


def appendix(words: Phrases) -> Section | None:
    """Where page 1 has the groups' own verdicts, the one on their pooled model is for the analyst."""
    found = _evidence(words) if is_about_groups(words) else None
    return found and replace(found, appendix=True)


def _evidence(words: Phrases) -> Section | None:
    verdict = words.results.verdict
    if words.results.by and verdict.grade == "solid" and not verdict.ignored:
        return None  # beside a doubtful group, it would read as a second verdict
    blocks: list[Block] = []
    for check in reasons_of(words):
        blocks += _reason(words, check)
    # In format 1, a reason may be a pattern that no check holds.
    blocks += [Paragraph(reason.text) for reason in verdict.reasons if not words.check(reason.code)]
    if refits := _refits(words):
        blocks.append(refits)
    title = say(f"evidence.title.{verdict.grade if blocks else 'ignored'}")
    if only_the_size_fails(words):
        title = say("evidence.title.unsafe_size")
    if only_the_range_fails(words):
        title = say("evidence.title.unsafe_ranges")
    if single_turn(words):
        title = say("evidence.title.turns")
    if verdict.ignored:
        lines = [
            say("evidence.ignored.line", column=c.replace("_", " "), reason=why)
            for c, why in verdict.ignored.items()
        ]
        blocks += [Heading(say("evidence.title.ignored"))] if blocks else []
        blocks += [Paragraph(say("evidence.ignored.intro", count=len(lines)), "intro"), Bullets(tuple(lines))]
    if not blocks:
        return None
    if words.results.by:
        blocks.insert(0, Paragraph(say("groups.all_together", by=words.column(words.results.by)), "intro"))
    return Section("trust", say("evidence.name"), title, tuple(blocks))


def _reason(words: Phrases, check: Check) -> list[Block]:
    """Page 1 has the one piece of advice."""
    figure = evidence_figure(words, check)
    more = None
    if check.harm == "open":
        assert check.cured
        focus = words.cause(check.cured.effect.change)
        more = say(
            "evidence.open", variable=words.column(check.variable), focus=focus, outcome=words.column(None)
        )
        if check.others:
            more = paragraph(more, say("evidence.open_too", others=words.columns(check.others, 8)))
    blocks: list[Block] = [
        Heading(check.title, standing(check)),
        Paragraph(paragraph(check.text, more), "intro" if figure else "body"),
    ]
    if figure:
        blocks.append(replace(figure, subtitle="", continued=True, caption=figure.subtitle))
    return blocks


def _refits(words: Phrases) -> Block | None:
    """An unsafe model's refits share its fault, so their agreeing would falsely reassure."""
    grade = words.results.verdict.grade
    if not words.results.refits or grade == "unsafe":
        return None
    own, *others = words.results.refits
    others = [each for each in others if each.effect.change == own.effect.change]
    # An unused column that nothing rests on has lost its name.
    named = [each for each in others if each.description]
    unnamed = say("evidence.refits.unnamed", count=len(others) - len(named)) if named != others else None
    if not named:
        return Paragraph(unnamed) if unnamed else None
    shown = sorted(named, key=lambda each: (not each.matters, each.inside))[:MOST_REFITS]
    rows = [(as_reported(words), own.effect, True)]
    rows += [(each.description, each.effect, False) for each in shown]
    sampled = say("refits.on_sample", count=words.results.data.sampled, rows=words.rows)
    caption = paragraph(unnamed, sampled if words.sampled else None)
    title = say("evidence.refits.title")
    if grade == "solid" and all(
        each.inside and each.effect.direction == own.effect.direction for each in shown
    ):
        title = say("evidence.refits.inside", count=len(shown))
    if not is_the_answer(words, own.effect):
        title = say("evidence.refits.one_of_many")
    bars = effect_bars(words, rows)
    return Figure(title, (bars,), caption, subtitle=about_bars(words, own.effect), anchor="refits")
