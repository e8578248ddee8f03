"""The checks. Each is one file, makes its own refits, and gives a Finding, or None if it has none."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from reportgen.analysis.side_calculations import SideCalculations
from reportgen.checks import (
    accuracy,
    bend,
    bent_control,
    borderline,
    comparable,
    count_weights,
    decides,
    disguise,
    drift,
    earlier_periods,
    earlier_trends,
    few_clusters,
    few_rows,
    few_subjects,
    heavy_misses,
    identifier,
    lagged_outcome,
    left_out,
    linked_rows,
    logged_outcome,
    lost_rows,
    main_effects,
    misfit,
    nested_control,
    no_information,
    one_series,
    one_subject,
    ordered_levels,
    other_models,
    overlap,
    perfect_fit,
    pile_up,
    probability,
    ranges,
    revenue,
    sampling_weights,
    season,
    small_levels,
    staggered_starts,
    stated_errors,
    subjects,
    unstable,
    unusual_rows,
)
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.questions import Question
from reportgen.results import Alternative, Check, Harm, OpenQuestion, Status
from reportgen.verdict.rule import at_most

# Of two faults of design that are equally grave, the earlier is the verdict's chief reason.
CHECKS: list[Callable[[Context], Finding | None]] = [
    perfect_fit.check,
    disguise.check,
    decides.check,
    small_levels.check,
    main_effects.check,
    staggered_starts.check,
    lagged_outcome.check,
    count_weights.check,
    drift.check,
    season.check,
    earlier_trends.check,
    earlier_periods.check,
    few_subjects.check,
    few_clusters.check,
    one_series.check,
    pile_up.check,
    probability.check,
    comparable.check,
    nested_control.check,
    bend.check,
    bent_control.check,
    unstable.check,
    ordered_levels.check,
    subjects.check,
    identifier.check,
    linked_rows.check,
    stated_errors.check,
    no_information.check,
    sampling_weights.check,
    misfit.check,
    unusual_rows.check,
    one_subject.check,
    left_out.check,
    other_models.check,
    lost_rows.check,
    overlap.check,
    accuracy.check,
    ranges.check,
    few_rows.check,
    heavy_misses.check,
    logged_outcome.check,
    # These two look over all the refits above.
    revenue.check,
    borderline.check,
]
STATUSES: dict[Harm, Status] = {
    "none": "fine",
    "noted": "caution",
    "care": "caution",
    "open": "caution",
    "unsafe": "problem",
}


class Checked(NamedTuple):
    checks: tuple[Check, ...]
    refits: tuple[Alternative, ...]  # the reported model first
    questions: tuple[OpenQuestion, ...]


def run_checks(context: Context, question: Question, side: SideCalculations) -> Checked:
    findings = []
    for check in CHECKS:
        name = check.__module__.rpartition(".")[2]
        if question.most_harm(name) is None:
            continue
        finding = side.attempt(name, partial(check, context), None)
        limit = finding and question.most_harm(name, finding.kind)
        if finding and limit:
            findings.append(replace(finding, harm=at_most(limit, finding.harm)))
    checks = [_record(finding) for finding in findings]
    if side.failed:
        failed = tuple(dict.fromkeys(side.failed))
        checks.append(Check(name="not_judged", kind="failed", status="unknown", harm="care", levels=failed))
    questions = [each for finding in findings if finding.harm == "open" for each in finding.questions]
    return Checked(tuple(checks), _refits(context, findings), tuple(questions))


def _record(finding: Finding) -> Check:
    return Check(
        name=finding.code,
        kind=finding.kind,
        status=STATUSES[finding.harm],
        harm=finding.harm,
        featured=finding.featured,
        variable=finding.variable,
        others=finding.others,
        levels=finding.levels,
        figures={name: float(value) for name, value in finding.facts.items()},
        effects=finding.effects,
        cured=finding.refit.record(matters=finding.harm != "none") if finding.refit else None,
        picture=finding.picture,
        spec_lines=finding.spec_lines,
    )


def _refits(context: Context, findings: list[Finding]) -> tuple[Alternative, ...]:
    """One matters if a finding rests on it."""
    if not context.tried:
        return ()
    answer = context.answers[0]
    own = context.refitter.as_reported(answer) or answer
    found = [Alternative(kind="reported", formula=str(context.study.formula), effect=own)]
    faults = [finding for finding in findings if finding.harm != "none"]
    named = {column for finding in faults if finding.code == "left_out" for column in finding.others}
    for refit in context.tried:
        rests_on_it = any(finding.refit is refit for finding in faults)
        found.append(
            refit.record(matters=rests_on_it or (refit.kind == "column" and refit.variable in named))
        )
    return tuple(found)
