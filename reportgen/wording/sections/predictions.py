"""The live panel, and where the spec asks: its scenarios, and how well the model predicts."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Block, Figure, Mark, Paragraph, Plot, Section
from reportgen.results import Series, Validation
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for
from reportgen.wording.panel import panel
from reportgen.wording.phrases import Phrases
from reportgen.wording.scenarios import scenario_blocks
from reportgen.wording.sections import yes_no
from reportgen.wording.sentences import paragraph, say

NEAR_ENOUGH = 0.02  # under the stated confidence


def section(words: Phrases) -> Section | None:
    """Where the spec asks for no predictions, it has nothing for paper."""
    results = words.results
    is_question = results.details.question == "prediction"
    blocks = [*_panel(words), *scenario_blocks(words)]
    if results.validation and not words.exact:
        blocks += _accuracy(words, results.validation, on_page_one=is_question)
    if is_question:
        blocks += yes_no.blocks(words)
    if not blocks:
        return None
    title = say("predictions.title.behind" if is_question else "predictions.title.plain")
    return Section("predictions", say("predictions.name"), title, tuple(blocks))


def _panel(words: Phrases) -> Iterator[Block]:
    results = words.results
    if words.exact and not results.scenarios:
        return
    if results.what_if:
        yield panel(words, results.what_if)
    elif results.associations and not (words.in_odds or results.data.treated):  # neither has a panel
        yield Paragraph(say("panel.too_large"), "note", printed=False)


def _accuracy(words: Phrases, found: Validation, on_page_one: bool) -> Iterator[Block]:
    has_miss = not words.yes_or_no  # a chance is judged by its calibration and gains
    miss = words.amount(found.held_out.mean_miss)
    counts = say("predictions.tested.counts") if words.results.model.is_rate else None
    if not (found.asked or on_page_one):
        if has_miss:
            text = say("predictions.tested.miss_beside_panel", rows=words.rows, miss=miss)
            yield Paragraph(paragraph(text, counts), printed=False)
        return
    if has_miss and not on_page_one:
        yield _figure(words, found)
    column = words.label(found.column)
    how = say(f"predictions.tested.{found.split}", rows=words.rows, folds=found.folds, column=column)
    if has_miss or on_page_one or found.benchmarks:
        yield Paragraph(paragraph(how, counts, _coverage(words, found), _benchmarks(words, found)))


def _figure(words: Phrases, found: Validation) -> Figure:
    dots = (
        "effect.chart.dots_are_averages" if found.chart.name == "averages" else "effect.chart.dots_are_rows"
    )
    return Figure(
        say("predictions.tested.miss", rows=words.rows, miss=words.amount(found.held_out.mean_miss)),
        (_against_actual(words, found.chart),),
        subtitle=paragraph(
            say("prediction.guess", guess=words.baseline, miss=words.amount(found.guessing.mean_miss)),
            say(dots, rows=words.rows),
        ),
    )


def _against_actual(words: Phrases, data: Series) -> Plot:
    outcome = words.measured
    ends = (min(data.x), max(data.x)) if data.x else ()
    marks = (
        Mark("dots" if data.name == "averages" else "points", data.x, data.y),
        Mark("guide", ends, ends, label=say("prediction.chart.exact")),
    )
    x = axis_for(outcome, words.label(None))
    y = axis_for(outcome, say("prediction.chart.actual", outcome=words.measured_label))
    return Plot(x, y, marks, width="full", zero=False)


def _coverage(words: Phrases, found: Validation) -> str | None:
    if not found.coverage > 0:
        return None
    meant = words.results.confidence
    is_short = meant - found.coverage > max(NEAR_ENOUGH, 2 * math.sqrt(meant * (1 - meant) / words.results.n))
    return paragraph(
        say("predictions.tested.coverage", share=show.percent(found.coverage), meant=words.confidence),
        say("predictions.tested.too_seldom") if is_short else None,
    )


def _benchmarks(words: Phrases, found: Validation) -> str | None:
    if len(found.benchmarks) < 2:
        return None
    better = found.better_method
    if better is None:
        return say("predictions.benchmarks.none_better")
    finding = say(f"predictions.benchmarks.{better.name}", rows=words.rows)
    if words.yes_or_no:
        return finding
    theirs = words.amount(better.accuracy.mean_miss)
    ours = words.amount(found.benchmarks[0].accuracy.mean_miss)
    return paragraph(finding, say("predictions.benchmarks.misses", rows=words.rows, theirs=theirs, ours=ours))
