"""A model's coefficient table and fit statistics, as R's summary gives them."""

from __future__ import annotations

import math

import numpy as np

from reportgen.analysis.columns.variables import product
from reportgen.analysis.effects.levels import is_plain
from reportgen.analysis.study import Study
from reportgen.diagnosis.overlap import variance_inflation
from reportgen.formulas.nodes import Node
from reportgen.messages import Message, first_few
from reportgen.models.model import FittedModel, t_test
from reportgen.models.statistics import fit_statistics
from reportgen.results import (
    AbsorbedColumn,
    Coefficient,
    LogVsLevel,
    Model,
    NotEstimable,
    Pattern,
    PatternName,
    Test,
)


def summarise(
    study: Study,
    model: FittedModel,
    title: str,
    patterns: dict[PatternName, Pattern],
    scale: LogVsLevel | None,
) -> Model:
    formula, statistics = model.formula, fit_statistics(model)
    slopes = [i for i in model.kept if model.design.columns[i]]
    classical, chosen = model.test_columns(slopes, classical=True), model.test_columns(slopes)
    if not model.family.least_squares:
        classical = classical._replace(f=math.nan, p_value=math.nan)
    levels = model.absorbed.levels if model.absorbed else None
    return Model(
        name=title,
        formula=str(formula),
        family=formula.family,
        theta=model.family.theta if model.family.theta != math.inf else None,
        fits_theta=model.family.theta is not None,
        is_rate=formula.is_rate,
        outcome=study.variables.words(formula.outcome),
        scale=model.scale.name,
        reading=model.scale.reading,
        logged=model.scale.name == "log",
        log_base=model.scale.base,
        intercept=formula.has_intercept,
        n=model.n,
        df_residual=model.df_residual,
        errors_df=next(iter(model.test_df), None),
        ranges_widened=_ranges_are_widened(model),
        **vars(statistics),
        deviance_explained=statistics.deviance_explained,
        f=Test("F", classical.f, (classical.df, model.df_residual), classical.p_value),
        wald=Test("Wald F", chosen.f, chosen.both_df, chosen.p_value),
        coefficients=_coefficients(study, model),
        not_estimable=_not_estimable(study, model),
        absorbed=tuple(map(AbsorbedColumn, levels.columns, map(len, levels.keys))) if levels else (),
        vif=variance_inflation(model),
        patterns=patterns,
        log_vs_level=scale,
    )


def _ranges_are_widened(model: FittedModel) -> bool:
    if not model.residuals.covariance.as_in_r:
        return False
    shown = np.eye(model.rank)[shown_columns(model)]
    return not np.allclose(model.errors(shown)[0], model.errors(shown, as_in_r=True)[0], rtol=0.05, atol=0)


def shown_columns(model: FittedModel) -> np.ndarray:
    """For each coefficient, whether it is listed. Beside absorbed effects, the intercept is not."""
    return np.array([not model.absorbed or bool(model.design.columns[i]) for i in model.kept])


def _coefficients(study: Study, model: FittedModel) -> tuple[Coefficient, ...]:
    identity, solution = np.eye(model.rank), model.unweighted
    tested = t_test(model.coefficients, *model.errors(identity, as_in_r=True), study.confidence)
    classical = model.classical_errors(identity)
    spreads = np.linalg.norm(solution.columns[1:], axis=0) / math.sqrt(solution.variation or math.nan)
    sized = model.family.least_squares
    places = _places(study, model)
    return tuple(
        Coefficient(
            term=model.design.term_name(column),
            label=study.variables.term_label(model.design, column),
            estimate=float(model.coefficients[i]),
            std_error=float(tested.std_error[i]),
            std_error_classical=float(classical[i]),
            t=float(tested.t[i]),
            p_value=float(tested.p_value[i]),
            ci_low=float(tested.low[i]),
            ci_high=float(tested.high[i]),
            standardised=float(model.coefficients[i] * spreads[i])
            if sized and model.design.columns[column]
            else math.nan,
            place=places[column],
        )
        for i, (column, shown) in enumerate(zip(model.kept.tolist(), shown_columns(model), strict=True))
        if shown
    )


def _not_estimable(study: Study, model: FittedModel) -> tuple[NotEstimable, ...]:
    design, variables = model.design, study.variables
    found = [
        NotEstimable(
            design.term_name(column), variables.term_label(design, column), _why(study, model, column)
        )
        for column in model.aliases
    ]
    why = Message("notes.not_estimable.no_information")
    for factor, level in study.plan.uninformative:
        found.append(NotEstimable(f"{factor}[{level}]", variables.level_label(factor, level), why))
    return tuple(found)


def _why(study: Study, model: FittedModel, column: int) -> str:
    design, sources = model.design, model.kept[np.flatnonzero(model.aliases[column])]
    repeated = [
        product(map(study.variables.label, design.variables[i])) for i in sources if design.columns[i]
    ]
    if repeated:
        return Message("notes.not_estimable.repeats", labels=first_few(dict.fromkeys(repeated), 5))
    if model.absorbed:
        return Message("notes.not_estimable.absorbed")
    if len(sources):
        return Message("notes.not_estimable.constant")
    if len(design.columns[column]) > 1:
        return Message("notes.not_estimable.no_rows")
    return Message("notes.not_estimable.zero")


def _places(study: Study, model: FittedModel) -> dict[int, int]:
    """Each column's place in a table: terms in R's order, and their levels in natural order."""
    design = model.design
    terms: dict[tuple[Node, ...], int] = {}
    ranks: dict[Node, dict[str, int]] = {}
    for factor in design.coding.levels:
        if is_plain(factor):
            ranks[factor] = {level: i for i, level in enumerate(study.variables[factor.names()[0]].levels)}
    keys = []
    for pieces in design.columns:
        term = tuple(factor for factor, _ in pieces)
        key = [terms.setdefault(term, len(terms))]
        for factor, at in reversed(pieces):  # as in R, the first factor varies fastest
            key.append(ranks.get(factor, {}).get(str(design.level(factor, at)), at or 0))
        keys.append(key)
    return {column: place for place, column in enumerate(sorted(range(len(keys)), key=keys.__getitem__))}
