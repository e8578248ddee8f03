"""The order in which a reader expects labels. It is for display: no reference level depends on it."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from reportgen.tables.types.labels import sort_labels

_MONTHS = "january, february, march, april, may, june, july, august, september, october, november, december"
_WEEKDAYS = "monday, tuesday, wednesday, thursday, friday, saturday, sunday"
_SCALES = (
    "spring, summer, autumn, fall, winter",
    "morning, afternoon, evening, night",
    "first, second, third, fourth, fifth, sixth",
    "none, very low, low, mild, medium, middle, mid, moderate, high, severe, very high",
    "small, medium, large",
    "very poor, very bad, poor, bad, fair, average, good, very good, excellent",
    "never, rarely, seldom, occasionally, sometimes, often, usually, always",
    "strongly disagree, disagree, somewhat disagree, neutral, somewhat agree, agree, strongly agree",
    "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_AMOUNT = re.compile(r"((?:^[-−]|(?<=[(\[])-)?\d+(?:,\d{3})*(?:\.\d+)?) ?(k\b)?")
_BELOW = r"<|≤|\b(?:under|below|less|fewer|younger|up to)\b"
_ABOVE = r">|≥|\+|\b(?:over|above|more|older|plus)\b"
_OF_A_BAND = re.compile(rf"{_AMOUNT.pattern}|{_BELOW}|{_ABOVE}|\b(?:to|than|or|and)\b|\W")


def natural_order(labels: Iterable[str]) -> list[str]:
    """Labels that are merely sorted are put in order. Any other order is the source's own, and stays."""
    return list(_natural_order(tuple(labels)))


@lru_cache(maxsize=256)  # each group of `by` asks about the same labels
def _natural_order(given: tuple[str, ...]) -> list[str]:
    labels = list(given)
    if labels not in (sorted(labels), sort_labels(labels)):
        return labels
    texts = [label.casefold().replace("_", " ") for label in labels]
    places = _in_calendar(texts, _MONTHS) or _in_calendar(texts, _WEEKDAYS) or _on_a_scale(texts)
    places = places or _as_bands(texts)
    if places:  # a label such as "unknown" goes last
        keys: list[tuple] = [places.get(text, (math.inf,)) for text in texts]
    elif any(map(_AMOUNT.search, texts)):
        keys = _by_their_numbers(texts)
    else:
        return labels
    return [labels[i] for i in sorted(range(len(labels)), key=keys.__getitem__)]


def _if_most(places: dict[str, tuple], texts: Sequence[str]) -> dict[str, tuple]:
    return places if 2 * len(places) > len(texts) else {}


def _in_calendar(texts: Sequence[str], names: str) -> dict[str, tuple]:
    """Names such as March, Mar or Mar-24."""
    places: dict[str, tuple] = {}
    for text in texts:
        found = re.fullmatch(r"(\d*)\W*([a-z]{3,})\W*(\d*)", text)
        for place, name in enumerate(names.split(", ")):
            if found and name.startswith(found[2]):
                places[text] = (int(found[3] or 0), int(found[1] or 0), place)
    return _if_most(places, texts)


def _on_a_scale(texts: Sequence[str]) -> dict[str, tuple]:
    best: dict[str, tuple] = {}
    for scale in _SCALES:
        points = scale.split(", ")
        places: dict[str, tuple] = {text: (points.index(text),) for text in texts if text in points}
        best = max(best, places, key=len)
    return _if_most(best, texts)


def _as_bands(texts: Sequence[str]) -> dict[str, tuple]:
    """Amounts such as <25, 25-29 and 30 or more, which differ in no other word."""
    places: dict[str, tuple] = {}
    other_words = set()
    for text in texts:
        if not (amount := _AMOUNT.search(text)):
            continue
        size = float(amount[1].replace(",", "").replace("−", "-"))
        if re.search(r"\d ?k\b", text) and size < 1000:
            size *= 1000
        side = bool(re.search(_ABOVE, text)) - bool(re.search(_BELOW, text))
        places[text] = (size, side)
        other_words.add(_OF_A_BAND.sub("", text).removesuffix("s"))
    if len(other_words - {""}) > 1 or _with_years(list(places)):
        return {}
    return _if_most(places, texts)


def _with_years(texts: Sequence[str]) -> bool:
    """Whether each has one year and some other number, as Q4 2023 has."""
    return all(len(_YEAR.findall(text)) == 1 < len(re.findall(r"\d+", text)) for text in texts)


def _by_their_numbers(texts: Sequence[str]) -> list[tuple]:
    """Room b2 comes before room b10, and Q4 2023 before Q1 2024."""
    keys = []
    dated = _with_years(texts)
    for text in texts:
        pieces = re.split(r"(\d+)", text)
        pieces[1::2] = map(float, pieces[1::2])
        keys.append((_YEAR.findall(text) if dated else [], pieces))
    return keys
