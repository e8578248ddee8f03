"""From the tallies to each column's kind and format, with a note for each guess."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from reportgen.currency import is_currency
from reportgen.messages import Message, in_quotes
from reportgen.tables.cells import RawTable
from reportgen.tables.matching import matches
from reportgen.tables.names import by_own_name, used_names
from reportgen.tables.table import ColumnConvention, Header, Kind, Reading, Request
from reportgen.tables.types.dates import ORDERS, SEASONS, SHORT_YEAR
from reportgen.tables.types.labels import MARKERS, markers_among, sort_labels, spellings
from reportgen.tables.types.numbers import MARKS
from reportgen.tables.types.scales import scale_points, scores
from reportgen.tables.types.tally import FEW, MOST_LABELS, Tally

MOST_LEVELS = 120  # of a rating scale, or of a category whose labels a plan may need
_DAY_COUNTS = range(40_000, 48_000)  # 2009 to 2031, as a spreadsheet stores them
_TWO_TICKS = {f"{first},{second}" for second in range(13) for first in range(1, second)}


@dataclass
class ColumnFormat:
    """How to turn one column's cells into values."""

    header: Header
    used: bool
    declared: bool  # the spec gives its type
    fitted: ColumnConvention | None  # how it was written in the fitted file
    notes: list[Message] = field(default_factory=list)  # each still lacks the column's name
    sound: bool = True  # False: some cell is unreadable or ambiguous
    reading: Reading | None = None
    unit_optional: bool = False  # a bare number is in the column's unit too
    renamed: Mapping[str, str | None] = field(default_factory=dict)  # None: the label means missing
    order: tuple[str, ...] = ()  # the source's own order of labels, if it has one
    marker_labels: frozenset[str] = frozenset()  # such as NA, where that is a label

    def convention(self) -> ColumnConvention:
        return ColumnConvention(reading=self.reading, unit=self.header.unit, labels=self.marker_labels)


@dataclass(frozen=True)
class _FileEvidence:
    """What all the columns show, which settles one that says too little by itself."""

    separator: str | None
    marks: set[Reading | None]
    orders: set[Reading | None]
    na_is_missing: bool


def infer_formats(tallies: Mapping[str, Tally], table: RawTable, request: Request) -> dict[str, ColumnFormat]:
    """The format of each column, leaving out the unused ones that have a fault."""
    kinds = {name: _kind_of(tally) for name, tally in tallies.items()}
    numbers, dates = ([tallies[name] for name in kinds if kinds[name] == kind] for kind in ("number", "date"))
    file = _FileEvidence(
        separator=table.separator,
        marks={_proven_mark(tally, table.separator) for tally in numbers} - {None},
        orders={_proven(tally, ORDERS) for tally in dates} - {None},
        na_is_missing=any("NA" in tally.markers for tally in numbers + dates),
    )
    declared, used = by_own_name(request.types, table.names), used_names(request, table.names)
    fitted = by_own_name(request.like.columns, table.names) if request.like else {}
    formats = {}
    for name, tally in tallies.items():
        header = replace(tally.stated, kind=declared.get(name, kinds[name]), unit=None)
        form = ColumnFormat(header, used=name in used, declared=name in declared, fitted=fitted.get(name))
        if header.kind == "category":
            _infer_labels(form, tally, file)
        elif header.kind == "date":
            _infer_dates(form, tally, file, request.dates)
        else:
            _infer_numbers(form, tally, file, request.decimal)
        if markers := sorted(tally.markers.keys() - form.marker_labels):
            count = sum(tally.markers[marker] for marker in markers)
            form.notes.append(
                Message("notes.column.markers", markers=in_quotes(markers, 12), cells=int(count))
            )
        formats[name] = form
    return {name: form for name, form in formats.items() if form.sound or form.used}


def _labels_with_digits(tally: Tally, varied: bool) -> int:
    """1st, 3A and 1.5Story are labels; 12.5 kg is a measurement."""
    worded = [n for unit, n in tally.units.items() if any(map(str.isalpha, unit)) and not is_currency(unit)]
    measured = len(worded) <= 3 if varied else tally.fractions and len(worded) == 1 and not tally.words
    return 0 if measured or tally.stated.unit else sum(worded)


