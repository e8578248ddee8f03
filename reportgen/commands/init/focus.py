"""The variable that the question is about."""

from __future__ import annotations

from dataclasses import replace

from reportgen.commands.init.columns import distinct
from reportgen.commands.init.starter import Starter
from reportgen.commands.init.trial import fault_in, with_predictors_that_fit
from reportgen.errors import ReportgenError, suggestion
from reportgen.formulas.evaluation import is_category
from reportgen.tables import Table, find_column

MOST_LEVELS = 60


def with_focus(table: Table, starter: Starter, spelled: str) -> Starter:
    """It joins the model, and a predictor that only repeats it leaves."""
    column = find_column(spelled, table.columns)
    if column is None:
        raise ReportgenError(f"There is no column '{spelled}'. {suggestion(spelled, starter.candidates)}")
    if column == starter.outcome.column:
        raise ReportgenError(f"'{column}' is the outcome. The focus is a column that may explain it.")
    if column in starter.survey.columns:
        raise ReportgenError(f"'{column}' is part of the survey's design. Name another focus.")
    values = table.columns[column]
    if is_category(values) and distinct(values) > MOST_LEVELS:
        raise ReportgenError(f"'{column}' has too many different labels to compare. Name another focus.")
    focused = replace(starter, focus=column)
    if found := with_predictors_that_fit(table, focused):
        return found
    fault = fault_in(table, replace(focused, chosen=[]))
    raise ReportgenError(f"'{column}' cannot be the focus. Name another. The fault is in {fault}")
