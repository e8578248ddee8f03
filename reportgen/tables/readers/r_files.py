"""R's .rds and .RData files. rdata parses them, and runs nothing that they hold."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.errors import ReportgenError, missing_extra, quoted, suggestion
from reportgen.messages import Message
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.memory import memory_limit, require_memory
from reportgen.tables.names import find_column, own_names, tidy
from reportgen.tables.readers.frames import from_arrow, from_objects
from reportgen.tables.readers.labelled import with_labels
from reportgen.tables.readers.text_file import open_unpacked
from reportgen.tables.table import Header, Note, Request

Convert = Callable[[Any], Any]  # from one of rdata's parsed objects to Python's values
_STARTS = (b"RDX2\n", b"RDX3\n", b"RDA2\nA", b"RDA3\nA", b"X\n\0\0\0")
_COPIES = 8  # of the unpacked bytes, while they are parsed
_TIME_UNITS = {"secs": "seconds", "mins": "minutes"}


def is_r_file(path: Path) -> bool:
    with open_unpacked(path) as file:
        return file.read(8).startswith(_STARTS)


def read_r(path: Path, request: Request) -> RawTable:
    try:
        import rdata
    except ImportError:
        raise missing_extra("Reading R's files", "r") from None
    from reportgen.tables.readers.r_parser import parse_r

    with open_unpacked(path) as file:
        content = file.read(memory_limit() // _COPIES + 1)
    require_memory(len(content) * _COPIES, path.name)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of extensions and classes, which are dealt with here
        try:
            parsed = parse_r(content)
        except (ValueError, LookupError, NotImplementedError, RecursionError):
            raise ReportgenError(
                f"{path.name} cannot be read: it is damaged, or holds an object of an unknown kind. "
                "In R, save the data frame alone with saveRDS()."
            ) from None
        encoding = request.encoding or parsed.extra.encoding or "utf_8"
        # rdata's own data frames lose dates and labels, and it may fail on a model saved beside them.
        convert = rdata.conversion.SimpleConverter({}, default_encoding=encoding).convert
        frames = dict(_data_frames(parsed.object, "", convert))
        name = _chosen(frames, request, path.name, convert)
        source = f"{path.name} (object '{name}')" if len(frames) > 1 else path.name
        raw = _table(frames[name], source, request, convert)
    if len(frames) > 1 and request.sheet is None:
        raw = replace(raw, notes=(Note(Message("tables.object", name=name)), *raw.notes))
    return replace(raw, sheet=name or None)


def _pairs(pairlist: Any, convert: Convert) -> Iterator[tuple[str, Any]]:
    """The names and values of a workspace, or of an object's attributes."""
    while pairlist is not None and pairlist.info.type.name == "LIST":
        value, rest = pairlist.value
        yield (convert(pairlist.tag) if pairlist.tag else ""), value
        pairlist = rest


def _attribute(parsed: Any, name: str, convert: Convert) -> list[Any]:
    """Its values, or none."""
    value = dict(_pairs(parsed.attributes, convert)).get(name)
    return [] if value is None else np.ravel(_bare(value, convert)).tolist()


def _bare(parsed: Any, convert: Convert) -> Any:
    return convert(replace(parsed, attributes=None))


def _data_frames(parsed: Any, name: str, convert: Convert) -> Iterator[tuple[str, Any]]:
    """Each one by its name, in a workspace or a plain list, but not within a fitted model."""
    kind = parsed.info.type.name
    classes = _attribute(parsed, "class", convert) if kind == "VEC" else []
    if "data.frame" in classes:
        yield name, parsed
    elif kind == "LIST" and not name:
        for own, value in _pairs(parsed, convert):
            yield from _data_frames(value, own or "?", convert)
    elif kind == "VEC" and not classes:
        names = _attribute(parsed, "names", convert) or [""] * len(parsed.value)
        for position, (own, value) in enumerate(zip(names, parsed.value, strict=True), 1):
            yield from _data_frames(value, f"{name}${own or position}".removeprefix("$"), convert)


def _names(frame: Any, convert: Convert) -> list[str]:
    return [tidy(_text(name) or "") for name in _attribute(frame, "names", convert)]


def _text(value: str | bytes | None) -> str | None:
    if isinstance(value, bytes):  # as rdata leaves what it cannot decode
        raise ValueError("its text is in an unknown encoding; set data.encoding, such as to cp1252")
    return value


