"""Page 1 for predictions: how far they miss on rows that the model has not seen."""

from __future__ import annotations

import math

from reportgen.document import Axis, Bar, Bars, Cell, Figure, Mark, Number, Plot, ReportTable
from reportgen.results import PredictionDetails, Range, Scenario, Validation
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for
from reportgen.wording.cells import share, whole
from reportgen.wording.first_page.effect_charts import HEIGHT, about_dots
from reportgen.wording.first_page.page import Page
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

MOST_SCENARIOS = 5
MOST_NAMED = 3
MOST_VALUES = 5
SMALL_TENTH = 25  # rows


def page(words: Phrases, answer: None, details: PredictionDetails) -> Page:
    found, table = words.results.validation, _scenarios_table(words) or accuracy_table(words)
    heading = say("first_page.topic.alone", outcome=_predicted(words))
    if found is None:
        return Page(
            heading, say("prediction.untested.headline"), say("prediction.untested.lead"), None, table
        )
    clear = _most_useful(words)
    tested = say(
        "prediction.tested.later" if found.split == "time" else "prediction.tested.unseen", rows=words.cases
    )
    leans = say("prediction.leans", count=len(clear), names=words.after_colon(clear)) if clear else None
    if words.check("decides"):  # it names a factor that the others may hide from this list
        leans = None
    used = [each.variable for each in words.results.associations]
    if len(used) == 1 or len(clear) == len(used) > 0:
        leans = say("prediction.only", count=len(used), names=words.after_colon(used))
    begun = Page(heading, "", "", None, table)
    if shares := _by_rating(words, found):
        part = "tenth" if found.tenths else "group"
        blanks = {"top": shares[0], "bottom": shares[-1], "overall": found.mean}
        shown = {name: show.percent(share) for name, share in blanks.items()} | {"rows": words.cases}
        sought = "bottom" if _seeks_the_lowest(words) else "top"
        lead = paragraph(tested, say(f"prediction.ranked.{part}", **shown), _how_often_right(found), leans)
        headline = say(f"prediction.headline.{sought}", part=say(f"prediction.part.{part}"), **shown)
        full = begun._replace(finding=headline, lead=lead, figure=_ratings(words, shares, found.mean))
        # The spec's own cases come before the rest of the lead.
        shorter = full._replace(lead=paragraph(tested, _how_often_right(found)))
        shorter = shorter._replace(shorter=full._replace(lead=tested))
        return full._replace(shorter=shorter) if words.results.scenarios else full
    guess = say("prediction.guess", guess=words.baseline, miss=words.amount(found.guessing.mean_miss))
    if math.isfinite(found.mean) and words.measured.low >= 0:  # else the mean is no measure of size
        guess = paragraph(guess, say("prediction.scale", average=words.figure(found.mean).text))
    headline = say("prediction.headline.miss", miss=words.amount(found.held_out.mean_miss))
    return begun._replace(
        finding=headline,
        lead=paragraph(_usual_miss(words, found), guess, tested, leans),
        figure=_against_actual(words, found),
    )


def _most_useful(words: Phrases) -> list[str]:
    """Those that lead both by what they add to the rest and by their share, which a later page gives."""
    by_share = [each for each in words.results.associations if each.stands_out]
    by_gain = sorted(by_share, key=lambda each: each.p_value)
    for count in range(MOST_NAMED, 0, -1):
        leaders = [each.variable for each in by_share[:count]]
        if set(leaders) == {each.variable for each in by_gain[:count]}:
            return leaders
    return []


def _usual_miss(words: Phrases, found: Validation) -> str | None:
    """Where a few large misses make the average a poor guide to most."""
    usual = found.held_out.typical_miss
    if not 0 < usual < found.held_out.mean_miss / 2:
        return None
    return say("prediction.usual", miss=words.amount(usual))


def _predicted(words: Phrases) -> str:
    """A model of rates predicts counts."""
    return words.outcome if words.yes_or_no else words.measured_label


def _how_often_right(found: Validation) -> str | None:
    """In figures if it avoids a tenth of a guess's mistakes. With a rare outcome, its use is in ranking."""
    guess, right = max(found.mean, 1 - found.mean), found.held_out.right
    if math.isnan(right):
        return None
    if not 1 - right < 0.9 * (1 - guess) or show.percent(right) == show.percent(guess):
        return say("prediction.only_ranks")
    return say("prediction.right", right=show.percent(right), guess=show.percent(guess))


def _seeks_the_lowest(words: Phrases) -> bool:
    return bool(words.results.shortlist and words.results.shortlist.pick == "lowest")


def _by_rating(words: Phrases, found: Validation) -> list[float]:
    """The actual share of yes in each tenth, the likeliest first. Few rows have fewer groups."""
    if found.tenths:
        return [tenth.actual for tenth in found.tenths]
    return list(reversed(found.chart.y)) if words.yes_or_no and len(found.chart.y) > 1 else []


def _beats_a_guess(found: Validation) -> bool:
    """By a tenth or more."""
    return found.beats_a_guess(0.9)


