"""What calamine does not tell of an xlsx file: how far a sheet reaches, and which cells are percentages."""

import posixpath
from itertools import product
from pathlib import Path
from string import ascii_uppercase
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile, is_zipfile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.tables.matching import matches
from reportgen.tables.memory import require_memory

_PERCENT_FORMAT = r'^(?:[^"\\_]|"[^"]*"|[\\_].)*%'  # a quoted or escaped sign does not multiply by 100
_SMALL_SHEET = r'dimension ref="(?:\w+:)?(?:[A-Z]\d{1,5}|[A-Z]{2}\d{1,4})"'


def sheet_xml(path: Path, title: str) -> bytes:
    """Empty for a workbook in another format."""
    sheets = [sheet for sheet in _elements(path, "workbook.xml", "sheets/*") if sheet.get("name") == title]
    for link in _elements(path, "_rels/workbook.xml.rels", "Relationship"):
        if sheets and link.get("Id") in [value for key, value in sheets[0].items() if key.endswith("}id")]:
            return _read(path, link.get("Target", ""))
    return b""


def check_extent(xml: bytes, source: str) -> None:
    """calamine lays out every cell up to the farthest, and ends the whole process if memory runs out."""
    if matches([xml[:2048].decode(errors="ignore")], _SMALL_SHEET)[0]:
        return
    rows, columns = _filled_cells(xml)  # the stated size also counts cells that have only a format
    height, width = int(rows.max(initial=0)) + 1, int(columns.max(initial=0)) + 1
    if height * width > max(5_000_000, 20 * len(rows)):
        corner = f"{_column_names()[width - 1]}{height}"
        raise ReportgenError(f"{source} reaches {corner} but is almost empty. Clear the stray cells.")


def percent_cells(path: Path, xml: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of the cells that are shown as percentages."""
    codes = {"9": "0%", "10": "0.00%"}  # built in
    for custom in _elements(path, "styles.xml", "numFmts/*"):
        codes[custom.attrib["numFmtId"]] = custom.attrib["formatCode"]
    shown = [codes.get(one.get("numFmtId", ""), "") for one in _elements(path, "styles.xml", "cellXfs/*")]
    styles = "|".join(map(str, np.flatnonzero(matches(shown, _PERCENT_FORMAT))))
    return _filled_cells(xml if styles else b"", f' s="(?:{styles})"')


def _filled_cells(xml: bytes, attribute: str = "") -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns, from 0, of the cells with a value and `attribute`. An XML parser is slow."""
    cells = pc.split_pattern(pa.scalar(xml, pa.large_binary()), 'c r="').values
    cells = cells.filter(matches(cells, rf'^[A-Z]+\d+"[^>/]*{attribute}[^>/]*>(?s:.*)<(?:\w+:)?[vt]>[^<]'))
    letters, rows = pc.extract_regex(cells, r"^(?P<column>[A-Z]+)(?P<row>\d+)").flatten()
    return np.array(rows.cast(pa.int64())) - 1, np.array(pc.index_in(letters, _column_names()))


def _column_names() -> pa.Array:
    return pa.array("".join(name) for size in (1, 2, 3) for name in product(ascii_uppercase, repeat=size))


def _elements(path: Path, member: str, route: str) -> list[Element]:
    return fromstring(_read(path, member) or "<none/>").findall("{*}" + route)


def _read(path: Path, member: str) -> bytes:
    member = posixpath.join("/xl", member)[1:]
    if not is_zipfile(path):
        return b""
    with ZipFile(path) as archive:
        require_memory(sum(one.file_size for one in archive.infolist()) * 4, path.name)
        return archive.read(member) if member in archive.namelist() else b""
