"""The verdict on a fan, a curve or clusters: what it is, how large, and what it harms."""

from __future__ import annotations

from reportgen.document import Verdict
from reportgen.formatting import capital
from reportgen.results import Pattern, PatternName, Status
from reportgen.wording.phrases import Words

SERIOUS_SHARE = 0.25  # of the squared error
FEW_ROWS = 50
_FINE = {
    "fan": (
        "Misses are even in size",
        "We found no range of cases in which they are much larger than in the rest.",
    ),
    "curve": ("No bend is overlooked", "No sign of a curve that the model's shape fails to follow."),
    "clusters": ("No clusters show", "We found no groups that the model gets wrong in different ways."),
}


def pattern_verdicts(words: Words) -> dict[str, Verdict]:
    patterns = words.results.model.patterns
    if words.exact:
        return {}
    if not any(pattern.judged for pattern in patterns.values()):
        text = "A fan, a curve or clusters in the misses could go unnoticed."
        return {"patterns": Verdict("unknown", f"Too few {words.rows} to check for patterns", text)}
    verdicts: dict[str, Verdict] = {}
    for name, pattern in patterns.items():
        if pattern.detected:
            describe = {"fan": _fan, "curve": _curve, "clusters": _clusters}[name]
            title, text = describe(words, pattern)
            verdicts[name] = Verdict(_status(words, name, pattern), capital(title), capital(text))
        elif not pattern.judged:
            verdicts[name] = Verdict(
                "unknown",
                f"Too few {words.rows} to check for {'a ' * (name != 'clusters')}{name}",
                "One could go unnoticed.",
            )
        elif name != "fan" or words.results.outcome.kind != "share":
            verdicts[name] = Verdict("fine", *_FINE[name])
            if name == "fan" and words.results.model.n < FEW_ROWS:
                text = f"With so few {words.rows}, only a very strong one would show."
                verdicts[name] = Verdict("fine", "No fan shows in the misses", text)
    return verdicts


def _status(words: Words, name: PatternName, pattern: Pattern) -> Status:
    if name == "fan":
        return "problem" if words.results.errors == "classical" else "caution"
    return "problem" if pattern.strength > SERIOUS_SHARE else "caution"


def _fan(words: Words, pattern: Pattern) -> tuple[str, str]:
    along, (first, second) = words.label(pattern.variable), map(words.miss, pattern.sizes)
    if pattern.shape == "by group":
        places = pattern.places
        return (
            f"the size of misses differs by {along}",
            f"the typical miss is {first} for {places[0]} and {second} for {places[1]}.",
        )
    if pattern.shape in ("bow-tie", "bulge"):
        where = "at both ends" if pattern.shape == "bow-tie" else "in the middle"
        return (
            f"misses are largest {where} of {along}",
            f"the typical miss is {first} in the middle and {second} at the ends.",
        )
    title = f"misses {'grow' if pattern.shape == 'widening' else 'shrink'} with {along}"
    return title, f"the typical miss is {first} in its lowest fifth and {second} in its highest."


def _off_by(words: Words, pattern: Pattern) -> str:
    return words.miss(max(map(abs, pattern.sizes)))


def _curve(words: Words, pattern: Pattern) -> tuple[str, str]:
    label, size = words.label(pattern.variable), _off_by(words, pattern)
    if pattern.partner:
        title = f"the link with {label} depends on {words.label(pattern.partner)}"
        return (
            title,
            f"the model takes it to be the same throughout, which puts predictions off by as much as {size}.",
        )
    how = {
        "bowl": "too low at the ends and too high in the middle",
        "arch": "too high at the ends and too low in the middle",
    }.get(str(pattern.shape), "too high in some stretches and too low in others")
    return f"the model overlooks a bend in {label}", f"predictions run {how}, by as much as {size}."


def _clusters(words: Words, pattern: Pattern) -> tuple[str, str]:
    low, high = (words.miss(size, signed=True) for size in pattern.sizes)
    if pattern.variable is None:
        return (
            f"the {words.rows} fall into groups that no column records",
            f"their misses gather around {low} and {high}.",
        )
    label = words.label(pattern.variable)
    if pattern.partner:
        title = f"the link with {words.label(pattern.partner)} differs by {label}"
        return (
            title,
            f"the model leaves {label} out, which puts predictions off by as much as "
            f"{_off_by(words, pattern)}.",
        )
    places = pattern.places
    return (
        f"{label} matters, and is not in the model",
        f"misses average {low} for {places[0]} and {high} for {places[1]}.",
    )


def harm(words: Words, name: PatternName) -> str:
    if name == "curve":
        return (
            "This harms predictions, most of all at the extremes, and makes a single slope only "
            "a rough average."
        )
    if name == "clusters":
        return (
            "This harms predictions, and can distort the estimates: "
            "an effect may partly reflect a difference between the groups."
        )
    if words.results.errors == "classical":
        return (
            "This does not bias the estimates, but their ranges assume even misses and cannot be trusted: "
            "use 'errors: robust'."
        )
    return (
        "This does not bias the estimates, and their ranges allow for it. "
        "It does make some predictions less certain than others."
    )
