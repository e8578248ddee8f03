"""Stata, SPSS and SAS files, whose variables and values carry labels."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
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

SAS7BDAT = bytes(12) + b"\xc2\xea\x81\x60"
SAS_TRANSPORT = b"HEADER RECORD*******LIB"
DateFormats = Mapping[str, Callable[[np.ndarray], np.ndarray]]
# From a display format to days since 1970; pyreadstat converts only some of them.
# Stata counts periods from 1960, and SPSS counts seconds from 14 October 1582.
_DATES: DateFormats = {
    "^%-?t[cC]": lambda milliseconds: milliseconds / 86_400_000 - 3653,
    "^%-?t?d": lambda days: days - 3653,
    "^%-?tw": lambda weeks: days_from(1960 + weeks // 52, 1, 1) + weeks % 52 * 7,
    "^%-?tm": lambda months: days_from(1960 + months // 12, months % 12 + 1, 1),
    "^%-?tq": lambda quarters: days_from(1960 + quarters // 4, quarters % 4 * 3 + 1, 1),
    "^%-?th": lambda halves: days_from(1960 + halves // 2, halves % 2 * 6 + 1, 1),
    "^([AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR)": lambda seconds: seconds / 86_400 - 141_428,
}
# SAS counts seconds or days from 1960.
_SAS_DATES: DateFormats = {
    r"(?i)^(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|([BE]|IS)8601D[NTXZ]"
    r"|NLDATM[A-Z]*)[\d.]*$": lambda seconds: seconds / 86_400 - 3653,
    r"(?i)^(DATE|DAY|DOWNAME|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|JULIAN|MON(NAME|TH|YY)|QTRR?"
    r"|(WEEK|WORD)DAT[EX]|WEEKDAY|YEAR|YYMON|([BE]|IS)8601DA|NLDATE[A-Z]*)[\d.]*$": lambda days: days - 3653,
}
_TIMES = r"^([DM]?TIME|(TOD|HHMM|MMSS|([BE]|IS)8601TM)[\d.]*$)"  # in seconds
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
    kind = _format_of(path)
    sas = kind in ("sas7bdat", "xport")
    try:
        import pyreadstat
    except ImportError:
        if sas:
            raise missing_extra("Reading SAS files", "sas") from None
        raise missing_extra("Reading Stata and SPSS files", "stata-spss") from None

    read = getattr(pyreadstat, f"read_{kind}")
    _, about = read(str(path), metadataonly=True, encoding=request.encoding)
    require_memory((about.number_rows or 0) * len(about.column_names) * 32, path.name)
    frame, about = read(str(path), encoding=request.encoding, disable_datetime_conversion=True)
    raw = read_frame(frame, path.name)
    columns, descriptions, value_labels = [], [], []
    for own, stored in zip(frame.columns, raw.columns, strict=True):
        cells = stored or Cells(numbers=np.zeros(0))
        columns.append(_as_displayed(cells, own, about, _SAS_DATES if sas else _DATES))
        descriptions.append(about.column_names_to_labels.get(own) or "")
        value_labels.append(about.variable_value_labels.get(own, {}))
    return with_labels(replace(raw, columns=columns), descriptions, value_labels, request)


def _format_of(path: Path) -> str:
    """As pyreadstat's functions name it."""
    with path.open("rb") as file:
        start = file.read(64)
    for signature, kind in ((b"$FL", "sav"), (SAS7BDAT, "sas7bdat"), (SAS_TRANSPORT, "xport")):
        if start.startswith(signature):
            return kind
    return {".sas7bdat": "sas7bdat", ".xpt": "xport"}.get(path.suffix.lower(), "dta")


def with_labels(
    raw: RawTable, descriptions: Sequence[str], value_labels: Sequence[Mapping[Any, str]], request: Request
) -> RawTable:
    """Each column with its own label, and with its codes as their labels."""
    declared, used = by_own_name(request.types, raw.names), used_names(request, raw.names)
    missing = {fold(label_of(marker)) for marker in request.missing}
    columns: list[Cells | None] = []
    notes = []
    for name, cells, description, labels in zip(
        raw.names, raw.columns, descriptions, value_labels, strict=True
    ):
        if cells is None:
            columns.append(None)
            continue
        markers = [code for code, label in labels.items() if fold(label) in missing]
        cells = cells.emptied([*request.missing, *markers])
        if labels and declared.get(name, "category") == "category":
            cells = _as_category(cells, labels, always=name in declared)
        label = _non_answer(cells, labels, declared=name in declared)
        if label and name in used:
            mend = f"List the label under data.missing, or set variables.{name}.type."
            raise ReportgenError(f"{raw.source}, column '{name}': '{label}' would count as an amount. {mend}")
        described = tidy(description)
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


def _as_displayed(cells: Cells, own: str, about: Any, dates: DateFormats) -> Cells:
    display = [about.original_variable_types.get(own) or ""]
    if cells.numbers is None:
        return cells
    numbers = np.asarray(cells.numbers)
    for pattern, to_days in dates.items():
        if matches(display, pattern)[0]:
            return Cells(numbers=to_days(numbers), stated=Header("date"))
    if matches(display, _TIMES)[0]:
        return Cells(numbers=numbers / 3600, stated=Header("number", unit="hours"))
    return Cells(numbers=as_double(numbers)) if about.readstat_variable_types[own] == "float" else cells


def _as_category(cells: Cells, labels: Mapping[Any, str], always: bool) -> Cells:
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
