"""A logistic model's odds ratios, R's exp(coef) with its Wald range, and the events at each level."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.effects.levels import is_plain
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import ByLevel, ByValue, Cells, ValueOf
from reportgen.formulas.nodes import Node, call
from reportgen.ratios import ratio_of
from reportgen.results import Coefficient, Model, OddsRatio, OddsRatios, Range


def odds_ratios(study: Study, reported: Model) -> OddsRatios | None:
    if reported.scale != "logit" or study.variables.outcome.kind != "share":
        return None
    design = study.model.design
    coefficients = {each.term: each for each in reported.coefficients}
    alone = [column[0][0] for column in design.columns if len(column) == 1]
    factors = [factor for factor in dict.fromkeys(alone) if _levels(study, factor)]
    # Split by the outcome too, so that events are counts of rows whatever the weights. Trials are summed.
    outcome = () if study.formula.has_trials else (ByValue(ValueOf(study.formula.level)),)
    splits = [ByLevel(factor if factor in design.coding.levels else call("C", factor)) for factor in factors]
    overall, *tables = study.plain_figures([outcome, *((split, *outcome) for split in splits)])
    cells = dict(zip(factors, tables, strict=True))

    terms: list[OddsRatio] = []
    for i, column in enumerate(design.columns):
        coefficient = coefficients.get(design.term_name(i))
        if coefficient is None or not column:
            continue
        term = OddsRatio(term=coefficient.term, ratio=_ratio(coefficient))
        factor, at = column[0]
        if len(column) > 1:
            terms.append(term)
        elif factor not in cells:
            terms.append(replace(term, variable=factor.value if factor.kind == "name" else None))
        elif ((factor, 0),) not in design.columns:  # else each level has odds of its own, and no ratio
            levels = _levels(study, factor)
            variable = factor.names()[0] if is_plain(factor) else None
            reference = _counted(study, OddsRatio(None, None, variable, levels[0]), cells[factor])
            if variable and reference not in terms:
                terms.append(reference)
            terms.append(
                _counted(study, replace(term, variable=variable, level=levels[at or 1]), cells[factor])
            )
    if not terms:
        return None
    rows, events = _counts(study, overall)
    return OddsRatios(rows, events, tuple(terms), joint=_has_joint_terms(study))


def _levels(study: Study, factor: Node) -> tuple[str, ...]:
    """Of a category, a condition or a number that is 0 or 1. The reference is first."""
    coded = study.model.design.coding.levels
    if factor in coded:
        return tuple(coded[factor])
    if factor.kind == "name" and np.isin(study.fit.sample[factor.value], (0, 1)).all():
        return ("0", "1")
    return ()


def _ratio(coefficient: Coefficient) -> Range:
    return Range(ratio_of(coefficient.estimate), ratio_of(coefficient.ci_low), ratio_of(coefficient.ci_high))


def _counted(study: Study, term: OddsRatio, cells: Cells) -> OddsRatio:
    rows, events = _counts(study, {key: cell for key, cell in cells.items() if key[0] == term.level})
    return replace(term, rows=rows, events=events)


def _counts(study: Study, cells: Cells) -> tuple[int, int]:
    if study.formula.has_trials:
        trials = sum(cell.weight for cell in cells.values())
        successes = sum(cell.total for cell in cells.values())
        return round(trials), round(successes)
    rows = sum(cell.rows for cell in cells.values())
    events = sum(cell.rows for key, cell in cells.items() if key[-1] == 1)
    return rows, events


def _has_joint_terms(study: Study) -> bool:
    """Whether some variable cannot change without moving two terms, or two parts of a curve."""
    design = study.model.design
    for variable in study.model.predictors:
        terms = set()
        for i in design.columns_of(variable):
            pieces = [piece for piece in design.columns[i] if not piece[0].calls("missing")]
            # The levels of a category are one term, since a row is at only one of them.
            terms.add(
                tuple(factor if factor in design.coding.levels else (factor, at) for factor, at in pieces)
            )
        if len(terms - {()}) > 1:
            return True
    return False
