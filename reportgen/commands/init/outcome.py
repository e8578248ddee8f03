"""Which column to explain."""

from __future__ import annotations

import numpy as np

from reportgen.commands.init.columns import distinct, is_counter, is_named_id, is_usable, known_values
from reportgen.commands.init.roles import survey_of
from reportgen.commands.init.starter import Outcome
from reportgen.data.clocks import names_time, words_in
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.formulas.evaluation import blank, is_category
from reportgen.tables import Table, as_flag, find_column

# The likeliest first.
_OUTCOMES = (
    "price sales revenue profit cost value wage salary earnings charges spend rent score target outcome y "
    "response result churn churned survived died death default converted admit admitted count freq"
).split()
_BACKGROUND = {"age", "sex", "gender", "male", "female", "group", "treatment", "latitude", "longitude"}


def choose_outcome(table: Table, asked: str | None) -> Outcome:
    design = survey_of(table, None).columns
    possible = [c for c in table.columns if c not in design and _can_be_outcome(table, c)]
    if asked:
        column = find_column(asked, table.columns) or asked
        if distinct(table.columns[column]) < 2:
            raise ReportgenError(f"The outcome '{column}' is blank or never varies. Name another.")
        if is_category(table.columns[column]) and not _is_yes_or_no(table, column):
            raise ReportgenError(
                f"The outcome '{column}' holds text, and must be a number or have just two values. "
                f"{suggestion('', possible) if possible else 'No column here is either.'}"
            )
        return _outcome(table, column)
    if not possible:
        raise ReportgenError(
            f"No column could be the outcome, among {quoted(table.columns)}. It must hold measurements "
            "or just two values, under a name that no other column has. Name one with --outcome."
        )
    return _outcome(table, min(reversed(possible), key=lambda column: _rank(table, column)))


def _can_be_outcome(table: Table, column: str) -> bool:
    if not is_usable(table.columns[column]) or is_named_id(table, column) or is_counter(table, column):
        return False
    return table.headers[column].kind == "number" or _is_yes_or_no(table, column)


def _is_yes_or_no(table: Table, column: str) -> bool:
    values = table.columns[column]
    return is_category(values) and (len(values.categories) == 2 or bool(as_flag(list(values.categories))))


def _rank(table: Table, column: str) -> tuple[int, int]:
    """A name that outcomes often have, or else a measurement. Among equals, the last column is taken."""
    words, values = words_in(column), table.columns[column]
    telling = min((_OUTCOMES.index(word) + len(words) for word in words if word in _OUTCOMES), default=None)
    measured = not is_category(values) and distinct(values) >= min(8, len(values) / 2)
    if telling is not None and (measured or len(words) == 1):
        return (0 if measured else 1), telling
    if names_time(column) or _BACKGROUND & set(words):
        return (4 if measured else 6), 0
    return (2 if measured else 5 if is_category(values) else 3), 0


def _outcome(table: Table, column: str) -> Outcome:
    values, reference = table.columns[column], None
    if not is_category(values):
        return Outcome(column, values)
    if not (flags := as_flag(list(values.categories))):
        event = known_values(values).value_counts().idxmin()  # the rarer is as a rule the one of interest
        flags = [label == event for label in values.categories]
        reference = values.categories[flags.index(False)]
    return Outcome(column, np.where(blank(values), np.nan, np.array(flags)[values.codes]), reference)
