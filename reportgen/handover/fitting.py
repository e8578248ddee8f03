"""statsmodels' own fit of the reported model, on the rows that the report used."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS, WLS

from reportgen.analysis.dependence.search import allow_for_dependence
from reportgen.analysis.study import Study
from reportgen.data.engines import open_source
from reportgen.data.plan import Plan
from reportgen.data.planning import make_plan
from reportgen.data.profile import count_levels
from reportgen.data.roles import Errors
from reportgen.data.rows import Rows
from reportgen.design.coding import ordered_levels
from reportgen.design.matrix import Design
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import MAX_COLUMNS
from reportgen.handover.patsy_design import design_info, frame_of, patsy_name
from reportgen.models.estimates import offset_of
from reportgen.models.fit import fit_models
from reportgen.models.model import FittedModel
from reportgen.models.qr import independent, triangle
from reportgen.progress import silent
from reportgen.questions import question_of
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.tables import memory_limit

COPIES = 8  # of the design matrix, that statsmodels holds at once


@one_blas_thread()
def fit_in_statsmodels(spec: Spec, frame: Any = None) -> Any:
    if spec.engine != "memory":
        raise ReportgenError(
            f"{spec.origin.place('engine')}: statsmodels needs all the rows in one place. Remove 'engine'."
        )
    with open_source(spec, frame, silent) as source:
        fit, parts = fit_models(make_plan(spec, source.headers), source.parts)
        # The report's errors may be clustered unasked.
        study = Study(fit, parts)
        study, _ = allow_for_dependence(study, question_of(fit.plan).effects(study))
        [rows] = parts.map("Gathering the rows", lambda part: part.rows, study.plan.errors.columns)
    model, plan = study.model, study.plan
    _check_size(model, plan)
    if (counts := plan.weights.counts(rows)) is not None:  # its least squares has no frequency weights
        rows = rows.take(np.repeat(np.arange(len(rows)), counts.astype(int)))
    theirs = _their_model(model, rows, plan)
    if np.linalg.matrix_rank(theirs.exog) < theirs.exog.shape[1]:  # it would take a column for a repeat
        raise _inaccurate(plan)
    options = _covariance(plan.errors, rows, model) | {"use_t": bool(model.test_df)}
    if model.family.least_squares:
        results = theirs.fit(**options)
    else:
        scale = None if model.residuals.dispersion == 1 else "X2"
        results = theirs.fit(tol=1e-11, scale=scale, wls_method="qr", **options)
    _check_agreement(results, model, plan)
    return results


def _check_size(model: FittedModel, plan: Plan) -> None:
    dummies = model.absorbed.levels.rank if model.absorbed else 0
    columns = model.rank + dummies
    needed = 8 * COPIES * model.n * columns
    if columns <= MAX_COLUMNS and needed <= memory_limit():
        return
    if dummies:
        raise ReportgenError(
            f"{plan.place}: statsmodels cannot absorb effects, and {dummies:,} dummies on {model.n:,} rows "
            "are too many to stand in for them. Use pyfixest, or 'filter' to fewer levels."
        )
    raise ReportgenError(
        f"{plan.place}: statsmodels needs about {needed / 1e9:.1f} GB of memory for {model.n:,} rows, "
        "more than there is. Use 'filter' to take fewer."
    )


def _their_model(model: FittedModel, rows: Rows, plan: Plan) -> Any:
    design, kept = _with_dummies(model, rows, plan)
    info, frame = design_info(design, kept, plan), frame_of(rows, plan)
    columns = pd.DataFrame(design.matrix(rows, kept), frame.index, info.column_names)
    outcome = pd.Series(
        rows.values(model.formula.outcome), frame.index, name=patsy_name(model.formula.outcome)
    )
    offset = offset_of(model.formula, rows) if model.formula.offsets else None
    weights = None if plan.weights.kind == "counts" else plan.weights.of(rows)
    if model.formula.has_trials:
        successes = rows.values(model.formula.written_outcome)
        both = {"successes": successes, "failures": plan.weights.or_ones(rows) - successes}
        # A family of its own, since statsmodels stores the trials in it.
        theirs = GLM(pd.DataFrame(both, frame.index), columns, Binomial(), offset=offset)
    elif not model.family.least_squares:
        theirs = GLM(outcome, columns, model.family.distribution, offset=offset, var_weights=weights)
    else:
        if offset is not None:  # its least squares takes none
            outcome -= offset
        theirs = OLS(outcome, columns) if weights is None else WLS(outcome, columns, weights)
    # What `from_formula` sets. The data's copy of the formula must not be text, which unpickling would run.
    theirs.formula = str(design.formula)
    theirs.data.formula = info
    theirs.data.frame = frame
    theirs.data.model_spec = info
    theirs.data.design_info = info  # its name before statsmodels 0.15
    return theirs


def _with_dummies(model: FittedModel, rows: Rows, plan: Plan) -> tuple[Design, list[int]]:
    """The design with a dummy for each absorbed level, and the columns of it that have a coefficient."""
    design, kept = model.design, model.kept.tolist()
    if not model.absorbed:
        return design, kept
    factors = [call("C", name(column)) for column in model.formula.absorbed]
    levels, columns = dict(design.coding.levels), list(design.columns)
    for factor, counted in count_levels(factors, rows, plan, None).items():
        levels[factor] = ordered_levels(factor, counted, plan, strict=False)
        columns += [((factor, at),) for at in range(1, len(levels[factor]))]
    kept += range(len(design.columns), len(columns))
    formula = replace(model.formula.adding(*[(factor,) for factor in factors]), absorbed=())
    design = Design(formula, replace(design.coding, levels=levels), tuple(columns))
    # One absorbed column may lie within another.
    return design, [kept[i] for i in independent(triangle(design.matrix(rows, kept)))[0]]


def _covariance(errors: Errors, rows: Rows, model: FittedModel) -> dict[str, Any]:
    """statsmodels' nearest kind of errors. docs/usage.md says where that is not the report's."""
    if errors.clusters:
        groups = np.column_stack([pd.factorize(rows.keys(way))[0] for way in errors.clusters])
        return {"cov_type": "cluster", "cov_kwds": {"groups": groups.squeeze()}}
    if errors.time:
        times = rows[errors.time] // errors.period if errors.period else rows[errors.time]
        periods = np.unique(times, return_inverse=True)[1]
        # Streaks have no number of lags, so they take Newey and West's rule.
        lags = errors.lags if errors.kind == "hac" else int(4 * ((periods.max() + 1) / 100) ** (2 / 9))
        settings = {"time": periods, "maxlags": lags, "use_correction": False, "df_correction": False}
        return {"cov_type": "hac-groupsum", "cov_kwds": settings}
    if errors.kind == "classical":
        return {"cov_type": "nonrobust"}
    if not model.family.least_squares:  # asked for HC1, HC2 or HC3, its GLM gives HC0 under that name
        return {"cov_type": "HC0"}
    return {"cov_type": {"robust": "HC3", "survey": "HC1"}.get(errors.kind, errors.kind)}


def _check_agreement(results: Any, model: FittedModel, plan: Plan) -> None:
    """On extreme scales statsmodels loses digits in silence."""
    slopes = [i for i, column in enumerate(model.kept) if not model.absorbed or model.design.columns[column]]
    ours = model.coefficients[slopes]
    errors = model.classical_errors(np.eye(model.rank)[slopes])
    same = np.abs(results.params.to_numpy()[slopes] - ours) <= 1e-2 * errors + 1e-6 * np.abs(ours).max(
        initial=0
    )
    if not same.all():
        raise _inaccurate(plan)


def _inaccurate(plan: Plan) -> ReportgenError:
    return ReportgenError(
        f"{plan.place}: statsmodels cannot fit this model accurately. If its columns differ vastly in "
        "size, or lie far from zero, rescale them with scale() or 'derive'."
    )
