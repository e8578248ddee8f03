"""A column's name -> a label and a unit for the reader."""

from __future__ import annotations

import re

from reportgen.currency import CURRENCY
from reportgen.tables import Header

# Those that are sure enough to be taken from the end of a name, as in weight_kg.
_UNITS = {"usd": "$", "eur": "€", "gbp": "£", "pct": "%", "percent": "%", "sqft": "sq ft", "m2": "m²"}
_UNITS |= {unit: unit for unit in "mm cm km kg g mg ml lb lbs ft kwh".split()}
_IN_BRACKETS = re.compile(
    rf"{CURRENCY}|[%°‰²³]|\w/\w|(?i:\b(?:{'|'.join(_UNITS)}|per|[mlsht]|in|mi|oz|ha|mph|mpg|hp|[km]?w|ms|ppm|"
    r"(?:sec|second|min|minute|hr|hour|day|week|month|yr|year|mile|metre|meter|acre|ton|tonne|litre|liter|gram|"
    r"unit|point|dollar|euro|pound|thousand|million|billion)s?|feet|inches|people)\b)"
)
_SERIES_CODE = r"[A-Z][A-Z0-9]+(?:\.[A-Z0-9]+){2,}|YR\d{4}"  # the World Bank's, such as SP.POP.TOTL


def label_and_unit(column: str, header: Header) -> tuple[str, str | None]:
    text = re.sub(rf"(?<=\S)\s*[(\[](?:{_SERIES_CODE})[)\]]$", "", header.label or column)
    if re.fullmatch(_SERIES_CODE, text):
        return text, header.unit
    text, unit = _without_unit(text)
    words = re.sub(r"_+|(?<=[A-Za-z])\.(?=[A-Za-z])|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text).split()
    words = [word.lower() if word.istitle() and word.isalpha() and len(word) > 1 else word for word in words]
    return " ".join(words) or column, header.unit or unit


def _without_unit(text: str) -> tuple[str, str | None]:
    """Brackets that hold something else, such as (2019) or (total), stay in the label."""
    if match := re.fullmatch(r"(.+?)\s*[(\[]\s*([^()\[\]]{1,15}?)\s*[)\]]", text):
        if _IN_BRACKETS.search(match[2]):
            return match[1], _UNITS.get(match[2].lower(), match[2])
    elif (match := re.fullmatch(r"(.{2,})[_. ](\w+)", text)) and match[2].lower() in _UNITS:
        return match[1], _UNITS[match[2].lower()]
    return text, None
