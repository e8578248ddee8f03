"""Data past memory, in parts that are surveyed apart, settled together, and then read alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Raw
from reportgen.tables.layout import Styles, Survey, build, settle_styles, survey, unmarked
from reportgen.tables.readers import format_of, is_pattern, reading
from reportgen.tables.readers.columnar import column_names, read_parquet
from reportgen.tables.readers.delimited import read_range
from reportgen.tables.readers.dialect import Dialect, find_dialect
from reportgen.tables.readers.text_file import Stream, has_ranges
from reportgen.tables.rows import without_strays
from reportgen.tables.table import Request, Table
from reportgen.tables.types.numbers import EXACT_UP_TO
from reportgen.tables.types.tally import Tally

PART_ROWS = 1_000_000
PART_BYTES = 64 * 2**20
_DATA_SUFFIXES = {".parquet", ".pq", ".parq", ".csv", ".tsv", ".gz", ".bz2", ".xz"}


@dataclass(frozen=True)
class Part:
    """A run of a Parquet file's row groups, or a range of a text file's bytes."""

    path: Path
    file: str  # the name to show
    start: int = 0
    stop: int | None = None  # None: a text file that has to be read whole
    parquet: bool = False
    dialect: Dialect | None = field(default=None, compare=False, repr=False)
    shift: int = 0  # what to add to its row numbers
    strays: np.ndarray = field(default_factory=lambda: np.zeros(0, int), compare=False)  # rows to leave out


@dataclass(frozen=True)
class Evidence:
    part: Part
    survey: Survey
    last_row: int  # as the part counts, which does not know how many rows come before it


@dataclass(frozen=True)
class Layout(Styles):
    """It travels with every task, so it holds nothing that grows with the number of parts."""

    request: Request


def list_parts(request: Request) -> list[Part]:
    """The parts of a file, a folder or a glob, in the order of the file names. An empty file has none."""
    if request.path is None:
        raise ReportgenError(
            "`engine: dask` reads files. Name a file, a folder or a pattern under data.path."
        )
    parts = []
    for path, name in _files(request.path).items():
        with reading(path):
            kind = format_of(path)
            if kind not in ("parquet", "text"):
                raise ReportgenError(f"`engine: dask` reads Parquet and CSV files, and {name} is neither.")
            parts += _row_groups(path, name) if kind == "parquet" else _byte_ranges(path, name, request)
    if not parts:
        raise ReportgenError(f"'{request.path.name}' holds no Parquet or CSV data. Check data.path.")
    return parts


def survey_part(part: Part, request: Request) -> Evidence:
    with reading(part.path):
        stored = _stored_numbers(part) if part.parquet else {}
        only = [name for name, tally in stored.items() if tally is None] if part.parquet else None
        raw = kept = _read(part, request, only)
        if not part.parquet:
            top = part.dialect is None or part.start == part.dialect.start
            kept = without_strays(raw, request, top, bottom=part.stop in (None, part.path.stat().st_size))
    found = survey(unmarked(kept, request), request)
    tallies = {name: tally for name in raw.names if (tally := found.tallies.get(name) or stored.get(name))}
    if len(kept.rows) < len(raw.rows):
        part = replace(part, strays=np.flatnonzero(~np.isin(raw.rows, kept.rows)))
    return Evidence(part, replace(found, tallies=tallies), int(raw.rows.max(initial=0)))


def settle(evidences: Sequence[Evidence], request: Request) -> tuple[Layout, list[Part]]:
    """One reading for all the parts, from the evidence of every one, and the parts ready to read."""
    rows_before: Counter[Path] = Counter()
    surveys, placed = [], []
    for evidence in sorted(evidences, key=lambda evidence: (evidence.part.path, evidence.part.start)):
        part, found = evidence.part, evidence.survey
        shift = rows_before[part.path]
        rows_before[part.path] += 0 if part.parquet else evidence.last_row  # Parquet knows its row numbers
        placed.append(replace(part, shift=shift))
        surveys.append(replace(found, remarks=tuple(replace(r, rows=r.rows + shift) for r in found.remarks)))
    styles = settle_styles(surveys, request)
    return Layout(styles.columns, styles.notes, request), placed


def read_part(part: Part, layout: Layout, columns: Sequence[str] | None = None) -> Table:
    """The part's rows of `columns`, which are named as in `layout.headers`; None means all of them."""
    names = list(layout.columns if columns is None else columns)
    categories = {name: style.header.kind for name, style in layout.columns.items()}
    with reading(part.path):
        raw = _read(part, replace(layout.request, types=categories), names).without(part.strays)
    return build(unmarked(replace(raw, rows=raw.rows + part.shift), layout.request), layout, names)


