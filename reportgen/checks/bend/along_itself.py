"""A link that bends, or turns round, along the focus itself."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import combinations, groupby

import numpy as np

from reportgen.analysis.columns.variables import quotable
from reportgen.analysis.effects.contrasts import contrast_of, effects_of, stepped
from reportgen.analysis.study import Study
from reportgen.checks.bend.picture import curve_picture
from reportgen.checks.finding import Finding
from reportgen.diagnosis.cures import spec_lines
from reportgen.formulas.nodes import spline
from reportgen.models.refit import SampleFit
from reportgen.results import Change, Effect, Series
from reportgen.rounding import places_for
from reportgen.verdict import thresholds

PARTS = 5
FEWEST_AT_A_VALUE = 10
FEWEST_ROWS = 200  # with fewer, any turn that is clear is large enough for the search for patterns
FEWEST_VALUES = 10
WOBBLE = 0.1  # of the span of the slopes: a reader still sees a steady run
CLEAR_MISS = 4  # standard errors


def along_itself(study: Study, answer: Effect, shape: str, strong: bool) -> Finding | None:
    column, formula = answer.change.variable, study.formula
    if answer.change.kind == "level":
        return None
    curve = spline(column, 7 if shape == "wave" else 4, formula.factors_of(column))
    for factor in formula.factors_of(column):
        formula = formula.swapping(factor, curve)
    flexible = study.search.refit(formula)
    if not flexible:
        return None
    slopes = _slopes(study, flexible, answer.change)
    if len(slopes) < 2:
        return None
    # Any two, since the lowest or the highest may be the one that is least well known.
    # Along time, a strong bend passes for a streak, which widens the very ranges that would show it.
    is_proven = strong and study.plan.errors.time == column
    if not any(slopes_differ(one, other, answer, is_proven) for one, other in combinations(slopes, 2)):
        return None
    if not _follows_the_data(flexible, answer.change, slopes):
        return Finding("bend", "uneven", "care", column, picture=curve_picture(flexible, column)[:1])
    lowest, *_, highest = sorted(slopes, key=lambda effect: effect.estimate)
    slighter, steeper = sorted([abs(lowest.estimate), abs(highest.estimate)])
    turns = lowest.direction * highest.direction < 0 and slighter > thresholds.OPPOSITE_SLOPE * steeper
    picture, kind, facts = curve_picture(flexible, column), "turns" if turns else "bends", {}
    if turns and picture and (turn := _one_turn(slopes, *picture)):
        kind, facts = turn[0], {"turn": _roughly(turn[1], picture[0])}
    if facts and _only_levels_off(picture[1]):
        kind, facts = "bends", {}
    return Finding(
        "bend",
        _steady_bend(slopes) if kind == "bends" else kind,
        "unsafe" if strong and kind != "bends" else "care",
        column,
        facts,
        effects=tuple(slopes),
        picture=picture,
        spec_lines=spec_lines(study, formula),
    )


def hidden_bend(study: Study, answer: Effect) -> Finding | None:
    """One that is no pattern: in time, or too slight beside the misses though it turns the link round."""
    change, rows = answer.change, study.search.rows
    if change.kind not in ("step", "percent") or change.together or study.model.exact:
        return None
    if len(study.model.design.columns_of(change.variable)) > 1:
        return None
    if study.plan.errors.time == change.variable:  # a bend passes for a streak, and so hides from the search
        return along_itself(study, answer, "arch", strong=False)
    if len(rows) < FEWEST_ROWS:
        return None
    if len(np.unique(rows[change.variable])) < FEWEST_VALUES:  # one rare value would make a turn
        return None
    if "clusters" in study.findings(study.formula).main:  # and so would groups that the model lacks
        return None
    found = along_itself(study, answer, "arch", strong=False)
    return found if found and "turn" in found.facts else None


def _steady_bend(slopes: list[Effect]) -> str:
    """Whether the link only grows stronger, or only weaker, so that a reader can be told which."""
    way = math.copysign(1, max(slopes, key=lambda slope: abs(slope.estimate)).estimate)
    sizes = [way * slope.estimate for slope in slopes]
    if any(way * slope.direction < 0 for slope in slopes):
        return "bends"
    for kind, ordered in (("steepens", sorted(sizes)), ("flattens", sorted(sizes, reverse=True))):
        if np.allclose(sizes, ordered, rtol=0, atol=WOBBLE * np.ptp(sizes)):
            return kind
    return "bends"


def _one_turn(slopes: list[Effect], dots: Series, curve: Series) -> tuple[str, float] | None:
    """A peak or a trough, and where it is. The data's own averages must have it between their ends too."""
    ways = [way for way, _ in groupby(slope.direction for slope in slopes if slope.direction)]
    if len(ways) != 2:
        return None
    top, best = (int(np.argmax(ways[0] * np.array(each.y))) for each in (curve, dots))
    if top in (0, len(curve.y) - 1) or best in (0, len(dots.y) - 1):
        return None
    return "peak" if ways[0] > 0 else "trough", curve.x[top]


