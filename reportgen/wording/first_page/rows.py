"""Which rows were used, and which left out."""

from __future__ import annotations

from reportgen.results import LeftOut
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say

MOST_REASONS = 2


def rows_sentence(words: Phrases) -> str:
    results, data = words.results, words.results.data
    counted = results.n != data.used
    rows = say("first_page.rows.lines") if counted else words.rows
    used = say("first_page.rows.all", used=data.used, rows=rows)
    if data.left_out:
        reasons = [why_left_out(words, each) for each in data.left_out[:MOST_REASONS]]
        if rest := sum(each.rows for each in data.left_out[MOST_REASONS:]):
            reasons.append(say("first_page.left_out.other", rows=rest))
        used = say("first_page.rows.some", used=data.used, read=data.read, rows=rows, reasons=listed(reasons))
    weighted = None
    if counted:
        weighted = say("first_page.rows.counted", n=results.n, rows=words.rows)
    elif trials := results.outcome.trials:
        totals = {"successes": trials.successes, "total": trials.total}
        weighted = say("first_page.rows.trials", trials=words.label(trials.variable), **totals)
    elif data.weights:
        weighted = say("first_page.rows.weighted", weights=words.label(data.weights))
    aside = say("first_page.rows.set_aside", count=data.set_aside) if data.set_aside else None
    return paragraph(used, weighted, aside)


def why_left_out(words: Phrases, left_out: LeftOut) -> str:
    column = words.column(left_out.column) if left_out.column else ""
    selected = words.labels(words.results.data.selected, 3) or say("first_page.left_out.selected")
    return say(
        f"first_page.left_out.{left_out.reason.replace(' ', '_')}",
        rows=left_out.rows,
        column=column,
        selected=selected,
    )
