"""init's two questions, for an analyst at a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

import click

from reportgen.errors import ReportgenError, printable, quoted

T = TypeVar("T")
MOST_SHOWN = 40


def show_columns(columns: Iterable[str]) -> None:
    click.echo(printable(f"The columns are {quoted(columns, MOST_SHOWN)}."), err=True)


def ask(question: str, guess: str | None, attempt: Callable[[str], T]) -> T:
    """Again and again, until an answer will do."""
    shown = f"{question} [{guess}]" if guess else question
    while True:
        answer = click.prompt(printable(shown), guess, show_default=False, err=True)
        try:
            return attempt(answer.strip())
        except ReportgenError as error:
            click.echo(printable(str(error)), err=True)
