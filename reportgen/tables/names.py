"""Column names: how they are tidied, and how a spec's spelling finds one."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable


def tidy(text: str) -> str:
    """`text` trimmed, with each run of white space and line breaks as one space."""
    return " ".join(text.replace("\ufeff", "").replace("\u200b", "").split())


def fold(text: str) -> str:
    """What is left of `text` once case, padding and Unicode form no longer count."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def find_column(name: str, names: Iterable[str]) -> str | None:
    """The column that `name` means: an exact match, else the only one that folds to the same."""
    names = list(names)
    if name in names:
        return name
    folded = fold(name)
    matches = [other for other in names if fold(other) == folded]
    return matches[0] if len(matches) == 1 else None
