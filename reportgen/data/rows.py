"""Rows of typed columns, and work on them in blocks."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from reportgen.formulas.evaluation import Evaluator, is_category
from reportgen.formulas.nodes import Node
from reportgen.progress import rows_done
from reportgen.tables import Column, sort_labels

T = TypeVar("T")
BLOCK_CELLS = 200_000  # a block's design matrix stays in the processor's cache


@dataclass(frozen=True)
class Rows:
    columns: Mapping[str, Column]
    numbers: np.ndarray  # as the user sees them in the file

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, column: str) -> Column:
        return self.columns[column]

    def take(self, which: Any) -> Rows:
        return Rows({name: values[which] for name, values in self.columns.items()}, self.numbers[which])

    def where(self, keep: np.ndarray) -> Rows:
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def keys(self, columns: Sequence[str]) -> np.ndarray:
        """A hash of each row's values in these columns, which is the same in every part of the data."""
        values = (self[column] for column in columns)
        digests = (label_hashes(v) if is_category(v) else _number_hashes(v) for v in values)
        return combined_hash(digests, len(self))

    def only(self, names: Iterable[str]) -> Rows:
        return Rows({name: self.columns[name] for name in names}, self.numbers)

    def setting(self, changes: Mapping[str, Any]) -> Rows:
        """With these columns replaced; a single number or label fills its column."""
        filled = {name: _filled(value, len(self)) for name, value in changes.items()}
        return Rows({**self.columns, **filled}, self.numbers)

    def evaluator(self, strict: bool = True) -> Evaluator:
        return Evaluator(self.columns, self.numbers, strict=np.bool_(strict))

    def values(self, node: Node) -> np.ndarray:
        return self.evaluator().numbers(node)


def label_hashes(values: pd.Categorical) -> np.ndarray:
    labels = np.append(values.categories.to_numpy(object), "")
    if len(labels) > len(values):  # a block of a column with many labels
        return pd.util.hash_array(labels[values.codes], categorize=False)
    return pd.util.hash_array(labels, categorize=False)[values.codes]


def _number_hashes(values: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(np.where(np.isnan(values), np.inf, values + 0.0))  # + 0.0 turns -0 into 0


def combined_hash(digests: Iterable[np.ndarray], length: int) -> np.ndarray:
    keys = np.zeros(length, np.uint64)
    for digest in digests:
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys += digest.astype(np.uint64)
    return pd.util.hash_array(keys)


def _filled(value: Any, length: int) -> Column:
    if isinstance(value, str):
        return pd.Categorical.from_codes(np.zeros(length, np.int8), [value], validate=False)
    return np.full(length, value, float) if np.isscalar(value) else value


def merge_labels(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """The labels of two parts, in the order that one file would give."""
    longer = max(first, second, key=len)
    both = {*first, *second}
    return list(longer) if len(both) == len(longer) else sort_labels(both)


def stack(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    columns: dict[str, Column] = {}
    for name in parts[0].columns:
        pieces = [part[name] for part in parts]
        if is_category(pieces[0]):
            columns[name] = _stacked_labels(pieces)
        else:
            columns[name] = np.concatenate(pieces)
    return Rows(columns, np.concatenate([part.numbers for part in parts]))


def _stacked_labels(pieces: list[pd.Categorical]) -> pd.Categorical:
    if all(piece.categories is pieces[0].categories for piece in pieces):  # blocks of one part
        codes = np.concatenate([piece.codes for piece in pieces])
        return pd.Categorical.from_codes(codes, dtype=pieces[0].dtype, validate=False)
    labels: list[str] = []
    for piece in pieces:
        labels = merge_labels(labels, piece.categories.tolist())
    dtype = pd.CategoricalDtype(pd.Index(labels, dtype=object))
    codes = np.concatenate([piece.set_categories(dtype.categories).codes for piece in pieces])
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def block_size(width: int) -> int:
    return max(BLOCK_CELLS // width, 4 * width, 4_000)


def over_blocks(rows: Rows, width: int, task: Callable[[Rows], T]) -> Iterator[T]:
    size = block_size(width)
    if len(rows) <= size:
        yield task(rows)
        return
    threads = min(4, os.cpu_count() or 1)
    blocks = (rows.take(slice(start, start + size)) for start in range(0, len(rows), size))
    with ThreadPoolExecutor(threads) as pool:
        # Only a few blocks are ahead of the caller, so that their results cannot pile up.
        ahead = deque(pool.submit(task, block) for block in islice(blocks, 2 * threads))
        for start in range(0, len(rows), size):
            result = ahead.popleft().result()
            ahead.extend(pool.submit(task, block) for block in islice(blocks, 1))
            rows_done(min(start + size, len(rows)), len(rows))
            yield result
