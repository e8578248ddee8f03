"""Groups that barely overlap in what is held constant, so that like is never really compared with like."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.effects.levels import members
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.formulas.evaluation import is_category
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import percent
from reportgen.results import Check

BARELY, LITTLE = 0.15, 0.3  # the share of the two groups' distributions that coincides
FEWEST_ROWS = 15  # smaller groups can lie apart by chance
MOST_CONTROLS = 30


def check(analysis: Analysis) -> Check | None:
    study, say = analysis.study, analysis.say
    if analysis.lead != "answer" or study.plan.spec.randomised:
        return None
    change, rows = analysis.answers[0].change, study.reported.rows
    controls = [c for c in study.model.predictors if c not in (change.variable, analysis.dependence.time)]
    controls = [c for c in controls if not is_category(rows[c]) and len(np.unique(rows[c][:500])) > 5]
    if change.kind != "level" or change.partner or not controls or study.model.exact:
        return None
    ours, theirs = (
        members(level, study.reported, change.variable) for level in (change.level, change.reference)
    )
    if min(ours.sum(), theirs.sum()) < FEWEST_ROWS:
        return None
    column, label, share = _least_overlap(analysis, controls[:MOST_CONTROLS], ours, theirs)
    if share > LITTLE:
        return None
    groups = " and ".join(say.level(change.variable, level) for level in (change.level, change.reference))
    finding = f"the two groups ({groups}) barely overlap in {label}"
    return Check(
        name="comparable",
        title=capital(finding),
        text=f"Only about {percent(share)} of {say.rows} have a comparable one in the other "
        "group. The rest of "
        "the comparison comes from the model's straight line, and a slight bend would change it.",
        advice=f"Find {say.rows} in both groups that are alike in {label}, and compare those.",
        caveat=finding,
        variable=column,
        figures={"overlap": share},
        **graded("unsafe" if share < BARELY else "care"),
    )


def _least_overlap(
    analysis: Analysis, controls: list[str], ours: np.ndarray, theirs: np.ndarray
) -> tuple[str, str, float]:
    """The control in which the groups lie furthest apart, its name or that of a mix, and their overlap."""
    rows = analysis.study.reported.rows
    shares = {column: _overlap(rows[column], ours, theirs) for column in controls}
    column = min(shares, key=shares.__getitem__)
    if shares[column] > LITTLE and len(shares) > 1 and min(ours.sum(), theirs.sum()) > 10 * len(shares):
        mix = _best_mix([rows[each] for each in controls], ours, theirs)
        return column, analysis.say.labels(controls, 3), _overlap(mix, ours, theirs)
    return column, analysis.say.label(column), shares[column]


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
    x = np.column_stack(
        [np.ones(len(ours)), *(np.nan_to_num((c - np.nanmean(c)) / np.nanstd(c)) for c in columns)]
    )
    return x @ np.linalg.lstsq(x[ours | theirs], ours[ours | theirs] * 1.0)[0]
