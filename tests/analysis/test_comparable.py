import numpy as np
import pytest
from scipy import stats

from reportgen.checks.comparable import _overlap


@pytest.mark.parametrize("gap", [-3, 0, 0.5])
def test_the_overlap_is_one_less_scipys_distance(gap):
    rng = np.random.default_rng(0)
    ours = rng.random(300) < 0.3
    values = np.round(rng.normal(gap * ours), 1)  # with ties
    values[::7] = np.nan
    distance = stats.ks_2samp(values[ours], values[~ours], nan_policy="omit").statistic
    assert _overlap(values, ours, ~ours) == pytest.approx(1 - distance)
