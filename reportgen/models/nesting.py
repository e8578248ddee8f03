"""How two models of one ladder relate: whether one lies within the other, and what its terms stand in for."""

from __future__ import annotations

import numpy as np

from reportgen.models.estimates import Estimates
from reportgen.models.model import FittedModel, JointTest


def is_nested(small: Estimates, large: Estimates) -> bool:
    sides = [(f.outcome, f.offsets, f.absorbed, f.family) for f in (small.formula, large.formula)]
    if sides[0] != sides[1] or small.rank >= large.rank:
        return False
    inner, outer = small.unweighted.basis, large.unweighted.basis
    return bool(np.abs(inner - outer @ (outer.T @ inner)).max() < 1e-6)


def nested_test(small: Estimates, large: FittedModel) -> JointTest:
    """That the larger model adds nothing."""
    shared = large.unweighted.basis.T @ small.unweighted.basis
    added = np.linalg.qr(shared, mode="complete")[0][:, small.rank :]
    return large.wald(added.T @ large.unweighted.r)


def travels(small: Estimates, large: Estimates, gradient: np.ndarray) -> np.ndarray:
    """Were each column of `large` the outcome of `small`: this combination of the coefficients then."""
    return small.unweighted.rotate(gradient[None, :])[0] @ small.unweighted.basis.T @ large.unweighted.columns