def _files(path: Path) -> dict[Path, str]:
    """Each file with the name to show for it, which is unique and not absolute."""
    if path.is_dir():
        root, found = path, [file for file in path.rglob("*") if file.suffix.lower() in _DATA_SUFFIXES]
    elif is_pattern(path) and not path.exists():
        root = next(parent for parent in path.parents if parent.is_dir())
        found = list(root.glob(str(path.relative_to(root))))
    else:
        return {path: path.name}
    names = {file: file.relative_to(root) for file in sorted(found) if file.is_file()}
    # Spark and others keep their own bookkeeping under such names.
    return {
        file: name.as_posix() for file, name in names.items() if not any(p[0] in "._" for p in name.parts)
    }


def _row_groups(path: Path, name: str) -> list[Part]:
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(path)
    parts: list[Part] = []
    rows = size = 0
    for position in range(metadata.num_row_groups):
        group = metadata.row_group(position)
        rows, size = rows + group.num_rows, size + group.total_byte_size
        if parts and rows <= PART_ROWS and size <= PART_BYTES:
            parts[-1] = replace(parts[-1], stop=position + 1)
        else:
            parts.append(Part(path, name, position, position + 1, parquet=True))
            rows, size = group.num_rows, group.total_byte_size
    return parts


def _byte_ranges(path: Path, name: str, request: Request) -> list[Part]:
    if not has_ranges(path):
        return [Part(path, name)]
    stream = Stream(path, request.encoding)
    dialect = find_dialect(stream, request)
    if dialect is None:
        return []
    size = min(PART_BYTES, int(PART_ROWS * dialect.bytes_per_row))
    spans = stream.ranges(dialect.start, stream.size, size, dialect.separator)
    return [Part(path, name, start, stop, dialect=dialect) for start, stop in spans]


def _stored_numbers(part: Part) -> dict[str, Tally | None]:
    """For each Parquet column, its tally if the footer gives it away, which it does for numbers and dates."""
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(part.path)
    schema = metadata.schema.to_arrow_schema()
    values: Counter[str] = Counter()
    long = set()
    for group in map(metadata.row_group, range(part.start, part.stop or 0)):
        for chunk in map(group.column, range(group.num_columns)):
            values[chunk.path_in_schema] += group.num_rows - (getattr(chunk.statistics, "null_count", 0) or 0)
            if isinstance(largest := getattr(chunk.statistics, "max", None), int) and largest >= EXACT_UP_TO:
                long.add(chunk.path_in_schema)
    tallies: dict[str, Tally | None] = {}
    for name, column in zip(column_names(schema), schema, strict=True):
        dated = pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)
        stored = (
            dated
            or (pa.types.is_integer(column.type) and column.name not in long)
            or pa.types.is_floating(column.type)
        )
        tallies[name] = Tally(Counter(stored=values[column.name], dated=dated)) if stored else None
    return tallies


def _read(part: Part, request: Request, only: Collection[str] | None) -> Raw:
    if part.parquet:
        return replace(read_parquet(part.path, range(part.start, part.stop or 0), only), source=part.file)
    stream = Stream(part.path, request.encoding)
    dialect = part.dialect or find_dialect(stream, request)
    if dialect is None:
        return Raw(part.file, (), (), np.zeros(0, int))
    raw = read_range(stream, dialect, part.start or dialect.start, part.stop or stream.size, request, only)
    return replace(raw, source=part.file)
