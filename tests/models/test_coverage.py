"""95% ranges under the default errors, in simulations with known coefficients."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from reportgen.data.planning import make_plan
from reportgen.data.rows import Rows
from reportgen.models.model import t_test
from reportgen.models.refit import refit
from reportgen.spec import load_spec
from reportgen.tables import Header

N, RUNS = 200, 600
TRUE = np.array([-0.5, 0.6, 0.5, -0.4])


def even(rng, mean, rows):
    return mean + rng.normal(size=N)


def fan(rng, mean, rows):
    return mean + rng.normal(size=N) * rows["x"]


def yes_or_no(rng, mean, rows):
    return (rng.random(N) < special.expit(mean)) * 1.0


def overdispersed(rng, mean, rows):
    return rng.poisson(4 * np.exp(mean) * rng.gamma(2, 1 / 2, N)) / 4


def clustered(rng, mean, rows):
    return mean + rng.normal(size=12)[rows["firm"].astype(int)] + rng.normal(size=N)


@pytest.mark.parametrize(
    ("outcome", "keys"),
    [
        (even, {}),
        (fan, {}),
        (yes_or_no, {"family": "logistic"}),
        (overdispersed, {"family": "poisson"}),
        (clustered, {"errors": {"cluster": "firm"}}),
    ],
)
def test_ranges_cover(outcome, keys):
    rng, hits = np.random.default_rng(0), []
    headers = dict.fromkeys(("y", "x", "firm"), Header("number")) | {"g": Header("category")}
    plan = make_plan(load_spec({"formula": "y ~ x + g", **keys}), headers)
    for _ in range(RUNS):
        x, g = rng.lognormal(0, 0.4, N), rng.choice(3, N, p=[0.5, 0.3, 0.2])
        columns = {
            "x": x,
            "g": pd.Categorical.from_codes(g, ["a", "b", "c"]),
            "firm": np.arange(N) % 12 * 1.0,
        }
        y = outcome(rng, np.column_stack([np.ones(N), x, g == 1, g == 2]) @ TRUE, columns)
        model = refit(plan.formula, Rows(columns | {"y": y}, np.arange(N)), plan).model
        found = t_test(model.coefficients, *model.errors(np.eye(4)), 0.95)
        hits.append((found.low <= TRUE) & (found.high >= TRUE))
    assert 0.935 <= np.mean(hits) <= 0.98
    assert np.mean(hits, axis=0).min() >= 0.92