def _kind_of(tally: Tally) -> Kind:
    """The kind of most cells. The rest are then faults to name, never further categories."""
    if tally.stated.kind != "number":
        return tally.stated.kind
    cells = tally.stored + tally.texts
    numbers, dates = tally.stored + tally.fitting(MARKS), tally.fitting(ORDERS)
    if tally.texts and tally.labels.keys() - MARKERS <= SEASONS:
        return "category"
    few_words = len(tally.words) <= FEW  # then they are strays even if, like 'refused', they fill most cells
    if dates * 2 > cells or (few_words and dates > max(FEW, numbers) and len(tally.labels) > 2 * FEW):
        return "date"
    if tally.identifiers and not tally.fractions:
        return "category"
    varied = len(tally.figures) > FEW
    if tally.slots == tally.durations or (tally.repeats and not varied):
        numbers -= 0 if tally.stated.unit else tally.durations  # a few times of day, or ratios such as 1:10
    numbers -= _labels_with_digits(tally, varied)
    return "number" if numbers * 2 >= cells or (few_words and numbers > FEW and varied) else "category"


def _proven(tally: Tally, readings: tuple[Reading, Reading]) -> Reading | None:
    """The reading that fits more of the column's cells than the other does."""
    one, other = (tally.readable[reading] for reading in readings)
    return None if one == other else readings[one < other]


def _proven_mark(tally: Tally, separator: str | None) -> Reading | None:
    with_comma = {label for label in tally.labels if "," in label}
    if separator != ";" and len(with_comma) > 1 and with_comma <= _TWO_TICKS:
        return None  # 1,3 and 2,3 may be the boxes that were ticked in a survey
    return _proven(tally, MARKS) or ("." if tally.pointed else None)


def _likely_mark(tally: Tally, file: _FileEvidence, fitted: Reading | None) -> Reading | None:
    """The decimal mark of a column in which each mark stands before three digits, as in 1,234."""
    usual = _only(file.marks) or fitted
    if any("," in label for label in tally.labels):
        # 829 beside "9,141" in a file separated by commas: three decimals or none would be a strange habit.
        whole_numbers = tally.fitting(MARKS) + tally.stored > tally.ambiguous
        return usual or ("." if file.separator == "," and whole_numbers and not file.marks else None)
    if "," in file.marks:  # decimal commas and separating commas seldom come from the same hand
        return fitted if file.separator == "," else usual
    if matches(list(tally.labels), r"^\D*[1-9]\d\d\D*$").any():  # 951 beside 1.027
        return fitted
    return usual or (None if file.separator == ";" else ".")


def _infer_numbers(form: ColumnFormat, tally: Tally, file: _FileEvidence, stated: Reading | None) -> None:
    read_labels = scores if form.declared else scale_points
    few = form.declared or len(tally.labels) <= MOST_LEVELS
    if few and (scored := read_labels(tally.labels.keys() - MARKERS, tally.figures if tally.stored else ())):
        form.renamed = scored
        form.notes.append(Message("notes.column.scored", label=min(scored), score=scored[min(scored)]))
        return
    fitted = form.fitted.reading if form.fitted and form.fitted.reading in MARKS else None
    usual = _likely_mark(tally, file, fitted) if tally.ambiguous else _only(file.marks) or fitted
    form.reading = stated or _proven_mark(tally, file.separator) or usual
    commas = any("," in label for label in tally.labels)
    if form.reading and not stated and (commas or (form.reading == "," and tally.ambiguous)):
        mark = "point" if form.reading == "." else "comma"
        form.notes.append(Message(f"notes.column.decimal_{mark}"))
    form.sound = _all_fit(tally, form.reading, MARKS)
    _infer_unit(form, tally)


