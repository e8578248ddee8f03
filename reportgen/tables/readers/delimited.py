"""CSV and other separated text. Blocks go through pyarrow, and plain numbers are never kept as text."""

from __future__ import annotations

import csv
import os
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Cells, Raw, Remark, joined, text_cells
from reportgen.tables.matching import among, matches
from reportgen.tables.memory import require_memory
from reportgen.tables.names import declared_kinds, wanted_names
from reportgen.tables.readers.dialect import Dialect, find_dialect, split_rows
from reportgen.tables.readers.text_file import Stream
from reportgen.tables.rows import without_strays
from reportgen.tables.table import Note, Request
from reportgen.tables.types.missing import MARKERS
from reportgen.tables.types.numbers import EXACT_UP_TO

_BLOCK_BYTES = 2**21
# A point that cannot be marking thousands, as it might in 1.200.
_DECIMAL_POINT = r"\.(?:\d{0,2}|\d{4,})$|^[-+]?(?:0|\d{4,})?\.|\..*[eE]"


@dataclass(frozen=True)
class _Block:
    columns: dict[int, Cells]
    size: int
    remarks: list[Remark]  # their rows count from 0


def read_delimited(path: Path, request: Request) -> Raw:
    stream = Stream(path, request.encoding)
    dialect = find_dialect(stream, request)
    if dialect is None:
        raise ReportgenError(f"{path.name} is empty.")
    require_memory(stream.size * max(len(dialect.names) * 16 / dialect.bytes_per_row, 1), path.name)
    return without_strays(read_range(stream, dialect, dialect.start, stream.size, request), request)


def read_range(
    stream: Stream,
    dialect: Dialect,
    start: int,
    stop: int,
    request: Request,
    only: Collection[str] | None = None,
) -> Raw:
    """The rows between two bytes. They are numbered from 1 unless they start just below the header."""
    names = dialect.names
    declared, chosen = declared_kinds(request, names), wanted_names(only, names)
    # Whether each wanted column may be read as numbers straight away; a category keeps its digits as typed.
    wanted = {i: declared.get(name) != "category" for i, name in enumerate(names) if name in chosen}

    def read_block(span: tuple[int, int]) -> _Block:
        texts, size, remarks = _split(stream.utf8(*span), dialect, list(wanted))
        cells = [_cells(text, plain, request) for text, plain in zip(texts, wanted.values(), strict=True)]
        return _Block(dict(zip(wanted, cells, strict=True)), size, remarks)

    # Wide files take larger blocks, since each column of a block has a fixed cost.
    spans = stream.ranges(start, stop, _BLOCK_BYTES * min(1 + len(names) // 40, 8), dialect.separator)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        blocks = list(pool.map(read_block, spans))
    top = start == dialect.start
    edges = np.cumsum([dialect.header_row * top + 1, *(block.size for block in blocks)])
    remarked: dict[tuple[str, bool], list[np.ndarray]] = {}
    for block, first in zip(blocks, edges, strict=False):
        for remark in block.remarks:
            remarked.setdefault((remark.text, remark.fatal), []).append(remark.rows + first)
    remarks = [Remark(text, np.concatenate(rows), fatal) for (text, fatal), rows in remarked.items()]
    columns: list[Cells | None] = [None] * len(names)
    for i in wanted:
        columns[i] = joined([block.columns.pop(i) for block in blocks])
        if len(blocks) > 1:  # or pyarrow keeps the blocks' memory, and every column is held twice
            pa.default_memory_pool().release_unused()
    notes = [
        Note(f"The text is read as {name.replace('_', '-').upper()}.") for name in sorted(stream.guessed)
    ]
    return Raw(
        stream.path.name,
        names,
        columns,
        np.arange(edges[0], edges[-1]),
        (*notes, *dialect.notes),
        (*(dialect.remarks if top else ()), *remarks),
        dialect.separator,
    )


def _split(data: bytes, dialect: Dialect, wanted: Sequence[int]) -> tuple[list[pa.Array], int, list[Remark]]:
    """The wanted columns as text, the number of rows, and what is odd about any."""
    separator, keys = dialect.separator, [str(i) for i in range(len(dialect.names))]
    has_quotes = b'"' in data
    if separator == " " or (has_quotes and f'{separator} "'.encode() in data):
        return _split_uneven(data, dialect, wanted)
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
                include_columns=[keys[i] for i in wanted or [0]],
            ),
        )
    except pa.ArrowInvalid:
        return _split_uneven(data, dialect, wanted)
    remarks = _unclosed_quote(data, separator, len(table)) if has_quotes else []
    columns = [table[keys[i]] for i in wanted]
    return [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in columns], len(table), remarks


def _split_uneven(
    data: bytes, dialect: Dialect, wanted: Sequence[int]
) -> tuple[list[pa.Array], int, list[Remark]]:
    rows = list(split_rows(data.decode(), dialect.separator))
    width = len(dialect.names)
    named = max((i + 1 for i, name in enumerate(dialect.names) if name), default=0)
    long = [i for i, row in enumerate(rows) if len(row) > width and "".join(row[width:]).strip()]
    short = [i for i, row in enumerate(rows) if len(row) < named]
    spaced = dialect.separator == " "  # then nothing shows which cell is the absent one
    remarks = [
        *_unclosed_quote(data, dialect.separator, len(rows)),
        Remark(
            "more cells than the header has names. Put quotes around any cell that holds the separator, "
            "or set data.separator or data.header_row.",
            np.array(long, int),
            fatal=True,
        ),
        Remark(
            "fewer cells than the header has names"
            + (
                ". Write NA in the gaps, or set data.separator."
                if spaced
                else ", so the last are read as missing."
            ),
            np.array(short, int),
            fatal=spaced,
        ),
    ]
    columns = [
        pa.array([row[i] or None if i < len(row) else None for row in rows], pa.string()) for i in wanted
    ]
    return columns, len(rows), remarks


def _unclosed_quote(data: bytes, separator: str, size: int) -> list[Remark]:
    """A quote that never closes swallows the rows below it, and neither parser complains."""
    if size >= max(data.count(b"\n"), data.count(b"\r")) + (not data.endswith((b"\n", b"\r"))):
        return []
    reader, position, line = split_rows(data.decode(), separator, strict=True), 0, 0
    while True:
        try:
            if next(reader, None) is None:
                return []
        except csv.Error:
            if reader.line_num > line + 1:
                text = (
                    'a cell opens a quote (") that is never closed, and runs on into the rows below. Mend it.'
                )
                return [Remark(text, np.array([position]), fatal=True)]
        position, line = position + 1, reader.line_num


def _cells(texts: pa.Array, plain: bool, request: Request) -> Cells:
    if plain and (stored := _plain_numbers(texts, request)) is not None:
        return stored
    cells = text_cells(texts)
    marked = among(cells.texts, MARKERS)
    if plain and marked.any() and (stored := _plain_numbers(pc.if_else(marked, None, cells.texts), request)):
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
    if pc.any(pc.and_(pc.starts_with(texts, "0"), pc.greater_equal(numbers, 1.0))).as_py():
        return None
    pointed = b"." in (texts.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    if not pointed and (pc.max(numbers).as_py() or 0) >= EXACT_UP_TO:
        return None
    proofs = (matches(some, _DECIMAL_POINT).any() for some in (texts[:50], texts))
    if pointed and (request.decimal == "," or not (request.decimal or any(proofs))):
        return None
    return Cells(numbers.to_numpy(zero_copy_only=False), pointed=pointed)
