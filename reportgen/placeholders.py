"""The placeholders that the analyst's own words may hold, such as {estimate}."""

from __future__ import annotations

import re
from collections.abc import Mapping

ALWAYS = ("n", "rows", "outcome", "date")
FIGURES = ("estimate", "low", "high", "size", "difference", "range")
OF_THE_ANSWER = ("focus", "comparison", *FIGURES)

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def placeholders_in(text: str) -> list[str]:
    return [match[1] for match in _PLACEHOLDER.finditer(text) if match[1] is not None]


def fill(text: str, figures: Mapping[str, str]) -> str:
    """A doubled brace stands for itself. A stored report may hold other braces, and they stay."""

    def filled(match: re.Match[str]) -> str:
        return match[0][0] if match[1] is None else figures.get(match[1], match[0])

    return _PLACEHOLDER.sub(filled, text)
