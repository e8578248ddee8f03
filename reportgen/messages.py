"""What the readers and the analysis have to say, as a key of the catalogue and the facts for its blanks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

Fact: TypeAlias = str | int | tuple[str, ...]  # a tuple is worded as a list

# An underscore, or a dot between two words. Those of 2.5, U.S. and example.com are no word breaks.
_WORD_BREAK = re.compile(
    r"_+|(?<=[^\W\d_])\.(?=\d)|(?<=\w\w)\.(?=[^\W\d_])(?!(com|org|net)\b)|(?<=\w)\.(?=[^\W\d_]{2})(?!(com|org|net)\b)"
)


class Message(str):
    """Stands wherever Results hold a text, until wording/finish.py puts its sentence there.

    Meanwhile it reads as `notation`, such as log(price), or else as its key and facts. So it can be
    compared, or be a key of a dict. Join it to other text only as a fact of another Message.
    """

    key: str
    facts: dict[str, Fact]

    def __new__(cls, key: str, notation: str | None = None, /, **facts: Fact) -> Message:
        message = super().__new__(cls, notation or f"{key} {facts}")
        message.key = key
        message.facts = facts
        return message

    def with_facts(self, **facts: Fact) -> Message:
        return Message(self.key, **self.facts, **facts)

    def __str__(self) -> str:
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.key, self[:]


def first_few(items: Iterable[str], most: int) -> tuple[str, ...]:
    """A list as a fact, which ends with the number of those left out."""
    items = tuple(items)
    if len(items) <= most:
        return items
    return *items[:most], Message("notes.more", count=len(items) - most)


def in_quotes(labels: Iterable[str], most: int = 5) -> tuple[str, ...]:
    return first_few((Message("notes.quoted", text=label[:80]) for label in labels), most)


def spaced(name: str) -> str:
    """A column's name or a level as a reader sees it: n.visits is 'n visits'."""
    if isinstance(name, Message):
        return name
    return " ".join(_WORD_BREAK.sub(" ", name).split()) or name
