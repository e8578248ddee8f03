"""center, standardize, scale, poly and bs, applied with what was learnt from the rows of the fit.

patsy's own versions keep their state in objects that cannot be pickled or merged across parts of
the data, and its bs refuses a new value outside the knots. Tests hold these equal to patsy's and R's.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from reportgen.formulas.nodes import Node

# (centre, scale), followed for poly by the mix of powers in each column; for a spline, its knots in order.
Learnt: TypeAlias = tuple[float, ...]


def knot_quantiles(spline: Node) -> np.ndarray:
    inner = int(spline.option("df") - spline.option("degree", 3))
    return np.linspace(0, 1, inner + 2)


def basis_width(factor: Node) -> int:
    return int(factor.option("df" if factor.calls("bs") else "degree"))


def powers(node: Node, values: np.ndarray) -> np.ndarray:
    return np.vander(values, basis_width(node) + 1, increasing=True)


def apply(node: Node, learnt: Learnt, values: np.ndarray) -> np.ndarray:
    if node.calls("bs"):
        return _spline(node, learnt, values)
    if node.option("raw"):
        return powers(node, values)[:, 1:]
    standard = (values - learnt[0]) / learnt[1]
    if node.calls("poly"):
        return powers(node, standard) @ np.reshape(learnt[2:], (-1, basis_width(node)))
    return standard


def _spline(node: Node, learnt: Learnt, values: np.ndarray) -> np.ndarray:
    from scipy.interpolate import BSpline

    degree = int(node.option("degree", 3))
    knots = np.array([learnt[0]] * degree + list(learnt) + [learnt[-1]] * degree)
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)(values)[:, 1:]
