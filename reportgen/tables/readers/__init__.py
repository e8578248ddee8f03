"""A file in, its cells out: the reader for each format, and the one error for a file that cannot be read."""

import hashlib
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reportgen.errors import ReportgenError, suggestion
from reportgen.tables.cells import RawTable
from reportgen.tables.matching import matches
from reportgen.tables.memory import too_large
from reportgen.tables.readers.columnar import read_feather, read_parquet
from reportgen.tables.readers.delimited import read_delimited
from reportgen.tables.readers.labelled import SAS7BDAT, SAS_TRANSPORT, read_labelled
from reportgen.tables.readers.r_files import is_r_file, read_r
from reportgen.tables.readers.workbooks import read_workbook
from reportgen.tables.table import Request

Reader = Callable[[Path, Request], RawTable]
# The content decides, since exports often carry the wrong extension.
_SIGNATURES: dict[bytes, Reader] = {
    b"PAR1": read_parquet,
    b"ARROW1": read_feather,
    b"FEA1": read_feather,
    b"\xd0\xcf\x11\xe0": read_workbook,
    b"$FL": read_labelled,
    b"<stata_dta>": read_labelled,
    SAS7BDAT: read_labelled,
    SAS_TRANSPORT: read_labelled,
}
# Old Stata files have no signature, and a damaged file of another format should not be taken for text.
_EXTENSIONS: dict[str, Reader] = {
    ".parquet": read_parquet,
    **dict.fromkeys((".dta", ".sas7bdat", ".xpt"), read_labelled),
    **dict.fromkeys((".rds", ".rda", ".rdata"), read_r),
}
_NOT_A_TABLE = r'(?i)^\s*(?:%pdf|<[!?]|<(?:html|head|meta|style|body|div|table)\b|mime-version:|\[?\s*\{\s*")'


def read_file(request: Request) -> RawTable:
    path = request.path
    if path is None:
        raise ReportgenError("There is no data. Name a file under data.path, or pass a DataFrame.")
    with reading(path):
        if is_many(path):
            raise ReportgenError(f"'{path.name}' is a folder or a pattern, which needs `engine: dask`.")
        return reader_for(path)(path, request)


def is_many(path: Path) -> bool:
    pattern = any(sign in str(path) for sign in "*?") or "[" in path.name
    return path.is_dir() or (pattern and not path.exists())


def reader_for(path: Path) -> Reader:
    if not path.is_file():
        nearby = [other.name for other in path.parent.glob(f"*{path.suffix}")]
        hint = suggestion(path.name, nearby) if nearby else "Check data.path, which is relative to the spec."
        raise ReportgenError(f"There is no data file '{path.name}'. {hint}")
    with path.open("rb") as file:
        start = file.read(64)
    if matches([start.decode("utf-8-sig", "ignore")], _NOT_A_TABLE)[0]:
        raise ReportgenError(f"{path.name} is a web page, XML, JSON or a PDF. Save its table as CSV or xlsx.")
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                return read_workbook
    for signature, reader in _SIGNATURES.items():
        if start.startswith(signature):
            return reader
    if not start:
        return read_delimited
    if is_r_file(path):  # whose signature is packed with the rest
        return read_r
    return _EXTENSIONS.get(path.suffix.lower(), read_delimited)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
        reason = getattr(error, "strerror", None) or str(error).replace(str(path), path.name)[:200].strip()
        raise ReportgenError(f"{path.name} cannot be read ({reason}). If damaged, save it again.") from error
