"""Bytes -> text, for specs and data alike."""

from __future__ import annotations

from charset_normalizer import from_bytes

from reportgen.errors import ReportgenError


def decode(raw: bytes, name: str, advice: str = "Save it as UTF-8.") -> tuple[str, str]:
    """The text and its encoding."""
    # The default threshold takes a table dense with £ or ° for garbled text.
    best = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None:
        raise ReportgenError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {advice}")
    return str(best), best.encoding
