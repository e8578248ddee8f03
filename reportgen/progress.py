"""How long work says where it is."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str], None]


def silent(step: str) -> None:
    """Progress that goes nowhere."""
