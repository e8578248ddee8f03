"""What a column's name says about it. A name is only ever a hint beside the column's values."""

from __future__ import annotations

import re

_RATIOS = {"per", "ppsf", "ratio", "rate", "pct", "share"}
_IDENTIFIERS = set("id pid key index row rownames order no nr serial unnamed code".split())
_SUBJECTS = set(
    "id pid code subject patient person participant customer user employee student household firm company "
    "store shop branch site school class clinic hospital centre center village "
    "cluster team unit plant".split()
)
_TIMES = set(
    "date time t period year yr quarter qtr month week wk day hour wave season jahr année año ano".split()
)
_CYCLES = {"quarter": 4, "qtr": 4, "month": 12, "day": 31, "hour": 24, "season": 4}
_AFTER = re.compile(r"post|after|^af|period|time|wave|year|later|follow")
_PRICES = {"price", "prices", "fare", "fares", "fee", "tariff", "toll"}
_MONEY = {"revenue", "turnover", "spend", "spending", "expenditure", "profit", "price", "cost", "value"}
_SAMPLING = set(
    "pw pweight sampwt samplewt finalwt perwt hhwt wtmec wtint survey sampling svy fnlwgt".split()
)


def words_in(column: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.replace("/", " per ")).lower())


def names_outcome(column: str, outcome: str) -> bool:
    """Whether the name is that of a ratio, or holds the outcome's own."""
    words = set(words_in(column))
    return bool(words & _RATIOS) or (bool(words_in(outcome)) and set(words_in(outcome)) <= words)


def share_a_stem(first: str, second: str) -> bool:
    """As wage and lwage do, or price and list_price."""
    one, other = sorted(("".join(words_in(first)), "".join(words_in(second))), key=len)
    return len(one) > 2 and one in other


def names_a_log(column: str) -> bool:
    return bool({"log", "ln", "logged"} & set(words_in(column)))


def names_identifier(column: str) -> bool:
    return bool(_IDENTIFIERS & set(words_in(column)))


def names_subject(column: str) -> bool:
    words = words_in(column)
    return bool(words) and (words[-1] in _SUBJECTS or (words[-1] in _IDENTIFIERS and len(words) > 1))


def names_time(column: str) -> bool:
    words = set(words_in(column))
    return bool(words & _TIMES) and not words & {"per", "built", "birth", "born"}


def names_cycle(column: str, highest: float) -> bool:
    """A month of the year, and the like, comes round again and so does not order the rows."""
    return any(highest <= _CYCLES.get(word, 0) for word in words_in(column))


def names_afterwards(column: str) -> bool:
    return bool(_AFTER.search(column.lower()))


def names_price(text: str) -> bool:
    return bool(_PRICES & set(words_in(text)))


def names_money(text: str) -> bool:
    return bool(_MONEY & set(words_in(text)))


def names_sampling_weight(column: str) -> bool:
    return bool(_SAMPLING & {*words_in(column), "".join(words_in(column))})
