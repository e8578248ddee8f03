"""Data past memory, in parts that are surveyed apart, settled together, and then read alike."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError
from reportgen.messages import Message, in_quotes
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.names import find_column
from reportgen.tables.read import Layout, Scan, build, scan, settle_layout
from reportgen.tables.readers import is_many, reader_for, reading
from reportgen.tables.readers.columnar import read_parquet, row_group_runs
from reportgen.tables.readers.delimited import read_delimited, read_range
from reportgen.tables.readers.dialect import Dialect, find_dialect
from reportgen.tables.readers.text_file import TextFile, has_ranges
from reportgen.tables.rows import data_rows
from reportgen.tables.table import Note, Request, Table

PART_ROWS = 1_000_000
PART_BYTES = 64 * 2**20
_DOCUMENTS = {".md", ".pdf", ".docx", ".pptx", ".html", ".png", ".json", ".yaml", ".yml", ".py", ".r", ".log"}


@dataclass(frozen=True)
class FilePart:
    """A run of a Parquet file's row groups, or a range of a text file's bytes."""

    path: Path
    file: str  # the name to show, with its folders below data.path
    start: int = 0
    stop: int | None = None  # None: a text file that has to be read whole
    parquet: bool = False
    dialect: Dialect | None = field(default=None, compare=False, repr=False)
    shift: int = 0  # what to add to its row numbers
    not_data: np.ndarray = field(default_factory=lambda: np.zeros(0, int), compare=False)  # row positions


@dataclass(frozen=True)
class Evidence:
    part: FilePart
    scan: Scan
    last_row: int  # as the part counts, which does not know how many rows come before it


def list_parts(request: Request) -> list[FilePart]:
    """The parts of a file, a folder or a glob, in the order of the file names."""
    parts = []
    for path, name in _list_files(request.path)[0].items():
        with reading(path):
            parts += _parts_of(path, name, request)
    if not parts:
        raise ReportgenError("data.path holds no Parquet or CSV data. Check the folder or the pattern.")
    return parts


def survey_part(part: FilePart, request: Request) -> Evidence:
    with reading(part.path):
        raw = kept = _read(part, request, None)
        if not part.parquet:
            top = part.dialect is None or part.start == part.dialect.start
            kept = data_rows(raw, request, top, bottom=part.stop in (None, part.path.stat().st_size))
    return Evidence(
        part=replace(part, not_data=np.flatnonzero(~np.isin(raw.rows, kept.rows))),
        scan=scan(_with_folder_columns(kept).emptied(request.missing), request),
        last_row=int(raw.rows.max(initial=0)),
    )


def settle(evidences: Sequence[Evidence], request: Request) -> tuple[Layout, list[FilePart]]:
    """One reading for all the parts, from the evidence of every one, and the parts ready to read."""
    rows_before: Counter[Path] = Counter()
    scans, placed = [], []
    for evidence in sorted(evidences, key=lambda evidence: (evidence.part.path, evidence.part.start)):
        shift = rows_before[evidence.part.path]
        rows_before[evidence.part.path] += evidence.last_row
        placed.append(replace(evidence.part, shift=shift))
        scans.append(replace(evidence.scan, table=evidence.scan.table.shifted(shift)))
    layout = settle_layout(scans, request)
    _, skipped = _list_files(request.path)
    return replace(layout, notes=layout.notes + skipped), placed


def read_part(part: FilePart, layout: Layout, columns: Sequence[str] | None = None) -> Table:
    """The part's rows of `columns`, which are named as in `layout.headers`; None means all of them."""
    names = list(layout.columns if columns is None else columns)
    request = replace(layout.request, types={name: header.kind for name, header in layout.headers.items()})
    with reading(part.path):
        raw = _with_folder_columns(_read(part, request, names).without(part.not_data))
    return build(raw.shifted(part.shift).emptied(request.missing), layout, names)


def _list_files(path: Path | None) -> tuple[dict[Path, str], tuple[Note, ...]]:
    """The data files, each with a name to show that is unique and not absolute, and a note of any others."""
    if path is None:
        raise ReportgenError("`engine: dask` reads files. Name a file, folder or pattern under data.path.")
    if not is_many(path):
        return {path: path.name}, ()
    root = next(folder for folder in (path, *path.parents) if folder.is_dir())
    data, others = {}, []
    pattern = "**/*" if root == path else str(path.relative_to(root))
    for file in sorted(filter(Path.is_file, root.glob(pattern))):
        name = file.relative_to(root)
        initials = {part[0] for part in name.parts}  # Spark and others begin their own files with . or _
        if not (initials & {".", "_"} or name.suffix.lower() in _DOCUMENTS or name.stem == "README"):
            data[file] = name.as_posix()
        elif file.stat().st_size and "." not in initials:
            others.append(name.as_posix())
    return data, (
        Note(Message("notes.file.skipped", names=in_quotes(others, 12)), announce=True),
    ) if others else ()


def _with_folder_columns(raw: RawTable) -> RawTable:
    """`raw` with a column for each folder such as year=2024 above its file, unless the file has that one."""
    for folder in PurePosixPath(raw.source).parent.parts:
        name, equals, value = map(unquote, folder.partition("="))
        if equals and not find_column(name, raw.names):
            texts = pa.array(["" if value == "__HIVE_DEFAULT_PARTITION__" else value], pa.large_string())
            cells = Cells(codes=np.zeros(len(raw.rows), np.int32), texts=texts).tidied()
            raw = replace(raw, names=[*raw.names, name], columns=[*raw.columns, cells])
    return raw


def _parts_of(path: Path, name: str, request: Request) -> list[FilePart]:
    reader = reader_for(path)
    if reader is read_parquet:
        runs = row_group_runs(path, PART_ROWS, PART_BYTES)
        return [FilePart(path=path, file=name, start=start, stop=stop, parquet=True) for start, stop in runs]
    if reader is not read_delimited:
        raise ReportgenError(f"`engine: dask` reads Parquet and CSV files, and {name} is neither.")
    if not has_ranges(path):
        return [FilePart(path=path, file=name)]
    file = TextFile(path, request)
    dialect = find_dialect(file, request)
    size = min(PART_BYTES, int(PART_ROWS * dialect.bytes_per_row))
    spans = file.ranges(dialect.start, file.size, size, dialect.separator)
    return [FilePart(path=path, file=name, start=start, stop=stop, dialect=dialect) for start, stop in spans]


def _read(part: FilePart, request: Request, only: Collection[str] | None) -> RawTable:
    if part.parquet:
        return replace(read_parquet(part.path, request, slice(part.start, part.stop), only), source=part.file)
    file = TextFile(part.path, request, part.dialect.table.encoding if part.dialect else None)
    dialect = part.dialect or find_dialect(file, request)
    raw = read_range(file, dialect, (part.start or dialect.start, part.stop or file.size), request, only)
    return replace(raw, source=part.file)
