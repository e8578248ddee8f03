"""Groups that barely overlap in what is held constant, so that like is never really compared with like."""

from __future__ import annotations

import math

import numpy as np
from scipy.special import kolmogorov

from reportgen.analysis.effects.levels import members
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.pictures import histograms
from reportgen.formulas.evaluation import is_category
from reportgen.results import Harm
from reportgen.verdict import thresholds

FEWEST_ROWS = 15  # smaller groups can lie apart by chance
MOST_CONTROLS = 30
NEAREST = 1 / 3  # of the rows on each side of a cut-off


def check(context: Context) -> Finding | None:
    study, change = context.study, context.answers[0].change
    rows = study.reported.rows
    controls = [c for c in study.model.predictors if c not in (change.variable, context.dependence.time)]
    controls = [c for c in controls if not is_category(rows[c]) and len(np.unique(rows[c][:500])) > 5]
    controls = controls[:MOST_CONTROLS]
    if change.kind != "level" or change.partner or not controls or study.model.exact:
        return None
    ours = members(change.level, study.reported, change.variable)
    theirs = members(change.reference, study.reported, change.variable)
    smaller = min(ours.sum(), theirs.sum())
    if smaller < FEWEST_ROWS:
        return None
    shares = {column: _overlap(rows[column], ours, theirs) for column in controls}
    column, *others = sorted(shares, key=shares.__getitem__)
    kind, share = "one", shares[column]
    sides = {str(change.level): ours, str(change.reference): theirs}
    along = rows[column]
    if study.plan.spec.randomised:
        if not (study.plan.errors.by_row and _beyond_chance(1 - share, ours.sum(), theirs.sum())):
            return None
        return Finding("comparable", "not_by_lot", "care", column, picture=histograms(along, sides))
    if share > thresholds.LITTLE_OVERLAP and others and smaller > 10 * len(controls):
        along = _best_mix([rows[each] for each in controls], ours, theirs)
        kind, share = "mix", _overlap(along, ours, theirs)
    if share > thresholds.LITTLE_OVERLAP:
        return None
    picture = histograms(along, sides)
    harm: Harm = "unsafe" if share < thresholds.BARE_OVERLAP and len(context.answers) == 1 else "care"
    cut = [each for each in controls if not shares[each]]
    if cut and (near := _near_the_cut_off(context, cut, ours, theirs)):
        return Finding("comparable", near, "care", column, {"overlap": share}, picture=picture)
    if harm == "care" and kind == "one" and share and _holds_where_they_meet(context, column, ours, theirs):
        return Finding("comparable", "holds", harm, column, {"overlap": share}, picture=picture)
    return Finding(
        "comparable",
        "cut_off" if kind == "one" and not share else f"in_{kind}",
        harm,
        column,
        facts={"overlap": share},
        others=tuple(others) if kind == "mix" else (),
        picture=picture,
    )


def _holds_where_they_meet(context: Context, column: str, ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether the answer has the same clear direction over the values that both groups have."""
    study, answer = context.study, context.answers[0]
    values = study.reported.rows[column]
    low = max(np.nanmin(values[side]) for side in (ours, theirs))
    high = min(np.nanmax(values[side]) for side in (ours, theirs))
    found = context.refitter.on_rows(study.reported.rows.where((low <= values) & (values <= high)))
    return bool(found and found.direction * answer.direction > 0)


def _near_the_cut_off(context: Context, cut: list[str], ours: np.ndarray, theirs: np.ndarray) -> str | None:
    """Whether the nearest rows of each side confirm the answer, or at least allow it.

    With a slope on each side there are two columns, and each is constant on the other's side.
    """
    rows, answer = context.study.reported.rows, context.answers[0]
    near = np.ones(len(rows), bool)
    for values in (rows[column] for column in cut):
        below, above = sorted((values[ours], values[theirs]), key=np.nanmean)
        near &= (np.nanquantile(below, 1 - NEAREST) <= values) & (values <= np.nanquantile(above, NEAREST))
    found = context.refitter.on_rows(rows.where(near))
    if not found:
        return None
    if abs(found.estimate - answer.estimate) < max(thresholds.SOME * abs(answer.estimate), answer.margin):
        return "near_cut_off"
    return "unconfirmed" if found.ci_low < answer.estimate < found.ci_high else None


def _beyond_chance(distance: float, ours: int, theirs: int) -> bool:
    """By the Kolmogorov-Smirnov test, and by enough to see."""
    p_value = kolmogorov(distance * math.sqrt(ours * theirs / (ours + theirs)))
    return distance > thresholds.UNEVEN_ARMS and p_value < thresholds.NOT_BY_LOT


def _overlap(values: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> float:
    """One less the Kolmogorov-Smirnov distance. scipy takes four times as long, for a p-value too."""
    first, second = (np.sort(values[rows & ~np.isnan(values)]) for rows in (ours, theirs))
    if not (len(first) and len(second)):
        return 1.0
    both = np.concatenate([first, second])
    below = [np.searchsorted(each, both, side="right") / len(each) for each in (first, second)]
    return float(1 - np.abs(below[0] - below[1]).max())


def _best_mix(columns: list[np.ndarray], ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Fisher's discriminant."""
    standardised = [np.nan_to_num((each - np.nanmean(each)) / np.nanstd(each)) for each in columns]
    x = np.column_stack([np.ones(len(ours)), *standardised])
    return x @ np.linalg.lstsq(x[ours | theirs], ours[ours | theirs] * 1.0)[0]
