"""A source's cells as it stores them, before anything decides what they mean."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.matching import among, matches
from reportgen.tables.names import tidy
from reportgen.tables.packed import Numbers, Packed, blanks_in, end_to_end, pack
from reportgen.tables.table import Header, Note, Reading
from reportgen.tables.types.dates import read_dates
from reportgen.tables.types.labels import label_of
from reportgen.tables.types.numbers import read_numbers

_NO_TEXTS = pa.array([], pa.large_string())


@dataclass(frozen=True)
class Cells:
    """One column. A cell is a stored number, a text or empty. Each text is kept, and so read, once."""

    numbers: Numbers | None = None  # NaN where the cell holds no stored number
    codes: np.ndarray | None = None  # the position in `texts`, or -1
    texts: pa.Array = field(default_factory=lambda: _NO_TEXTS)
    # What the source itself says: a date's numbers are days since 1970, and a category's texts are in order.
    stated: Header = field(default_factory=lambda: Header("number"))
    pointed: bool = False  # the numbers were written with what can only be a decimal point

    def __len__(self) -> int:
        return next(len(part) for part in (self.numbers, self.codes) if part is not None)

    @cached_property
    def as_numbers(self) -> dict[Reading, np.ndarray]:
        return read_numbers(self.texts)

    @cached_property
    def as_dates(self) -> dict[Reading, np.ndarray]:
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
        return np.full(len(self), values[-1]) if self.codes is None else values.take(self.codes)

    def values(self, per_text: np.ndarray) -> np.ndarray:
        """The stored numbers, and `per_text` where a cell holds a text."""
        if self.numbers is None:
            return self.spread(per_text, np.nan)
        if self.codes is None:
            return np.asarray(self.numbers)
        return np.where(self.codes < 0, self.numbers, self.spread(per_text, np.nan))

    def filled(self) -> np.ndarray:
        stored = np.zeros(len(self), bool) if self.numbers is None else ~blanks_in(self.numbers)
        return stored if self.codes is None else stored | (self.codes >= 0)

    def shown(self, position: int) -> str:
        if self.codes is not None and self.codes[position] >= 0:
            return self.texts[int(self.codes[position])].as_py()
        if self.numbers is None or np.isnan(self.numbers[position]):
            return ""
        return label_of(self.numbers[position])

    def text_by_cell(self) -> pa.Array:
        """Each cell's text, or null. For a few rows, this is less to search than `texts`."""
        if self.codes is None:
            return pa.nulls(len(self), self.texts.type)
        return self.texts.take(pa.array(self.codes, mask=self.codes < 0))

    def take(self, which: np.ndarray | slice) -> Cells:
        numbers, codes = (None if part is None else part[which] for part in (self.numbers, self.codes))
        return replace(self, numbers=numbers, codes=codes)

    def packed(self) -> Cells:
        """The same cells in less memory."""
        cells = self if self.numbers is None else replace(self, numbers=pack(self.numbers))
        if self.codes is not None and len(self.texts) < np.iinfo(np.int8).max:
            cells = replace(cells, codes=self.codes.astype(np.int8))
        return cells

    def renamed(self, texts: pa.Array) -> Cells:
        """With `texts` in place of the present ones: equal ones become one, and a null empties its cells."""
        distinct = texts.cast(pa.large_string()).dictionary_encode()
        return replace(self, codes=self.spread(codes_of(distinct), -1), texts=distinct.dictionary)

    def tidied(self) -> Cells:
        """With its texts trimmed and in one Unicode form."""
        texts = pc.ascii_trim_whitespace(self.texts)
        odd = matches(texts, "[^ -~]|  |^$")
        mended = [unicodedata.normalize("NFC", tidy(text)) or None for text in texts.filter(odd).to_pylist()]
        return self.renamed(pc.replace_with_mask(texts, pa.array(odd), pa.array(mended, texts.type)))

    def emptied(self, markers: Sequence[str | float]) -> Cells:
        """Without the spec's own markers of a missing value, whether they match as text or by value."""
        if not markers:
            return self
        spelled = pa.array([tidy(label_of(marker)).lower() for marker in markers])
        values, _ = (read_dates if self.stated.kind == "date" else read_numbers)(spelled).values()
        point, comma = self.as_numbers.values()
        marked = among(pc.utf8_lower(self.texts), spelled.to_pylist())
        marked |= np.isin(np.where(np.isnan(point), comma, point), values)
        cells = self.renamed(pc.if_else(marked, None, self.texts)) if marked.any() else self
        if self.numbers is None:
            return cells
        numbers = np.asarray(self.numbers)
        cells = replace(cells, numbers=np.where(np.isin(numbers, values), np.nan, numbers))
        return cells.packed() if isinstance(self.numbers, Packed) else cells

    def labelled(self, name: Callable[[float], str] = label_of) -> Cells:
        """With its stored numbers turned into texts."""
        if self.numbers is None:
            return self
        numbers = np.asarray(self.numbers) + 0.0  # turns -0 into 0
        stored = pa.array(numbers, from_pandas=True).dictionary_encode()
        names = pa.array([name(value) for value in stored.dictionary.to_pylist()], self.texts.type)
        codes = codes_of(stored)
        if self.codes is not None:
            codes = np.where(self.codes < 0, codes, self.codes.astype(np.int32) + len(names))
        texts = pa.concat_arrays([names, self.texts])
        return replace(self, numbers=None, codes=codes, texts=texts).renamed(texts)


