"""A short sketch of the rows, from which a later build can tell whether it shares any of them.

It is a MinHash: the least hash in each of 256 bins, of which results.json keeps only the last byte.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows

BINS = 256
_EMPTY = np.iinfo(np.uint64).max
_MOST_COLUMNS = 6  # ample to tell rows apart


@dataclass(frozen=True)
class Fingerprint:
    least: np.ndarray

    @classmethod
    def of(cls, rows: Rows, plan: Plan) -> Fingerprint:
        formula = plan.formula
        keys = rows.keys([*formula.outcome.names(), *sorted(formula.inputs)][:_MOST_COLUMNS])
        least = np.full(BINS, _EMPTY)
        np.minimum.at(least, (keys >> np.uint64(56)).astype(np.intp), keys)
        return cls(least)

    def __add__(self, other: Fingerprint) -> Fingerprint:
        return Fingerprint(np.minimum(self.least, other.least))

    def __str__(self) -> str:
        return (
            np.where(self.least == _EMPTY, 0, self.least % np.uint64(255) + 1)
            .astype(np.uint8)
            .tobytes()
            .hex()
        )


def share_in_common(first: str, second: str) -> float:
    """Of all the rows in either, about what share is in both."""
    one, other = (np.frombuffer(bytes.fromhex(each), np.uint8) for each in (first, second))
    filled = (one > 0) | (other > 0)
    return float(np.mean(one[filled] == other[filled]))
