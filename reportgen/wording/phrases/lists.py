"""Names in quotes, and in lists."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from reportgen.wording.sentences import say


def quote(text: str) -> str:
    """A phrase with marks of its own gets no more."""
    return text if "“" in text else say("phrases.level.quoted", level=text)


def listed(
    items: Sequence[str], most: int = 6, last: str = "two", separate: bool = False, others: str = "others"
) -> str:
    """'a, b and 3 others'. With `last` as "either", 'a, b or c'. Items to `separate` get semicolons."""
    items = list(items)
    if len(items) > most:
        items = [*items[: most - 1], say(f"phrases.list.{others}", count=len(items) - most + 1)]
    if len(items) < 2:
        return "".join(items)
    if separate or any(", " in item for item in items):
        first = reduce(lambda first, item: say("phrases.list.semicolon", first=first, last=item), items[:-1])
        return say(
            "phrases.list.semicolon_last" if last == "two" else "phrases.list.either",
            first=first,
            last=items[-1],
        )
    first = items[0]
    for item in items[1:-1]:
        first = say("phrases.list.comma", first=first, last=item)
    return say(f"phrases.list.{last}", first=first, last=items[-1])
