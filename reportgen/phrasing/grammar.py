"""Lists, plurals and capitals."""

from __future__ import annotations

import re
from collections.abc import Sequence

_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "feet": "foot"}


def listed(items: Sequence[str], most: int = 6, others: str = "others", last: str = "and") -> str:
    items = list(items)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} {others}"]
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def is_plural(label: str) -> bool:
    """Whether a label names things that are counted, as 'doctor visits' does and 'hours of work' does not."""
    plain = not re.search(r"\b(of|per|in|no|n)\b|[^a-z ]|sales$|earnings$|savings$|[oa]s$", label.lower())
    return plain and singular(label) != label


def singular(plural: str) -> str:
    first, space, last = plural.rpartition(" ")
    if last in _IRREGULAR:
        return first + space + _IRREGULAR[last]
    if re.search(r"(ss|us|is|species|series)$", plural) or len(plural) < 4:
        return plural
    return re.sub(r"(?<=[^aeiouv])ies$", "y", re.sub(r"(ch|sh|x|ss)es$", r"\1s", plural)).removesuffix("s")


def count(n: int, plural: str) -> str:
    return f"{n:,} {singular(plural) if n == 1 else plural}"


def capital(text: str) -> str:
    """With a first capital, unless the first word has its own (pH, mRNA)."""
    return (
        text[:1].upper() + text[1:] if text.partition(" ")[0].isascii() and not text[1:2].isupper() else text
    )


def agree(plural: bool, one: str, several: str) -> str:
    """The form of a word that suits its subject."""
    return several if plural else one


def sentences(*parts: str | None) -> str:
    """Those that are not empty, as a paragraph."""
    return " ".join(part for part in parts if part)
