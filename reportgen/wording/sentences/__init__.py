"""Every sentence of a report, as data. README.md here says how to read, change or translate them."""

from __future__ import annotations

import re
import string
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

_QUOTED = re.compile("“([^“”]+)”")


def say(key: str, /, **values: object) -> str:
    """The sentence under `key`, which is a file's name and then the path within it."""
    sentences = catalogue()
    if key not in sentences:  # it has a form for one and a form for several
        key += ".one" if values["count"] == 1 else ".other"
    return _Blanks().vformat(sentences[key], (), values)


def capital(text: str) -> str:
    """With a first capital, unless the first word has its own (pH, µg). A name alone needs no marks."""
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1]
    if text.startswith("“"):
        return "“" + capital(text[1:])
    if not text[:1].isascii() or text[1:2].isupper():
        return text
    return text[:1].upper() + text[1:]


def paragraph(*sentences: str | None) -> str:
    """Those that are not empty, one after another."""
    return " ".join(sentence for sentence in sentences if sentence)


@cache
def catalogue() -> dict[str, str]:
    sentences: dict[str, str] = {}
    for path in Path(__file__).parent.glob("*.toml"):
        sentences.update(_flattened(path.stem, tomllib.loads(path.read_text(encoding="utf-8"))))
    return sentences


def _flattened(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield f"{prefix}.{name}", entry
        else:
            yield from _flattened(f"{prefix}.{name}", entry)


class _Blanks(string.Formatter):
    """{Outcome} is {outcome} with a capital, and a whole number gets its thousands' commas."""

    def get_value(self, key: Any, args: Any, kwargs: Mapping[str, Any]) -> str:
        value = kwargs[key.lower()]
        text = f"{value:,}" if isinstance(value, int) else str(value)
        return capital(text) if key[0].isupper() else text