def _only_levels_off(curve: Series) -> bool:
    """Whether one side of the turn is too short to be seen as a rise or a fall."""
    return bool(abs(curve.y[-1] - curve.y[0]) > (1 - thresholds.OPPOSITE_SLOPE) * np.ptp(curve.y))


def _roughly(value: float, dots: Series) -> float:
    """No finer than the gap between the dots on either side of it."""
    gaps = np.diff(dots.x)
    gap = gaps[np.clip(np.searchsorted(dots.x, value) - 1, 0, len(gaps) - 1)]
    return round(value, places_for(gap, 1))


def slopes_differ(one: Effect, other: Effect, answer: Effect, is_proven: bool = False) -> bool:
    noise = 0.0 if is_proven else math.hypot(one.margin, other.margin)
    least = max(thresholds.SLOPES_DIFFER * abs(answer.estimate), noise)
    return abs(one.estimate - other.estimate) >= least


def _slopes(study: Study, flexible: SampleFit, change: Change) -> list[Effect]:
    """In each fifth of the variable, from its lowest values to its highest."""
    values = study.search.rows[change.variable]
    found: dict[float, Effect] = {}
    for part in np.array_split(np.argsort(values, kind="stable"), PARTS):
        middle = float(np.nanquantile(values[part], 0.5, method="lower"))
        if stepped(middle, change) > np.nanmax(values):  # past the data, a curve can do anything
            continue
        if contrast := contrast_of(flexible, change, study.search.rows.take(part)):
            place = quotable(middle, values, study.variables[change.variable].sd)
            found[place] = replace(effects_of(flexible, [contrast])[0], at=place)
    return list(found.values())


def _follows_the_data(flexible: SampleFit, change: Change, slopes: list[Effect]) -> bool:
    """Through values that many rows share, such as price points, a curve can swing far from the rows."""
    values, misses = flexible.rows[change.variable], flexible.actual - flexible.expected
    largest_rise = largest_miss = 0.0
    for place in (slope.at for slope in slopes if isinstance(slope.at, float)):
        start, end = _nearest(values, place), _nearest(values, stepped(place, change))
        largest_rise = max(largest_rise, abs(flexible.expected[end].mean() - flexible.expected[start].mean()))
        miss = abs(misses[end].mean() - misses[start].mean())
        error = misses.std() * math.sqrt(1 / start.sum() + 1 / end.sum())
        if min(start.sum(), end.sum()) >= FEWEST_AT_A_VALUE and miss > CLEAR_MISS * error:
            largest_miss = max(largest_miss, miss)
    return bool(largest_miss <= largest_rise / 2)


def _nearest(values: np.ndarray, target: float) -> np.ndarray:
    """The rows at whichever value is closest."""
    return np.asarray(values == values[np.nanargmin(np.abs(values - target))])
