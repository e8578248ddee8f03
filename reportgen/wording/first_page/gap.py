"""Page 1 for a gap between two gaps, with all four levels named."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.document import Bar, Bars, Cell, Figure, ReportTable
from reportgen.results import Answer, GapDetails, Range
from reportgen.wording.axes import outcome_axis
from reportgen.wording.cells import whole
from reportgen.wording.first_page.effect import too_small
from reportgen.wording.first_page.page import Page, basis, like_for_like
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say


def page(words: Phrases, answer: Answer, details: GapDetails) -> Page:
    effect, change = answer.effect, answer.effect.change
    assert change.partner
    first, second = (
        words.name(change.variable, each, change.subject) for each in (change.level, change.reference)
    )
    partner = change.partner
    other, form = words.label(partner.variable), basis(details.held_constant)
    each_gap = None
    if details.gaps:
        here, there = (
            words.where(partner.variable, each, partner.subject)
            for each in (partner.reference, partner.level)
        )
        before, after = map(words.difference, details.gaps)
        each_gap = say(
            f"gap.each.{form}",
            here=here,
            there=there,
            before=before,
            after=after,
            contrast=words.contrast(details.gaps[0].change),
        )
    by_subtraction = each_gap and not words.in_percent
    apart = _about_width(words, details) if by_subtraction else words
    lead = paragraph(
        each_gap,
        say(
            "gap.range" if by_subtraction else "gap.alone",
            first=first,
            second=second,
            difference=apart.difference(effect, like=details.gaps[0] if by_subtraction else None),
            between=apart.between(effect),
            contrast=words.contrast(partner),
        ),
        too_small(words, answer) if answer.conclusion == "negligible" else None,
        say("effect.no_proof.adjusted"),
    )
    said = answer.conclusion if answer.conclusion in ("negligible", "inconclusive") else "clear"
    headline = say(f"gap.headline.{said}", other=other)
    heading = say("gap.topic", outcome=words.outcome, first=first, second=second)
    if not details.groups:
        return Page(heading, headline, lead)
    columns = [
        words.name(change.partner.variable, each) for each in (change.partner.reference, change.partner.level)
    ]
    title = say("gap.chart.clear" if answer.clear else "gap.chart.unclear")
    subtitle = paragraph(plain_measure(words), like_for_like(words, details.held_constant))
    figure = Figure(title, (_bars(words, details, [first, second], columns),), subtitle=subtitle)
    return Page(heading, headline, lead, figure, counts_table(words, details, [first, second], columns))


def _about_width(words: Phrases, details: GapDetails) -> Phrases:
    """Of two gaps that are both below zero, the higher is the narrower."""
    if all(gap.estimate < 0 for gap in details.gaps):
        return replace(words, ways=("wider", "narrower"))
    if all(gap.estimate > 0 for gap in details.gaps):
        return replace(words, ways=("narrower", "wider"))
    return words


def plain_measure(words: Phrases) -> str:
    if words.yes_or_no or words.results.model.is_rate:
        return say("gap.chart.share", outcome=words.quantity)
    transformed = words.results.model.scale in ("log", "log1p", "root")
    return say("gap.chart.typical" if transformed else "gap.chart.average", outcome=words.outcome)


def _bars(words: Phrases, details: GapDetails, names: list[str], columns: list[str]) -> Bars:
    bars = []
    for at, heading in enumerate(columns):
        for group, name in zip(details.groups, names, strict=True):
            ours, mean = group is details.groups[0], group.means[at]
            text = words.figure(mean, unit=False).text
            bar = Bar(
                capital(name), Range(mean, math.nan, math.nan), text, ours, capital(heading) if ours else ""
            )
            bars.append(bar)
    return Bars(outcome_axis(words, ""), tuple(bars))


def counts_table(words: Phrases, details: GapDetails, names: list[str], columns: list[str]) -> ReportTable:
    rows: list[tuple[Cell, ...]] = []
    for group, name in zip(details.groups, names, strict=True):
        counted = whole(sum(group.rows)) if group.rows else ""
        rows.append((capital(name), counted, *(words.figure(mean) for mean in group.means)))
    header = (say("gap.group"), capital(words.rows), *map(capital, columns))
    return ReportTable("plain figures", say("first_page.plain.title"), header, tuple(rows))
