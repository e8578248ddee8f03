"""Which rows were used, and which left out."""

from __future__ import annotations

from reportgen.formatting import count, listed
from reportgen.wording.phrases import Words


def rows_sentence(words: Words) -> str:
    results, data = words.results, words.results.data
    counted = results.model.n != data.used
    noun = "rows" if counted else words.rows
    used = f"{data.used:,} of the {data.read:,} {noun}" if data.left_out else f"All {count(data.used, noun)}"
    text = (
        f"{used} in {data.name} were used"
        + (f", which stand for {count(results.model.n, words.rows)}") * counted
    )
    if data.weights and not counted:
        text += f", weighted by {words.label(data.weights)}"
    reasons = [f"{each.rows:,} {reason(words, each.reason, each.column)}" for each in data.left_out[:3]]
    if rest := sum(each.rows for each in data.left_out[3:]):
        reasons.append(f"{rest:,} for other reasons")
    return f"{text}. Left out: {listed(reasons)}." if reasons else f"{text}."


def reason(words: Words, kind: str, column: str | None) -> str:
    if column is None:
        return "by the filter" if kind == "filter" else "where the filter met a blank or undefined value"
    return f"for a {'blank' if kind == 'blank' else 'weight of zero'} in {words.label(column)}"
