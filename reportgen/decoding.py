"""Bytes -> text, for specs and data alike."""

from __future__ import annotations

import math
from collections.abc import Iterable

from reportgen.errors import ReportgenError

_SET_ENCODING = "Set data.encoding to the file's own, such as cp1251 or shift_jis."


def decode(
    raw: bytes, name: str, advice: str = "Save it as UTF-8.", legacy: str = "cp1252"
) -> tuple[str, str]:
    """The text and its encoding. `legacy` is the one encoding outside Unicode that is considered."""
    from charset_normalizer import from_bytes

    # Any threshold would reject some tables as garbled: those dense with £ or °, for one.
    best = from_bytes(raw, cp_isolation=["utf_8", "utf_16", legacy], threshold=math.inf).best()
    if best is None:
        raise ReportgenError(f"{name} is not text in UTF-8, UTF-16 or {legacy}. {advice}")
    return str(best), best.encoding


def encoding_of(blocks: Iterable[bytes], name: str, expected: str | None) -> str:
    """One encoding for a data file that may not fit in memory: its first block beyond UTF-8 decides."""
    legacy = expected if expected and not expected.lower().startswith("utf") else "cp1252"
    for block in blocks:
        if not block.isascii() and block.decode(errors="ignore").encode() != block:
            return decode(block, name, _SET_ENCODING, legacy)[1]
    return "utf_8"


def as_utf8(data: bytes, encoding: str, name: str) -> bytes:
    if encoding == "utf_8" and data.isascii():
        return data
    try:
        return data.removeprefix(b"\xef\xbb\xbf").decode(encoding).encode()
    except (UnicodeError, LookupError):
        raise ReportgenError(f"{name} is not text in '{encoding}'. {_SET_ENCODING}") from None
