"""The answer and the report card as plain text, for a terminal."""

from __future__ import annotations

import textwrap

from reportgen.document import STATUS_SIGNS
from reportgen.errors import printable
from reportgen.results import Results
from reportgen.wording.answer import answer_paragraphs
from reportgen.wording.card import SEVERITY, all_verdicts, report_card
from reportgen.wording.headline import headline
from reportgen.wording.phrases import Words
from reportgen.wording.rows import rows_sentence


def plain_summary(results: Results, width: int = 100) -> str:
    words = Words(results)
    card = report_card(words)
    card |= {name: v for name, v in all_verdicts(words).items() if SEVERITY[v.status] < SEVERITY["unknown"]}
    lines = [f"  {STATUS_SIGNS[v.status]} {v.status:<8} {v.title}" for v in card.values()]
    paragraphs = [textwrap.fill(text, width) for text in (headline(words) + ".", *answer_paragraphs(words))]
    text = "\n\n".join(
        [results.title, *paragraphs, "\n".join(lines), textwrap.fill(rows_sentence(words), width)]
    )
    return printable(text).replace("\u00a0", " ")
