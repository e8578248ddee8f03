"""Many rows left out for blanks: which column cost them, and whether that bears on the answer."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.analysis.effects.trial import arms_assigned
from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.data.rows import stack
from reportgen.formulas.evaluation import blank
from reportgen.results import SMALLEST_GROUP, Arm, Harm
from reportgen.spec.yaml_text import as_yaml
from reportgen.verdict import thresholds
from reportgen.verdict.rule import gravity


def check(context: Context) -> Finding | None:
    study = context.study
    blanks, arms, share = _lost(context)
    if not blanks:
        return None
    restored, lost = None, study.fit.lost
    for column in study.plan.roles.asked:  # a row without the focus says nothing of its link
        lost = lost.where(~blank(lost[column])) if len(lost) else lost
    if len(lost):
        restored = context.refit(Way("restored", rows=stack([study.fit.sample, lost])))
    column, *others = sorted(blanks, key=lambda each: -blanks[each])
    lines = _restoring(study, column)
    plain = Finding(
        "lost_rows", "plain", "none", column, {"share": share}, others=tuple(others), spec_lines=lines
    )
    found = []
    if restored and restored.harm != "none" and (study.plan.focus or study.plan.spec.change):
        found.append(replace(plain, kind="restored", harm=restored.harm, refit=restored))
    if share >= thresholds.SOME_LOST:
        found += filter(None, [_by_arm(plain, study, arms), _by_outcome(plain, study, tested=bool(restored))])
    return max(found, key=lambda finding: gravity(finding.harm), default=None)


def _restoring(study: Study, column: str) -> str | None:
    if column not in study.plan.model_columns or column in (
        *study.formula.outcome.names(),
        *study.plan.roles.asked,
    ):
        return None
    return f"variables:\n  {as_yaml(column, True)}: {{missing: indicator}}"


def _lost(context: Context) -> tuple[dict[str, int], tuple[Arm, ...], float]:
    """The rows that each column's blanks cost, a trial's arms, and the share lost."""
    study, profile = context.study, context.study.fit.profile
    blanks = {str(why.column): rows for why, rows in profile.left_out.items() if why.reason == "blank"}
    if study.plan.spec.randomised:  # a row with no arm was never part of the trial
        blanks.pop(str(study.plan.focus), None)
    arms = arms_assigned(study, context.associations[0].effects) if profile.arms else ()
    if arms:
        return blanks, arms, 1 - sum(arm.used for arm in arms) / sum(arm.assigned for arm in arms)
    return blanks, arms, sum(blanks.values()) / (profile.used + sum(blanks.values()))


def _by_outcome(plain: Finding, study: Study, tested: bool) -> Finding:
    """`tested` rows were put back in a refit, which says more than their average does."""
    profile, share = study.fit.profile, plain.facts["share"]
    lost, kept = profile.lost_outcome, profile.moments[study.formula.level]
    harm: Harm = "none"
    if share > thresholds.MANY_LOST:
        harm = "care" if share > thresholds.MOST_LOST else "noted"
    if lost.n < SMALLEST_GROUP:
        return replace(plain, harm=harm)
    facts = plain.facts | {"lost_mean": lost.mean, "kept_mean": kept.mean}
    error = math.hypot(max(lost.sd, kept.sd) / math.sqrt(lost.n), kept.sd / math.sqrt(kept.n))
    if abs(lost.mean - kept.mean) < max(2 * error, 0.1 * kept.sd):
        return replace(plain, kind="alike", harm=harm, facts=facts)
    if harm != "care":
        harm = "care" if share > thresholds.MANY_LOST and not tested else "noted"
    return replace(plain, kind="differ", harm=harm, facts=facts)


def _by_arm(plain: Finding, study: Study, arms: tuple[Arm, ...]) -> Finding | None:
    """Arms that lose different shares are no longer alike by lot."""
    if not arms:
        return None
    most, *_, least = sorted(arms, key=lambda arm: arm.used / arm.assigned)
    high, low = (1 - arm.used / arm.assigned for arm in (most, least))
    error = math.sqrt(low * (1 - low) / least.assigned + high * (1 - high) / most.assigned)
    if high - low < max(thresholds.UNEVEN_LOSS, thresholds.LIKELY * error):
        return None
    return replace(
        plain,
        kind="arms",
        harm="unsafe" if high - low > thresholds.VERY_UNEVEN_LOSS else "care",
        variable=study.plan.focus,
        others=(str(plain.variable),),
        levels=(most.level, least.level),
        facts=plain.facts | {"most_lost": high, "least_lost": low},
    )
