"""Column names: how they are tidied, and how a spec's spelling finds one."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence

from reportgen.tables.table import Kind, Request

_INVISIBLE = dict.fromkeys(map(ord, "\x00\x1a\u00ad\u200b\u200e\u200f\ufeff"))


def tidy(text: str) -> str:
    """`text` trimmed, with each run of white space and line breaks as one space."""
    return " ".join(text.translate(_INVISIBLE).split())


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


def used_names(request: Request, names: Sequence[str]) -> set[str]:
    """The columns, under their own names, in which a fault stops the build."""
    return set(
        filter(None, names if request.uses_all else (find_column(name, names) for name in request.used))
    )


def wanted_names(only: Iterable[str] | None, names: Sequence[str]) -> set[str | None]:
    """The columns to read, under their own names: all of them when `only` is None."""
    return set(names) if only is None else {find_column(name, names) for name in only}


def declared_kinds(request: Request, names: Sequence[str]) -> dict[str, Kind]:
    """The spec's types, under the columns' own names."""
    return {own: kind for name, kind in request.types.items() if (own := find_column(name, names))}
