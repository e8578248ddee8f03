"""Numbers as a reader sees them. Digits follow precision."""

from __future__ import annotations

import datetime
import math
import re
from decimal import Decimal

from reportgen.currency import CURRENCY_SIGN
from reportgen.results import Range, Variable
from reportgen.rounding import places_for
from reportgen.wording.sentences import catalogue, say

NONE = "–"
_CURRENCY = re.compile(CURRENCY_SIGN)
_MONEY = re.compile(rf"({CURRENCY_SIGN})(k|m|bn| (?:thousand|million|billion))?s?")
_MONEY_IN_LOTS = re.compile(rf"({CURRENCY_SIGN})'?(000|10*(?:,000)*)(k)?s?")
_FIGURE = re.compile(r"([+−]?)([\d,]+(?:\.\d+)?)")
_YEAR = re.compile(r"(?<!per )(year(?!ly|s\b)|\byr)|\b(built|born|founded|vintage|season|cohort)$")


def number(value: float, digits: int = 3, places: int | None = None, signed: bool = False) -> str:
    if not math.isfinite(value):
        return NONE
    places = places_for(value, digits) if places is None else places
    value = round(float(f"{value:.14g}"), places)  # a half rounds one way, whichever sum it came from
    size = abs(value)
    if not size:
        return "0"
    if 1e-9 <= size < 1e15:
        text = f"{Decimal(repr(float(size))):,.{max(places, 0)}f}"
    else:
        text = f"{size:.{min(max(places - places_for(size, 1), 0), 14)}e}".replace("e-", "e−").replace(
            "e+", "e"
        )
    return ("−" if value < 0 else "+" if signed else "") + text


def figure(value: float, digits: int = 4) -> str:
    """For the analyst's tables: a whole number keeps its digits, up to ten of them."""
    if 1e10 <= abs(value) < math.inf:
        return f"{value:.{digits - 1}e}".replace("e+", "e").replace("-", "−")
    return number(value, places=max(places_for(value, digits), 0))


def trimmed(text: str) -> str:
    return re.sub(r"(\.\d*?[1-9])0+(?!\d)|\.0+(?!\d)", lambda match: match[1] or "", text)


def with_unit(text: str, unit: str | None, unrounded: float = 1) -> str:
    if not unit or text == NONE:
        return text
    if money := _MONEY.fullmatch(unit):
        sign = text[0] if text[0] in "+−" else ""
        return sign + money[1] + text.removeprefix(sign) + (money[2] or "").replace(" ", "\u00a0")
    if in_money := _multiplied_out(text, unit):
        return in_money
    if unit[0].isdigit() or _CURRENCY.match(unit):  # such as "100 km"
        return f"{text}\u00a0×\u00a0{unit}" if re.search(r"\d", unit) else f"{text}\u00a0{unit}"
    unit = re.sub(r"^(hundred|thousand|million|billion)s$", r"\1", unit)
    if unsigned(text) == "1" and (singular := _singular(unit)):
        unit = singular
    elif unsigned(text) == "1" and re.search(r"[^\W\d_]{3,}s\b", unit.partition(" per ")[0]):
        text = text.removesuffix("1") + number(abs(unrounded), places=1)  # which takes the plural
    return text + unit if unit.startswith("%") else f"{text}\u00a0{unit}"


def _multiplied_out(text: str, unit: str) -> str | None:
    """581,000 in "$000" is $581 million, and 3 in "$10k" is $30,000."""
    money, figure = _MONEY_IN_LOTS.fullmatch(unit), _FIGURE.fullmatch(text)
    if not (money and figure):
        return None
    lot = Decimal(money[2].replace(",", "")) or 10 ** len(money[2])
    value = Decimal(figure[2].replace(",", "")) * lot * (1000 if money[3] else 1)
    places = -int(value.normalize().as_tuple().exponent)
    return figure[1] + money[1] + _shown(float(value), places, money[1], signed=False)


def _singular(unit: str) -> str | None:
    """Also of the part before 'per', as in 'miles per hour'."""
    counted, per, rest = unit.partition(" per ")
    singular = catalogue().get(f"phrases.singular.{counted}")
    return singular and singular + per + rest


