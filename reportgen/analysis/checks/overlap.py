"""Predictors that say much the same thing."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.formatting import capital, listed, number
from reportgen.results import Check, Results

CAUTION, PROBLEM = 5, 10


def check(study: Study, results: Results) -> Check | None:
    model, label = results.model, study.variables.label
    lost = [label(column) for column in study.formula.predictors if column not in study.model.predictors]
    lost += [label(each.variable) for each in results.associations if not each.effects and not each.blank]
    if lost:
        text = (
            f"{'They' if len(lost) > 1 else 'It'} cannot be told apart from the rest of the model, and any "
            "effect is counted there."
        )
        return Check(
            "overlap",
            "caution",
            f"{capital(listed(lost, 3))} could not be estimated",
            text,
            f"Ask the analyst to take {listed(lost, 3)} out of the model.",
        )
    if len(model.vif) < 2:
        return None
    high = sorted((each for each in model.vif if each.vif > CAUTION), key=lambda each: -each.vif)
    worst = max(each.vif for each in model.vif)
    if not high:
        text = "Each carries enough information of its own for its effect to be told apart."
        return Check("overlap", "fine", "The predictors are distinct", text, None, {"largest_vif": worst})
    culprits, found = [each.term for each in high], results.correlations
    if len(culprits) == 1 and found and culprits[0] in found.variables:  # name what it overlaps with
        row = dict(zip(found.variables, found.values[found.variables.index(culprits[0])], strict=True))
        del row[culprits[0]]
        culprits += [other for other in [max(row, key=lambda each: abs(row[each]))] if abs(row[other]) > 0.5]
    names = listed(list(map(label, culprits)), 3)
    focus = any(each.term == study.plan.focus and each.vif > PROBLEM for each in high)
    return Check(
        "overlap",
        "problem" if focus else "caution",
        f"{capital(names)} overlap" + "s with other predictors" * (len(culprits) == 1),
        f"This makes ranges up to {number(worst**0.5, 2)} times as wide. "
        "It blurs their separate figures, not the predictions.",
        f"Read the figures for {names} together, and not one by one." if len(culprits) > 1 else None,
        {"largest_vif": worst},
    )
