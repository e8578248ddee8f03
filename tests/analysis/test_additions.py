"""What further columns would add to a fit."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

from benchmarks.diagnosis.verdicts import study_of
from reportgen.analysis.additions import addition, dummies
from reportgen.models.refit import refit


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", ["logistic", "poisson"])
def test_three_groups_add_two_columns_to_a_generalised_fit(family, seed):
    """Their dummies sum to the constant. The gain is Rao's score statistic, here by least squares."""
    random = np.random.default_rng(seed)
    x, groups = random.normal(size=400), random.integers(3, size=400)
    data = pd.DataFrame({"x": x, "y": random.binomial(1, expit(2 * x - 1))})
    study = study_of({"formula": "y ~ x", "family": family}, data)
    fitted = refit(study.formula, study.sample.rows, study.plan)
    working = fitted.orthonormal
    block = dummies(groups, working.roots)
    added = addition(block, working.basis, working.residual)
    assert added.df == 2

    own = fitted.gradient * working.roots[:, None]
    before, after = (
        np.sum((each @ np.linalg.lstsq(each, fitted.working.residual)[0]) ** 2)
        for each in (own, np.column_stack([own, block.toarray()[:, 1:]]))
    )
    assert added.gain == approx(after - before)
