"""Regression reports that a stakeholder can act on and an analyst can check against R."""

from typing import TYPE_CHECKING, Any

from reportgen.errors import ReportgenError
from reportgen.version import __version__

if TYPE_CHECKING:
    from reportgen.api import Report, analyze, load, predict, to_statsmodels

__all__ = ["Report", "ReportgenError", "__version__", "analyze", "load", "predict", "to_statsmodels"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `reportgen --help` starts at once.
    if name in __all__:
        from reportgen import api

        return getattr(api, name)
    raise AttributeError(f"module 'reportgen' has no attribute '{name}'")
