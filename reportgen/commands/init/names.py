"""What a column's name suggests. Only init goes by names, since the analyst sees its guesses."""

from __future__ import annotations

from reportgen.data.clocks import words_in

_RATIOS = {"per", "ppsf", "ratio", "rate", "pct", "share"}
_IDENTIFIERS = set("id pid key index row rownames order no nr serial unnamed code".split())
_SUBJECTS = set(
    "id pid code subject patient person participant customer user employee student household firm company "
    "store shop branch site school class clinic hospital centre center village "
    "cluster team unit plant".split()
)
_PRICES = {"price", "prices", "fare", "fares", "fee", "tariff", "toll"}
_MONEY = {"revenue", "turnover", "spend", "spending", "expenditure", "profit", "price", "cost", "value"}
_QUANTITIES = set("quantity qty units sold demand volume packs tickets passengers riders orders".split())
_AFTERWARDS = {"post", "after"}
_TREATED = {"treat", "treated", "treatment", "pilot"}
_SAMPLING = set(
    "pw pweight sampwt samplewt finalwt perwt hhwt wtmec wtint survey sampling svy fnlwgt".split()
)


def names_outcome(column: str, outcome: str) -> bool:
    """Whether the name is that of a ratio, or holds the outcome's own."""
    words = set(words_in(column))
    return bool(words & _RATIOS) or (bool(words_in(outcome)) and set(words_in(outcome)) <= words)


def share_a_stem(first: str, second: str) -> bool:
    """As wage and lwage do, or price and list_price."""
    one, other = sorted(("".join(words_in(first)), "".join(words_in(second))), key=len)
    return len(one) > 2 and one in other


def names_identifier(column: str) -> bool:
    return bool(_IDENTIFIERS & set(words_in(column)))


def names_subject(column: str) -> bool:
    words = words_in(column)
    return bool(words) and (words[-1] in _SUBJECTS or (words[-1] in _IDENTIFIERS and len(words) > 1))


def names_price(text: str) -> bool:
    return bool(_PRICES & set(words_in(text)))


def names_quantity(column: str) -> bool:
    return bool(_QUANTITIES & set(words_in(column)))


def names_afterwards(text: str) -> bool:
    return bool(_AFTERWARDS & set(words_in(text)))


def names_treated(text: str) -> bool:
    return bool(_TREATED & set(words_in(text)))


def names_money(text: str) -> bool:
    return bool(_MONEY & set(words_in(text)))


def names_sampling_weight(column: str) -> bool:
    return bool(_SAMPLING & {*words_in(column), "".join(words_in(column))})
