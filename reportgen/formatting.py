"""Numbers and lists as a reader sees them. Digits follow precision."""

from __future__ import annotations

import datetime
import math
import re
from collections.abc import Sequence
from decimal import Decimal

from reportgen.results import Variable

NONE = "–"
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₪₫₺₱₦₽]")


def places_for(size: float, digits: int) -> int:
    """The decimal places that give a number of this size so many significant digits."""
    if not size or not math.isfinite(size):
        return 0
    return digits - 1 - int(f"{size:.{digits - 1}e}".partition("e")[2])


def number(value: float, digits: int = 3, places: int | None = None, signed: bool = False) -> str:
    if not math.isfinite(value):
        return NONE
    places = places_for(value, digits) if places is None else places
    value = round(value, places)
    size = abs(value)
    if not size:
        return "0"
    if 1e-6 <= size < 1e15:
        text = f"{Decimal(repr(float(size))):,.{max(places, 0)}f}"
    else:
        text = f"{size:.{min(max(places - places_for(size, 1), 0), 14)}e}".replace("e-", "e−").replace(
            "e+", "e"
        )
    return ("−" if value < 0 else "+" * signed) + text


def figure(value: float, digits: int = 4) -> str:
    """For the analyst's tables: whole numbers are never rounded away."""
    return number(value, places=max(places_for(value, digits), 0 if abs(value) < 1e15 else -400))


def trimmed(text: str) -> str:
    return re.sub(r"(\.\d*?[1-9])0+(?!\d)|\.0+(?!\d)", lambda match: match[1] or "", text)


def with_unit(text: str, unit: str | None) -> str:
    if not unit or text == NONE:
        return text
    if _CURRENCY.fullmatch(unit):
        sign = text[0] if text[0] in "+−" else ""
        return sign + unit + text.removeprefix(sign)
    return text + unit if unit == "%" else f"{text}\u00a0{unit}"


def is_attached(unit: str | None) -> bool:
    """Whether a unit is short enough to stand on every number of an axis or a table."""
    return bool(unit and (unit == "%" or _CURRENCY.fullmatch(unit)))


def _scaled(
    value: float, variable: Variable, error: float, digits: int, signed: bool, anchor: float | None = None
) -> str:
    """`anchor` is the estimate, where `value` is an end of its range and must be rounded alike."""
    factor = 100 if variable.kind == "share" else 1
    value, error = value * factor, error * factor
    places = places_for(value, digits)
    if error > 0 or anchor is not None:
        size = abs(value if anchor is None else anchor * factor)
        # As far as the margin's first digit, or its second where it is the larger; two to four digits in all.
        places = places_for(error, 2) if size < 3 * error else max(places_for(error, 1), places_for(size, 2))
        places = min(places if error > 0 else 99, places_for(max(size, error), 4))
    if places == 1 and _CURRENCY.fullmatch(variable.unit or ""):
        places = 2
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= abs(value) < 1e15:
            shown = number(value / size, places=places + round(math.log10(size)), signed=signed)
            return f"{shown}\u00a0{word}"
    return number(value, places=places, signed=signed)


def is_year(variable: Variable) -> bool:
    return 1000 <= variable.low <= variable.high <= 2200 and variable.whole and not variable.unit


def level(
    value: float | str, variable: Variable, error: float = 0.0, unit: bool = True, exact: bool = False
) -> str:
    """A value that the variable can take. `exact` is for one that was given or observed."""
    if isinstance(value, str):
        return value
    if variable.kind == "date":
        return date(value)
    if is_year(variable) and math.isfinite(value):
        return f"{value:.0f}"  # with no comma
    # Enough digits to tell this value from its neighbours, as for a latitude.
    digits = max(3, places_for(variable.sd, 2) - places_for(value, 1) + 1) if variable.sd > 0 else 3
    text = _scaled(value, variable, error, min(digits, 12), signed=False)
    if exact and variable.kind != "share":
        text = re.sub(
            r"(?<=\.\d)$",
            "0" * bool(_CURRENCY.fullmatch(variable.unit or "")),
            trimmed(figure(value, digits + 2)),
        )
    elif variable.whole and not error and not value * 2 % 1:
        text = trimmed(text)
    shown = "%" if variable.kind == "share" else variable.unit
    return with_unit(text, shown if unit or is_attached(shown) else None)


def gap(
    value: float,
    variable: Variable,
    error: float = 0.0,
    signed: bool = False,
    unit: bool = True,
    digits: int = 2,
    anchor: float | None = None,
) -> str:
    """A difference between two of the variable's values. `error` is its margin."""
    shown = gap_unit(variable)
    text = _scaled(value, variable, error, digits, signed, anchor)
    return with_unit(text, shown if unit or is_attached(shown) else None)


def gap_unit(variable: Variable) -> str | None:
    if variable.kind == "share" or variable.unit == "%":
        return "percentage points"
    return "days" if variable.kind == "date" else variable.unit


def percent(share: float, signed: bool = False, margin: float = 0.0) -> str:
    """12%, 3.4% or 0.05%, and never 100% for what is less."""
    value = 100 * share
    if 99.5 <= value < 100:
        return f"{min(value, 99.9):.1f}%"
    places = min(max(places_for(value, 2), 0), max(places_for(value, 1), 1))
    if margin > 0:
        places = min(max(places, places_for(100 * margin, 1)), max(places_for(value, 4), 0))
    return with_unit(trimmed(number(value, places=min(places, 6), signed=signed)), "%")


def p_value(p: float) -> str:
    return NONE if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def fixed(value: float, places: int = 3) -> str:
    """A ratio such as R², in a column of its like."""
    if not math.isfinite(value) or abs(value) > 1e6 or 0 < abs(value) < 0.5 * 10**-places:
        return number(value, 1 + (abs(value) > 1)) if not abs(value) < 1e-9 else "0"
    return f"{value:,.{places}f}".replace("-", "−") if value else "0"


def date(days: float) -> str:
    if not -700_000 < days < 2_900_000:
        return NONE
    day = datetime.date(1970, 1, 1) + datetime.timedelta(days=days)
    return f"{day.day} {day:%b %Y}"


def listed(items: Sequence[str], most: int = 6, others: str = "others", last: str = "and") -> str:
    items = list(items)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} {others}"]
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def singular(plural: str) -> str:
    if plural in (
        irregular := {"people": "person", "children": "child", "men": "man", "women": "woman", "feet": "foot"}
    ):
        return irregular[plural]
    if re.search(r"(ss|us|is|species|series)$", plural) or len(plural) < 4:
        return plural
    return re.sub(r"(?<=[^aeiouv])ies$", "y", re.sub(r"(ch|sh|x|ss)es$", r"\1s", plural)).removesuffix("s")


def count(n: int, plural: str) -> str:
    return f"{n:,} {singular(plural) if n == 1 else plural}"


def capital(text: str) -> str:
    """With a first capital, unless the first word has its own (pH, mRNA)."""
    return (
        text[:1].upper() + text[1:] if text.partition(" ")[0].isascii() and not text[1:2].isupper() else text
    )
