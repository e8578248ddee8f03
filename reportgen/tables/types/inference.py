"""From the tallies to each column's kind and style, with a note for each guess."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from reportgen.errors import quoted
from reportgen.tables.table import Header, Kind, Request
from reportgen.tables.types.dates import ORDERS
from reportgen.tables.types.labels import as_flag, spellings
from reportgen.tables.types.missing import markers_among
from reportgen.tables.types.numbers import MARKS, is_currency
from reportgen.tables.types.tally import FEW, MOST_LABELS, Tally

_MARK_NAMES = {".": "point", ",": "comma"}
_DAY_COUNTS = range(40_000, 48_000)  # 2009 to 2031, as a spreadsheet stores them


@dataclass(frozen=True)
class Style:
    """How to turn one column's cells into values."""

    header: Header
    used: bool
    notes: tuple[str, ...] = ()  # each follows "In 'name', "
    sound: bool = True  # False: some cell is unreadable or ambiguous
    reading: str | None = None  # a decimal mark, an order of day and month, or "flag"; None if undecided
    numbers_are_dates: bool = False
    renamed: Mapping[str, str | None] = field(default_factory=dict)  # None: the label means missing
    order: tuple[str, ...] = ()  # the source's own order of labels, if it has one


@dataclass(frozen=True)
class Habits:
    """What the data as a whole shows, which settles a column that says too little by itself."""

    readings: frozenset[str]
    na_is_missing: bool
    separator: str | None


def habits_of(tallies: Mapping[str, Tally], separator: str | None) -> Habits:
    readings: set[str | None] = set()
    na_is_missing = False
    for tally in tallies.values():
        if (kind := _kind_of(tally)) != "category":
            readings.add(_proven(tally, ORDERS if kind == "date" else MARKS))
            na_is_missing |= "NA" in tally.markers
    return Habits(frozenset(filter(None, readings)), na_is_missing, separator)


def style_of(tally: Tally, declared: Kind | None, used: bool, habits: Habits, request: Request) -> Style:
    kind = declared or _kind_of(tally)
    if kind == "category":
        return _category_style(tally, declared is not None, used, habits)
    notes = [_missing_note(tally.markers)] if tally.markers else []
    if kind == "date":
        return _date_style(tally, declared is not None, used, habits, request, notes)
    if as_flag(tally.words) and not tally.counts["number"] + tally.counts["stored"]:
        return Style(
            Header(kind, tally.label), used, (*notes, "yes is read as 1 and no as 0."), reading="flag"
        )
    return _number_style(tally, used, habits, request, notes)


def _kind_of(tally: Tally) -> Kind:
    """The kind of most cells. The rest are then faults to name, never further categories."""
    counts = tally.counts
    cells = counts["stored"] + counts["text"]
    if counts["ordered"]:
        return "category"
    if counts["dated"] or counts["date"] * 2 > cells:
        return "date"
    if counts["code"] and not counts["fraction"]:
        return "category"
    numbers = counts["stored"] + counts["number"]
    varied = len(tally.figures) > FEW
    worded = [n for unit, n in tally.units.items() if any(map(str.isalpha, unit)) and not is_currency(unit)]
    measured = len(worded) <= 3 if varied else counts["fraction"] and len(worded) == 1 and not tally.words
    if not measured:
        numbers -= sum(worded)  # 1st, 3A and 1.5Story are labels; 12.5 kg is a measurement
    if numbers * 2 >= cells or (numbers > FEW and varied and len(tally.words) <= FEW):
        return "number"
    return "date" if counts["date"] > FEW >= len(tally.words) and len(tally.labels) > 2 * FEW else "category"


def _proven(tally: Tally, readings: tuple[str, str]) -> str | None:
    """The reading that fits more of the column's cells than the other does."""
    one, other = (tally.counts[reading] for reading in readings)
    if one == other:
        return "." if readings == MARKS and tally.counts["pointed"] else None
    return readings[one < other]


def _habit(habits: Habits, readings: tuple[str, str]) -> str | None:
    shown = habits.readings.intersection(readings)
    return next(iter(shown)) if len(shown) == 1 else None


