"""A fan, a curve or clusters: what it is, how large, and what it harms."""

from __future__ import annotations

from reportgen.document import Remark, Standing
from reportgen.phrasing.grammar import capital
from reportgen.results import Pattern, PatternName
from reportgen.wording.words import Words

FEW_ROWS = 50
_FINE = {
    "fan": (
        "the misses are even in size",
        "We found no range of cases in which they are much larger than in the rest.",
    ),
    "curve": ("no bend is overlooked", "We found no curve that the model's shape fails to follow."),
    "clusters": ("none show", "We found no groups that the model gets wrong in different ways."),
}


def pattern_standing(words: Words, name: PatternName) -> Standing:
    pattern = words.results.model.patterns[name]
    if name in words.results.verdict.patterns:
        return "caution"
    return "noted" if pattern.detected or pattern.slight else pattern.status


def pattern_remark(words: Words, name: PatternName) -> Remark:
    pattern = words.results.model.patterns[name]
    if pattern.not_applicable:
        return Remark("unknown", f"{capital(name)}: does not apply", "The spread follows from the average.")
    if pattern.slight:
        title, text = (
            f"the misses are slightly uneven along {words.label(pattern.variable)}",
            _fan(words, pattern)[1],
        )
    elif pattern.detected:
        title, text = {"fan": _fan, "curve": _curve, "clusters": _clusters}[name](words, pattern)
    elif not pattern.judged:
        title, text = f"too few {words.rows} to tell", "One could go unnoticed."
    elif words.results.model.n < FEW_ROWS:
        title, text = "none shows", f"With so few {words.rows}, only a very strong one would."
    else:
        title, text = _FINE[name]
    return Remark(pattern_standing(words, name), f"{capital(name)}: {title}", capital(text))


def _fan(words: Words, pattern: Pattern) -> tuple[str, str]:
    along, (first, second) = (
        words.label(pattern.variable),
        [words.miss(size) for size in pattern.sizes] or ("", ""),
    )
    if pattern.shape == "by group":
        title = f"the size of misses differs by {along}"
        places = [f"for {words.level(pattern.variable, place)}" for place in pattern.places]
    elif pattern.shape in ("bow-tie", "bulge"):
        title = (
            "misses are largest "
            f"{'at both ends' if pattern.shape == 'bow-tie' else 'in the middle'} of {along}"
        )
        places = ["in the middle", "at the ends"]
    else:
        title = f"misses {'grow' if pattern.shape == 'widening' else 'shrink'} with {along}"
        places = ["in its lowest fifth", "in its highest"]
    if not (first and places):
        return title, "It shows once the model's other faults are allowed for."
    return title, f"the typical miss is {first} {places[0]} and {second} {places[1]}."


def _off_by(words: Words, pattern: Pattern) -> str:
    return f", by as much as {words.miss(max(map(abs, pattern.sizes)))}" if pattern.sizes else ""


def _curve(words: Words, pattern: Pattern) -> tuple[str, str]:
    label = words.label(pattern.variable)
    if pattern.partner:
        title = f"the link with {label} depends on {words.label(pattern.partner)}"
        return (
            title,
            "the model takes it to be the same throughout, "
            f"which puts predictions off{_off_by(words, pattern)}.",
        )
    how = {
        "bowl": "too low at the ends and too high in the middle",
        "arch": "too high at the ends and too low in the middle",
    }.get(str(pattern.shape), "too high in some stretches and too low in others")
    return f"the model overlooks a bend in {label}", f"predictions run {how}{_off_by(words, pattern)}."


def _clusters(words: Words, pattern: Pattern) -> tuple[str, str]:
    sizes, label = [words.miss(size, signed=True) for size in pattern.sizes], words.label(pattern.variable)
    if pattern.variable is None:
        return (
            f"the {words.rows} fall into groups that no column records",
            f"their misses gather around {' and '.join(sizes)}.",
        )
    if pattern.partner:
        title = f"the link with {words.label(pattern.partner)} differs by {label}"
        return title, f"the model leaves that out, which puts predictions off{_off_by(words, pattern)}."
    text = "the model runs too high for some of its groups, and too low for others."
    if sizes and pattern.places:
        text = f"misses average {sizes[0]} for {pattern.places[0]} and {sizes[1]} for {pattern.places[1]}."
    return f"{label} matters, and is not in the model", text


def harm(words: Words, name: PatternName) -> str:
    if name in words.results.verdict.patterns:
        return "This is one of the reasons for the verdict on page 1."
    if name == "fan":
        return (
            "This does not bias the estimates. It makes some predictions less certain than others, "
            "and their ranges follow it."
        )
    harmed = "predictions, most of all at the extremes" if name == "curve" else "predictions for those groups"
    return f"This harms {harmed}." + (" It is not enough to change the verdict." if not words.unsafe else "")
