"""Sums of rows by a key, which can be taken block by block and merged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse


class GroupSums(NamedTuple):
    keys: np.ndarray
    sums: np.ndarray  # a row for each key

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> GroupSums:
        codes, distinct = pd.factorize(keys, use_na_sentinel=False)
        members = sparse.csc_array(
            (np.ones(len(codes)), codes, np.arange(len(codes) + 1)), (len(distinct), len(codes))
        )
        return cls(distinct, members @ values)

    @classmethod
    def merged(cls, pieces: Sequence[GroupSums]) -> GroupSums:
        return pieces[0] if len(pieces) == 1 else cls.of(*map(np.concatenate, zip(*pieces, strict=True)))

    def in_order(self) -> np.ndarray:
        return self.sums[np.argsort(self.keys)]
