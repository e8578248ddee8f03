"""The one guard around all that is worked out beside the fit, none of which may stop a build."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TypeVar

from reportgen.errors import ReportgenError

T = TypeVar("T")
D = TypeVar("D")


class SideCalculations:
    """One that fails gives its default, and the report says that it was not judged."""

    def __init__(self) -> None:
        self.failed: list[str] = []

    def attempt(self, name: str, calculate: Callable[[], T], default: D, *, asked: bool = False) -> T | D:
        """Where the spec `asked` for it, a fault in the spec is still the analyst's to mend."""
        try:
            return calculate()
        except ReportgenError:
            if asked:
                raise
        except Exception as error:
            warnings.warn(f"reportgen could not work out {name}: {error!r}", RuntimeWarning, stacklevel=2)
        self.failed.append(name)
        return default
