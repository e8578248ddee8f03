"""Regression reports that a stakeholder can act on and an analyst can check against R."""

from reportgen.errors import ReportgenError

__all__ = ["ReportgenError"]
