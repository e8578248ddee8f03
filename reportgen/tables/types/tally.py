"""What a column's cells suggest about its format, as counts that add up over the parts of the data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reportgen.tables.cells import Cells, text_cells
from reportgen.tables.matching import among, matches
from reportgen.tables.packed import blanks_in
from reportgen.tables.table import Header, Reading
from reportgen.tables.types.durations import DURATION, ON_A_QUARTER_HOUR
from reportgen.tables.types.labels import MARKERS
from reportgen.tables.types.numbers import EXACT_UP_TO, FIGURE, units_of

FEW = 12  # up to this many distinct values may well be a category
MOST_LABELS = 10_000  # past this a column of words is an identifier or free text


@dataclass
class Tally:
    stated: Header
    stored: int = 0  # cells that the source holds as numbers
    pointed: int = 0  # not 0 if those were written with a decimal point
    texts: int = 0  # cells of text, other than markers of a missing value
    ambiguous: int = 0  # texts whose value depends on the reading
    identifiers: int = 0  # digits that a number would garble
    fractions: int = 0
    durations: int = 0  # texts such as 2:17:49
    slots: int = 0  # those of them such as 08:30, which may name a shift or an appointment
    repeats: int = 0  # texts that an earlier cell has too
    readable: Counter[Reading] = field(default_factory=Counter)  # the texts that fit each reading
    labels: Counter[str] = field(default_factory=Counter)  # cut off just past MOST_LABELS
    markers: Counter[str] = field(default_factory=Counter)
    units: Counter[str] = field(default_factory=Counter)  # "" counts the bare numbers other than 0
    # Samples, enough to tell whether there are more than FEW.
    figures: set[float] = field(default_factory=set)
    words: set[str] = field(default_factory=set)

    def fitting(self, readings: Iterable[Reading]) -> int:
        """How many texts fit the best of `readings`."""
        return max(self.readable[reading] for reading in readings)


def tally_of(cells: Cells, used: bool) -> Tally:
    tally = Tally(stated=cells.stated, pointed=cells.pointed)
    if cells.numbers is not None:
        tally.stored = len(cells) - int(np.count_nonzero(blanks_in(cells.numbers)))
        first = np.asarray(cells.numbers[:100])
        tally.figures = set(first[~np.isnan(first)].tolist())
        tally.fractions = sum(not value.is_integer() for value in tally.figures)
        tally.units[cells.stated.unit or ""] = tally.stored if any(tally.figures) else 0
    if len(cells.texts):
        _count_texts(cells, tally, used)
    return tally


def combined(tallies: Iterable[Tally]) -> Tally:
    total = Tally(stated=Header("number"))
    for tally in tallies:
        for name, value in vars(tally).items():
            so_far = getattr(total, name)
            if isinstance(value, int):
                setattr(total, name, so_far + value)
            elif isinstance(value, Counter | set) and len(so_far) <= MOST_LABELS:
                so_far.update(value)
        if total.stated.kind == "number":
            total.stated = tally.stated
    return total


def _count_texts(cells: Cells, tally: Tally, used: bool) -> None:
    texts, counts = cells.texts, cells.counts

    def counted(which: np.ndarray) -> Counter[str]:
        first = np.flatnonzero(which)[: MOST_LABELS + 1]
        return Counter(dict(zip(texts.take(first).to_pylist(), counts[first].tolist(), strict=True)))

    marked = among(texts, MARKERS)
    words = (counts > 0) & ~marked
    tally.labels = counted((counts > 0) | (cells.stated.kind == "category"))
    tally.markers = counted((counts > 0) & marked)
    tally.texts = int(counts[words].sum())
    tally.repeats = tally.texts - int(words.sum())
    free_text = not used and len(texts) > MOST_LABELS and matches(texts[:1000], FIGURE).mean() < 0.5
    if not free_text:
        number, date = (_count_readings(one, counts, tally) for one in (cells.as_numbers, cells.as_dates))
        if number.any():
            values = np.fmin(*cells.as_numbers.values())
            _count_numerals(texts.filter(number), counts[number], values[number], tally)
        words &= ~number & ~date
    tally.words = set(texts.take(np.flatnonzero(words)[: FEW + 1]).to_pylist())


def _count_readings(readings: dict[Reading, np.ndarray], counts: np.ndarray, tally: Tally) -> np.ndarray:
    """Counts the cells that fit each of two readings, and gives the texts that fit either."""
    for reading, values in readings.items():
        tally.readable[reading] = int(counts[~np.isnan(values)].sum())
    one, other = readings.values()
    tally.ambiguous += int(counts[(one < other) | (one > other)].sum())
    return ~np.isnan(np.fmin(one, other)) & (counts > 0)


def _count_numerals(numerals: pa.Array, counts: np.ndarray, values: np.ndarray, tally: Tally) -> None:
    long = values[(values >= EXACT_UP_TO) & matches(numerals, r"^\d+$")]
    tally.identifiers = int(counts[matches(numerals, r"^0\d+$")].sum()) + len(long) - len(np.unique(long))
    tally.fractions += int(counts[values != np.floor(values)].sum())
    tally.durations = int(counts[matches(numerals, DURATION)].sum())
    tally.slots = int(counts[matches(numerals, ON_A_QUARTER_HOUR)].sum())
    tally.figures |= set(np.unique(values)[: FEW + 1].tolist())
    units = text_cells(units_of(numerals))
    assert units.codes is not None
    bare_zero = (values == 0) & units.spread(among(units.texts, [""]))
    totals = np.bincount(units.codes, np.where(bare_zero, 0, counts), len(units.texts)).astype(int)
    tally.units.update(dict(zip(units.texts[:MOST_LABELS].to_pylist(), totals.tolist(), strict=False)))
