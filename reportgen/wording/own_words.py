"""The analyst's own headline, summary and next steps, with their placeholders filled."""

from __future__ import annotations

from reportgen.placeholders import FIGURES, fill, placeholders_in
from reportgen.results.verdict import corrected
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital


def in_own_words(words: Phrases, text: str) -> str:
    results = words.results
    figures = {
        "n": f"{results.n:,}",
        "rows": words.rows,
        "outcome": words.measured.label,
        "date": results.style.date or "",
    }
    if results.answer and words.leading_effect:
        effect = corrected(words.leading_effect, results.checks)
        figures |= {
            "focus": results.variables[results.answer.variable].label,
            "estimate": words.size(effect),
            "low": words.size(effect, end="low"),
            "high": words.size(effect, end="high"),
            "size": show.unsigned(words.size(effect)),
            "difference": words.difference(effect),
            "range": words.between(effect),
            # A difference in differences has four sides, which only the analyst's own words can name.
            "comparison": "" if effect.change.partner else words.contrast(effect.change),
        }
    filled = fill(text, figures)
    return capital(filled) if text.startswith("{") else filled


def quotes_the_answer(words: Phrases) -> bool:
    style = words.results.style
    texts = filter(None, [style.headline, style.summary, *style.next_steps])
    return any(name in FIGURES for text in texts for name in placeholders_in(text))
