"""A model's coefficient table and fit statistics, as R's summary gives them."""

from __future__ import annotations

import math

import numpy as np

from reportgen.analysis.study import Study
from reportgen.diagnosis.overlap import variance_inflation
from reportgen.models.model import FittedModel, t_test
from reportgen.models.statistics import fit_statistics
from reportgen.phrasing.grammar import listed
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
        **vars(statistics),
        deviance_explained=statistics.deviance_explained,
        f=Test("F", classical.f, (classical.df, model.df_residual), classical.p_value),
        wald=Test("Wald F", chosen.f, (chosen.df, *model.test_df), chosen.p_value),
        coefficients=_coefficients(study, model),
        not_estimable=_not_estimable(study, model),
        absorbed=tuple(map(AbsorbedColumn, levels.columns, map(len, levels.keys))) if levels else (),
        vif=variance_inflation(model),
        patterns=patterns,
        log_vs_level=scale,
    )


def shown_columns(model: FittedModel) -> np.ndarray:
    """For each coefficient, whether it is listed. Beside absorbed effects, the intercept is not."""
    return np.array([not model.absorbed or bool(model.design.columns[i]) for i in model.kept])


def _coefficients(study: Study, model: FittedModel) -> tuple[Coefficient, ...]:
    identity, solution = np.eye(model.rank), model.unweighted
    tested = t_test(model.coefficients, *model.errors(identity, as_in_r=True), study.confidence)
    classical = model.classical_errors(identity)
    spreads = np.linalg.norm(solution.columns[1:], axis=0) / math.sqrt(solution.variation or math.nan)
    sized = model.family.least_squares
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
    why = "its outcome never varies, so no finite effect fits it, and its rows are set aside"
    for factor, level in study.plan.uninformative:
        found.append(NotEstimable(f"{factor}[{level}]", f"{variables.words(factor)}: {level}", why))
    return tuple(found)


def _why(study: Study, model: FittedModel, column: int) -> str:
    design, sources = model.design, model.kept[np.flatnonzero(model.aliases[column])]
    repeated = [
        " × ".join(map(study.variables.label, design.variables[i])) for i in sources if design.columns[i]
    ]
    if repeated:
        return f"it only repeats {listed(list(dict.fromkeys(repeated)))}"
    if model.absorbed:
        return "the absorbed effects already account for it"
    if len(sources):
        return "it is the same in every row used"
    return (
        "no row has this combination" if len(design.columns[column]) > 1 else "it is zero in every row used"
    )