def _number_style(tally: Tally, used: bool, habits: Habits, request: Request, notes: list[str]) -> Style:
    counts = tally.counts
    mark = request.decimal or _proven(tally, MARKS)
    commas = any("," in label for label in tally.labels)
    if mark is None:
        mark = _unproven_mark(tally, commas, habits) if counts["two numbers"] else "."
    if mark and not request.decimal and (commas or mark == ","):
        other = _MARK_NAMES["," if mark == "." else "."]
        notes.append(f"a {_MARK_NAMES[mark]} is read as the decimal mark and a {other} as marking thousands.")
    units = +tally.units
    if any(map(is_currency, filter(None, units))):
        del units[""]  # an amount without its currency sign is the same amount; 0.5 beside 50% is not
    unit = max(sorted(units), key=units.__getitem__, default="")
    if unit:
        notes.append(f"the '{unit}' beside the numbers is read as their unit.")
    if (
        len(tally.figures) > FEW
        and not unit
        and all(n.is_integer() and int(n) in _DAY_COUNTS for n in tally.figures)
    ):
        notes.append(
            "the numbers may be a spreadsheet's dates. They are read as numbers unless its type is date."
        )
    sound = mark is not None and counts[mark] == counts["text"] and len(units) <= 1
    return Style(Header("number", tally.label, unit or None), used, tuple(notes), sound, mark)


def _unproven_mark(tally: Tally, commas: bool, habits: Habits) -> str | None:
    """The decimal mark of a column in which every mark stands before three digits, as in 1,234."""
    habit = _habit(habits, MARKS)
    if "," in habits.readings:  # decimal commas and separating commas seldom come from the same hand
        return None if habits.separator == "," and not commas else habit
    if not commas:
        return habit if habits.separator == ";" else "."
    # 829 beside "9,141" in a file separated by commas: three decimals or none would be a strange habit.
    whole_numbers = tally.counts["number"] + tally.counts["stored"] > tally.counts["two numbers"]
    return habit or ("." if habits.separator == "," and whole_numbers else None)


def _date_style(
    tally: Tally, declared: bool, used: bool, habits: Habits, request: Request, notes: list[str]
) -> Style:
    counts = tally.counts
    order = request.dates or _proven(tally, ORDERS)
    if order is None and counts["two dates"]:
        dotted = all(
            "/" not in label and "-" not in label for label in tally.labels.keys() - tally.markers.keys()
        )
        order = _habit(habits, ORDERS) or ("day-first" if dotted else None)  # nobody writes 12.31.2024
    if order and not request.dates:
        notes.append(f"dates are read with the {order.replace('-', ' ')}.")
    elif not counts["two dates"]:
        order = order or "day-first"
    numbers = 0 if counts["dated"] else counts["stored"] + counts["number"]
    if declared and numbers:
        notes.append("numbers are read as dates: a year, a spreadsheet's count of days, or as in 20240131.")
    sound = order is not None and counts[order] == counts["text"] and not numbers
    return Style(Header("date", tally.label), used, tuple(notes), sound, order, numbers_are_dates=declared)


def _category_style(tally: Tally, declared: bool, used: bool, habits: Habits) -> Style:
    ordered = bool(tally.counts["ordered"])
    many = len(tally.labels) > MOST_LABELS
    labels = tally.markers if many else tally.labels  # the same however the rows are split into parts
    markers = set() if ordered else markers_among(labels, habits.na_is_missing)
    merged, apart = spellings({label: count for label, count in labels.items() if label not in markers})
    notes = [_missing_note({marker: labels[marker] for marker in markers})] if markers else []
    if "NA" in labels and "NA" not in markers and not ordered:
        notes.append("'NA' is read as a code like the others; data.missing can make it a missing value.")
    if respelled := sorted(label for label, chosen in merged.items() if chosen in labels):
        kept = sorted({merged[label] for label in respelled})
        notes.append(f"labels typed as {quoted(respelled, 5)} are counted with {quoted(kept, 5)}.")
    if apart:
        notes.append(f"the codes {quoted(apart, 6)} differ only by case and are kept apart.")
    if tally.counts["code"] and not declared and not ordered:
        notes.append("digits are read as codes, having leading zeros or being too long for numbers.")
    order = tuple(dict.fromkeys(merged.get(label, label) for label in labels)) if ordered and not many else ()
    renamed = {**merged, **dict.fromkeys(markers)}
    return Style(Header("category", tally.label), used, tuple(notes), not many, renamed=renamed, order=order)


def _missing_note(markers: Mapping[str, int]) -> str:
    count = sum(markers.values())
    return f"{quoted(sorted(markers))} is read as missing ({count:,} cell{'s' * (count != 1)})."
