"""The bytes of a text file: unpacked, decoded, and cut into ranges of whole rows."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyarrow.compute as pc
from xopen import xopen

from reportgen.decoding import as_utf8, encoding_of
from reportgen.errors import quoted
from reportgen.tables.memory import memory_limit, require_memory
from reportgen.tables.table import Conventions, Request

Span = tuple[int, int]  # the first byte, and the one past the last
HEAD_BYTES = 2**18
_COPIES = 4  # of unpacked text while it is decoded and parsed


class TextFile:
    """A plain file is read range by range. A packed or UTF-16 one has no ranges, so it is held whole."""

    def __init__(self, path: Path, request: Request, encoding: str | None = None) -> None:
        self.path = path
        whole = None
        if not has_ranges(path):
            with open_unpacked(path) as file:
                whole = file.read(memory_limit() // _COPIES + 1)
            require_memory(len(whole) * _COPIES, path.name)
        blocks, like = _blocks(path) if whole is None else [whole], request.like or Conventions()
        self.encoding = encoding or request.encoding or encoding_of(blocks, path.name, like.encoding)
        self.whole = None if whole is None else as_utf8(whole, self.encoding, path.name)
        self.size = path.stat().st_size if self.whole is None else len(self.whole)

    def raw(self, start: int, stop: int) -> bytes:
        with self.path.open("rb") if self.whole is None else io.BytesIO(self.whole) as file:
            file.seek(start)
            return file.read(stop - start)

    def utf8(self, start: int, stop: int) -> bytes:
        data = self.raw(start, stop)
        return as_utf8(data, self.encoding, self.path.name) if self.whole is None else data

    def ranges(self, start: int, stop: int, size: int, separator: str) -> list[Span]:
        """Ranges of about `size` bytes that end where a row does."""
        ranges, cut = [], start + size
        while cut + size // 4 < stop:  # footnotes must not end up in a range of their own
            end = _row_end(self.raw(cut, min(cut + HEAD_BYTES, stop)), separator)
            if end:
                ranges.append((start, cut + end))
                start = cut = cut + end
            cut += size
        return [*ranges, (start, stop)]


def has_ranges(path: Path) -> bool:
    with path.open("rb") as stored, open_unpacked(path) as unpacked:
        start = unpacked.read(64)
        utf16 = start.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in start[:2]
        return start == stored.read(64) and not utf16


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name[-1] != "/" and "__MACOSX" not in name]
            if len(names) != 1:
                raise ValueError(f"the archive holds {quoted(names) or 'nothing'}, not one file")
            yield archive.open(names[0])
    else:  # given a file without its name, xopen goes by the content
        with path.open("rb") as file, open(file.fileno(), "rb", closefd=False) as nameless:
            yield xopen(nameless, "rb", threads=0)


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(HEAD_BYTES):
            yield block if block.isascii() else block + file.readline()  # never half a character


def _row_end(window: bytes, separator: str) -> int:
    """Just past the end of a row in bytes that may begin inside quotes, or 0 if none ends there."""
    mark = f"\\x{ord(separator):02x}"
    # A line break may lie inside quotes, but not just after a quote that can only be a closing one.
    closing = pc.find_substring_regex(window if b'"' in window else b"", rf'[^"\r\n{mark}]"[\r\n{mark}]')
    outside = closing.as_py() + 2 if closing.as_py() >= 0 else 0
    rest = rf'^(?P<rest>(?:{mark}"(?:[^"]|"")*"|[^\r\n])*(?:\r\n|\n|\r))(?s:.)'
    found = pc.extract_regex(window[outside:], rest).as_py()
    return outside + len(found["rest"]) if found else 0
