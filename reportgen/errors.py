"""The one exception for faults in the user's input, and the hints that go into its message."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class ReportgenError(Exception):
    """A fault in the spec, the data or the output folder: where it is, what it is, how to mend it."""

    def __init__(self, message: str, plainly: str | None = None) -> None:
        """`plainly` is a Message for a report's reader, where the fault stops only one group of `by`."""
        super().__init__(message)
        self.plainly = plainly


class NoPangoError(ReportgenError):
    """The system libraries that draw a PDF's text are missing."""


class TooFewRowsError(ReportgenError):
    """There are no more rows than coefficients."""


def printable(text: str) -> str:
    """Without control characters, which would steer a terminal or break an XML file."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any ReportgenError raised inside."""
    try:
        yield
    except ReportgenError as error:
        raise type(error)(f"{place}: {error}", error.plainly) from None


def quoted(values: Iterable[object], most: int = 12) -> str:
    """'a', 'b' and 3 more: a list short enough for a message."""
    values = list(values)
    shown = ", ".join(f"'{str(value)[:80]}'" for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """The nearest valid name, or the valid names when none is near."""
    by_folded = {name.casefold(): name for name in valid}
    near = difflib.get_close_matches(wrong.casefold(), by_folded, n=1)
    if near:
        return f"Did you mean '{by_folded[near[0]]}'?"
    return f"Choose from {quoted(by_folded.values(), most=20)}."


def missing_extra(feature: str, extra: str) -> ReportgenError:
    """The error for a feature whose optional library is not installed."""
    return ReportgenError(
        f"{feature} needs the '{extra}' extra. In reportgen's folder, run: pip install \".[{extra}]\""
    )
