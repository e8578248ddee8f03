"""The sentences about one variable, and which variables stand out."""

from __future__ import annotations

from reportgen.formatting import capital, count
from reportgen.results import Association, Effect, Slopes
from reportgen.wording.phrases import Words

MANY = 10  # variables, of which one or more may look clear by chance
TINY_GROUP = 10


def strongest(words: Words) -> list[Association]:
    """The variables with a clear link, by how much they explain. Among many, the bar is higher."""
    found = words.results.associations
    tests = len(found) if len(found) >= MANY else 1
    clear = [each for each in found if each.slopes or any(effect.amount.direction for effect in each.effects)]
    return [each for each in clear if words.is_clear(each.p_value * tests)]


def ranked(words: Words) -> list[Association]:
    """The one order in which variables are shown: the focus, those with a clear link, and the rest."""
    clear, answer = [each.variable for each in strongest(words)], words.results.answer
    first = [answer.variable] if answer else []
    return sorted(
        words.results.associations, key=lambda a: (a.variable not in first, a.variable not in clear)
    )


def lead_effect(association: Association) -> Effect:
    """For a category, the level that differs most surely from the reference."""
    return max(association.effects, key=lambda effect: abs(effect.estimate) / (effect.std_error or 1e-300))


def association_sentence(words: Words, association: Association, most_slopes: int = 3) -> str:
    if not association.effects:
        return capital(f"{words.label(association.variable)} cannot be told apart from the other variables.")
    if len(association.effects) > 1:
        others = words.labels([slopes.by for slopes in association.slopes])
        averages = f" These are averages, since the model lets the gaps vary with {others}."
        return levels_sentence(words, association) + averages * bool(others)
    effect, average = association.effects[0], "on average, " * bool(association.slopes)
    sentence = capital(f"{average}{words.change(effect.change)} goes with {words.with_range(effect)}.")
    return " ".join([sentence, *(varies_sentence(words, each) for each in association.slopes[:most_slopes])])


def group_name(words: Words, column: str, level: str | float | None) -> str:
    """A level, with a warning if hardly any rows have it."""
    rows, name = words.results.variables[column].levels.get(str(level), TINY_GROUP), str(level)
    name = name if len(name) > 2 and name[0].isalpha() else f"“{name}”"
    return f"{name} (only {count(rows, words.rows)})" if rows < TINY_GROUP else name


def levels_sentence(words: Words, association: Association) -> str:
    column, label = association.variable, words.label(association.variable)
    if not words.is_clear(association.p_value):
        return f"There is no clear difference in {words.outcome} by {label}."
    ordered = sorted(association.effects, key=lambda effect: effect.estimate)
    # Of many levels, the extremes are often tiny groups whose figures are mostly noise.
    clear = [effect for effect in ordered if effect.amount.direction]
    shown = clear or ordered
    low, high = (
        (f"{words.size(e)} for {group_name(words, column, e.change.level)}") for e in (shown[0], shown[-1])
    )
    if len(clear) == 1:
        span = f"the one clear gap is {low}"
    elif len(ordered) == 2:
        span = f"it is {low} and {high}"
    else:
        span = f"{'it runs' if shown == ordered else 'the clear gaps run'} from {low} to {high}"
    reference = group_name(words, column, ordered[0].change.reference)
    return capital(f"{words.outcome} differs by {label}: compared with {reference}, {span}.")


def extremes(words: Words, slopes: Slopes) -> str:
    """'from +52% at 2 years to −17% at 40 years'."""
    effects = slopes.effects
    if isinstance(effects[0].at, str):
        ends = min(effects, key=lambda e: e.estimate), max(effects, key=lambda e: e.estimate)
        places = [f"for {group_name(words, slopes.by, effect.at)}" for effect in ends]
    else:
        ends = effects[0], effects[-1]
        places = [f"at {words.value(slopes.by, effect.at, exact=True)}" for effect in ends]
    return f"from {words.size(ends[0])} {places[0]} to {words.size(ends[1])} {places[1]}"


def varies_sentence(words: Words, slopes: Slopes) -> str:
    label, curve = words.label(slopes.by), slopes.by == slopes.effects[0].change.variable
    if not words.is_clear(slopes.p_value):
        return (
            "There is no clear sign of a bend."
            if curve
            else (f"The figure does not clearly vary with {label}.")
        )
    return f"The figure depends on {'the starting point' if curve else label}, {extremes(words, slopes)}."
