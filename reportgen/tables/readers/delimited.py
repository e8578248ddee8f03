"""CSV and other separated text. Blocks go through pyarrow, and plain numbers are never kept as text."""

import csv
import os
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reportgen.messages import Message
from reportgen.tables.cells import Cells, RawTable, RowNote, joined, text_cells
from reportgen.tables.matching import among, matches
from reportgen.tables.memory import require_memory
from reportgen.tables.names import by_own_name, names_to_pack, own_names
from reportgen.tables.readers.dialect import Dialect, find_dialect, split_rows
from reportgen.tables.readers.text_file import Span, TextFile
from reportgen.tables.rows import data_rows
from reportgen.tables.table import Request
from reportgen.tables.types.labels import MARKERS
from reportgen.tables.types.numbers import EXACT_UP_TO

_BLOCK_BYTES = 2**21
# A point that cannot be marking thousands, as it might in 1.200.
_DECIMAL_POINT = r"\.(?:\d{0,2}|\d{4,})$|^[-+]?(?:0|\d{4,})?\.|\..*[eE]"
_TOO_LONG = "more cells than the header has names. Quote any that hold a separator, or set data.separator."
_TOO_SHORT = Message("notes.rows.short")
_GAPS = "fewer cells than the header has names. Write NA in the gaps, or set data.separator."
_UNCLOSED = 'a cell opens a quote (") that is never closed, and runs on into the rows below. Mend it.'


def read_delimited(path: Path, request: Request) -> RawTable:
    file = TextFile(path, request)
    dialect = find_dialect(file, request)
    require_memory(file.size * max(len(dialect.table.names) * 16 / dialect.bytes_per_row, 1), path.name)
    return data_rows(read_range(file, dialect, (dialect.start, file.size), request), request)


def read_range(
    file: TextFile, dialect: Dialect, span: Span, request: Request, only: Collection[str] | None = None
) -> RawTable:
    """The rows between two bytes. They are numbered from 1 unless they start just below the header."""
    names = dialect.table.names
    declared, chosen = by_own_name(request.types, names), own_names(only, names)
    wanted = [i for i, name in enumerate(names) if only is None or name in chosen]
    to_pack = names_to_pack(request, names, (span[1] - span[0]) / dialect.bytes_per_row)

    def read_block(block: Span) -> tuple[dict[int, Cells], int, list[RowNote]]:
        table, notes = _parse(file.utf8(*block), dialect, wanted)
        cells = {}
        for i in wanted:  # a category keeps its digits as typed
            texts = table.column(str(i)).chunk(0)
            cells[i] = text_cells(texts) if declared.get(names[i]) == "category" else _cells(texts, request)
            if names[i] in to_pack:
                cells[i] = cells[i].packed()
        return cells, len(table), notes

    # Wide files take larger blocks, since each column of a block has a fixed cost.
    spans = file.ranges(*span, _BLOCK_BYTES * min(1 + len(names) // 40, 8), dialect.separator)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        blocks = list(pool.map(read_block, spans))
    top = span[0] == dialect.start
    edges = np.cumsum([dialect.header_row + 1 if top else 1, *(size for _, size, _ in blocks)])
    row_notes = list(dialect.table.row_notes if top else ())
    for (_, _, notes), first in zip(blocks, edges, strict=False):
        row_notes += [replace(note, rows=note.rows + first) for note in notes]
    columns: list[Cells | None] = [None] * len(names)
    for i in wanted:
        whole = joined([cells.pop(i) for cells, _, _ in blocks])
        columns[i] = whole.packed() if names[i] in to_pack else whole
        if len(blocks) > 1:  # or pyarrow keeps the blocks' memory, and every column is held twice
            pa.default_memory_pool().release_unused()
    return replace(dialect.table, columns=columns, rows=np.arange(edges[0], edges[-1]), row_notes=row_notes)


def _parse(data: bytes, dialect: Dialect, wanted: Sequence[int]) -> tuple[pa.Table, list[RowNote]]:
    """The wanted columns as text, named by their positions, and what is odd about any row (from 0)."""
    separator, keys = dialect.separator, [str(i) for i in range(len(dialect.table.names))]
    wanted = wanted or [0]  # one column at least, to count the rows by
    if not data or separator == " " or (b'"' in data and f'{separator} "'.encode() in data):
        return _parse_uneven(data, dialect, wanted)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=keys),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(keys, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                include_columns=[keys[i] for i in wanted],
            ),
        )
    except pa.ArrowInvalid:
        return _parse_uneven(data, dialect, wanted)
    return table.combine_chunks(), _unclosed_quote(data, separator, len(table))


def _parse_uneven(data: bytes, dialect: Dialect, wanted: Sequence[int]) -> tuple[pa.Table, list[RowNote]]:
    rows = list(split_rows(data.decode(), dialect.separator))
    named = max((i + 1 for i, name in enumerate(dialect.table.names) if name), default=0)
    long = np.flatnonzero([bool("".join(row[len(dialect.table.names) :]).strip()) for row in rows])
    short = np.flatnonzero([len(row) < named for row in rows])
    spaced = dialect.separator == " "  # then nothing shows which cell is the absent one
    notes = _unclosed_quote(data, dialect.separator, len(rows))
    notes.append(RowNote(_TOO_LONG, rows=long))
    notes.append(RowNote(_GAPS if spaced else _TOO_SHORT, rows=short))
    columns = {str(i): [row[i] or None if i < len(row) else None for row in rows] for i in wanted}
    return pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))), notes


def _unclosed_quote(data: bytes, separator: str, size: int) -> list[RowNote]:
    """A quote that never closes swallows the rows below it, and neither parser complains."""
    if b'"' not in data or size >= data.count(b"\n" if b"\n" in data else b"\r") + (data[-1] not in b"\r\n"):
        return []
    reader = split_rows(data.decode(), separator, strict=True)
    for position in range(size):
        line = reader.line_num
        try:
            next(reader, None)
        except csv.Error:
            if reader.line_num > line + 1:
                return [RowNote(_UNCLOSED, rows=np.array([position]))]
    return []


def _cells(texts: pa.Array, request: Request) -> Cells:
    if (stored := _plain_numbers(texts, request)) is not None:
        return stored
    cells = text_cells(texts)
    marked = among(cells.texts, MARKERS)
    if marked.any() and (stored := _plain_numbers(pc.if_else(marked, None, cells.texts), request)):
        markers = cells.renamed(pc.if_else(marked, cells.texts, None))
        return replace(markers, numbers=cells.values(stored.values(np.empty(0))), pointed=stored.pointed)
    return cells


def _plain_numbers(texts: pa.Array, request: Request) -> Cells | None:
    """The texts as numbers, if that loses no digit and settles no doubtful point."""
    try:
        texts[:50].cast(pa.float64())  # a failing cast is slow, so words should fail on a few
        numbers = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    pointed = b"." in (texts.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    if pointed:
        safe = request.decimal == "." or (not request.decimal and _proves_a_point(texts))
    else:
        padded = pc.any(pc.and_(pc.starts_with(texts, "0"), pc.greater_equal(numbers, 1.0))).as_py()
        safe = not padded and (pc.max(numbers).as_py() or 0) < EXACT_UP_TO
    return Cells(numbers=numbers.to_numpy(zero_copy_only=False), pointed=pointed) if safe else None


def _proves_a_point(texts: pa.Array) -> bool:
    """The first few cells nearly always do, and pyarrow would compile the pattern for each block."""
    if any(re.search(_DECIMAL_POINT, text) for text in texts[:8].to_pylist() if text):
        return True
    return bool(matches(texts, _DECIMAL_POINT).any())
