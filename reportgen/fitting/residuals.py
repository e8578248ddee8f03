"""The last pass over the data: what standard errors, smearing and influence need from each residual.

statsmodels needs all the rows at once for these, has no influence measures under weights, and gives
an HC3 that depends on row order when a row has leverage 1. Tests hold these equal to its values and R's.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from statsmodels.stats.sandwich_covariance import S_hac_simple

from reportgen.errors import ReportgenError
from reportgen.fitting.design import Design
from reportgen.fitting.least_squares import Solution
from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.fitting.selection import counts_of, weights_of
from reportgen.tables import label_of

INFLUENTIAL_ROWS = 10
LEVERAGE_ONE = 1 - 1e-9
_LEVERAGE_POWER = {"HC2": 1, "HC3": 2, "robust": 2}


@dataclass(frozen=True)
class InfluentialRow:
    number: int
    file: str | None
    label: str | None  # from data.id
    outcome: float  # this and `fitted` are on the model's scale
    fitted: float
    residual: float  # this and `rotated` are weighted
    rotated: np.ndarray
    leverage: float
    cooks_distance: float


@dataclass(frozen=True)
class ResidualSums:
    squares: np.ndarray | float  # the meat of the sandwich, where rows are independent
    scores: pd.DataFrame | None  # else the summed scores of each cluster or time
    ratios: float  # actual over predicted, under a log, weighted
    weight: float
    influential: tuple[InfluentialRow, ...]


def residual_sums(
    design: Design,
    solution: Solution,
    n: int,
    plan: Plan,
    rows: Rows,
    rotated: np.ndarray,
    outcome: np.ndarray,
) -> ResidualSums:
    """`rotated` is the unweighted design of these rows, in Q's coordinates."""
    weights, counts = weights_of(rows, plan), counts_of(rows, plan)
    fitted = rotated @ solution.rotated
    plain = residual = (outcome - fitted) * (solution.rss > 0)
    if weights is not None and counts is None:
        rotated, residual = rotated * np.sqrt(weights)[:, None], plain * np.sqrt(weights)
    leverage = np.einsum("ij,ij->i", rotated, rotated)
    alone = leverage > LEVERAGE_ONE
    slack = np.where(alone, 1.0, 1 - leverage)
    variance = solution.rss / (n - len(solution.kept))
    copies = 1.0 if counts is None else counts

    squares: np.ndarray | float = 0.0
    scores = None
    if key := plan.roles.get("cluster" if plan.errors.hac is None else "time"):
        scores = group_sums(rows[key], rotated * (residual * copies)[:, None])
    elif plan.errors.kind != "classical":
        # A row with leverage 1 has no residual of its own, and takes the pooled variance.
        spread = np.where(alone, variance, residual**2 / slack ** _LEVERAGE_POWER.get(plan.errors.kind, 0))
        scaled = rotated * np.sqrt(spread * copies)[:, None]
        squares = scaled.T @ scaled

    cook = np.where(alone, 0.0, (residual / slack) ** 2 * leverage / (len(solution.kept) * variance or 1))
    top = (
        np.argpartition(-cook, INFLUENTIAL_ROWS)[:INFLUENTIAL_ROWS]
        if len(rows) > INFLUENTIAL_ROWS
        else range(len(rows))
    )
    ids = rows.columns.get(plan.roles.get("id", ""))
    influential = tuple(
        InfluentialRow(
            int(rows.numbers[i]),
            None,
            None
            if ids is None or pd.isna(ids[i])
            else ids[i]
            if isinstance(ids[i], str)
            else label_of(ids[i]),
            float(outcome[i]),
            float(fitted[i]),
            float(residual[i]),
            rotated[i].copy(),
            float(leverage[i]),
            float(cook[i]),
        )
        for i in top
    )
    weights = np.ones(len(rows)) if weights is None else weights
    base = design.formula.log_base
    ratios = float(weights @ np.exp(plain * np.log(base))) if base else 0.0
    return ResidualSums(squares, scores, ratios, float(weights.sum()), influential)


def group_sums(keys: np.ndarray | pd.Categorical, values: np.ndarray) -> pd.DataFrame:
    codes, distinct = pd.factorize(keys)
    members = sparse.csc_array(
        (np.ones(len(codes)), codes, np.arange(len(codes) + 1)), (len(distinct), len(codes))
    )
    return pd.DataFrame(members @ values, np.asarray(distinct))


def merge_sums(pieces: Iterable[ResidualSums]) -> ResidualSums:
    pieces = list(pieces)
    scores = None
    if pieces[0].scores is not None:
        together = pd.concat([piece.scores for piece in pieces])
        scores = group_sums(together.index.to_numpy(), together.to_numpy())
    rows = sorted((row for piece in pieces for row in piece.influential), key=lambda row: -row.cooks_distance)
    return ResidualSums(
        sum(piece.squares for piece in pieces),
        scores,
        sum(piece.ratios for piece in pieces),
        sum(piece.weight for piece in pieces),
        tuple(rows[:INFLUENTIAL_ROWS]),
    )


def sandwich_meat(sums: ResidualSums, n: int, rank: int, plan: Plan) -> tuple[np.ndarray | None, int]:
    """The chosen covariance in Q's coordinates (None if classical), and the degrees of freedom of its t."""
    errors = plan.errors
    if sums.scores is None:
        scale = n / (n - rank) if errors.kind == "HC1" else 1.0
        return None if errors.kind == "classical" else np.asarray(sums.squares) * scale, n - rank
    scores, groups = sums.scores.sort_index().to_numpy(), len(sums.scores)
    if errors.hac is not None:
        if groups <= errors.hac + 1:
            raise ReportgenError(
                f"{plan.spec.origin.place('errors', 'hac')}: '{errors.time}' has {groups} different values, "
                f"too few for {errors.hac} lags. Use fewer lags."
            )
        return S_hac_simple(scores, nlags=errors.hac), n - rank
    if groups < 2:
        raise ReportgenError(
            f"{plan.spec.origin.place('errors', 'cluster')}: "
            f"'{errors.cluster}' has one value in the rows used, "
            "and clustered errors need at least two. Name another column, or use 'errors: robust'."
        )
    return scores.T @ scores * groups / (groups - 1) * (n - 1) / (n - rank), groups - 1