def _infer_unit(form: ColumnFormat, tally: Tally) -> None:
    units = +tally.units
    written = max(sorted(filter(None, units)), key=units.__getitem__, default="")
    unit = form.fitted.unit or "" if form.fitted else written
    # An amount without its currency sign is the same amount; 0.5 beside 50% is not.
    form.unit_optional = is_currency(unit) or (form.fitted is not None and written != "%")
    if not form.unit_optional and not form.fitted and units[""] >= units[unit]:
        unit = ""
    form.header = replace(form.header, unit=unit or None)
    form.sound &= set(units) <= ({unit, ""} if form.unit_optional else {unit})
    if tally.durations:
        form.notes.append(Message("notes.column.hours" if unit else "notes.column.hours_or_minutes"))
    elif unit:
        form.notes.append(Message("notes.column.unit", unit=unit))
    elif len(tally.figures) > FEW and all(n.is_integer() and int(n) in _DAY_COUNTS for n in tally.figures):
        form.notes.append(Message("notes.column.day_counts"))


def _infer_dates(form: ColumnFormat, tally: Tally, file: _FileEvidence, stated: Reading | None) -> None:
    labels = list(tally.labels.keys() - MARKERS)
    form.reading = stated or _proven(tally, ORDERS) or _only(file.orders)
    if not form.reading and tally.ambiguous and not matches(labels, "[-/]").any():
        form.reading = "day-first"  # nobody writes 12.31.2024
    if not form.reading and form.fitted and form.fitted.reading in ORDERS:
        form.reading = form.fitted.reading
    if form.reading and not stated and (tally.ambiguous or _proven(tally, ORDERS)):
        form.notes.append(Message(f"notes.dates.{form.reading}"))
    if matches(labels, SHORT_YEAR).any():
        form.notes.append(Message("notes.column.short_years"))
    numbers = tally.stated.kind != "date" and tally.stored + tally.fitting(MARKS)
    if form.declared and numbers:
        form.notes.append(Message("notes.column.numbers_as_dates"))
    form.sound = _all_fit(tally, form.reading, ORDERS) and not numbers


def _infer_labels(form: ColumnFormat, tally: Tally, file: _FileEvidence) -> None:
    stated, form.sound = tally.stated.kind == "category", len(tally.labels) <= MOST_LABELS
    labels = tally.labels if form.sound else tally.markers  # the same however the rows are split into parts
    markers = set() if stated else markers_among(labels, file.na_is_missing, form.fitted)
    free = labels.keys() - markers - set(tally.stated.codes.values())  # two codes are never one level
    merged, apart = spellings({label: labels[label] for label in free})
    form.renamed = {**merged, **dict.fromkeys(markers)}
    form.marker_labels = MARKERS.intersection(labels) - markers
    if stated and form.sound:
        form.order = tuple(dict.fromkeys(merged.get(label, label) for label in labels))
    elif "NA" in form.marker_labels:
        form.notes.append(Message("notes.column.na_is_a_code"))
    if len(tally.labels) <= MOST_LEVELS and not tally.stored:
        present = {merged.get(label, label) for label in +tally.labels if label not in markers}
        levels = [label for label in form.order or sort_labels(present) if label in present]
        form.header = replace(form.header, levels=tuple(levels))
    form.sound |= tally.repeats > tally.texts / 20  # many labels that recur may be customers or patients
    if respelled := sorted(label for label, chosen in merged.items() if chosen in labels):
        kept = sorted({merged[label] for label in respelled})
        form.notes.append(Message("notes.column.respelled", typed=in_quotes(respelled), kept=in_quotes(kept)))
    if apart:
        form.notes.append(Message("notes.column.kept_apart", codes=in_quotes(apart, 6)))
    if tally.identifiers and not form.declared and not stated:
        form.notes.append(Message("notes.column.digits_as_codes"))


def _all_fit(tally: Tally, reading: Reading | None, readings: tuple[Reading, Reading]) -> bool:
    return bool(reading or not tally.ambiguous) and tally.readable[reading or readings[0]] == tally.texts


def _only(readings: set[Reading | None]) -> Reading | None:
    return next(iter(readings)) if len(readings) == 1 else None
