"""The sentences about one variable."""

from __future__ import annotations

from reportgen.phrasing.grammar import capital, sentences
from reportgen.phrasing.phrases import Phrases
from reportgen.results import SMALLEST_GROUP, Association, Slopes


def association_sentence(say: Phrases, association: Association, most_slopes: int = 3) -> str:
    if not association.effects:
        return capital(f"{say.label(association.variable)} cannot be told apart from the other variables.")
    if len(association.effects) > 1:
        others = say.labels([slopes.by for slopes in association.slopes])
        averages = (
            f"These are averages, since the model lets the gaps vary with {others}." if others else None
        )
        return sentences(capital(levels_sentence(say, association)), averages)
    effect, total = association.effects[0], association.total
    opening = "on average, " if association.slopes else ""
    return sentences(
        capital(f"{opening}{say.change(effect.change)} goes with {say.with_range(effect)}."),
        f"Kept up, and with its lags, it comes to {say.sized(total)}." if total else None,
        *(varies_sentence(say, each) for each in association.slopes[:most_slopes]),
    )


def group_name(say: Phrases, column: str, level: str | float | None) -> str:
    """A level, with a warning if hardly any rows have it."""
    rows, name = say.variables[column].levels.get(str(level), SMALLEST_GROUP), say.level(column, level)
    return f"{name} (only {say.count(rows)})" if rows < SMALLEST_GROUP else name


def levels_sentence(say: Phrases, association: Association) -> str:
    column, label = association.variable, say.label(association.variable)
    if not association.clear:
        return f"there is no clear difference in {say.the_outcome} by {label}."
    ordered = sorted(association.effects, key=lambda effect: effect.estimate)
    # Of many levels, the extremes are often tiny groups whose figures are mostly noise.
    clear = [effect for effect in ordered if effect.direction]
    shown = clear or ordered
    low, high = (
        f"{say.size(e)} for {group_name(say, column, e.change.level)}" for e in (shown[0], shown[-1])
    )
    if len(clear) == 1:
        span = f"the one clear gap is {low}"
    elif len(ordered) == 2:
        span = f"it is {low} and {high}"
    else:
        span = f"{'it runs' if shown == ordered else 'the clear gaps run'} from {low} to {high}"
    reference = group_name(say, column, ordered[0].change.reference)
    return f"{say.outcome_verb('differs', 'differ')} by {label}: compared with {reference}, {span}."


def extremes(say: Phrases, slopes: Slopes) -> str:
    """'from +52% at 2 years to −17% at 40 years'."""
    effects = slopes.effects
    if isinstance(effects[0].at, str):
        ends = min(effects, key=lambda e: e.estimate), max(effects, key=lambda e: e.estimate)
        places = [f"for {group_name(say, slopes.by, effect.at)}" for effect in ends]
    else:
        ends = effects[0], effects[-1]
        places = [f"at {say.value(slopes.by, effect.at, exact=True)}" for effect in ends]
    return f"from {say.size(ends[0])} {places[0]} to {say.size(ends[1])} {places[1]}"


def varies_sentence(say: Phrases, slopes: Slopes) -> str:
    label, curve = say.label(slopes.by), slopes.by == slopes.effects[0].change.variable
    if not slopes.clear:
        return (
            "There is no clear sign of a bend."
            if curve
            else f"The figure does not clearly vary with {label}."
        )
    return f"The figure depends on {'the starting point' if curve else label}, {extremes(say, slopes)}."


def tells_apart(say: Phrases) -> str:
    """What the AUC is the share of."""
    return f"of two {say.rows}, one with {say.event} and one without, the model picks the right one"
