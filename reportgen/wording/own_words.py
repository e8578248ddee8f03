"""The analyst's own headline, summary and next steps, with their placeholders filled."""

from __future__ import annotations

from reportgen.placeholders import fill
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases


def in_own_words(words: Phrases, text: str) -> str:
    results = words.results
    figures = {
        "n": f"{results.n:,}",
        "rows": words.rows,
        "outcome": words.measured.label,
        "date": results.style.date or "",
    }
    if results.answer:
        effect = results.answer.effect
        figures |= {
            "focus": results.variables[results.answer.variable].label,
            "estimate": words.size(effect),
            "low": words.size(effect, end="low"),
            "high": words.size(effect, end="high"),
            "size": show.unsigned(words.size(effect)),
            "difference": words.difference(effect),
            "range": words.between(effect),
        }
    return fill(text, figures)
