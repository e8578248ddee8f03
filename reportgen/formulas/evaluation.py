"""The value of an expression in each row. All numbers are floats, and a blank stays blank."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from reportgen.errors import ReportgenError, counted, quoted
from reportgen.formulas import transforms
from reportgen.formulas.functions import NUMPY
from reportgen.formulas.nodes import CROSSED, LEARNT, LOGS, Node
from reportgen.tables import as_flag, label_of, sort_labels
from reportgen.tables.names import fold
from reportgen.tables.table import Column

MAX_LEVELS = 2_000


def _date_part(part: Callable[[pd.DatetimeIndex], Any]) -> Callable[[np.ndarray], np.ndarray]:
    def of(days: np.ndarray) -> np.ndarray:
        days = np.where(np.abs(days) < 1e6, np.floor(days), np.nan)
        return np.asarray(part(pd.DatetimeIndex(np.atleast_1d(days).astype("datetime64[D]"))), dtype=float)

    return of


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    **{function: getattr(np, function) for function in NUMPY},
    "neg": np.negative,
    "*": np.multiply,
    "/": np.divide,
    "//": np.floor_divide,
    "%": np.mod,
    "**": np.power,
    "+": lambda *values: reduce(np.add, values),
    "not": lambda value: (value == 0) * 1.0,
    "round": lambda value, digits=0: np.round(value, int(digits)),
    "year": _date_part(lambda dates: dates.year),
    "month": _date_part(lambda dates: dates.month),
    "weekday": _date_part(lambda dates: dates.dayofweek + 1),
}
_COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_COMPARE |= {">": operator.gt, ">=": operator.ge}


class UndefinedError(ReportgenError):
    """An expression has no value in some rows, as with the log of zero."""


def is_category(values: Column) -> bool:
    return isinstance(values, pd.Categorical)


def blank(values: Column) -> np.ndarray:
    return values.codes < 0 if is_category(values) else np.isnan(values)


def as_category(values: Column, what: object) -> pd.Categorical:
    if is_category(values):
        return values
    codes, distinct = pd.factorize(values + 0.0, sort=True)
    if len(distinct) > MAX_LEVELS:
        raise too_many_levels(what, len(distinct))
    return pd.Categorical.from_codes(codes, [label_of(value) for value in distinct])


def _crossed(first: Column, second: Column) -> pd.Categorical:
    """A level for each pair of values that occurs, however many. A blank in either is a blank."""
    left, left_values = pd.factorize(first)
    right, right_values = pd.factorize(second)
    known = (left >= 0) & (right >= 0)
    codes = np.full(len(known), -1)
    codes[known], pairs = pd.factorize(left[known] * len(right_values) + right[known])
    # Doubling the sign keeps two pairs apart even where their labels hold it.
    left_labels, right_labels = (
        [label_of(value).replace("/", "//") for value in values] for values in (left_values, right_values)
    )
    positions = zip(*np.divmod(pairs, len(right_values)), strict=True)
    return pd.Categorical.from_codes(codes, [f"{left_labels[i]} / {right_labels[j]}" for i, j in positions])


def too_many_levels(what: object, levels: int) -> ReportgenError:
    return ReportgenError(
        f"'{what}' has {levels:,} different values, so it looks like an identifier, not a category "
        f"(the limit is {MAX_LEVELS:,} levels, and most must have several rows). "
        "Leave it out, or group its values."
    )


def days_of(text: str) -> float | None:
    """An ISO date as days since 1970."""
    try:
        return pd.Timestamp.fromisoformat(text).timestamp() / 86_400 if "-" in text[1:] else None
    except ValueError:
        return None


@dataclass(frozen=True)
class Evaluator:
    columns: Mapping[str, Column]
    rows: np.ndarray
    learnt: Mapping[Node, transforms.Learnt] = field(default_factory=dict)
    # Rows in which an undefined value is a fault. Elsewhere it is a blank.
    strict: Any = np.True_

    def column(self, node: Node) -> Column:
        value = self._value(node)
        if isinstance(value, str):
            return pd.Categorical.from_codes(np.zeros(len(self.rows), int), [value])
        return value if np.ndim(value) and len(value) == len(self.rows) else np.full(len(self.rows), value)

    def numbers(self, node: Node) -> np.ndarray:
        return self._as_number(self.column(node), node)

    def _as_number(self, value: Any, node: Node) -> Any:
        if isinstance(value, str):
            if (days := days_of(value)) is None:
                raise ReportgenError(f'{node} is text, not a number or a date such as "2024-01-31".')
            return np.float64(days)
        if not is_category(value):
            return value
        if (truth := as_flag(list(value.categories)) if len(value.categories) else []) is None:
            raise ReportgenError(
                f"'{node}' holds text ({quoted(value.categories, 4)}) where a number is needed. "
                f'For the share of one label, use a comparison such as I({node} == "label"). '
                "For a scale with codes, set `type: number` under variables. Digits count as text under "
                "`type: category`, or with over two `labels`."
            )
        return np.array([*truth, np.nan], dtype=float)[value.codes]

    def _value(self, node: Node) -> Any:
        kind, value, args = node
        if kind == "name":
            return self.columns[value]
        if kind in ("number", "text"):
            return np.float64(value) if kind == "number" else value
        if kind in ("list", "dot", "keyword") or value in (":", "Treatment", "offset"):
            raise ReportgenError(f"'{node}' has no meaning here. To compare two values, write ==.")
        if value == "I":
            return self._value(args[0])
        if value == "C":
            return as_category(self.column(args[0]), args[0])
        if value == CROSSED:
            return reduce(_crossed, map(self.column, args))
        if value == "missing":
            return blank(self.column(args[0])) * 1.0
        if value in _COMPARE:
            return self._compare(value, *args)
        if value == "in":
            options = args[1].args if args[1].kind == "list" else args[1:]
            if not options:
                return np.where(blank(self.column(args[0])), np.nan, 0.0)
            return reduce(np.maximum, (self._compare("==", args[0], each) for each in options), np.float64(0))
        if value in ("and", "or"):
            return self._logic(value, args)
        if value == "where":
            return self._where(*args)
        if value in LEARNT:
            if args[-1].kind == "learnt":
                return transforms.apply(node, args[-1].value, self.numbers(args[0]))
            if node not in self.learnt:
                return self.numbers(args[0])  # only its blanks matter until it has been learnt
            return transforms.apply(node, self.learnt[node], self.numbers(args[0]))
        return self._arithmetic(node)

    def _operand(self, node: Node) -> Any:
        node = node.args[0] if node.kind == "keyword" else node
        return self._as_number(self._value(node), node)

    def _arithmetic(self, node: Node) -> Any:
        operands = [self._operand(arg) for arg in node.args]
        with np.errstate(all="ignore"):
            result = _ARITHMETIC[node.value](*operands)
        if node.value not in ("not", "**") and np.isfinite(result).all():
            return result
        given = reduce(np.logical_and, (~np.isnan(operand) for operand in operands))
        fine = given & np.isfinite(result)
        if np.any(faulty := given & ~fine & self.strict):
            raise self._undefined(node, np.broadcast_to(faulty, self.rows.shape))
        return np.where(fine, result, np.nan)

    def _undefined(self, node: Node, faulty: np.ndarray) -> ReportgenError:
        if not node.names():
            return UndefinedError(f"{node} is too large, or undefined.")
        inner = node.args[0]
        where = f"in {counted(int(faulty.sum()), 'row')} (first in row {self.rows[faulty][0]})"
        if node.calls(*LOGS):
            return UndefinedError(
                f"{node} is undefined {where}, where {inner} is zero or negative. "
                f"Use {inner} as it is, or leave those rows out with: filter: {inner} > 0"
            )
        return UndefinedError(
            f"{node} is undefined or too large {where}. Leave those rows out with 'filter'."
        )

    def _logic(self, connective: str, args: tuple[Node, ...]) -> Any:
        """Three-valued, as in R. A row that one side has settled cannot fail on the other."""
        settled, unknown = np.False_, np.False_
        for arg in args:
            value = self._within(~settled)._operand(arg)
            settled = settled | ((value == 0) if connective == "and" else (np.abs(value) > 0))
            unknown = unknown | np.isnan(value)
        outcome = float(connective == "or")
        return np.where(settled, outcome, np.where(unknown, np.nan, 1 - outcome))

    def _within(self, rows: Any) -> Evaluator:
        return Evaluator(self.columns, self.rows, self.learnt, self.strict & rows)

    def _where(self, condition: Node, if_true: Node, if_false: Node) -> Column:
        truth = self.numbers(condition)
        masks = (np.abs(truth) > 0, truth == 0)
        sides = [
            self._within(mask).column(side) for mask, side in zip(masks, (if_true, if_false), strict=True)
        ]
        if not any(map(is_category, sides)):
            return np.select(masks, sides, np.nan)
        labelled = [as_category(side, condition) for side in sides]
        labels = sort_labels({label for side in labelled for label in side.categories})
        codes = [side.set_categories(labels).codes for side in labelled]
        return pd.Categorical.from_codes(np.select(masks, codes, -1), labels)

    def _compare(self, sign: str, left: Node, right: Node) -> Any:
        a, b = self._value(left), self._value(right)
        if is_category(b) and not is_category(a) and sign in ("==", "!="):
            a, b, left, right = b, a, right, left
        if is_category(a) and sign in ("==", "!=") and (same := _same_label(a, b)) is not None:
            unknown = blank(a) | (is_category(b) and blank(b))
            return np.where(unknown, np.nan, same == (sign == "=="))
        a, b = (self._as_number(_numbered(value), node) for value, node in ((a, left), (b, right)))
        return np.where(np.isnan(a) | np.isnan(b), np.nan, _COMPARE[sign](a, b))


def find_level(wanted: str, levels: list[str] | tuple[str, ...]) -> str | None:
    """The level that the user means: as spelled, in another case, or as the same number or truth."""
    if wanted in levels:
        return wanted
    alike = [level for level in levels if _plain(level) == _plain(wanted)]
    if not alike and (truths := as_flag(list(levels))):
        meant = as_flag([wanted]) or {"0": [False], "1": [True]}.get(_plain(wanted))
        alike = [level for level, truth in zip(levels, truths, strict=True) if [truth] == meant]
    return alike[0] if len(alike) == 1 else None


def _plain(label: str) -> str:
    try:
        return label_of(float(label))
    except (ValueError, OverflowError):
        # Short codes can differ by case alone, and which of them a part of the data holds must not matter.
        return word if len(word := fold(label)) > 3 or as_flag([word]) else label.strip()


def _numbered(value: Any) -> Any:
    """Labels that are all numbers can be put in order."""
    if is_category(value):
        numbers = np.asarray(pd.to_numeric(value.categories, errors="coerce"), float)
        return value if np.isnan(numbers).any() else np.append(numbers, np.nan)[value.codes]
    return value


def _same_label(labels: pd.Categorical, other: Any) -> np.ndarray | None:
    if is_category(other):
        return labels.codes == other.set_categories(labels.categories).codes
    if np.ndim(other):
        return None
    level = find_level(other if isinstance(other, str) else label_of(float(other)), list(labels.categories))
    return labels.codes == (-2 if level is None else labels.categories.get_loc(level))
