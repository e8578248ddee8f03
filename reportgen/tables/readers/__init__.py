"""What kind of file a path holds, and the one error for any file that cannot be read."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reportgen.errors import ReportgenError, suggestion
from reportgen.tables.memory import too_large

# The content decides, since exports often carry the wrong extension.
_SIGNATURES = {
    b"PAR1": "parquet",
    b"ARROW1": "feather",
    b"FEA1": "feather",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"$FL2": "spss",
    b"$FL3": "spss",
    b"<stata_dta>": "stata",
}
# Old Stata files have no signature, and a damaged file should not be taken for text.
_EXTENSIONS = {".dta": "stata", ".sav": "spss", ".parquet": "parquet", ".feather": "feather"}
_NOT_TABLES = {
    b"%pdf": "a PDF",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
    b'[{"': "JSON",
}


def format_of(path: Path) -> str:
    if not path.is_file():
        nearby = [other.name for other in path.parent.glob(f"*{path.suffix}")] if path.parent.is_dir() else []
        hint = suggestion(path.name, nearby) if nearby else "Check data.path, which is relative to the spec."
        raise ReportgenError(f"There is no data file '{path.name}'. {hint}")
    with path.open("rb") as file:
        start = file.read(16)
    if not start:
        return "text"
    for signature, what in _NOT_TABLES.items():
        if start.lower().startswith(signature):
            raise ReportgenError(f"{path.name} is {what}, not a table. Save the table as CSV or xlsx.")
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            return "workbook" if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()) else "text"
    by_content = (name for signature, name in _SIGNATURES.items() if start.startswith(signature))
    return next(by_content, _EXTENSIONS.get(path.suffix.lower(), "text"))


def is_pattern(path: Path) -> bool:
    return any(sign in str(path) for sign in "*?") or ("[" in path.name and not path.exists())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever a library raises on a damaged file becomes an error that names the file."""
    try:
        yield
    except (ReportgenError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise too_large(path.name) from None
    except BaseException as error:  # a panic in calamine is not an Exception
        reason = getattr(error, "strerror", None) or str(error).replace(str(path), path.name)
        raise ReportgenError(
            f"{path.name} cannot be read ({reason[:200].strip()}). If it is damaged, save it again."
        ) from error
