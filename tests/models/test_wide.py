"""Models too wide for one panel of columns, and rows too many for one block."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import reportgen
from reportgen.data.parts import InMemory, Part
from reportgen.data.rows import Rows, block_size, over_blocks
from reportgen.models.qr import NARROW, solve, triangle


@pytest.mark.parametrize("width", [NARROW - 1, NARROW + 1, 2 * NARROW + 30])
def test_coefficients_and_leverages_equal_statsmodels(width):
    matrix = np.random.default_rng(0).normal(size=(600, width + 1))
    matrix[:, 0] = 1
    expected = sm.OLS(matrix[:, -1], matrix[:, :-1]).fit()
    solution = solve(triangle(matrix), np.arange(width), width)
    np.testing.assert_allclose(solution.coefficients, expected.params, atol=1e-12)
    leverages = np.sum(solution.rotate(matrix[:, :-1]) ** 2, axis=1)
    np.testing.assert_allclose(leverages, expected.get_influence().hat_matrix_diag, rtol=1e-10)


@pytest.mark.parametrize("family", ["linear", "poisson"])
def test_a_category_with_many_levels_equals_statsmodels(family):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"x": rng.normal(size=17_000), "shop": rng.integers(NARROW + 20, size=17_000)})
    frame["y"] = 1 + rng.poisson(np.exp(1 + 0.2 * frame.x + 0.1 * (frame.shop % 5)))
    spec = {"formula": "y ~ x + C(shop)", "family": family, "errors": "HC0"}
    found = reportgen.analyze(spec, frame).models[0].coefficients
    model = smf.ols if family == "linear" else smf.poisson
    expected = model("y ~ x + C(shop)", frame).fit(cov_type="HC0", disp=False)
    np.testing.assert_allclose(sorted(c.estimate for c in found), np.sort(expected.params), atol=1e-8)
    np.testing.assert_allclose(sorted(c.std_error for c in found), np.sort(expected.bse), rtol=1e-6)


def test_a_pass_says_how_many_rows_are_done():
    said = []
    parts = InMemory(Part(Rows({}, np.arange(10_000))), said.append)
    [lengths] = parts.map("Fitting", lambda part: list(over_blocks(part.rows, 100, len)))
    assert lengths == [4_000, 4_000, 2_000]
    assert said == ["Fitting", *(f"Fitting: {done} of 10,000 rows" for done in ("4,000", "8,000", "10,000"))]
    list(over_blocks(parts.part.rows, 100, len))
    assert len(said) == 4


def test_blocks_are_not_worked_far_ahead_of_their_use():
    started = []
    rows = Rows({}, np.arange(50 * block_size(100)))
    blocks = over_blocks(rows, 100, started.append)
    next(blocks)
    blocks.close()
    assert len(started) < 10
