"""Short sketches of the rows, from which a later build can tell whether it shares any of them.

A sketch is a MinHash: the least hash in each of 256 bins, of which results.json keeps only the last byte.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.data.rows import Rows, combined_hash
from reportgen.formulas.terms import Formula

BINS = 256
_EMPTY = np.iinfo(np.uint64).max
_MOST_COLUMNS = 6  # ample to tell rows apart


@dataclass(frozen=True)
class Sketch:
    least: np.ndarray
    copies: np.ndarray  # how many rows have each bin's least hash

    @classmethod
    def of(cls, keys: np.ndarray) -> Sketch:
        bins = (keys >> np.uint64(56)).astype(np.intp)
        least = np.full(BINS, _EMPTY, keys.dtype)  # under any other name for the type, `at` is far slower
        np.minimum.at(least, bins, keys)
        return cls(least, np.bincount(bins[keys == least[bins]], minlength=BINS))

    def __add__(self, other: Sketch) -> Sketch:
        least = np.minimum(self.least, other.least)
        return Sketch(least, self.copies * (self.least == least) + other.copies * (other.least == least))

    def __str__(self) -> str:
        last_bytes = np.where(self.least == _EMPTY, 0, self.least % np.uint64(255) + 1)
        return last_bytes.astype(np.uint8).tobytes().hex()

    @property
    def repeated(self) -> float:
        """About what share of the different rows occur more than once."""
        return float(np.mean(self.copies[self.copies > 0] > 1))


@dataclass(frozen=True)
class Fingerprint:
    columns: tuple[str, ...]
    values: Sketch  # of what the rows hold in those columns
    numbers: Sketch  # of where they stand in the file
    checksum: int  # of both, over every row

    @classmethod
    def of(cls, rows: Rows, columns: Sequence[str]) -> Fingerprint:
        values = rows.keys(columns)
        numbers = pd.util.hash_array(rows.numbers.astype(np.int64))
        checksum = int(combined_hash((values, numbers), len(rows)).sum())
        return cls(tuple(columns), Sketch.of(values), Sketch.of(numbers), checksum)

    def __add__(self, other: Fingerprint) -> Fingerprint:
        checksum = (self.checksum + other.checksum) % 2**64
        return Fingerprint(self.columns, self.values + other.values, self.numbers + other.numbers, checksum)

    @property
    def short_checksum(self) -> str:
        return f"{self.checksum >> 40:06x}"


def telling_columns(formula: Formula) -> tuple[str, ...]:
    """The columns by which a build's rows are told apart."""
    return (*formula.outcome.names(), *sorted(formula.inputs))[:_MOST_COLUMNS]


def share_in_common(first: str, second: str) -> float:
    """Of all the rows in either sketch, about what share is in both."""
    one, other = (np.frombuffer(bytes.fromhex(each), np.uint8) for each in (first, second))
    filled = (one > 0) | (other > 0)
    return float(np.mean(one[filled] == other[filled]))
