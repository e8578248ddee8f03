"""Where the templates and fonts are, and the report's colours."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed, and beside it in a checkout.
TEMPLATES = next(
    folder for folder in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if folder.is_dir()
)
FAMILY = "Report Sans"
FONTS = {
    400: TEMPLATES / "fonts" / "ReportSans-Regular.ttf",
    700: TEMPLATES / "fonts" / "ReportSans-Bold.ttf",
}

CHART_WIDTHS = {"full": 492.0, "phone": 280.0, "half": 240.0, "third": 158.0}  # in points

INK, MUTED, FAINT, RULE, WARM = "#1b2430", "#56616e", "#8a95a1", "#dde2e8", "#b85400"
GREY, PANEL = "#b3bcc8", "#f2f5f8"  # of a bar that is not stressed, and behind a box
STATUS_COLOURS = {
    "fine": "#17704a",
    "unknown": MUTED,
    "noted": "#3d5a80",
    "caution": "#945600",
    "open": "#5f3fa3",
    "problem": "#b3261e",
}


def legible(colour: str) -> str:
    """The colour, darkened if need be until it can be read on white."""
    channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    while sum(w * c**2.2 for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True)) > 0.14:
        channels = [channel * 0.95 for channel in channels]
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)
