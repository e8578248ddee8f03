"""The terms that a report uses. The HTML also explains each where it first occurs in a section."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass

from reportgen.document import Code, Mark, Notes, Number, Panel, ReportTable, Section
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import catalogue, say


def terms(words: Phrases, sections: Sequence[Section]) -> dict[str, str]:
    text = "\n".join(_texts(tuple(sections))).lower()
    confidence = f"{words.results.confidence * 100:g}"
    names = [key.split(".")[1] for key in catalogue() if re.fullmatch(r"glossary\.\w+\.term", key)]
    used = {}
    for name in names:
        term = say(f"glossary.{name}.term", confidence=confidence)
        if _is_word_in(term.lower(), text):
            used[term] = say(f"glossary.{name}.meaning", confidence=confidence)
    return used


def _is_word_in(term: str, text: str) -> bool:
    """The pattern begins with the term itself, which lets the search skip ahead."""
    spelled = re.escape(term)
    return bool(re.search(rf"{spelled}(?<!\w{spelled})(?!\w)", text))


def table(meanings: dict[str, str]) -> ReportTable:
    header = say("appendix.column.term"), say("appendix.column.meaning")
    return ReportTable("glossary", say("glossary.title"), header, tuple(meanings.items()), printed=False)


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, Code | Mark | Notes | Number | Panel):  # none holds the report's own prose
        return
    if isinstance(part, str):
        yield part
    elif isinstance(part, tuple):
        for item in part:
            yield from _texts(item)
    elif is_dataclass(part):
        yield from _texts(tuple(vars(part).values()))
