"""Page 1: the answer, one verdict, one chart, the model's health, and what to do next."""

from __future__ import annotations

import math

from reportgen.document import (
    GRADES,
    Bars,
    Block,
    Bullets,
    Figure,
    Heading,
    Paragraph,
    Plot,
    Remark,
    Section,
    VerdictBox,
)
from reportgen.phrasing.grammar import sentences
from reportgen.wording.first_page.chart import chart
from reportgen.wording.first_page.headline import headline
from reportgen.wording.first_page.health import health_strip
from reportgen.wording.first_page.key_figures import key_figures
from reportgen.wording.first_page.next_steps import next_steps
from reportgen.wording.first_page.rows import rows_sentence
from reportgen.wording.first_page.text import answer_text, how_to_read
from reportgen.wording.words import Words, remark

IN_FULL = 3  # remarks in the verdict's box; any further reason gives only its title
# In points: what the page leaves for text and the chart, after all that has a fixed height.
ROOM = {"A4": 472, "Letter": 435}
LOWEST_CHART, TALLEST_CHART, CONTENTS = 80, 200, 105


def section(words: Words) -> Section:
    results = words.results
    title, lead, box, steps = (
        headline(words),
        answer_text(words),
        _verdict_box(words),
        tuple(next_steps(words)),
    )
    reading, rows = how_to_read(words), rows_sentence(words)
    # The chart takes the room that is left. Each text has its letters to a line, line height and spacing.
    texts = [
        (results.title, 52, 22, 0),
        (title, 68, 17.5, 0),
        (lead, 106, 14, 6),
        (reading, 112, 13.5, 4),
        (rows, 130, 11, 3),
    ]
    texts += [(f"{each.title}. {each.text}", 110, 12.1, 4) for each in box.remarks]
    texts += [(step, 108, 13.5, 2) for step in steps]
    room = ROOM[results.style.paper] - (17 if results.style.author else 0)
    room -= round(sum(math.ceil(len(text) / letters) * line + gap for text, letters, line, gap in texts))
    figure = chart(words, min(max(room, LOWEST_CHART), TALLEST_CHART))
    blocks: list[Block | None] = [
        key_figures(words),
        Paragraph(lead, "lead"),
        Paragraph(reading) if reading else None,
        box,
        figure,
        health_strip(words),
        Heading("What to do next"),
        Bullets(steps),
        Paragraph(
            sentences(rows, "A miss is the gap between an actual value and the model's prediction."), "note"
        ),
    ]
    # If it may spill over, the next section follows on, and leaves no page nearly empty.
    fits = room >= LOWEST_CHART and "answer" not in results.style.notes
    roomy = fits and results.style.length == "full" and room - _height(figure) > CONTENTS
    return Section(
        "answer",
        "The answer",
        title,
        tuple(filter(None, blocks)),
        own_page=fits,
        with_contents=roomy,
        doubtful=words.unsafe,
    )


def _height(figure: Figure | None) -> float:
    charts = figure.charts if figure else ()
    bars = [27 + len(each.bars) * (each.pitch or 0) for each in charts if isinstance(each, Bars)]
    return max([0, *bars, *(each.height or 0 for each in charts if isinstance(each, Plot))])


def _verdict_box(words: Words) -> VerdictBox:
    verdict = words.results.verdict
    status, grade = GRADES[verdict.grade]
    remarks = [
        remark(check)
        if (check := words.check(reason.code))
        else Remark(status, reason.text.removesuffix("."), "")
        for reason in verdict.reasons
    ]
    featured = [check for check in words.results.checks if check.featured and check not in words.reasons]
    if not words.unsafe:  # nothing may seem to make up for the problem
        remarks += map(remark, featured[: max(IN_FULL - len(remarks), 1)])
    shortened = [Remark(each.status, each.title, "") for each in remarks[IN_FULL:]]
    return VerdictBox(status, grade, verdict.text, (*remarks[:IN_FULL], *shortened))
