"""What a column's name says about it."""

from __future__ import annotations

import re

_RATIOS = {"per", "ppsf", "ratio", "rate", "pct", "share"}


def words_in(column: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.replace("/", " per ")).lower())


def names_outcome(column: str, outcome: str) -> bool:
    """Whether the name is that of a ratio, or holds the outcome's own."""
    words = set(words_in(column))
    return bool(words & _RATIOS) or (bool(words_in(outcome)) and set(words_in(outcome)) <= words)
