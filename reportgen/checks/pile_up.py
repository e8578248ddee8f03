"""An outcome piled up at its highest or lowest value, as when it was capped."""

from __future__ import annotations

import numpy as np

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.sensitivity.refits import Harm
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import level, percent
from reportgen.results import SMALLEST_GROUP, Check

LEAST_SHARE, SOME, MANY = 0.02, 0.1, 0.2
FEWEST_VALUES = 15  # fewer are a rating or a small count, whose ends are ordinary values


def check(analysis: Analysis) -> Check | None:
    study, say = analysis.study, analysis.say
    values, counts = np.unique(study.search.rows.values(study.formula.level), return_counts=True)
    linear = study.model.family.least_squares
    for end, near in ((-1, counts[-6:-1]), (0, counts[1:6]))[: 2 if linear else 1]:
        mostly_zero = end == 0 and values[0] == 0 and counts[0] > counts.sum() / 2 and len(values) > 4
        piled = len(values) >= FEWEST_VALUES and counts[end] >= max(
            LEAST_SHARE * counts.sum(), 4 * near.max()
        )
        if counts[end] >= SMALLEST_GROUP and (piled or mostly_zero):
            value, share = float(values[end]), float(counts[end] / counts.sum())
            break
    else:
        return None
    harm, shown = (
        _harm(analysis, share, true_zero=value == 0 and not _looks_cut_off(values, counts)),
        level(value, say.measured, exact=True),
    )
    word, beyond = ("highest", "higher") if end else ("lowest", "lower")
    finding = f"{say.outcome} piles up at its {word} value"
    text = (
        f"If it was capped there and the true values are {beyond}, "
        "the effects are understated by about as much."
    )
    advice = f"Find out whether {say.outcome} was cut off at {shown}, and get the true values if so."
    if value == 0:
        finding = f"{say.outcome} piles up at zero"
        text = (
            "The figure blends whether there is any with how much. If zero is a floor, "
            "it understates the link."
        )
        advice = f"Ask the analyst to model {say.outcome} in a way that allows for the zeros."
    return Check(
        name="pile_up",
        title=capital(finding),
        text=f"{percent(share)} of {say.rows} are at exactly {shown}. {text}",
        advice=advice,
        caveat=finding if share >= SOME else None,
        spec_lines="family: poisson" if value == 0 and not end else None,
        figures={"value": value, "share": share},
        **graded(harm),
    )


def _looks_cut_off(values: np.ndarray, counts: np.ndarray) -> bool:
    """A bell with its foot cut off runs right down to zero. Spending and counts have a gap or a long tail."""
    rest = np.repeat(values[1:], counts[1:])
    skew = np.mean((rest - rest.mean()) ** 3) / rest.std() ** 3
    return bool(len(values) > 30 and skew < 1.4 and np.mean(rest < rest.mean() / 4) > 0.07)


def _harm(analysis: Analysis, share: float, true_zero: bool) -> Harm:
    """A cap shrinks each slope by about the share of the rows that it holds (Greene)."""
    beyond = any(abs(e.estimate) * share / (1 - share) > e.margin for e in analysis.answers[:1])
    if true_zero or analysis.lead != "answer":
        return "care" if share >= MANY and not analysis.study.plan.spec.randomised else "none"
    if share >= MANY or (share >= SOME and beyond):
        return "unsafe"
    return "care" if share >= SOME or (beyond and share > SOME / 2) else "none"
