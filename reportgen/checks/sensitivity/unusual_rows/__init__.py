"""Which rows are suspect, why, and what the answer is without them. They are named, and never removed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analysis.study import Sample, Study
from reportgen.checks.sensitivity.refits import GRAVITY, Harm, compare, gravest
from reportgen.checks.sensitivity.unusual_rows.findings import (
    NAMED,
    Suspects,
    UnusualRows,
    harm_of,
    without_them,
)
from reportgen.checks.sensitivity.unusual_rows.influential import (
    most_influential,
    named_first,
    outside_the_sample,
    without_influential,
)
from reportgen.checks.sensitivity.unusual_rows.suspects import suspects_in
from reportgen.formulas.evaluation import is_category
from reportgen.results import Effect


def find_unusual_rows(study: Study, answers: Sequence[Effect], others: Sequence[Effect]) -> UnusualRows:
    """`answers` decide the harm; `others` are only shown with and without the rows."""
    fitted = study.sample.refit(study.formula)
    if study.model.exact or not fitted or not answers:
        return UnusualRows(())
    # A long tail is at most a limit on one figure, and so none on a ranking of several.
    one = len({effect.change.variable for effect in answers}) == 1
    found = [
        _judged(study, each, answers)
        for each in suspects_in(study, fitted, answers)
        if one or each.cause != "tail"
    ]
    found += [most_influential(study, answers), *outside_the_sample(study, fitted, answers)]
    found = [
        each for each in found if each.harm != "none" or each.suspects is None or each.errors is not None
    ]
    best = max(found, key=lambda each: (GRAVITY[each.harm], each.errors is not None))
    if best.suspects is None:
        return replace(best, effects=without_influential(study, others) if best.count else ())
    without = Sample(study.fit.sample.where(~best.suspects.rows), study.fit).refit(study.formula)
    refits = (compare(study, [effect], without, "influence", "") for effect in others)
    named = named_first(study, fitted, best.suspects.rows)
    return replace(best, named=named, effects=tuple((each.before, each.after) for each in refits if each))


def _judged(study: Study, suspects: Suspects, answers: Sequence[Effect]) -> UnusualRows:
    count = round(suspects.rows.sum() * study.model.n / len(suspects.rows))
    without = Sample(study.fit.sample.where(~suspects.rows), study.fit).refit(study.formula)
    refits = (compare(study, [each], without, "influence", without_them(study, count)) for each in answers)
    graded = [(harm_of(suspects.cause, refit), refit) for refit in refits if refit]
    if suspects.cause == "alone":
        return UnusualRows((), count, suspects, None, "unsafe")
    harm, refit = gravest(graded)
    if harm == "unsafe" and suspects.cause not in ("code", "units"):
        a_kind = suspects.rows.sum() > max(0.2 * len(suspects.rows), NAMED)  # too many to be slips
        harm = "care" if a_kind else _unless_a_pattern(study, suspects.rows)
    return UnusualRows((), count, suspects, refit, harm)


def _unless_a_pattern(study: Study, rows: np.ndarray) -> Harm:
    """The end of a bend, or a group that a column records, also lies off the line of the rest."""
    with_them, without = (each.findings(study.formula).main for each in (study, study.without(rows)))
    if (groups := with_them.get("clusters")) and groups.variable and "clusters" not in without:
        return "care"
    bend = without.get("curve")
    same = bend and "curve" in with_them and bend.variable == with_them["curve"].variable
    return (
        "care"
        if bend and same and bend.strength > 0.1 and _on_the_bend(study, rows, bend.variable)
        else "unsafe"
    )


def _on_the_bend(study: Study, rows: np.ndarray, column: str | None) -> bool:
    """Whether the other rows' bend, carried on, takes away much of these rows' misses."""
    fitted = study.reported
    x = (
        np.nan_to_num(fitted.rows[column])
        if column and not is_category(fitted.rows[column])
        else fitted.fitted
    )
    basis, residual = fitted.working.basis, fitted.working.residual
    bent = np.column_stack([basis, ((x - x.mean()) / x.std()) ** 2 * fitted.working.roots / len(x) ** 0.5])
    straight, curved = (
        residual - each @ np.linalg.lstsq(each[~rows], residual[~rows])[0] for each in (basis, bent)
    )
    signs = np.sign(straight[rows])
    return bool(np.median(curved[rows] * signs) < 0.7 * np.median(straight[rows] * signs))
