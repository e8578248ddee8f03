"""Which columns could be in a model at all."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from reportgen.commands.init.names import names_identifier, names_place, names_subject
from reportgen.data.clocks import names_time, words_in
from reportgen.formulas.evaluation import blank, is_category
from reportgen.tables import Column, Table

SCREENED_ROWS = 50_000
_IDS = set("id ids rownames rowname unnamed serial subject subj respondent participant patient obs".split())
_RUN_TOGETHER = re.compile(r"\w+(?:[^aeiou]id|code)|(?:case|house|store|state|employee)id|id(?:num|no|nr)")
_ONLY_WORDS = re.compile(r"acid|lipid|valid|hybrid|grid|humid|forbid|covid|solid|rapid|bid$|kid$")


def known_values(column: Column) -> Column:
    return column[~blank(column)]


def distinct(column: Column) -> int:
    """In an even spread of the rows, since a sorted file's first rows may all be alike."""
    known = known_values(column)
    return len(pd.unique(known[:: max(1, len(known) // SCREENED_ROWS)]))


def is_usable(column: Column) -> bool:
    """It varies, is mostly there, and is not free text."""
    known = np.count_nonzero(~blank(column))
    if distinct(column) < 2 or known < 0.7 * len(column):
        return False
    return not is_category(column) or distinct(column) <= max(2, min(30, known / 3))


def has_missing_indicator(column: Column) -> bool:
    """Whether so many cells are blank that their rows should be kept."""
    return bool(blank(column).mean() > 0.05)


def is_named_id(table: Table, column: str) -> bool:
    """Whole numbers whose name says that they stand for someone or something."""
    words, values = words_in(column), _whole_numbers(table, column)
    if values is None or not words or "per" in words or {"n", "num", "number"} & set(words[:-1]):
        return False
    if words[-1] in ("no", "nr", "num", "number") and len(words) > 1:  # as in "patient no"
        words = words[:-1]
    last = words[-1]
    if last in _IDS or words[0] == "id" or (_RUN_TOGETHER.fullmatch(last) and not _ONLY_WORDS.search(last)):
        return True
    # Such names as "school" and "index" are also those of measurements, which seldom count off.
    return (names_subject(last) or names_identifier(last) or names_place(last)) and _counts_off(values)


def is_counter(table: Table, column: str) -> bool:
    """Whatever its name, it only numbers the rows, or runs of them. A year or a week is more than that."""
    values = _whole_numbers(table, column)
    if values is None or names_time(column):
        return False
    steps, seen = np.diff(values), np.unique(values)
    if len(seen) == len(values) and np.ptp(seen) == len(seen) - 1:
        return bool(seen[0] in (0, 1) or len(seen) > 100)
    return bool(values[0] == 1 and len(seen) >= 15 and np.isin(steps, (0, 1)).all())


def _whole_numbers(table: Table, column: str) -> np.ndarray | None:
    header = table.headers[column]
    if header.kind != "number" or header.unit:
        return None
    values = known_values(table.columns[column])[:SCREENED_ROWS]
    return values if len(np.unique(values)) > 2 and not np.any(values % 1) else None


def _counts_off(values: np.ndarray) -> bool:
    """Each value comes once, or in one run of rows, or about as often as each of the others from 1 up."""
    seen, counts = np.unique(values, return_counts=True)
    in_runs = np.count_nonzero(np.diff(values)) + 1 == len(seen)
    return bool(in_runs or (seen[0] == 1 and seen[-1] == len(seen) and counts.std() < 0.5 * counts.mean()))
