"""The outcome by each level or band of a variable, as a table and as bars."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

from reportgen.document import Bar, Cell, ReportTable
from reportgen.results import PlainFigures, PlainGroup, Range
from reportgen.wording.cells import ratio, whole
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

MOST_ROWS = 6
MOST_BARS = 8
MOST_LEVEL_BARS = 10
FAIR_LEVEL = 1.25  # times the actual average; past it, readers take the bars for a mistake


def highest_and_lowest(groups: Sequence[PlainGroup], most: int) -> list[PlainGroup]:
    """All of them in their own order if they fit, and else those at either end."""
    if len(groups) <= most:
        return list(groups)
    ordered = sorted(groups, key=lambda group: -group.adjusted)
    return ordered[: most // 2] + ordered[-(most // 2) :]


def estimated(words: Phrases, group: PlainGroup) -> float:
    return words.as_estimated(group.adjusted)


def differ_from_plain(words: Phrases, groups: Sequence[PlainGroup]) -> bool:
    """Whether any of the model's figures prints otherwise than the plain one."""
    return any(
        words.figure(estimated(words, group)).text != words.figure(group.mean).text for group in groups
    )


def can_occur(words: Phrases, *averages: float) -> bool:
    """A straight line can put a group's average above every row, or below, as with a chance under 0%."""
    outcome = words.measured
    slack = 1e-9 * (outcome.high - outcome.low)
    return bool(outcome.exposure) or all(
        outcome.low - slack <= each <= outcome.high + slack for each in averages
    )


def has_fair_levels(words: Phrases, plain: PlainFigures) -> bool:
    """Averages turned back from logs can be far from the data's own, while their ratios still hold."""
    if words.in_odds or not can_occur(words, *(group.adjusted for group in plain.groups)):
        return False
    if not (words.results.model.logged or words.in_percent) or words.is_typical:
        return True
    modelled = sum(group.rows * group.adjusted for group in plain.groups)
    actual = sum(group.rows * group.mean for group in plain.groups)
    return actual / FAIR_LEVEL <= modelled <= actual * FAIR_LEVEL


def at_either_end(words: Phrases, groups: Sequence[PlainGroup]) -> list[PlainGroup]:
    """The highest and the lowest, with any that print the same."""
    ordered = sorted(groups, key=lambda group: group.adjusted)
    texts = [words.figure(estimated(words, group)).text for group in ordered]
    return [group for group, text in zip(ordered, texts, strict=True) if text in (texts[0], texts[-1])]


def level_bars(
    words: Phrases, column: str, groups: Sequence[PlainGroup], strong: Collection[PlainGroup]
) -> tuple[Bar, ...]:
    bars = []
    for group in groups:
        value = Range(estimated(words, group), math.nan, math.nan)
        text = words.figure(value.estimate, unit=False).text
        bars.append(Bar(capital(words.group(column, group)), value, text, group in strong))
    return tuple(bars)


def about_level_bars(words: Phrases, plain: PlainFigures, form: str) -> str:
    return paragraph(
        say(f"effect.chart.bars.{form}", outcome=words.charted, focus=words.set_off(plain.variable)),
        say("effect.chart.some_levels", count=MOST_LEVEL_BARS // 2)
        if len(plain.groups) > MOST_LEVEL_BARS
        else None,
    )


def plain_table(words: Phrases, plain: PlainFigures | None, form: str) -> ReportTable | None:
    if not plain or len(plain.groups) < 2:
        return None
    groups = highest_and_lowest(plain.groups, MOST_BARS if len(plain.groups) <= MOST_BARS else MOST_ROWS)
    a_share = words.yes_or_no or words.results.model.is_rate
    medians = not a_share and all(math.isfinite(group.median) for group in groups)
    trials = words.measured.trials
    header = [capital(words.label(plain.variable)), capital(words.rows)]
    if trials:
        header.append(say("first_page.plain.trials", label=words.column(trials.variable)))
    header.append(mean_heading(words))
    rows: list[tuple[Cell, ...]] = []
    for group in groups:
        row: list[Cell] = [capital(words.group(plain.variable, group)), whole(group.rows)]
        if group.trials:
            row.append(whole(group.trials))
        row.append(words.figure(group.mean))
        if medians:
            row.append(words.figure(group.median))
        if words.in_odds:  # so that a reader can check the answer against them
            row.append(ratio(group.mean / (1 - group.mean), 2) if group.mean < 1 else "")
        rows.append(tuple(row))
    if medians:
        header.append(say("first_page.plain.median"))
    if words.in_odds:
        header.append(say("first_page.plain.odds"))
    title = plain_title(words, form)
    if left_out := len(plain.groups) - len(groups) + plain.hidden:
        counts = {"shown": len(groups), "all": len(groups) + left_out}
        title = say(f"first_page.plain.some.{form}", outcome=words.first_page_quantity, **counts)
    return ReportTable("plain figures", title, tuple(header), tuple(rows))


def plain_title(words: Phrases, form: str = "plain") -> str:
    return say(f"first_page.plain.all.{form}", outcome=words.first_page_quantity)


def mean_heading(words: Phrases) -> str:
    if words.yes_or_no:
        return say("first_page.plain.of_the_sample" if words.in_odds else "first_page.plain.share")
    return say("first_page.plain.rate" if words.results.model.is_rate else "first_page.plain.average")
