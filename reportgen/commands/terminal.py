"""Errors, warnings and progress, on standard error. Progress shows only on a terminal."""

from __future__ import annotations

import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from reportgen.errors import ReportgenError, printable
from reportgen.progress import Progress, silent

FINE, WARNED, FAULT = 0, 1, 2  # exit statuses
PATIENCE = 1.5  # seconds before a spinner appears


def report_error(error: ReportgenError) -> None:
    click.echo(click.style("Error: ", "red", bold=True) + printable(str(error)), err=True)


@contextmanager
def working() -> Iterator[Progress]:
    """Also turns warnings into plain lines, and running out of memory into advice."""
    with warnings.catch_warnings(record=True) as caught, _spinner() as progress:
        try:
            yield progress
        except MemoryError:
            raise ReportgenError(
                "Ran out of memory. Use fewer columns or levels, or 'engine: dask'."
            ) from None
    for message in dict.fromkeys(str(each.message) for each in caught if each.category is UserWarning):
        click.echo(f"Warning: {printable(message)}", err=True)


@contextmanager
def _spinner() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    step, done = ["Starting"], threading.Event()

    def spin() -> None:
        if done.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.text import Text

        status: Any
        with Console(stderr=True).status(Text(step[0])) as status:
            while not done.wait(0.1):
                status.update(Text(step[0]))

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield lambda text: step.__setitem__(0, text)
    finally:
        done.set()
        thread.join()
