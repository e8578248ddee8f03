"""Why the number moves: the focus at each rung, and the added variables that account for each shift."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from reportgen.analysis.contrasts import Contraster, effect_of
from reportgen.analysis.study import Study
from reportgen.fitting.estimate import Estimate
from reportgen.fitting.trial import Trial
from reportgen.formulas.nodes import call, name
from reportgen.results import Change, Rung, Shift, Test


def view_of(study: Study, model: Estimate) -> Trial:
    if model is study.model:
        return study.view
    return (study.fit.complete and study.sample.trial(model.formula)) or Trial(
        model, study.fit.sample, study.plan
    )


def ladder(study: Study, change: Change | None) -> tuple[Rung, ...]:
    fit = study.fit
    steps = [
        (title, m)
        for title, m in zip(study.plan.names, fit.models, strict=True)
        if m.formula.level == study.formula.level
    ]
    if fit.alone and len(steps) == 1 and len(study.model.predictors) > 1:
        steps.insert(0, ("Nothing held constant", fit.alone))
    if len(steps) < 2:
        return ()
    rungs = []
    for (title, model), previous in zip(steps, [None, *(model for _, model in steps)], strict=False):
        held_out = study.sample.held_out(model.formula)
        nested = previous is not None and _is_nested(previous, model)
        rungs.append(
            Rung(
                name=title,
                reported=model is study.model,
                logged=model.formula.log_base is not None,
                added=tuple(c for c in model.predictors if previous is None or c not in previous.predictors),
                effect=effect_of(view_of(study, model), change) if change else None,
                r2=model.r2,
                adj_r2=model.adj_r2,
                held_out_r2=held_out.accuracy.r2 if held_out else math.nan,
                test=_test(previous, model) if previous and nested else None,
                shifts=shifts(study, previous, model, change) if previous and change else (),
            )
        )
    return tuple(rungs)


def _is_nested(small: Estimate, large: Estimate) -> bool:
    inner, outer = small.solution.basis, large.solution.basis
    inside = np.abs(inner - outer @ (outer.T @ inner)).max() < 1e-6
    return small.formula.outcome == large.formula.outcome and small.rank < large.rank and bool(inside)


def _test(small: Estimate, large: Estimate) -> Test:
    added = np.linalg.qr(large.solution.basis.T @ small.solution.basis, mode="complete")[0][:, small.rank :]
    found = large.joint_test(added.T)
    return Test("Wald F", found.f, (found.df, large.df), found.p_value)


def shifts(study: Study, small: Estimate, large: Estimate, change: Change) -> tuple[Shift, ...]:
    """Gelbach's decomposition: each added variable's effect, times how it travels with the focus."""
    if change.variable not in small.predictors or not _is_nested(small, large):
        return ()
    before, after = (
        Contraster(view_of(study, model), change.variable).contrast(change) for model in (small, large)
    )
    if before is None or after is None:
        return ()
    travels = (
        small.solution.rotate(before.weights[None, :])[0] @ small.solution.basis.T @ study.fit.columns(large)
    )
    # What each column adds to the new figure, less what it had added unseen to the old.
    moves = (after.weights - travels) * large.solution.coefficients
    total, parts, plain = float(moves.sum()), defaultdict[str, float](float), {}
    for column, travel, move in zip(large.solution.kept, travels.tolist(), moves.tolist(), strict=True):
        added = [variable for variable in large.design.variables[column] if variable not in small.predictors]
        owner = added[0] if added else change.variable
        parts[owner] += move
        (factor, _), *more = large.design.columns[column] or ((None, None),)
        if added and not more and not study.variables[owner].blanks:
            if factor == name(owner) and study.variables[owner].kind != "category":
                plain[owner] = travel
            elif factor == call("log", name(owner)):
                plain[owner] = float(study.variables[owner].typical) * math.expm1(min(travel, 50))
    if abs(parts[change.variable]) <= 1e-8 * np.abs(moves).max() or not total:
        del parts[change.variable]
    found = [
        Shift(v, part, part / total if total else math.nan, plain.get(v, math.nan))
        for v, part in parts.items()
    ]
    return tuple(sorted(found, key=lambda shift: -shift.estimate * total))
