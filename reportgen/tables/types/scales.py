"""Labels that stand for numbers: yes and no, and the points of a rating scale."""

import re
from collections.abc import Collection

from reportgen.tables.types.labels import NO_ANSWER, as_flag

_LETTER = "[A-Za-zÀ-я]"
_MARKED = (
    re.compile(rf"\(?(?P<score>-?\d+)(?: ?[-–=:] ?|[.)] | \()(?P<words>{_LETTER}.*)"),  # 2 - Fair
    re.compile(rf"(?P<words>{_LETTER}.*) \((?P<score>-?\d+)\)"),  # Fair (2)
)
_UNMARKED = re.compile(rf"(?P<score>[-+]?\d+) (?P<words>{_LETTER}\D*)")  # 2 Fair, but also 2 kg
_WHOLE = re.compile(r"[-+]?\d+")
_LONGEST_SCALE = 100


def scores(labels: Collection[str], stored: Collection[float]) -> dict[str, str]:
    """The number for each label of a column that the spec calls a number. `stored` are its other cells."""
    if flags := as_flag(labels):
        return {label: str(int(flag)) for label, flag in zip(labels, flags, strict=True)}
    return scale_points(labels, stored) or _answers(_points(labels, _MARKED))


def scale_points(labels: Collection[str], stored: Collection[float]) -> dict[str, str]:
    """The number for each worded point, if the column is a scale with words at both its ends.

    Each point has words of its own, whereas a unit comes with many numbers.
    """
    points = _points(labels, (*_MARKED, _UNMARKED))
    others = [label for label in labels if label not in points]
    if len(points) < 2 or not all(map(_WHOLE.fullmatch, others)):
        return {}
    worded = {int(point["score"]) for point in points.values()}
    wordings = {point["words"] for point in points.values()}
    bare = {*map(float, others), *stored} - worded
    if not len(worded) == len(wordings) == len(points) or max(worded) - min(worded) > _LONGEST_SCALE:
        return {}
    if not all(min(worded) < number < max(worded) and number.is_integer() for number in bare):
        return {}
    if not bare and not all(words[0].isupper() for words in wordings):  # 1 day, 2 weeks, 3 months
        return {}
    return _answers(points)


def _points(labels: Collection[str], patterns: Collection[re.Pattern[str]]) -> dict[str, re.Match[str]]:
    points: dict[str, re.Match[str]] = {}
    for label in labels:
        for pattern in patterns:
            if found := pattern.fullmatch(label):
                points.setdefault(label, found)
    return points


def _answers(points: dict[str, re.Match[str]]) -> dict[str, str]:
    """'9 - Refused' is no point of the scale. Left unread, it stops the build until data.missing lists it."""
    return {label: point["score"] for label, point in points.items() if not re.search(NO_ANSWER, label)}