def _against_actual(words: Phrases, found: Validation) -> Figure | None:
    data, averaged = found.chart, found.chart.name == "averages"
    if len(data.x) < 2:
        return None
    ends = (min(data.x), max(data.x))
    marks = (
        Mark("dots" if averaged else "points", data.x, data.y),
        Mark("guide", ends, ends, label=say("prediction.chart.exact")),
    )
    outcome = words.measured
    x = axis_for(outcome, words.label(None))
    y = axis_for(outcome, say("prediction.chart.actual", outcome=words.measured_label))
    title = say("prediction.chart.follows")
    if not _beats_a_guess(found):
        narrowly = found.beats_a_guess()
        title = say(
            "prediction.chart.narrowly" if narrowly else "prediction.chart.weak", baseline=words.baseline
        )
    dots = say("prediction.chart.averages", rows=words.rows) if averaged else about_dots(words, found.chart)
    return Figure(title, (Plot(x, y, marks, width="full", zero=False, height=HEIGHT),), subtitle=dots)


def _ratings(words: Phrases, shares: list[float], overall: float) -> Figure:
    ends = {
        1: say("prediction.chart.most_likely"),
        len(shares): say("prediction.chart.least_likely", place=len(shares)),
    }
    bars, sought = [], len(shares) if _seeks_the_lowest(words) else 1
    for place, actual in enumerate(shares, start=1):
        label = ends.get(place, say("prediction.chart.group", place=place))
        bars.append(Bar(label, Range(actual, math.nan, math.nan), show.percent(actual), place == sought))
    title, accuracy = say("prediction.chart.does_not_sort"), words.check("accuracy")
    if shares[0] > overall > shares[-1]:
        weak = accuracy and accuracy.kind == "weak"
        title = say("prediction.chart.barely_sorts" if weak else "prediction.chart.sorts")
    return Figure(
        title,
        (Bars(Axis("", "percent", "%"), tuple(bars)),),
        subtitle=paragraph(
            say("prediction.chart.ratings", outcome=words.outcome, rows=words.cases, count=len(shares)),
            say("prediction.chart.ties") if splits_rows(words, SMALL_TENTH) else None,
        ),
    )


def splits_rows(words: Phrases, small: float) -> bool:
    """Whether a reader who multiplies a small tenth by its share would get part of a row."""
    tenths = words.results.validation.tenths if words.results.validation else ()
    events = [tenth.rows * tenth.actual for tenth in tenths if tenth.rows < small]
    return not words.results.data.weights and any(abs(each - round(each)) > 0.01 for each in events)


def accuracy_table(words: Phrases) -> ReportTable | None:
    found = words.results.validation
    if found is None or words.exact or (words.yes_or_no and not found.tenths):
        return None
    unseen = say("prediction.table.unseen", rows=words.rows)
    rows: list[tuple[Cell, ...]]
    if found.tenths:
        end, sought = ("bottom", found.tenths[-1]) if _seeks_the_lowest(words) else ("top", found.tenths[0])
        everyone = sum(tenth.rows for tenth in found.tenths)
        tested = say("prediction.table.all_later" if found.split == "time" else "prediction.table.all")
        rows = [
            (say(f"prediction.table.{end}_tenth"), whole(sought.rows), share(sought.actual)),
            (tested, whole(everyone), share(found.mean)),
        ]
        header = (unseen, capital(words.cases), capital(words.outcome))
        return ReportTable("picking", say("prediction.table.picks"), header, tuple(rows))
    rows = [
        (say("prediction.table.model"), words.amount(found.held_out.mean_miss)),
        (capital(words.baseline), words.amount(found.guessing.mean_miss)),
    ]
    return ReportTable(
        "misses", say("prediction.table.predicts"), (unseen, say("prediction.table.miss")), tuple(rows)
    )


def _assumed(words: Phrases) -> str:
    """The values that the cases leave unstated."""
    cases = words.results.scenarios[:MOST_SCENARIOS]
    values = {column: case.values[column] for case in cases for column in case.assumed}
    if not _has_room_for_values(words):
        return say("prediction.assumed.elsewhere")
    if not values:
        return ""
    if len(values) > min(MOST_VALUES, words.most_names) or len({case.assumed for case in cases}) > 1:
        return say("prediction.assumed.unnamed")
    return say("prediction.assumed.named", values=words.values(values, MOST_VALUES))


def _has_room_for_values(words: Phrases) -> bool:
    most = max(len(each.values) - len(each.assumed) for each in words.results.scenarios)
    return most <= min(MOST_NAMED, words.most_names - 1)


def _case(words: Phrases, case: Scenario) -> str:
    """With its values, since a name such as 'low' says little."""
    stated = {column: value for column, value in case.values.items() if column not in case.assumed}
    name = case.name
    if stated and _has_room_for_values(words):
        name = say("prediction.table.with_values", name=name, values=words.values(stated, MOST_NAMED))
    if case.outside or case.unlikely or case.impossible or case.unprecedented:
        return say("prediction.table.stretched", name=name)
    return name


def _scenarios_table(words: Phrases) -> ReportTable | None:
    rows = []
    for case in words.results.scenarios[:MOST_SCENARIOS]:
        low, high = show.level(case.low, words.measured, unit=False), show.level(case.high, words.measured)
        prediction = Number(
            case.prediction, show.level(case.prediction, words.measured), percent=words.yes_or_no
        )
        span = say("phrases.range.span", low=low, high=high)
        if case.impossible and case.low < 0 < case.prediction:
            span = say("prediction.table.up_to", high=high)
        rows.append((capital(_case(words, case)), prediction, span))
    if not rows:
        return None
    header = (
        say("prediction.table.case"),
        say("prediction.table.count" if words.results.model.is_rate else "prediction.table.prediction"),
        say("prediction.table.probably"),
    )
    title = say("prediction.table.cases", outcome=_predicted(words))
    return ReportTable("first scenarios", title, header, tuple(rows), _assumed(words))
