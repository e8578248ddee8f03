"""The outcome by each level or band of a variable: at face value, and like for like."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np

from reportgen.analysis.effects.associations import effects_for
from reportgen.analysis.effects.contrasts import Comparer
from reportgen.analysis.effects.groupings import by_level
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import ByBand, Cell, ValueOf
from reportgen.formulas.nodes import name
from reportgen.results import SMALLEST_GROUP, Effect, PlainFigures, PlainGroup
from reportgen.rounding import places_for

FEWEST_ROWS = 3  # the mean of fewer all but gives a row's own value
MANY_LEVELS = 8  # with more, the highest and lowest would be tiny levels whose figures are noise
PLACES = 8  # within a band, at which a curve is taken
FEW_VALUES = 5  # a number with no more gets a band for each, unless one is rare


def plain_figures_by(study: Study, column: str) -> PlainFigures:
    effects = effects_for(study, column)
    has_levels = bool(effects) and effects[0].change.kind == "level"
    groups = _levels(study, column, effects) if has_levels else _bands(study, column)
    fewest = fewest_shown([group.rows for group in groups])
    shown = [group for group in groups if group.rows >= fewest]
    return PlainFigures(column, tuple(shown), hidden=len(groups) - len(shown))


def fewest_shown(sizes: Iterable[int]) -> int:
    return SMALLEST_GROUP if sum(size >= SMALLEST_GROUP for size in sizes) >= MANY_LEVELS else FEWEST_ROWS


def adjusted_by_level(effects: Sequence[Effect]) -> dict[str, float]:
    reference = {str(effects[0].change.reference): effects[0].base}
    return reference | {str(effect.change.level): effect.reached for effect in effects}


def _levels(study: Study, column: str, effects: list[Effect]) -> list[PlainGroup]:
    [cells] = study.plain_figures([(by_level(study, column),)], medians=True)
    adjusted = adjusted_by_level(effects)
    order = list(study.variables[column].levels)
    groups = []
    for level in sorted(adjusted, key=lambda level: (order.index(level) if level in order else 0, level)):
        if cell := cells.get((level,)):
            groups.append(PlainGroup(level=level, adjusted=adjusted[level], **_figures(study, cell)))
    return groups


def _bands(study: Study, column: str) -> list[PlainGroup]:
    values = study.reported.rows[column]
    if study.variables[column].kind == "category":  # one that cannot be told apart from the others
        return []
    known = values[~np.isnan(values)]
    distinct, counts = np.unique(known, return_counts=True)
    each_value = len(distinct) <= FEW_VALUES and counts.min() >= min(len(known) / 20, SMALLEST_GROUP)
    cuts = distinct[:-1].tolist() if each_value else _cuts(known)
    measure = ValueOf(name(column))
    [cells] = study.plain_figures([(ByBand(measure, tuple(cuts)),)], [measure], medians=True)
    comparer, groups = Comparer(study.reported, [column]), []
    bands = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
    for band, (low, high) in enumerate(itertools.pairwise([math.nan, *cuts, math.nan])):
        if not (cell := cells.get((band,))):
            continue
        inside = distinct[~(distinct <= low) & ~(distinct > high)]
        if len(inside) == 1 and (each_value or not inside[0] % 1):  # or 2.09 would follow "up to 2"
            low = high = float(inside[0])
        adjusted = _like_for_like(study, comparer, column, bands == band, cell.means[0])
        groups.append(PlainGroup(low=low, high=high, adjusted=adjusted, **_figures(study, cell)))
    return groups


def _like_for_like(study: Study, comparer: Comparer, column: str, inside: np.ndarray, mean: float) -> float:
    """The model's average over a band's values, whose mean among all the rows is `mean`.

    It includes the band's own misses, or a straight line would pass for what was found there.
    """
    if not inside.any():  # a rare band that the sample lacks
        return comparer.average_at(column, mean)
    working, values = study.reported.working, study.reported.rows[column][inside]
    roots = working.roots[inside]
    miss = float(roots @ working.residual[inside] / (roots @ roots))
    parts = np.array_split(np.sort(values), min(PLACES, len(values)))
    figures = [comparer.average_at(column, part.mean() - values.mean() + mean, miss) for part in parts]
    return float(np.average(figures, weights=[len(part) for part in parts]))


def _cuts(values: np.ndarray) -> list[float]:
    """Round numbers that part the rows into about thirds, or halves where the rows are few."""
    shares = [1 / 3, 2 / 3] if len(values) >= 3 * SMALLEST_GROUP // 2 else [1 / 2]
    low, high = np.quantile(values, [0.25, 0.75])
    places = places_for(high - low or values.std(), 1)
    for finer in (places, places + 1):
        cuts = np.unique(np.round(np.quantile(values, shares, method="lower"), finer))
        sizes = np.bincount(np.searchsorted(cuts, values), minlength=len(shares) + 1)
        if sizes.min() > len(values) / 6:
            break
    return [float(cut) + 0.0 for cut in cuts if cut < values.max()] or [
        float(values[values < values.max()].max())
    ]


def _figures(study: Study, cell: Cell) -> dict:
    """A median is some row's own value, so it is rounded, and none is given for a few rows."""
    median = math.nan
    if cell.rows >= SMALLEST_GROUP:
        median = round(
            cell.median, max(places_for(cell.median, 3), places_for(study.variables.outcome.sd, 2))
        )
    if study.formula.has_trials:
        return {"rows": cell.rows, "mean": cell.mean, "median": math.nan, "trials": round(cell.weight)}
    return {"rows": cell.rows, "mean": cell.mean, "median": median}
