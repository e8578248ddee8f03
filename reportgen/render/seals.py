"""How a later build knows a file for its own: each report carries a checksum of itself, as a comment.

A format with no known place for a comment has its checksum in a hidden file beside it.
A file that someone has edited, or that only shares a report's name, has no seal that fits it.
"""

from __future__ import annotations

import hashlib
import io
import json
import re
import zipfile
from pathlib import Path

RESULTS = "results.json"
_SUFFIX = ".seal"
_BLANK = b"reportgen seal " + b"0" * 32
_SEAL = re.compile(rb"reportgen seal [0-9a-f]{32}")
_TAIL = 300  # bytes from the end of a file, within which its seal lies
_SAME_BUILD = 60  # seconds


def sealed(name: str, content: bytes) -> dict[str, bytes]:
    """The files to write, by name."""
    if content.startswith(b"PK"):
        with zipfile.ZipFile(packed := io.BytesIO(content), "a") as archive:
            archive.comment = _BLANK
        content = packed.getvalue()
    elif content.startswith(b"%PDF"):
        body, keyword, end = content.rpartition(b"startxref")
        content = body + b"%" + _BLANK + b"\n" + keyword + end
    elif name.endswith(".html"):
        content += b"\n<!-- " + _BLANK + b" -->\n"
    else:
        return sealed_beside(name, content)
    return {name: _with_seal(content, _seal_of(content))}


def sealed_beside(name: str, content: bytes) -> dict[str, bytes]:
    return {name: content, seal_beside(Path(name)).name: _seal_of(content)}


def fits_seal_beside(path: Path) -> bool:
    if not (path.is_file() and seal_beside(path).is_file()):
        return False
    return seal_beside(path).read_bytes() in map(_seal_of, _as_written(path.read_bytes()))


def seal_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}{_SUFFIX}")


def written_by_a_build(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.name == RESULTS:
        return _format_of(path) is not None
    content = path.read_bytes()
    if path.suffix == _SUFFIX:
        return bool(_SEAL.fullmatch(content))
    if seal_beside(path).is_file():
        return fits_seal_beside(path)
    if found := _SEAL.search(content[-_TAIL:]):
        return found[0] in map(_seal_of, _as_written(_with_seal(content, _BLANK)))
    # Reports of format 1 have no seal, and are known by the results that were written with them.
    results = path.with_name(RESULTS)
    return _format_of(results) == 1 and abs(results.stat().st_mtime - path.stat().st_mtime) < _SAME_BUILD


def _as_written(content: bytes) -> tuple[bytes, bytes]:
    """What the file may have been. A checkout on Windows turns each LF into CRLF, which is no edit."""
    return content, content.replace(b"\r\n", b"\n")


def _seal_of(content: bytes) -> bytes:
    return b"reportgen seal " + hashlib.sha256(content).hexdigest()[:32].encode()


def _with_seal(content: bytes, seal: bytes) -> bytes:
    return content[:-_TAIL] + _SEAL.sub(seal, content[-_TAIL:])


def _format_of(results: Path) -> int | None:
    try:
        stored = json.loads(results.read_bytes())
        return stored["format"] if "reportgen" in stored["versions"] else None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
