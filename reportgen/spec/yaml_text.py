"""YAML text -> plain data and the line of each key.

Built from the parser's events, so that limits hold before anything expands, tags do nothing,
and every scalar stays text until its key says what it is (`no` is a label, `010` a code).
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from reportgen.errors import ReportgenError
from reportgen.spec.keys import KeyPath

MAX_DEPTH = 12
MAX_VALUES = 50_000
MAX_CHARACTERS = 2_000_000
_QUOTING = (
    "Check the indentation (spaces, not tabs), and put a value in quotes if it holds ': ' or ' #', "
    "or starts with a quote, a backtick or one of % * & [ {."
)


def read_yaml(text: str, name: str) -> tuple[Any, dict[KeyPath, int]]:
    reader = _Reader(YAML(typ="safe", pure=True).parse(text), name)
    try:
        documents = [found for found in reader.documents() if found is not None]
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise ReportgenError(f"{name}, line {mark.line + 1}: {error.problem}. {_QUOTING}") from None
    except (YAMLError, AssertionError):  # an unknown %YAML version is an assertion
        raise ReportgenError(f"{name} is not YAML text. Save it as plain text.") from None
    if len(documents) > 1:
        raise ReportgenError(f"{name} holds several documents, parted by '---'. Keep one spec to a file.")
    return (documents or [None])[0], reader.lines


class _Reader:
    def __init__(self, stream: Iterator[Any], name: str) -> None:
        self.stream, self.name = stream, name
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.characters = 0

    def documents(self) -> Iterator[Any]:
        for event in self.stream:
            if isinstance(event, events.NodeEvent):
                yield self.value(event, ())

    def fault(self, event: Any, what: str) -> ReportgenError:
        return ReportgenError(f"{self.name}, line {event.start_mark.line + 1}: {what}")

    def value(self, event: Any, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH:
            raise self.fault(event, f"the nesting is past the limit of {MAX_DEPTH} levels.")
        self.lines.setdefault(path, event.start_mark.line + 1)
        values, characters = self.values, self.characters
        self.values += 1
        found: Any
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.fault(event, f"the alias *{event.anchor} has no anchor above it. {_QUOTING}")
            found, more_values, more_characters = self.anchors[event.anchor]
            self.values += more_values
            self.characters += more_characters
        elif isinstance(event, events.ScalarEvent):
            found = None if not event.style and event.value in ("", "~", "null") else event.value
            self.characters += len(event.value)
        elif isinstance(event, events.SequenceStartEvent):
            found = [self.value(item, (*path, i)) for i, item in enumerate(self.children())]
        else:
            found = self.mapping(path)
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise self.fault(event, f"with its aliases expanded, the spec is past the limit of {limits}.")
        if event.anchor:
            self.anchors[event.anchor] = found, self.values - values, self.characters - characters
        return found

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield event

    def mapping(self, path: KeyPath) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for event in self.children():
            if not isinstance(event, events.ScalarEvent):
                raise self.fault(event, f"a key must be plain text. {_QUOTING}")
            key = event.value.strip()
            if key in found:
                first = self.lines[*path, key]
                raise self.fault(event, f"'{key}' is given twice (first on line {first}). Keep one.")
            self.lines[*path, key] = event.start_mark.line + 1
            found[key] = self.value(next(self.stream), (*path, key))
            if key == "accent" and found[key] is None:
                raise self.fault(event, 'an unquoted # starts a comment. Write accent: "#0b5cad".')
        merged = found.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            found = (defaults if isinstance(defaults, dict) else {"<<": defaults}) | found
        return found


def as_yaml(text: str, inline: bool = False) -> str:
    """The text as a YAML value, in quotes only where it needs them. `inline` is for within {braces}."""
    awkward = r": | #|[:\s]$|[\x00-\x1f]|^null$" + (r"|[,?\[\]{}]" if inline else "")
    plain = re.match(r"[\w$€£./]", text) and not re.search(awkward, text)
    return text if plain else json.dumps(text, ensure_ascii=False)
