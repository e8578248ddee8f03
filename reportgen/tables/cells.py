"""A source's cells as it stores them, before anything decides what they mean."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.matching import matches
from reportgen.tables.names import tidy
from reportgen.tables.table import Note
from reportgen.tables.types.dates import read_dates
from reportgen.tables.types.labels import label_of
from reportgen.tables.types.numbers import read_numbers

_NO_TEXTS = pa.array([], pa.large_string())


@dataclass(frozen=True)
class Cells:
    """One column. A cell is a stored number, a text or empty. Each text is kept, and so read, once."""

    numbers: np.ndarray | None = None  # NaN where the cell holds no stored number
    codes: np.ndarray | None = None  # the position in `texts`, or -1
    texts: pa.Array = field(default_factory=lambda: _NO_TEXTS)
    dated: bool = False  # the numbers are days since 1970
    ordered: bool = False  # the source calls this a category, with `texts` in its order
    pointed: bool = False  # the numbers were written with what can only be a decimal point
    label: str | None = None

    def __len__(self) -> int:
        return next(len(part) for part in (self.numbers, self.codes) if part is not None)

    @cached_property
    def as_numbers(self) -> dict[str, np.ndarray]:
        return read_numbers(self.texts)

    @cached_property
    def as_dates(self) -> dict[str, np.ndarray]:
        return read_dates(self.texts)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells hold each text."""
        if self.codes is None:
            return np.zeros(0, int)
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, per_text: np.ndarray, empty: object = False) -> np.ndarray:
        """From one value for each text to one for each cell."""
        values = np.append(per_text, np.array(empty, per_text.dtype))
        return np.full(len(self), values[-1]) if self.codes is None else values[self.codes]

    def values(self, per_text: np.ndarray) -> np.ndarray:
        """The stored numbers, and `per_text` where a cell holds a text."""
        if self.numbers is None:
            return self.spread(per_text, np.nan)
        if self.codes is None:
            return self.numbers
        return np.where(self.codes < 0, self.numbers, self.spread(per_text, np.nan))

    def filled(self) -> np.ndarray:
        stored = False if self.numbers is None else ~np.isnan(self.numbers)
        return np.logical_or(stored, False if self.codes is None else self.codes >= 0)

    def shown(self, position: int) -> str:
        if self.codes is not None and self.codes[position] >= 0:
            return self.texts[int(self.codes[position])].as_py()
        if self.numbers is None or np.isnan(self.numbers[position]):
            return ""
        return label_of(self.numbers[position])

    def take(self, which: np.ndarray | slice) -> Cells:
        numbers, codes = (None if part is None else part[which] for part in (self.numbers, self.codes))
        return replace(self, numbers=numbers, codes=codes)

    def renamed(self, texts: pa.Array) -> Cells:
        """With `texts` in place of the present ones: equal ones become one, and a null empties its cells."""
        distinct = texts.cast(pa.large_string()).dictionary_encode()
        if len(distinct.dictionary) == len(texts):
            return replace(self, texts=distinct.dictionary)
        return replace(self, codes=self.spread(codes_of(distinct), -1), texts=distinct.dictionary)

    def tidied(self) -> Cells:
        """With its texts trimmed and in one Unicode form."""
        texts = self.texts
        odd = matches(texts, "[^ -~]|^ | $|  |^$")
        if odd.any():
            texts = pc.ascii_trim_whitespace(texts)
            odd = matches(texts, "[^ -~]|  |^$")
            mended = [
                unicodedata.normalize("NFC", tidy(text)) or None for text in texts.filter(odd).to_pylist()
            ]
            texts = pc.replace_with_mask(texts, pa.array(odd), pa.array(mended, texts.type))
        return self.renamed(texts)

    def labelled(self, name: Callable[[float], str] = label_of) -> Cells:
        """With its stored numbers turned into texts."""
        if self.numbers is None:
            return self
        stored = pa.array(self.numbers + 0.0, from_pandas=True).dictionary_encode()  # + 0.0 turns -0 into 0
        names = pa.array([name(value) for value in stored.dictionary.to_pylist()], self.texts.type)
        codes = codes_of(stored)
        if self.codes is not None:
            codes = np.where(self.codes < 0, codes, self.codes + len(names))
        texts = pa.concat_arrays([names, self.texts])
        return replace(self, numbers=None, codes=codes, texts=texts).renamed(texts)


@dataclass(frozen=True)
class Remark:
    """Something to say about certain rows, worded only once a part of a file knows their numbers."""

    text: str  # follows "Row 7" or "Rows 7 and 9" and a colon
    rows: np.ndarray
    fatal: bool = False


@dataclass(frozen=True)
class Raw:
    """A source's columns under their tidied names, which may be empty or repeat."""

    source: str
    names: Sequence[str]
    columns: Sequence[Cells | None]  # None: not read, or of a type that no model can use
    rows: np.ndarray
    notes: tuple[Note, ...] = ()
    remarks: tuple[Remark, ...] = ()
    separator: str | None = None

    def without(self, positions: np.ndarray) -> Raw:
        if not len(positions):
            return self
        keep = np.delete(np.arange(len(self.rows)), positions)
        columns = [None if cells is None else cells.take(keep) for cells in self.columns]
        return replace(self, columns=columns, rows=self.rows[keep])


def codes_of(encoded: pa.DictionaryArray) -> np.ndarray:
    indices = encoded.indices.cast(pa.int32())
    return (indices.fill_null(-1) if indices.null_count else indices).to_numpy()


def text_cells(texts: pa.Array) -> Cells:
    encoded = texts.dictionary_encode()
    return Cells(codes=codes_of(encoded), texts=encoded.dictionary.cast(pa.large_string()))


def joined(pieces: Sequence[Cells]) -> Cells:
    """The pieces of a column, end to end and tidied."""
    if len(pieces) == 1 and pieces[0].numbers is None:
        return pieces[0].tidied()
    cells = Cells(pointed=any(piece.pointed for piece in pieces))
    if any(piece.numbers is not None for piece in pieces):
        numbers = [
            np.full(len(piece), np.nan) if piece.numbers is None else piece.numbers for piece in pieces
        ]
        cells = replace(cells, numbers=np.concatenate(numbers))
    if all(piece.codes is None for piece in pieces):
        return cells
    starts = np.cumsum([0, *(len(piece.texts) for piece in pieces)])
    codes = [
        piece.spread(np.arange(start, start + len(piece.texts), dtype=np.int32), -1)
        for piece, start in zip(pieces, starts, strict=False)
    ]
    texts = pa.concat_arrays([piece.texts for piece in pieces])
    return replace(cells, codes=np.concatenate(codes), texts=texts).tidied()
