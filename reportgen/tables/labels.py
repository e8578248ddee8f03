"""The labels of a category: their spelling and their order."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

_YES = {"yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "wahr", "vrai", "verdadero"}
_NO = {"no", "n", "false", "f", "nein", "nee", "non", "não", "falsch", "faux", "falso"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def label_of(value: object) -> str:
    """The label for a number or a boolean that is used as a category: 6.0 is "6"."""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return str(value)


def as_flag(labels: Iterable[str]) -> list[bool] | None:
    """Which of the labels mean yes, or None unless each one means yes or no."""
    words = [label.casefold() for label in labels]
    if not words or not all(word in _YES or word in _NO for word in words):
        return None
    return [word in _YES for word in words]


def sort_labels(labels: Iterable[str]) -> list[str]:
    """No before yes, numbers by size, and words as R sorts them in an English locale."""
    labels = list(labels)
    if (flags := as_flag(labels)) is not None:
        return [label for _, label in sorted(zip(flags, labels, strict=True))]
    if all(_NUMBER.fullmatch(label) for label in labels):
        return sorted(labels, key=lambda label: (float(label), label))
    return sorted(labels, key=_collation)


def _collation(label: str) -> tuple[str, str, str]:
    """Letters decide first, then accents, then case with the small letter first."""
    folded = letters = label.casefold()
    if not folded.isascii():
        letters = "".join(c for c in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(c))
    return letters, folded, label.swapcase()
