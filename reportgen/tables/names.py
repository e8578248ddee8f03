"""Column names: how they are tidied, and how a spec's spelling finds one."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from reportgen.tables import packed
from reportgen.tables.table import Request

T = TypeVar("T")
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
    used = own_names(request.used, names)
    if request.uses_all:
        used |= own_names(None, names) - own_names(request.ignored, names)
    return used


def names_to_pack(request: Request, names: Sequence[str], rows: float) -> set[str]:
    if not request.packs_unused or rows < packed.LEAST_ROWS:
        return set()
    return set(names) - used_names(request, names)


def own_names(spelled: Iterable[str] | None, names: Sequence[str]) -> set[str]:
    """Those of `names` that `spelled` means: all of them when it is None."""
    return set(filter(None, names if spelled is None else (find_column(name, names) for name in spelled)))


def by_own_name(values: Mapping[str, T], names: Sequence[str]) -> dict[str, T]:
    """`values`, keyed by the columns' own names in place of the spec's spelling."""
    return {own: value for name, value in values.items() if (own := find_column(name, names))}