def is_known_unit(word: str) -> bool:
    return _singular(word) is not None


def unsigned(text: str) -> str:
    return text.lstrip("+−")


def is_plain_unit(unit: str | None) -> bool:
    """Whether an amount of it can be followed by 'of', as 100 sq ft or $1,000 can."""
    return bool(unit and (is_attached(unit) or re.fullmatch(r"(?!per )[^\W\d_]+([ ²³][^\W\d_]*)?", unit)))


def is_attached(unit: str | None) -> bool:
    """Whether a unit is short enough to stand on every number of an axis or a table."""
    return bool(unit and (unit == "%" or _CURRENCY.fullmatch(unit)))


def _shown(value: float, places: int, unit: str | None, signed: bool) -> str:
    if places == 1 and _CURRENCY.fullmatch(unit or ""):  # money has two decimals, or none
        places = 0 if abs(value) >= 30 else 2
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= abs(value) < 1e15 and not _MONEY_IN_LOTS.fullmatch(unit or ""):  # until multiplied out
            scaled = number(value / size, places=places + round(math.log10(size)), signed=signed)
            return say(f"phrases.number.{word}", number=scaled)
    return number(value, places=places, signed=signed)


def places_within(known: Range, factor: float = 1, unit: str | None = None) -> int:
    """For an estimate and the ends of its range alike."""
    size, margin = abs(known.estimate) * factor, (known.high - known.low) / 2 * factor
    places = places_for(size, 3)
    if margin > 0:
        # As far as the margin's first digit, or its second where it is large; two to four digits in all.
        places = (
            places_for(margin, 2) if size < 3 * margin else max(places_for(margin, 1), places_for(size, 2))
        )
        places = min(places, places_for(max(size, margin), 4))
    if factor == 100:  # or 6% would print as 10%, and 370% as 400%, which the plain figures would belie
        places = max(places, min(places_for(size, 2), 0))
    if places == 1 and _CURRENCY.fullmatch(unit or ""):
        places = 2 if size < 30 or 0 < margin < 1 else 0  # where whole units would make the two ends alike
    return places


def within(value: float, known: Range, factor: float = 1, unit: str | None = None) -> str:
    """An estimate or an end of its range, with its sign."""
    places = places_within(known, factor, unit)
    if value and not round(value, places):  # an end that just clears zero, or just fails to, must show which
        places = min(places_for(value, 1), places + 2)
    return _shown(value, places, unit, signed=True)


def share_within(share: float, known: Range) -> str:
    """As `within`, but a fall that leaves something is never rounded to −100%."""
    text = within(100 * share, known, 100)
    if -1 < share < 0 and trimmed(text) == "−100":
        text = number(100 * share, places=places_for(100 * (1 + share), 1))
    return with_unit(text, "%")


def estimate(value: float, known: Range, variable: Variable, unit: bool = True) -> str:
    factor = _factor(variable)
    text = within(value * factor, known, factor, variable.unit)
    return _with(text, value * factor, gap_unit(variable), unit)


def _factor(variable: Variable) -> int:
    return 100 if variable.kind == "share" else 1


def is_on_every_figure(unit: str | None) -> bool:
    """Whether a figure keeps its unit even where a heading could give it."""
    return is_attached(unit) or any(money.fullmatch(unit or "") for money in (_MONEY, _MONEY_IN_LOTS))


def _with(text: str, value: float, unit: str | None, wanted: bool) -> str:
    return with_unit(text, unit if wanted or is_on_every_figure(unit) else None, value)


