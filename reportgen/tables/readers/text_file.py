"""The bytes of a text file: unpacked, decoded, and cut into ranges of whole rows."""

from __future__ import annotations

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from reportgen.decoding import decode
from reportgen.errors import ReportgenError, quoted
from reportgen.tables.memory import require_memory

HEAD_BYTES = 2**18
_COPIES = 4  # of unpacked text while it is decoded and parsed


def _only_member(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [
        name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")
    ]
    if len(names) != 1:
        raise ValueError(f"the archive holds {quoted(names) or 'nothing'}, not one file")
    return archive.open(names[0])


_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"PK\x03\x04": _only_member,
}


class Stream:
    """A plain file is read range by range. A packed or UTF-16 one has no ranges, so it is held whole."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding
        self.guessed: set[str] = set()
        self.whole: bytes | None = None
        self.size = path.stat().st_size
        if not has_ranges(path):
            self.whole = self._decoded(self._unpacked())
            self.size = len(self.whole)

    def raw(self, start: int, stop: int) -> bytes:
        if self.whole is not None:
            return self.whole[start:stop]
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(stop - start)

    def utf8(self, start: int, stop: int) -> bytes:
        return self.raw(start, stop) if self.whole is not None else self._decoded(self.raw(start, stop))

    def ranges(self, start: int, stop: int, size: int, separator: str) -> list[tuple[int, int]]:
        """Ranges of about `size` bytes that end where a row does."""
        mark = re.escape(separator.encode())
        # A line break may lie inside quotes, but not just after a quote that can only be a closing one.
        closing = re.compile(rb'"(?<=[^"\r\n' + mark + rb']")(?=[\r\n' + mark + rb"])")
        row_end = re.compile(rb"(?:" + mark + rb'"(?:[^"]|"")*+"|[^\r\n])*+(?:\r\n|\n|\r(?=.))')
        ranges, cut = [], start + size
        while cut + size // 4 < stop:  # footnotes must not end up in a range of their own
            window = self.raw(cut, min(cut + HEAD_BYTES, stop))
            outside = closing.search(window)
            end = row_end.match(window, outside.end() if outside else 0)
            if end and cut + end.end() < stop:
                ranges.append((start, cut + end.end()))
                start = cut = cut + end.end()
            cut += size
        return [*ranges, (start, stop)]

    def _unpacked(self) -> bytes:
        with self.path.open("rb") as file:
            unpack = _unpacker(file.read(8))
            file.seek(0)
            reader, blocks, total = unpack(file) if unpack else file, [], 0
            while block := reader.read(2**24):
                blocks.append(block)
                total += len(block)
                # The share read so far foretells the whole, so a huge file is refused at its first block.
                require_memory(total * self.size / file.tell() * _COPIES, self.path.name)
        return b"".join(blocks)

    def _decoded(self, data: bytes) -> bytes:
        advice = "Set data.encoding to the file's own, such as cp1251 or shift_jis."
        if self.encoding:
            try:
                return data.decode(self.encoding).encode()
            except (UnicodeError, LookupError):
                raise ReportgenError(f"{self.path.name} is not text in '{self.encoding}'. {advice}") from None
        if not _is_wide(data) and (data.isascii() or data.decode(errors="ignore").encode() == data):
            return data  # already what pyarrow reads
        text, encoding = decode(data, self.path.name, advice)
        self.guessed.add(encoding)
        return text.encode()


def has_ranges(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(64)
    return not (_unpacker(start) or _is_wide(start))


def _unpacker(start: bytes) -> Callable[[Any], Any] | None:
    return next((unpack for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), None)


def _is_wide(data: bytes) -> bool:
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data[:2]
