"""What a column's cells suggest about its style, as counts that add up over the parts of the data."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reportgen.tables.cells import Cells, text_cells
from reportgen.tables.matching import among, matches
from reportgen.tables.types.missing import MARKERS
from reportgen.tables.types.numbers import EXACT_UP_TO, FIGURE, units_of

FEW = 12  # up to this many distinct values may well be a category
MOST_LABELS = 10_000  # past this a column of words is an identifier or free text


@dataclass
class Tally:
    # Cells that are: "stored" as numbers; "text" and no marker; a "number" or a "date" in some reading;
    # readable with ".", ",", "day-first" or "month-first"; "two numbers" or "two dates" by the reading;
    # a "code" that a number would garble; a "fraction".
    # Not 0 when the source has the column "dated", "ordered" or "pointed".
    counts: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)  # cut off just past MOST_LABELS
    markers: Counter[str] = field(default_factory=Counter)
    units: Counter[str] = field(default_factory=Counter)  # "" counts the bare numbers other than 0
    figures: set[float] = field(
        default_factory=set
    )  # this and the next are samples, enough to tell if more than FEW
    words: set[str] = field(default_factory=set)
    label: str | None = None


def tally_of(cells: Cells, used: bool) -> Tally:
    tally = Tally(Counter(dated=cells.dated, ordered=cells.ordered, pointed=cells.pointed), label=cells.label)
    if cells.numbers is not None:
        tally.counts["stored"] = len(cells) - int(np.isnan(cells.numbers).sum())
        tally.figures = {value for value in cells.numbers[:100].tolist() if not math.isnan(value)}
        tally.counts["fraction"] = sum(not value.is_integer() for value in tally.figures)
        tally.units[""] = tally.counts["stored"] if any(tally.figures) else 0
    if cells.codes is not None:
        _count_texts(cells, tally, used)
    return tally


def combined(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.counts.update(tally.counts)
        total.markers.update(tally.markers)
        total.units.update(tally.units)
        if len(total.labels) <= MOST_LABELS:
            total.labels.update(tally.labels)
        total.figures |= tally.figures
        total.words |= tally.words
        total.label = total.label or tally.label
    return total


def _count_texts(cells: Cells, tally: Tally, used: bool) -> None:
    texts, counts = cells.texts, cells.counts

    def counted(which: np.ndarray) -> Counter[str]:
        first = np.flatnonzero(which)[: MOST_LABELS + 1]
        return Counter(dict(zip(texts.take(first).to_pylist(), counts[first].tolist(), strict=True)))

    marked = among(texts, MARKERS)
    text = (counts > 0) & ~marked
    tally.labels = counted((counts > 0) | cells.ordered)
    tally.markers = counted((counts > 0) & marked)
    tally.counts["text"] = int(counts[text].sum())
    free_text = not used and len(texts) > MOST_LABELS and matches(texts[:1000], FIGURE).mean() < 0.5
    if not free_text and matches(texts, "[0-9０-９]").any():
        number = _count_readings(cells.as_numbers, "number", counts, tally)
        date = _count_readings(cells.as_dates, "date", counts, tally)
        if number.any():
            values = np.fmin(*cells.as_numbers.values())
            _count_numerals(texts.filter(number), counts[number], values[number], tally)
        text &= ~number & ~date
    tally.words = set(texts.take(np.flatnonzero(text)[: FEW + 1]).to_pylist())


def _count_readings(
    readings: dict[str, np.ndarray], kind: str, counts: np.ndarray, tally: Tally
) -> np.ndarray:
    one, other = readings.values()
    for reading, values in readings.items():
        tally.counts[reading] = int(counts[~np.isnan(values)].sum())
    either = ~np.isnan(np.fmin(one, other)) & (counts > 0)
    tally.counts[kind] = int(counts[either].sum())
    tally.counts[f"two {kind}s"] = int(counts[(one < other) | (one > other)].sum())
    return either


def _count_numerals(numerals: pa.Array, counts: np.ndarray, values: np.ndarray, tally: Tally) -> None:
    tally.counts["code"] = int(counts[matches(numerals, r"^0\d+$")].sum())
    long = values[(values >= EXACT_UP_TO) & matches(numerals, r"^\d+$")]
    tally.counts["code"] += len(long) - len(np.unique(long))
    tally.counts["fraction"] += int(counts[values != np.floor(values)].sum())
    tally.figures |= set(np.unique(values)[: FEW + 1].tolist())
    units = text_cells(units_of(numerals))
    assert units.codes is not None
    bare_zero = (values == 0) & units.spread(among(units.texts, [""]))
    totals = np.bincount(units.codes, np.where(bare_zero, 0, counts), len(units.texts)).astype(int)
    tally.units.update(dict(zip(units.texts[:MOST_LABELS].to_pylist(), totals.tolist(), strict=False)))
