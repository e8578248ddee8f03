"""95% intervals under the default errors, in simulations with known coefficients."""

import numpy as np
import pandas as pd
import pytest

from reportgen.fitting.plan import make_plan
from reportgen.fitting.rows import Rows
from reportgen.fitting.trial import refit
from reportgen.spec import load_spec
from reportgen.tables import Header

TRUE = np.array([1.0, 2.0, 0.5, -1.0])


@pytest.mark.parametrize("fan", [False, True])
def test_intervals_cover_at_200_rows(fan):
    rng, n, hits = np.random.default_rng(0), 200, []
    plan = make_plan(
        load_spec({"formula": "y ~ x + g"}),
        {"y": Header("number"), "x": Header("number"), "g": Header("category")},
    )
    for _ in range(1500):
        x, g = rng.lognormal(0, 0.5, n), rng.choice(3, n, p=[0.6, 0.3, 0.1])
        y = np.column_stack([np.ones(n), x, g == 1, g == 2]) @ TRUE + rng.normal(size=n) * (x if fan else 1)
        rows = Rows({"y": y, "x": x, "g": pd.Categorical.from_codes(g, ["a", "b", "c"])}, np.arange(n))
        model = refit(plan.formula, rows, plan).model
        margins = model.critical(0.95) * model.errors_of(model.solution.rotate(np.eye(4)))[0]
        hits.append(np.abs(model.solution.coefficients - TRUE) <= margins)
    print("coverage", np.mean(hits, axis=0))
    assert np.all((np.mean(hits, axis=0) >= 0.93) & (np.mean(hits, axis=0) <= 0.985))
