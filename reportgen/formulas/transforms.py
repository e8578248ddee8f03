"""center, standardize, scale and bs, applied with what was learnt from the rows of the fit.

patsy's own versions keep their state in objects that cannot be pickled or merged across parts of
the data, and its bs refuses a new value outside the knots. Tests hold these equal to patsy's and R's.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from reportgen.formulas.nodes import Node

# (centre, scale), or for a spline its boundary and inner knots in order.
Learnt: TypeAlias = tuple[float, ...]


def knot_quantiles(spline: Node) -> np.ndarray:
    inner = int(spline.option("df") - spline.option("degree", 3))
    return np.linspace(0, 1, inner + 2)


def apply(node: Node, learnt: Learnt, values: np.ndarray) -> np.ndarray:
    if not node.calls("bs"):
        return (values - learnt[0]) / learnt[1]
    from scipy.interpolate import BSpline

    degree = int(node.option("degree", 3))
    knots = np.array([learnt[0]] * degree + list(learnt) + [learnt[-1]] * degree)
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)(values)[:, 1:]
