"""What a column's name suggests. Only init goes by names, since the analyst sees its guesses."""

from __future__ import annotations

import re
from collections.abc import Iterable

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
_PLACES = {"country", "state", "county", "district"}
_PEOPLE = set("patient person participant respondent employee student pupil customer applicant".split())
_SEXES = {"sex", "gender", "female", "male"}
_PERSONAL = set("race ethnicity married marital salary email dob birthdate surname ssn religion".split())
_WEIGHT = "(weight|wgt|wght|wt)s?"
# Beside the general forms, those of NHANES, the GSS, the ACS and CPS, BRFSS and the ESS.
_SAMPLING_WEIGHT = re.compile(
    rf"(p|samp|sample|sampling|survey|svy|design|per|person|hh|household|fnl|llcp|asec|an|psp){_WEIGHT}"
    r"|pw|finalwt|p?wgtp|wt(mec|int|saf)(yr|prp)?|wtss(all|nr|ps)?|wtfinl|wtsupp"
)
_STRATUM = re.compile(r"(sampling|survey|svy|v|var)?strat(a|um)?(id)?|sdmvstra|ststr")
_SAMPLING_UNIT = re.compile(r"(sdmv|v|var|survey|svy)?psu(id)?|(primary)?samplingunit")
_SURVEY_DETAIL = re.compile(rf"fpc|ssu|dweight|rep(licate)?{_WEIGHT}p?")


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


def names_place(column: str) -> bool:
    return _letters(column) in _PLACES


def names_individual(column: str) -> bool:
    """As id, subject and patient_id do. A class or a product_id may be no more than a category."""
    whose = re.sub(r"(?<=.)(id|no|nr|number)$", "", _letters(column))
    return whose in {"id", "p", "subj", "subject", *_PEOPLE}


def names_sex(column: str) -> bool:
    return _letters(column) in _SEXES


def name_people(columns: Iterable[str]) -> bool:
    """Animals have a sex or an age too, so one of those is not enough."""
    words = {word for column in columns for word in words_in(column)}
    has_sex = bool(words & _SEXES)
    return bool(words & (_PEOPLE | _PERSONAL)) or (has_sex and "age" in words)


def names_sampling_weight(column: str) -> bool:
    return bool(_SAMPLING_WEIGHT.fullmatch(_letters(column)))


def names_weight(column: str) -> bool:
    return bool(re.fullmatch(f"(final)?{_WEIGHT}", _letters(column)))


def names_stratum(column: str) -> bool:
    return bool(_STRATUM.fullmatch(_letters(column)))


def names_sampling_unit(column: str) -> bool:
    return bool(_SAMPLING_UNIT.fullmatch(_letters(column)))


def names_survey_detail(column: str) -> bool:
    return bool(_SURVEY_DETAIL.fullmatch(_letters(column)))


def _letters(column: str) -> str:
    return "".join(words_in(column))
