"""Which rows were used, and which left out."""

from __future__ import annotations

from reportgen.phrasing.grammar import agree, count, listed, sentences
from reportgen.results import LeftOut
from reportgen.wording.words import Words

_WHY = {
    "filter": "by the filter",
    "filter unknown": "where the filter met a blank or undefined value",
    "blank": "for a blank in {}",
    "zero weight": "for a weight of zero in {}",
    "no earlier period": "for lack of an earlier period",
    "small cell": "for privacy, as under ten share their level or cell",
    "no information": "where the outcome never varies within their {}",
}


def rows_sentence(words: Words) -> str:
    results, data = words.results, words.results.data
    counted = results.model.n != data.used
    noun = "rows" if counted else words.rows
    used = f"{data.used:,} of the {data.read:,} {noun}" if data.left_out else f"All {count(data.used, noun)}"
    text = f"{used} in {data.name} were used"
    if counted:
        text += f", which stand for {words.count(results.model.n)}"
    elif data.weights:
        text += f", weighted by {words.label(data.weights)}"
    reasons = [f"{each.rows:,} {why_left_out(words, each)}" for each in data.left_out[:3]]
    if rest := sum(each.rows for each in data.left_out[3:]):
        reasons.append(f"{rest:,} for other reasons")
    aside = (
        f"{count(data.set_aside, 'further lines')} of the file, such as totals or notes, "
        f"{agree(data.set_aside > 1, 'was', 'were')} set aside."
    )
    return sentences(
        f"{text}.", f"Left out: {listed(reasons)}." if reasons else None, aside if data.set_aside else None
    )


def why_left_out(words: Words, left_out: LeftOut) -> str:
    return _WHY.get(left_out.reason, _WHY["filter unknown"]).format(
        left_out.column and words.label(left_out.column)
    )
