"""Rows in time: the spacing of a time column, and each row's value some periods earlier."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import Node
from reportgen.tables import Column


def shifted(node: Node, rows: Rows, plan: Plan) -> Column:
    """The value of lag() or diff(). A period that is absent gives a blank."""
    evaluator = rows.evaluator(strict=False)
    values = evaluator.column(node.args[0]) if node.calls("lag") else evaluator.numbers(node.args[0])
    earlier = _earlier_rows(rows, plan, int(node.args[1].value) if node.calls("lag") else 1)
    if is_category(values):
        return pd.api.extensions.take(values, earlier, allow_fill=True)
    before = np.append(values, np.nan)[earlier]
    return before if node.calls("lag") else values - before


def _earlier_rows(rows: Rows, plan: Plan, periods: int) -> np.ndarray:
    """For each row, the position of its subject's row so many periods before, or -1."""
    time = str(plan.roles.time)
    series = _series_columns(rows, plan)
    known = _known(rows, [time, *series])
    whose, when = rows.keys(series)[known], period_numbers(rows[time][known], plan.headers[time].kind, time)
    index = pd.MultiIndex.from_arrays([whose, when])
    if index.has_duplicates:
        raise ReportgenError(
            f"row {rows.numbers[known][index.duplicated()][0]} repeats a value of '{time}', so the period "
            "before it is not one row. Name the column that tells the series apart as data.subject."
        )
    earlier = np.full(len(rows), -1)
    earlier[known] = np.append(known, -1)[
        index.get_indexer(pd.MultiIndex.from_arrays([whose, when - periods]))
    ]
    return earlier


def _series_columns(rows: Rows, plan: Plan) -> list[str]:
    """The subject. `by` tells series apart only where, without it, the period before is not one row."""
    subject, by = plan.roles.subject, plan.roles.by
    series = [subject] if subject and subject in rows.columns else []
    if by and by in rows.columns:
        key = [str(plan.roles.time), *series]
        if pd.Index(rows.keys(key)[_known(rows, key)]).has_duplicates:
            series.append(by)
    return series


def _known(rows: Rows, columns: list[str]) -> np.ndarray:
    return np.flatnonzero(~np.any([blank(rows[column]) for column in columns], axis=0))


def period_numbers(times: np.ndarray, kind: str, column: str) -> np.ndarray:
    """0, 1, 2, ... in the column's own spacing: years, months, weeks, working days or any even step."""
    distinct, which = np.unique(times, return_inverse=True)
    if len(distinct) < 2:
        return np.zeros(len(times), int)
    on_a_line = _dates_on_a_line(distinct) if kind == "date" else _numbers_on_a_line(distinct)
    gaps = np.diff(on_a_line)
    steps = gaps / gaps.min()
    if np.abs(steps - np.rint(steps)).max() > 0.05:
        raise ReportgenError(
            f"'{column}' is not evenly spaced. Give data.time a column that counts the periods."
        )
    return np.append(0, np.rint(steps).cumsum()).astype(int)[which]


def counted_periods(times: np.ndarray, kind: str) -> np.ndarray:
    """For distinct times in order. Where they are unevenly spaced, each is simply the next period."""
    try:
        return period_numbers(times, kind, "")
    except ReportgenError:
        return np.arange(len(times))


def _dates_on_a_line(days: np.ndarray) -> np.ndarray:
    dates, gap = np.floor(days).astype("datetime64[D]"), np.diff(days).min()
    months = dates.astype("datetime64[M]").astype(int)
    if gap >= 28 and np.all(np.diff(months) > 0) and np.any(np.diff(days) % 7):
        return months
    if gap == 1 and np.is_busday(dates).all():
        return np.busday_count(dates[0], dates)
    return days


def _numbers_on_a_line(numbers: np.ndarray) -> np.ndarray:
    """201912 is followed by 202001, and the quarter 20194 or 2019.4 by 20201 or 2020.1."""
    years, months = np.divmod(numbers, 100)
    if _are_years(years) and np.isin(months, range(1, 13)).all():
        return 12 * years + months
    for codes in (numbers, np.round(numbers * 10, 6)):
        years, digits = np.divmod(codes, 10)
        seen = np.unique(digits).tolist()
        if _are_years(years) and seen in ([1, 2], [1, 2, 3], [1, 2, 3, 4]):  # halves, terms or quarters
            return len(seen) * years + digits
    return numbers


def _are_years(numbers: np.ndarray) -> bool:
    return bool(np.all((numbers >= 1900) & (numbers <= 2100)))
