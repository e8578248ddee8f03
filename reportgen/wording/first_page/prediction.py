"""Page 1 for predictions: how far they miss on rows that the model has not seen."""

from __future__ import annotations

import math

from reportgen.document import Axis, Bar, Bars, Cell, Figure, Mark, Number, Plot, ReportTable
from reportgen.results import PredictionDetails, Range, Validation
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for
from reportgen.wording.cells import share, whole
from reportgen.wording.first_page.effect_charts import HEIGHT
from reportgen.wording.first_page.page import Page
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

MOST_SCENARIOS = 5
MOST_NAMED = 3


def page(words: Phrases, answer: None, details: PredictionDetails) -> Page:
    found, table = words.results.validation, _scenarios_table(words) or accuracy_table(words)
    heading = say(
        "first_page.topic.alone", outcome=words.measured.label if not words.yes_or_no else words.outcome
    )
    if found is None:
        return Page(
            heading, say("prediction.untested.headline"), say("prediction.untested.lead"), None, table
        )
    clear = [each.variable for each in words.results.associations if each.stands_out]
    tested = say(f"prediction.tested.{found.split}", rows=words.rows, column=words.label(found.column))
    leans = (
        say("prediction.leans", count=len(clear), names=words.labels(clear[:MOST_NAMED])) if clear else None
    )
    if words.yes_or_no and found.tenths:
        top, overall = show.percent(found.tenths[0].actual), show.percent(found.mean)
        headline = say("prediction.headline.top_tenth", top=top, overall=overall)
        bottom = say("prediction.bottom_tenth", share=show.percent(found.tenths[-1].actual))
        return Page(heading, headline, paragraph(bottom, tested, leans), _tenths(words, found), table)
    guess = say("prediction.guess", miss=words.amount(found.guessing.mean_miss))
    headline = say("prediction.headline.miss", miss=words.amount(found.held_out.mean_miss))
    return Page(heading, headline, paragraph(guess, tested, leans), _against_actual(words, found), table)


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
    x = axis_for(outcome, say("phrases.outcome.predicted", outcome=outcome.label))
    y = axis_for(outcome, say("prediction.chart.actual", outcome=outcome.label))
    better = found.held_out.mean_miss < 0.9 * found.guessing.mean_miss and found.held_out.r2 > 0
    dots = say("prediction.chart.averages" if averaged else "effect.chart.dots_are_rows", rows=words.rows)
    return Figure(
        say("prediction.chart.follows" if better else "prediction.chart.weak"),
        (Plot(x, y, marks, width="full", zero=False, height=HEIGHT),),
        subtitle=dots,
    )


def _tenths(words: Phrases, found: Validation) -> Figure:
    bars = []
    for place, tenth in enumerate(found.tenths, start=1):
        label = {
            1: say("prediction.chart.most_likely"),
            len(found.tenths): say("prediction.chart.least_likely"),
        }
        value = Range(tenth.actual, math.nan, math.nan)
        bars.append(Bar(label.get(place, str(place)), value, show.percent(tenth.actual), place == 1))
    falls = found.tenths[0].actual > found.mean > found.tenths[-1].actual
    return Figure(
        say("prediction.chart.sorts" if falls else "prediction.chart.does_not_sort"),
        (Bars(Axis("", "percent", "%"), tuple(bars)),),
        subtitle=say("prediction.chart.tenths", outcome=words.outcome, rows=words.cases),
    )


def accuracy_table(words: Phrases) -> ReportTable | None:
    found = words.results.validation
    if found is None or words.exact:
        return None
    unseen = say("prediction.table.unseen", rows=words.rows)
    rows: list[tuple[Cell, ...]]
    if words.yes_or_no and found.tenths:
        top, everyone = found.tenths[0], sum(tenth.rows for tenth in found.tenths)
        rows = [
            (say("prediction.table.top_tenth"), whole(top.rows), share(top.actual)),
            (say("prediction.table.all"), whole(everyone), share(found.mean)),
        ]
        header = (unseen, capital(words.cases), capital(words.outcome))
        return ReportTable("picking", say("prediction.table.picks"), header, tuple(rows))
    rows = [
        (say("prediction.table.model"), words.amount(found.held_out.mean_miss)),
        (say("prediction.table.guess"), words.amount(found.guessing.mean_miss)),
    ]
    return ReportTable(
        "misses", say("prediction.table.predicts"), (unseen, say("prediction.table.miss")), tuple(rows)
    )


def _scenarios_table(words: Phrases) -> ReportTable | None:
    rows = []
    for case in words.results.scenarios[:MOST_SCENARIOS]:
        low, high = show.level(case.low, words.measured, unit=False), show.level(case.high, words.measured)
        prediction = Number(
            case.prediction, show.level(case.prediction, words.measured), percent=words.yes_or_no
        )
        stretched = case.outside or case.unlikely or case.impossible
        name = say("prediction.table.stretched", name=case.name) if stretched else case.name
        rows.append((name, prediction, say("phrases.range.span", low=low, high=high)))
    if not rows:
        return None
    header = (
        say("prediction.table.case"),
        say("prediction.table.count" if words.results.model.is_rate else "prediction.table.prediction"),
        say("prediction.table.probably"),
    )
    return ReportTable("first scenarios", say("prediction.table.cases"), header, tuple(rows))
