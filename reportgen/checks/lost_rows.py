"""Many rows left out for blanks: which column cost them, and whether that bears on the answer."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.analysis.effects.trial import arms_assigned
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.sensitivity.refits import GRAVITY, Harm
from reportgen.phrasing.grammar import sentences
from reportgen.phrasing.numbers import level, percent
from reportgen.results import SMALLEST_GROUP, Arm, Check
from reportgen.spec.yaml_text import as_yaml

SOME, MANY, MOST = 0.05, 0.15, 0.4
UNEVEN, VERY_UNEVEN = 0.05, 0.15  # the gap between two arms' shares lost


def check(analysis: Analysis) -> Check | None:
    say = analysis.say
    blanks, arms, share = _lost(analysis)
    restored = next(iter(analysis.tried("restored")), None)
    moving = restored if restored and restored.harm != "none" and analysis.asks_one_thing else None
    if not blanks or (share < SOME and not moving):
        return None
    column = max(blanks, key=blanks.__getitem__)
    (differ, comparison), (uneven, by_arm) = _outcomes(analysis), _by_arm(analysis, arms)
    by_number: Harm = "care" if share > MOST or (differ and share > 0.25 and not restored) else "none"
    harm = max(by_number, uneven, moving.harm if moving else uneven, key=GRAVITY.__getitem__)
    text = f"{'All' if len(blanks) == 1 else 'The largest part'} for a blank in {say.label(column)}."
    found = Check(
        name="lost_rows",
        title=f"{percent(share)} of {say.rows} were left out",
        text=sentences(text, by_arm or comparison),
        advice=f"Find out why {say.label(column)} is blank for so many.",
        caveat=f"{percent(share)} of {say.rows} are missing" if harm == "unsafe" else None,
        variable=column,
        spec_lines=_restoring(analysis, column),
        figures={"share": share},
        **graded(harm),
    )
    if moving:
        return replace(
            found,
            text=f"{found.text} With them, {analysis.moves(moving)}.",
            cured=moving.alternative(matters=True),
        )
    return found if harm != "none" or differ or share > MANY else replace(found, status="fine")


def _restoring(analysis: Analysis, column: str) -> str | None:
    study = analysis.study
    if column not in study.plan.model_columns or column in study.formula.outcome.names():
        return None
    return f"variables:\n  {as_yaml(column, True)}: {{missing: indicator}}"


def _lost(analysis: Analysis) -> tuple[dict[str, int], tuple[Arm, ...], float]:
    """The rows that each column's blanks cost, a trial's arms, and the share lost."""
    study, profile = analysis.study, analysis.study.fit.profile
    blanks = {str(why.column): rows for why, rows in profile.left_out.items() if why.reason == "blank"}
    if study.plan.spec.randomised:  # a row with no arm was never part of the trial
        blanks.pop(str(study.plan.focus), None)
    arms = arms_assigned(study, analysis.associations[0].effects) if profile.arms else ()
    if arms:
        return blanks, arms, 1 - sum(arm.used for arm in arms) / sum(arm.assigned for arm in arms)
    return blanks, arms, sum(blanks.values()) / (profile.rows + sum(blanks.values()))


def _outcomes(analysis: Analysis) -> tuple[bool, str | None]:
    profile, say = analysis.study.fit.profile, analysis.say
    lost, kept = profile.lost_outcome, profile.moments[analysis.study.formula.level]
    if lost.n < SMALLEST_GROUP:
        return False, None
    error = math.hypot(lost.sd / math.sqrt(lost.n), kept.sd / math.sqrt(kept.n))
    differ = abs(lost.mean - kept.mean) > max(2 * error, 0.1 * kept.sd)
    means = (
        f"average {say.outcome} {level(lost.mean, say.measured)}, against {level(kept.mean, say.measured)}"
    )
    return differ, f"They {'differ from' if differ else 'are much like'} the rest: {means}."


def _by_arm(analysis: Analysis, arms: tuple[Arm, ...]) -> tuple[Harm, str | None]:
    """Arms that lose different shares are no longer alike by lot."""
    if not arms:
        return "none", None
    least, *_, most = sorted(arms, key=lambda arm: -arm.used / arm.assigned)
    low, high = (1 - arm.used / arm.assigned for arm in (least, most))
    error = math.sqrt(low * (1 - low) / least.assigned + high * (1 - high) / most.assigned)
    if high - low < max(UNEVEN, 2.5 * error):
        return "none", "The arms lost about the same share."
    names = [analysis.say.level(analysis.study.plan.focus, arm.level) for arm in (most, least)]
    text = (
        f"The arms lost different shares, {percent(high)} for {names[0]} and {percent(low)} for "
        f"{names[1]}, so they may no longer be alike."
    )
    return "unsafe" if high - low > VERY_UNEVEN else "care", text