@dataclass(frozen=True)
class RowNote:
    """Something to say about certain rows, worded only once a part of a file knows their numbers."""

    text: str  # a Message, which quotes no cell since reports get forwarded; other text stops the build
    rows: np.ndarray


@dataclass(frozen=True, kw_only=True)
class RawTable:
    """A source's columns under their tidied names, which may be empty or repeat."""

    source: str
    names: Sequence[str] = ()
    columns: Sequence[Cells | None] = ()  # None: not read, or of a type that no model can use
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    notes: tuple[Note, ...] = ()
    row_notes: Sequence[RowNote] = ()
    set_aside: int = 0
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def shifted(self, by: int) -> RawTable:
        """With its rows numbered as in the whole file, which has `by` rows above them."""
        row_notes = [replace(note, rows=note.rows + by) for note in self.row_notes]
        return replace(self, rows=self.rows + by, row_notes=row_notes)

    def emptied(self, markers: Sequence[str | float]) -> RawTable:
        return replace(self, columns=[None if one is None else one.emptied(markers) for one in self.columns])

    def without(self, positions: np.ndarray) -> RawTable:
        if not len(positions):
            return self
        keep = np.delete(np.arange(len(self.rows)), positions)
        columns = [None if cells is None else cells.take(keep) for cells in self.columns]
        return replace(self, columns=columns, rows=self.rows[keep])


def codes_of(encoded: pa.DictionaryArray) -> np.ndarray:
    return encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy()


def text_cells(texts: pa.Array) -> Cells:
    encoded = texts.dictionary_encode()
    return Cells(codes=codes_of(encoded), texts=encoded.dictionary.cast(pa.large_string()))


def joined(pieces: Sequence[Cells]) -> Cells:
    """The pieces of a column, end to end and tidied."""
    cells = Cells(pointed=any(piece.pointed for piece in pieces))
    if any(piece.numbers is not None for piece in pieces):
        numbers = [np.full(len(one), np.nan) if one.numbers is None else one.numbers for one in pieces]
        cells = replace(cells, numbers=end_to_end(numbers))
    if all(piece.codes is None for piece in pieces):
        return cells
    edges = pairwise(np.cumsum([0, *(len(piece.texts) for piece in pieces)]))
    codes = [one.spread(np.arange(*edge, dtype="i4"), -1) for one, edge in zip(pieces, edges, strict=True)]
    texts = pa.concat_arrays([piece.texts for piece in pieces])
    return replace(cells, codes=np.concatenate(codes), texts=texts).tidied()
