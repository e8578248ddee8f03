"""Several outcomes of one focus: Holm's correction, and their results gathered under the formula's own."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from statsmodels.stats.multitest import multipletests

from reportgen.analysis.effects.associations import associations
from reportgen.analysis.study import Study
from reportgen.results import Effect, Outcome, Results


def p_value_of(study: Study, effects: Sequence[Effect]) -> float:
    """One for each outcome: several levels of the focus are tested together."""
    p_value = effects[0].p_value
    if len(effects) > 1:
        p_value = associations(study, [effects[0].change.variable])[0].p_value
    if math.isnan(p_value):  # an exact fit has no test, and what it shows is taken as it stands
        return 0.0 if study.model.exact and any(effect.estimate for effect in effects) else 1.0
    return p_value


def holm(p_values: Sequence[float]) -> list[float]:
    return [float(p_value) for p_value in multipletests(p_values, method="holm")[1]]


def corrected(results: Results, p_holm: float) -> Results:
    """What fails the correction is no longer clear. Its estimate and range stay as they are."""
    assert results.answer
    answer = replace(results.answer, p_holm=p_holm)
    if p_holm < 1 - results.confidence:
        return replace(results, answer=answer)
    answer = replace(answer, clear=False)
    if answer.conclusion != "negligible":
        answer = replace(answer, conclusion="inconclusive")
    found = []
    for each in results.associations:
        is_focus = each.variable == answer.variable
        found.append(replace(each, clear=False, stands_out=False) if is_focus else each)
    return replace(results, answer=answer, associations=tuple(found))


def gathered(own: Results, others: Sequence[Results], names: Sequence[str]) -> Results:
    outcomes, data = [], own.data
    for name, results in zip(names, others, strict=True):
        assert results.answer
        outcomes.append(Outcome(name=name, results=results, p_holm=results.answer.p_holm))
        # How another outcome's column was read is part of this report too.
        notes = [note for note in results.data.column_notes if note not in data.column_notes]
        announced = [note for note in notes if note in results.data.announcements]
        data = replace(
            data,
            notes=(*data.notes, *notes),
            column_notes=(*data.column_notes, *notes),
            announcements=(*data.announcements, *announced),
        )
    return replace(own, data=data, outcomes=tuple(outcomes))
