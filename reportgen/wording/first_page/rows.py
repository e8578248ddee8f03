"""Which rows were used, and which left out."""

from __future__ import annotations

from dataclasses import replace

from reportgen.results import LeftOut
from reportgen.wording.conditions import stated
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say

MOST_REASONS = 2
MOST_COLUMNS = 3


def rows_sentence(words: Phrases, in_groups: int | None = None) -> str:
    results, data = words.results, words.results.data
    counted = results.n != data.used
    rows = say("first_page.rows.lines") if counted else words.rows
    unselected = _unselected(words)
    lost = [each for each in data.left_out if each not in unselected]
    read = data.used + sum(each.rows for each in lost)
    reasons, kept = _reasons(words, lost), in_groups or data.used
    if kept < data.used:
        reasons.append(say("first_page.left_out.no_group", rows=data.used - kept))
    counts = {"used": kept, "read": read, "rows": rows, "reasons": listed(reasons)}
    used = say(
        f"first_page.rows.{'selected' if unselected else 'whole'}.{'some' if reasons else 'all'}", **counts
    )
    weighted = None
    if counted:
        weighted = say("first_page.rows.counted", n=results.n, rows=words.rows)
    elif data.weight_kind == "survey":
        weighted = say("first_page.rows.survey")
    elif trials := results.outcome.trials:
        weighted = say(
            "first_page.rows.trials", outcome=words.column(None), trials=words.column(trials.variable)
        )
    elif data.weights:
        weighted = say("first_page.rows.weighted", rows=rows, weights=words.column(data.weights))
    aside = say("first_page.rows.set_aside", count=data.set_aside) if data.set_aside else None
    return paragraph(selection_sentence(words), used, weighted, aside)


def selection_sentence(words: Phrases) -> str | None:
    """What the spec's filter left out."""
    data, unselected = words.results.data, _unselected(words)
    if not unselected:
        return None
    count = sum(each.rows for each in unselected)
    selection = say("first_page.rows.unselected", count=count, selected=_selected(words))
    if len(data.selected) > min(MOST_COLUMNS, words.most_names):
        selection = say("first_page.rows.unexplained", count=count)
    if 0 < len(data.scope) <= words.most_names and not _compares_codes(words):
        selection = say("first_page.rows.scope", count=count, condition=stated(words, data.scope))
    blanks = sum(each.rows for each in unselected if each.reason == "filter unknown")
    form = "all_blank" if blanks == count else "some_blank"
    return paragraph(selection, say(f"first_page.rows.{form}", count=blanks) if blanks else None)


def _unselected(words: Phrases) -> list[LeftOut]:
    """The spec's filter says what the rows are: those that it drops need not be homes or patients at all."""
    return [each for each in words.results.data.left_out if each.reason.startswith("filter")]


def _compares_codes(words: Phrases) -> bool:
    """The reader knows such a column by its labels, which have no order."""
    results = words.results
    ordered = [each for each in results.data.scope if each.relation not in ("==", "known")]
    return any(results.variables[each.variable].labels for each in ordered)


def _reasons(words: Phrases, lost: list[LeftOut]) -> list[str]:
    lost = _merged(lost)
    named = lost[:MOST_REASONS]
    reasons = [
        say("first_page.left_out.no_use", rows=each.rows)  # whose reason needs more room
        if each.reason == "no information"
        else why_left_out(words, each)
        for each in named
    ]
    if rest := [each for each in lost if each not in named]:
        blanks = all(each.reason == "blank" for each in rest)
        reasons.append(
            say(
                "first_page.left_out.other_blanks" if blanks else "first_page.left_out.other",
                rows=sum(each.rows for each in rest),
            )
        )
    return reasons


def _merged(lost: list[LeftOut]) -> list[LeftOut]:
    """Page 1 names no column for these reasons, so two would read as one said twice."""
    found: dict[tuple[str, str | None], LeftOut] = {}
    for each in lost:
        key = each.reason, None if each.reason in ("no earlier period", "no information") else each.column
        found[key] = replace(each, rows=each.rows + found[key].rows) if key in found else each
    return list(found.values())


def _selected(words: Phrases) -> str:
    """The filter's columns, but not its values, which may name someone."""
    selected = words.results.data.selected
    return words.columns(selected, MOST_COLUMNS) or say("first_page.left_out.selected")


def why_left_out(words: Phrases, left_out: LeftOut) -> str:
    column = words.column(left_out.column) if left_out.column else ""
    reason = left_out.reason.replace(" ", "_")
    if reason == "no_information" and words.results.data.treated:  # a roll-out's model sees no later events
        reason = "no_earlier_events"
    return say(
        f"first_page.left_out.{reason}",
        rows=left_out.rows,
        column=column,
        outcome=words.column(None),
        selected=_selected(words),
        any_selected=listed([words.column(each) for each in words.results.data.selected], last="either"),
    )
