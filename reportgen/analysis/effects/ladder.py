"""Why the number moves: the focus at each rung, and the added variables that account for each shift."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from reportgen.analysis.effects.contrasts import contrast_of, effect_of
from reportgen.analysis.study import Study
from reportgen.formulas.nodes import call, name
from reportgen.messages import Message
from reportgen.models.model import FittedModel
from reportgen.models.nesting import is_nested, nested_test, travels
from reportgen.models.statistics import fit_statistics
from reportgen.ratios import ratio_of
from reportgen.results import Change, Effect, Rung, Shift, Test

MOVERS = 3
MOST = 0.6  # of a change


def model_names(study: Study) -> list[str]:
    return [name or Message("labels.model", number=i) for i, name in enumerate(study.plan.names, start=1)]


def ladder(study: Study, change: Change | None) -> tuple[Rung, ...]:
    fit, named = study.fit, [name is not None for name in study.plan.names]
    every = zip(model_names(study), named, fit.models, strict=True)
    steps = [step for step in every if step[2].formula.level == study.formula.level]
    if fit.alone and len(steps) == 1 and holds_something_constant(study):
        steps.insert(0, (Message("ladder.alone"), True, fit.alone))
    rungs: list[Rung] = []
    previous = None
    for title, is_named, model in steps:
        effect = effect_of(study.seen(model), change) if change else None
        rungs.append(
            _rung(study, title, is_named, model, previous, effect, rungs[-1].effect if rungs else None)
        )
        previous = model
    return tuple(rungs) if len(rungs) > 1 else ()


def holds_something_constant(study: Study) -> bool:
    return len(study.model.predictors) > 1 or bool(study.formula.absorbed)


def _rung(
    study: Study,
    title: str,
    named: bool,
    model: FittedModel,
    previous: FittedModel | None,
    effect: Effect | None,
    effect_above: Effect | None,
) -> Rung:
    held_out, statistics = study.held_out(model.formula, study.sample), fit_statistics(model)
    known = (*previous.predictors, *previous.formula.absorbed) if previous else ()
    test = nested_test(previous, model) if previous and is_nested(previous, model) else None
    same_scale = previous is not None and previous.formula.outcome == model.formula.outcome
    return Rung(
        name=title,
        named=named,
        reported=model is study.model,
        logged=model.scale.name == "log",
        added=tuple(c for c in (*model.predictors, *model.formula.absorbed) if c not in known),
        effect=effect,
        moved=bool(same_scale and effect and effect_above and has_moved(effect_above, effect)),
        r2=statistics.r2 if model.family.least_squares else statistics.deviance_explained,
        adj_r2=statistics.adj_r2,
        held_out_r2=held_out.accuracy.r2 if held_out else math.nan,
        held_out_miss=held_out.accuracy.mean_miss if held_out else math.nan,
        test=test and Test("Wald F", test.f, test.both_df, test.p_value),
        shifts=shifts(study, previous, model, effect.change) if previous and effect else (),
    )


def has_moved(before: Effect, after: Effect) -> bool:
    """By enough to matter, and by more than noise or enough to change the conclusion."""
    gap, size = abs(before.estimate - after.estimate), max(abs(before.estimate), abs(after.estimate))
    large = bool(before.direction or after.direction) and gap > 0.3 * size
    return gap > 0.15 * size and (gap > after.std_error or before.direction != after.direction or large)


def shifts(study: Study, small: FittedModel, large: FittedModel, change: Change) -> tuple[Shift, ...]:
    """Gelbach's decomposition: each added variable's effect, times how it travels with the focus."""
    if not is_nested(small, large):
        return ()
    before, after = (contrast_of(study.seen(model), change) for model in (small, large))
    if before is None or after is None:
        return ()
    along = travels(small, large, before.on_own_scale)
    # What each column adds to the new figure, less what it had added unseen to the old.
    moves = (after.on_own_scale - along) * large.coefficients
    total, parts, differences = float(moves.sum()), defaultdict[str, float](float), {}
    for column, travel, move in zip(large.kept, along.tolist(), moves.tolist(), strict=True):
        added = [variable for variable in large.design.variables[column] if variable not in small.predictors]
        parts[added[0] if added else change.variable] += move
        if added and len(pieces := large.design.columns[column]) == 1:
            differences[added[0]] = _in_own_units(study, added[0], pieces[0][0], travel)
    if abs(parts[change.variable]) <= 1e-8 * np.abs(moves).max() or not total:
        del parts[change.variable]
    found = [
        Shift(
            variable=v,
            estimate=part,
            share=part / total if total else math.nan,
            travels=differences.get(v, math.nan),
        )
        for v, part in parts.items()
    ]
    return tuple(sorted(found, key=lambda shift: -shift.estimate * total))


def _in_own_units(study: Study, column: str, factor: object, travel: float) -> float:
    variable = study.variables[column]
    if variable.blanks or variable.kind == "category" or (variable.low, variable.high) == (0, 1):
        return math.nan
    if factor == call("log", name(column)):
        return float(variable.typical) * (ratio_of(travel) - 1)
    return travel if factor == name(column) else math.nan


def movers(parts: tuple[Shift, ...], focus: str) -> tuple[str, ...]:
    """The fewest variables that account for most of the change; none if a few do not."""
    chosen, share = [], 0.0
    for part in [part for part in parts if part.variable != focus][:MOVERS]:
        chosen.append(part.variable)
        share += part.share
        if share > MOST:
            return tuple(chosen)
    return ()