def is_year(variable: Variable) -> bool:
    """The name must say so too: rents and chess ratings lie in the same range."""
    if not (1000 <= variable.low <= variable.high <= 2200 and variable.whole):
        return False
    if variable.unit:
        is_recent = 1800 <= variable.low <= variable.high <= 2100  # as no age or duration is
        return variable.unit == say("phrases.unit.years") and (
            is_recent or "year" in variable.label.lower().split()
        )
    names = (re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", each) for each in (variable.name, variable.label))
    return any(_YEAR.search(name.lower()) for name in names)


def could_be_a_year(variable: Variable) -> bool:
    """Whatever its name. Any such number reads well without a comma."""
    return not variable.unit and 1000 <= variable.low <= variable.high <= 2200


def is_time(variable: Variable) -> bool:
    return variable.kind == "date" or is_year(variable)


def level(value: float | str, variable: Variable, unit: bool = True, exact: bool = False) -> str:
    """A value that the variable can take. `exact` is for one that was given or observed."""
    if isinstance(value, str):
        return value
    if variable.kind == "date":
        return date(value)
    if math.isfinite(value) and is_year(variable):
        return f"{value:.0f}"  # with no comma
    if math.isfinite(value) and exact and could_be_a_year(variable):
        return f"{value:.7g}"
    if variable.kind == "share":
        return _chance(value)
    # Enough places to tell this value from its neighbours, as for a latitude.
    places = min(
        max(places_for(value, 3), places_for(variable.sd, 2) if variable.sd > 0 else -400),
        places_for(value, 12),
    )
    if (
        variable.low < 0 < variable.sd and not exact
    ):  # where zero is no end, a value near it is no more precise
        places = min(places, places_for(variable.sd, 3))
    if exact and abs(value) < 1e10:
        text = _exactly(value, places + 2, variable.unit)
    else:
        text = _shown(value, places, variable.unit, signed=False)
        text = trimmed(text) if variable.whole and not value * 2 % 1 else text
    return _with(text, value, variable.unit, unit)


def _chance(value: float) -> str:
    if value < -1e-9:
        return say("phrases.number.under_nothing")
    return say("phrases.number.over_all") if value > 1 + 1e-9 else percent(max(value, 0))


def one_step(size: float, variable: Variable) -> str:
    """For after 'each': '10 years', but 'year' and not '1 year'."""
    if variable.kind == "date" and size == 365.25:
        return str(_singular(say("phrases.unit.years")))
    if size == 1 and (singular := _singular(gap_unit(variable) or "")):
        return singular
    if size == 1 and re.match(r"(hundred|thousand|million|billion) ", variable.unit or ""):
        return str(variable.unit)
    return step(size, variable)


def step(size: float, variable: Variable) -> str:
    if variable.kind == "date" and size == 365.25:
        return with_unit("1", say("phrases.unit.years"))
    return with_unit(_exactly(size, places_for(size, 6), variable.unit), gap_unit(variable))


def _exactly(value: float, places: int, unit: str | None) -> str:
    text = trimmed(number(value, places=max(places, 0)))
    return f"{text}0" if re.search(r"\.\d$", text) and _CURRENCY.fullmatch(unit or "") else text


def gap(value: float, variable: Variable, signed: bool = False, unit: bool = True, digits: int = 2) -> str:
    """A difference between two of the variable's values."""
    value *= _factor(variable)
    text = _shown(value, places_for(value, digits), variable.unit, signed)
    return _with(text, value, gap_unit(variable), unit)


def gap_unit(variable: Variable) -> str | None:
    if variable.kind == "share" or variable.unit == "%":
        return say("phrases.unit.points")
    if variable.kind == "date":
        return say("phrases.unit.days")
    return say("phrases.unit.years") if is_year(variable) else variable.unit


def percent(share: float, signed: bool = False) -> str:
    """12%, 3.4% or 0.05%, and never 100% for what is less."""
    value = 100 * share
    if 99.5 <= value < 100 and not signed:
        return f"{min(value, 99.9):.1f}%"
    if -100 < value <= -99.5:
        return with_unit(number(value, places=places_for(100 + value, 1)), "%")
    places = min(max(places_for(value, 2), 0), max(places_for(value, 1), 1), 6)
    return with_unit(trimmed(number(value, places=places, signed=signed)), "%")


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
    month = say("phrases.number.months").split()[day.month - 1]
    return say("phrases.number.date", day=day.day, month=month, year=str(day.year))
