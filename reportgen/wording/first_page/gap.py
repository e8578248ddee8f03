"""Page 1 for a gap between two gaps, with all four levels named."""

from __future__ import annotations

import math

from reportgen.document import Bar, Bars, Cell, Figure, ReportTable
from reportgen.results import Answer, Change, Effect, GapDetails, Range
from reportgen.wording.axes import outcome_axis
from reportgen.wording.cells import whole
from reportgen.wording.findings import is_barely_clear
from reportgen.wording.first_page.disagreement import against_the_gaps
from reportgen.wording.first_page.effect import about_cause, against_matters
from reportgen.wording.first_page.page import Page, basis, like_for_like, topic_of_contrast
from reportgen.wording.first_page.plain_figures import FAIR_LEVEL
from reportgen.wording.phrases import Phrases, quote
from reportgen.wording.sentences import capital, paragraph, say


def page(words: Phrases, answer: Answer, details: GapDetails) -> Page:
    change, partner = answer.effect.change, answer.effect.change.partner
    assert partner
    lead = paragraph(
        each_gap(words, answer.effect, details),
        _apart(words, answer.effect, details.gaps) if details.gaps else None,
        against_matters(words, answer),
        like_for_like(words, details.held_constant),
        about_cause(words, answer, details.held_constant),
    )
    said = answer.conclusion if answer.conclusion in ("negligible", "inconclusive") else "clear"
    found = Page(
        topic_of_contrast(words, change),
        say(f"gap.headline.{said}", gap=_the_gap(words, change), other=words.set_off(partner.variable)),
        lead,
    )
    if not details.groups:
        return found
    names = list(words.pair(change).values())
    columns = [_named(words, partner, level) for level in (partner.reference, partner.level)]
    title = say(f"gap.chart.{'clear' if answer.clear else 'unclear'}.{words.results.model.reading}")
    means, subtitle = [group.means for group in details.groups], plain_measure(words, details)
    if details.held_constant and details.gaps and _has_fair_levels(words, details):
        means, subtitle = (
            _like_for_like(words, details),
            say("gap.chart.like_for_like", outcome=words.charted),
        )
    figure = Figure(title, (_bars(words, means, names, columns),), subtitle=subtitle)
    return found._replace(figure=figure, table=counts_table(words, details, "gap", names, columns))


def _the_gap(words: Phrases, change: Change) -> str:
    if words.is_flag(change):
        return say(
            "gap.the_link", focus=quote(change.subject) if change.subject else words.set_off(change.variable)
        )
    return say(f"gap.the_gap.{words.results.model.reading}", both=words.both(change))


def _like_for_like(words: Phrases, details: GapDetails) -> list[tuple[float, float]]:
    """Laid out as the plain means are, so that the chart has the gaps that the text gives."""
    first, second = (_within_its_own_rows(words, details, at) for at in (0, 1))
    return [(first[0], second[0]), (first[1], second[1])]


def _within_its_own_rows(words: Phrases, details: GapDetails, at: int) -> tuple[float, float]:
    """One gap's two ends. Set on all the rows, the young and the old would be given the same age."""
    gap, (ours, theirs) = details.gaps[at], details.groups
    if words.results.model.scale != "level" or words.yes_or_no or words.results.data.weights or not ours.rows:
        return words.as_estimated(gap.reached), words.as_estimated(gap.base)
    share = ours.rows[at] / (ours.rows[at] + theirs.rows[at])
    base = share * (ours.means[at] - gap.amount.estimate) + (1 - share) * theirs.means[at]
    return base + gap.amount.estimate, base


def _has_fair_levels(words: Phrases, details: GapDetails) -> bool:
    """Figures turned back from logs can be far from the data's own, while their ratios still hold."""
    if words.in_odds:
        return False
    modelled = sum(map(sum, _like_for_like(words, details)))
    actual = sum(sum(group.means) for group in details.groups)
    return not words.results.model.logged or actual / FAIR_LEVEL <= modelled <= actual * FAIR_LEVEL


def _named(words: Phrases, change: Change, level: str | None) -> str:
    if not words.is_coded(change.variable, level):
        return capital(words.level(change.variable, level))
    label = change.subject or words.label(change.variable)
    return say("labels.level", label=capital(label), level=words.level(change.variable, level))


def each_gap(words: Phrases, effect: Effect, details: GapDetails) -> str:
    if not details.gaps:
        return say("gap.alone", **_blanks(words, effect))
    first, second = details.gaps
    like = None if words.in_percent else max(details.gaps, key=lambda each: each.margin)  # the same decimals
    gaps = {"before": words.difference(first, like=like), "after": words.difference(second, like=like)}
    gaps |= {"first_range": words.between(first), "second_range": words.between(second)}
    return say(
        f"gap.each.{words.results.model.reading}",
        contrast=words.contrast(first.change),
        **gaps,
        **_blanks(words, effect),
    )


def _blanks(words: Phrases, effect: Effect) -> dict[str, str]:
    partner = effect.change.partner
    assert partner
    return {
        "here": words.among(partner.variable, partner.reference, partner.subject),
        "there": words.among(partner.variable, partner.level, partner.subject),
        "average": words.average,
        "difference": words.difference(effect),
        "between": words.between(effect),
        **words.pair(effect.change),
    }


def _apart(words: Phrases, effect: Effect, gaps: tuple[Effect, ...]) -> str:
    if words.in_percent:  # two percentages do not differ by subtraction
        clear = "barely" if is_barely_clear(words) else "clear"
        return say(f"gap.percent.{clear if effect.direction else 'unclear'}")
    # With no direction, since of two gaps below zero the higher is the narrower.
    # And no estimate, which rounding would set at odds with the reader's own subtraction.
    first, second = gaps
    clear = "opposite" if first.direction * second.direction < 0 else "clear"
    return say(f"gap.apart.{clear if effect.direction else 'unclear'}", **words.ends(effect))


def plain_measure(words: Phrases, details: GapDetails) -> str:
    return say(f"gap.chart.measure.{basis(details.held_constant)}", outcome=words.charted)


def _bars(words: Phrases, means: list[tuple[float, float]], names: list[str], columns: list[str]) -> Bars:
    bars = []
    for at, heading in enumerate(columns):
        for group, name in zip(means, names, strict=True):
            ours, mean = group is means[0], group[at]
            text = words.figure(mean, unit=False).text
            bars.append(
                Bar(capital(name), Range(mean, math.nan, math.nan), text, ours, heading if ours else "")
            )
    return Bars(outcome_axis(words, ""), tuple(bars))


def counts_table(
    words: Phrases, details: GapDetails, question: str, names: list[str], columns: list[str]
) -> ReportTable:
    rows: list[tuple[Cell, ...]] = []
    for group, name in zip(details.groups, names, strict=True):
        counted = whole(sum(group.rows)) if group.rows else ""
        rows.append((capital(name), counted, *(words.figure(mean) for mean in group.means)))
    title = say(f"{question}.table.{basis(details.held_constant)}", outcome=words.charted)
    header = (say("gap.group"), capital(words.rows), *columns)
    return ReportTable("plain figures", title, header, tuple(rows), against_the_gaps(words, details))
