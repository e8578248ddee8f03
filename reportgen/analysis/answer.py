"""The focus: its effect, and whether that holds under each reasonable alternative."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analysis.additions import addition, dummies
from reportgen.analysis.changes import main_effect
from reportgen.analysis.contrasts import Contraster, effect_of
from reportgen.analysis.ladder import shifts, view_of
from reportgen.analysis.patterns.remedies import Remedy
from reportgen.analysis.study import Bench, Study
from reportgen.errors import ReportgenError
from reportgen.fitting.rows import stack
from reportgen.fitting.trial import Trial, refit
from reportgen.formatting import count
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.results import Alternative, Answer, Association, Change

MOVERS = 3


def answer(study: Study, focus: Association, remedies: list[Remedy]) -> Answer:
    if not focus.effects:
        raise ReportgenError(
            f"{study.plan.spec.origin.place('focus')}: '{focus.variable}' cannot be told apart "
            "from the other "
            "predictors, as when one category lies wholly inside another. Remove the one that repeats it."
        )
    effect = main_effect(study, focus.effects)
    change, alone = effect.change, study.fit.alone
    per, size = effect, 1.0
    if change.kind == "step" and not study.plan.variable(focus.variable).step and change.size != 1:
        # results.json is per unit; the text takes a step that suits the variable's spread.
        unit = effect_of(study.view, replace(change, size=1.0)) if change.size > 1 else None
        per, size = (unit, 1.0) if unit else (effect, change.size)
    others = tuple(column for column in study.model.predictors if column != focus.variable)
    return Answer(
        focus.variable,
        per.estimate / size,
        per.std_error / size,
        per.ci_low / size,
        per.ci_high / size,
        effect,
        others,
        effect_of(view_of(study, alone), change) if alone and others else None,
        shifts(study, alone, study.model, change) if alone else (),
        () if study.model.exact else tuple(_alternatives(study, change, remedies)),
    )


def _alternatives(study: Study, change: Change, remedies: list[Remedy]) -> Iterator[Alternative]:
    seen = set()
    for kind, description, trial in _trials(study, change, remedies):
        if (
            trial
            and (key := (trial.formula, len(trial))) not in seen
            and (effect := effect_of(trial, change))
        ):
            seen.add(key)
            yield Alternative(kind, description, str(trial.formula), effect)  # type: ignore[arg-type]


def _trials(study: Study, change: Change, remedies: list[Remedy]) -> Iterator[tuple[str, str, Trial | None]]:
    bench, formula, fit = study.sample, study.formula, study.fit
    if not (reported := bench.trial(formula)):
        return
    yield "reported", "as reported", reported
    if fit.twin:
        yield "scale", "in amounts" if formula.log_base else "in percentages", bench.trial(fit.twin.formula)
    slack = np.maximum(1 - reported.leverage, 1e-9)
    dropped = min(10, max(1, len(reported) // 100, min(5, len(reported) // 20)))
    keep = np.sort(
        np.argsort(-(reported.standardised**2) * reported.leverage / slack, kind="stable")[dropped:]
    )
    fewer = Bench(bench.rows.take(keep), fit).trial(formula)
    most = (
        f"{dropped} most influential {study.noun}"
        if dropped > 1
        else f"most influential {count(1, study.noun)[2:]}"
    )
    yield "influence", f"without the {most}", fewer
    for remedy in remedies:
        yield "cure", f"with {remedy.description}", bench.trial(remedy.formula)
    if len(fit.lost):
        try:
            restored = refit(formula, stack([bench.rows, fit.lost]), study.plan)
        except ReportgenError:
            restored = None
        yield "restored", f"with the {study.noun} that have blanks", restored
    for column in _movers(study, change):
        wider = formula.adding((name(column),))
        yield "column", f"also holding {study.variables.label(column)} constant", bench.trial(wider)


def _movers(study: Study, change: Change) -> list[str]:
    """The unused columns that would move the answer most, which are not those that would explain most."""
    trial, spare = study.search.trial(study.formula), study.spare
    contrast = trial and Contraster(trial, change.variable).contrast(change)
    if not trial or not contrast:
        return []
    direction = trial.model.solution.rotate(contrast.weights[None, :])
    roots = np.sqrt(trial.weights)
    residual, moves = (trial.outcome - trial.fitted) * roots, {}
    own = study.plan.sources((change.variable,))
    for column in spare.unused(study.formula):
        if study.plan.sources((column,)) & own or spare.is_identifier(column):
            continue
        values = trial.rows[column]
        if is_category(values):
            block = dummies(spare.groups(column)[0], roots)  # type: ignore[index]
        elif not (gaps := np.isnan(values)).all():
            block = np.column_stack([np.where(gaps, 0, values - np.nanmean(values)), gaps]) * roots[:, None]
        else:
            continue
        added = addition(block, trial.basis, residual)
        # A column that all but repeats the focus leaves nothing to compare.
        overlap = direction[0] @ added.overlap
        if np.sum((overlap @ added.whitening) ** 2) < 9 * np.sum(direction**2):
            moves[column] = abs(overlap @ added.coefficients)
    least = 0.2 * trial.model.errors_of(direction)[0][0]
    ranked = sorted((column for column in moves if moves[column] > least), key=lambda column: -moves[column])
    return [column for column in ranked[: 4 * MOVERS] if not spare.made_from_outcome(column)][:MOVERS]
