"""How long work says where it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Progress: TypeAlias = Callable[[str], None]


def silent(step: str) -> None:
    """Progress that goes nowhere."""


_step: ContextVar[tuple[Progress, str]] = ContextVar("step", default=(silent, ""))


@contextmanager
def during(step: str, progress: Progress) -> Iterator[None]:
    """Announce a step. Its tasks may be sent to workers, so they hold no `Progress`, and call `rows_done`."""
    progress(step)
    token = _step.set((progress, step))
    try:
        yield
    finally:
        _step.reset(token)


def rows_done(done: int, rows: int) -> None:
    progress, step = _step.get()
    progress(f"{step}: {done:,} of {rows:,} rows")
