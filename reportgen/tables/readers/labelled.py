"""Stata and SPSS files, whose variables and values carry labels."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError, missing_extra
from reportgen.messages import Message
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.matching import matches
from reportgen.tables.memory import require_memory
from reportgen.tables.names import by_own_name, fold, tidy, used_names
from reportgen.tables.readers.frames import read_frame
from reportgen.tables.table import Header, Note, Request
from reportgen.tables.types.dates import days_from
from reportgen.tables.types.labels import NO_ANSWER, label_of
from reportgen.tables.types.numbers import as_double

# From a display format to days since 1970; pyreadstat converts only some of them.
# Stata counts periods from 1960, and SPSS counts seconds from 14 October 1582.
_DATES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "^%-?t[cC]": lambda milliseconds: milliseconds / 86_400_000 - 3653,
    "^%-?t?d": lambda days: days - 3653,
    "^%-?tw": lambda weeks: days_from(1960 + weeks // 52, 1, 1) + weeks % 52 * 7,
    "^%-?tm": lambda months: days_from(1960 + months // 12, months % 12 + 1, 1),
    "^%-?tq": lambda quarters: days_from(1960 + quarters // 4, quarters % 4 * 3 + 1, 1),
    "^%-?th": lambda halves: days_from(1960 + halves // 2, halves % 2 * 6 + 1, 1),
    "^([AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR)": lambda seconds: seconds / 86_400 - 141_428,
}
# Where a key to the codes begins in a variable's label.
_KEY = re.compile(
    r"""(?ix)
      (?:=+\ ?)?(?<![\w.])[01],?\ (?:if|when)\b               # =1 if married
    | (?<![\w.])-?\d\d?\ ?=\ ?["']?[^\W\d]                    # 0=no, 1=yes
    | (?<![\w.])[01]\ ?[-:]?\ ?[^\W\d][^\d]*[ ,;/][012]\ ?[-:]\ ?[^\W\d]  # 1: male, 2: female
    | (?<![\w.])[01]\ (?:no|yes)\b                            # 0 no 1 yes
    | (?:(?<=[(\[:;,])[^(\[:;,=]+|\b[^\W\d]+\ ?)=\ ?[012](?![\w.]|\ if\b)    # male=1
    """
)
_NO_NAME = re.compile(r"(?i)(?:(?:dummy|indicator|binary|variable|coded?|equals?|to|is)\b ?)*")


def read_labelled(path: Path, request: Request) -> RawTable:
    try:
        import pyreadstat
    except ImportError:
        raise missing_extra("Reading Stata and SPSS files", "stata-spss") from None

    with path.open("rb") as file:
        read = pyreadstat.read_sav if file.read(3) == b"$FL" else pyreadstat.read_dta
    _, about = read(str(path), metadataonly=True, encoding=request.encoding)
    require_memory((about.number_rows or 0) * len(about.column_names) * 32, path.name)
    frame, about = read(str(path), encoding=request.encoding, disable_datetime_conversion=True)
    raw = read_frame(frame, path.name)
    declared, used = by_own_name(request.types, raw.names), used_names(request, raw.names)
    missing = {fold(label_of(marker)) for marker in request.missing}
    columns: list[Cells | None] = []
    notes = []
    for own, name, stored in zip(frame.columns, raw.names, raw.columns, strict=True):
        cells = _as_displayed(stored or Cells(numbers=np.zeros(0)), own, about)
        labels = about.variable_value_labels.get(own, {})
        markers = [code for code, label in labels.items() if fold(label) in missing]
        cells = cells.emptied([*request.missing, *markers])
        if labels and declared.get(name, "category") == "category":
            cells = _with_labels(cells, labels, always=name in declared)
        label = _non_answer(cells, labels, declared=name in declared)
        if label and name in used:
            mend = f"List the label under data.missing, or set variables.{name}.type."
            raise ReportgenError(f"{path.name}, column '{name}': '{label}' would count as an amount. {mend}")
        described = tidy(about.column_names_to_labels.get(own) or "")
        stated = replace(cells.stated, label=without_key(described) or None)
        if described and stated.label != described:
            text = Message("notes.column.described", column=name, description=described)
            notes.append(Note(text, column=name))
        columns.append(None if label else replace(cells, stated=stated))
    return replace(raw, columns=columns, notes=tuple(notes))


def without_key(label: str) -> str:
    """'Smoker (1=yes)' is 'Smoker'. '0=no, 1=yes' names nothing, and gives ''."""
    key = _KEY.search(label)
    if key is None:
        return label
    name = re.sub(r"[(\[][^)\]]*$", "", label[: key.start()]).rstrip(" ,;:=-–")
    return "" if _NO_NAME.fullmatch(name) else name


def _as_displayed(cells: Cells, own: str, about: Any) -> Cells:
    display = [about.original_variable_types.get(own) or ""]
    if cells.numbers is None:
        return cells
    for pattern, to_days in _DATES.items():
        if matches(display, pattern)[0]:
            return Cells(numbers=to_days(cells.numbers), stated=Header("date"))
    if matches(display, "^[DM]?TIME")[0]:
        return Cells(numbers=cells.numbers / 3600, stated=Header("number", unit="hours"))
    return Cells(numbers=as_double(cells.numbers)) if about.readstat_variable_types[own] == "float" else cells


def _with_labels(cells: Cells, labels: Mapping[Any, str], always: bool) -> Cells:
    """A category in the order of its codes, if every value has a label or the spec asks for one."""
    coded = cells.labelled()
    present = coded.texts.to_pylist()
    named = {tidy(label_of(code)): tidy(label) for code, label in labels.items()}
    if not always and not named.keys() >= set(present):
        return cells
    named = {code: named.get(code) or code for code in (*named, *present)}
    repeats = Counter(map(fold, named.values()))
    # Two codes stay two levels, whatever their labels.
    named |= {code: f"{label} ({code})" for code, label in named.items() if repeats[fold(label)] > 1}
    order = np.argsort(present if cells.numbers is None else np.array(present, float))
    texts = pa.array([named[present[position]] for position in order], pa.large_string())
    return Cells(codes=coded.spread(order.argsort(), -1), texts=texts, stated=Header("category", codes=named))


def _non_answer(cells: Cells, labels: Mapping[Any, str], declared: bool) -> str | None:
    """The label of a code among amounts that is no amount: it says so, or lies well outside the others."""
    if cells.numbers is None or not labels:
        return None
    values = np.unique(cells.numbers[~np.isnan(cells.numbers)]).tolist()
    amounts = [value for value in values if value not in labels]
    for code in filter(labels.__contains__, values):
        # The labelled ends of a scale lie one step outside its unlabelled middle, and 0 may well be "none".
        outside = not declared and code != 0 and not amounts[0] - 1 <= code <= amounts[-1] + 1
        if outside or matches([labels[code]], NO_ANSWER)[0]:
            return tidy(labels[code])
    return None