def _chosen(frames: Mapping[str, Any], request: Request, file: str, convert: Convert) -> str:
    """The data frame that the spec names, or else the only one with most of its columns."""
    if not frames:
        raise ReportgenError(f"{file} holds no data frame. In R, save one: saveRDS(as.data.frame(x), FILE).")
    if list(frames) == [""]:
        return ""
    if request.sheet is not None:
        if name := find_column(str(request.sheet), frames):
            return name
        hint = suggestion(str(request.sheet), frames)
        raise ReportgenError(f"{file} has no data frame '{request.sheet}'. {hint}")
    if name := find_column(request.table or "", frames):
        return name
    if not request.used:  # for `init`, as in a workbook
        return max(frames, key=lambda name: _rows(frames[name], convert) * len(frames[name].value))
    found = {name: len(own_names(request.used, _names(frame, convert))) for name, frame in frames.items()}
    best = [name for name in frames if found[name] == max(found.values())]
    if request.like and request.like.sheet in best:
        return request.like.sheet
    if len(best) > 1:
        raise ReportgenError(f"{file} holds the data frames {quoted(best)}. Name one under data.sheet.")
    return best[0]


def _rows(frame: Any, convert: Convert) -> int:
    row_names = _attribute(frame, "row.names", convert)
    # R saves the row names 1 to n as NA and -n.
    return abs(row_names[1]) if len(row_names) == 2 and row_names[0] is None else len(row_names)


def _table(frame: Any, source: str, request: Request, convert: Convert) -> RawTable:
    size = _rows(frame, convert)
    columns, descriptions, value_labels = [], [], []
    for column in frame.value:
        cells = _cells(column, convert)
        columns.append(cells if cells is not None and len(cells) == size else None)  # a matrix is longer
        descriptions.append(" ".join(map(str, _attribute(column, "label", convert))))
        value_labels.append(_value_labels(column, convert))
    raw = RawTable(source=source, names=_names(frame, convert), columns=columns, rows=np.arange(size) + 1)
    return with_labels(raw, descriptions, value_labels, request)


def _value_labels(column: Any, convert: Convert) -> dict[Any, str]:
    """As haven keeps those of a Stata or SPSS file."""
    labels = dict(_pairs(column.attributes, convert)).get("labels")
    if labels is None:
        return {}
    pairs = zip(_attribute(column, "labels", convert), _attribute(labels, "names", convert), strict=False)
    return {code: label for code, label in pairs if not pd.isna(code)}


def _cells(column: Any, convert: Convert) -> Cells | None:
    def attribute(name: str) -> list[Any]:
        return _attribute(column, name, convert)

    kind, classes = column.info.type.name, attribute("class")
    if kind not in ("STR", "LGL", "INT", "REAL"):
        return None
    values = _bare(column, convert)
    if kind == "STR":
        texts = from_objects([_text(value) for value in values.tolist()])
        return replace(texts, numbers=None).emptied(attribute("na_values"))
    if kind == "LGL":
        return from_arrow(pa.array(np.ma.getdata(values), mask=np.ma.getmaskarray(values)))
    if "integer64" in classes:  # bit64 keeps an integer in a double's bytes
        integers = np.asarray(values, float).view(np.int64)
        return from_arrow(pa.array(integers, mask=integers == np.iinfo(np.int64).min))
    numbers = np.ma.filled(values.astype(float), np.nan)
    numbers = np.where(np.isnan(numbers), np.nan, numbers)  # R's NA is a NaN that makes NumPy warn
    if "factor" in classes:
        levels = pa.array([_text(level) for level in attribute("levels")], pa.large_string())
        codes = np.nan_to_num(numbers).astype(np.int32) - 1
        return Cells(codes=codes, texts=levels, stated=Header("category")).tidied()
    if "Date" in classes:
        return Cells(numbers=numbers, stated=Header("date"))
    if "POSIXct" in classes:
        return Cells(numbers=_local_days(numbers, attribute("tzone")), stated=Header("date"))
    if declared := attribute("na_range"):
        numbers[(numbers >= declared[0]) & (numbers <= declared[1])] = np.nan
    numbers[np.isin(numbers, attribute("na_values"))] = np.nan
    unit = next((_TIME_UNITS.get(unit, unit) for unit in attribute("units") if isinstance(unit, str)), None)
    return Cells(numbers=numbers, stated=Header("number", unit=unit or None))


def _local_days(seconds: np.ndarray, zones: list[str]) -> np.ndarray:
    """On the clock of the column's own zone. Without one R takes the machine's, and this takes UTC."""
    times = pd.to_datetime(np.round(seconds * 1000), unit="ms", utc=True)
    with suppress(ZoneInfoNotFoundError, ValueError, IndexError):
        times = times.tz_convert(ZoneInfo(zones[0]))
    return np.array((times.tz_localize(None) - pd.Timestamp(0, unit="s")) / timedelta(days=1))
