import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from benchmarks.diagnosis import faulty, ranges, sound
from benchmarks.diagnosis.verdicts import draw


@pytest.mark.parametrize("family", ranges.FAMILIES, ids=lambda family: family.__name__)
def test_ranges_cover_in_every_fifth(family):
    fifths = np.mean([ranges.coverage(family, 3_000, seed) for seed in range(2)], axis=0)
    assert fifths == pytest.approx(0.95, abs=0.02)


def test_without_a_fan_the_range_is_rs():
    # R: predict(lm(weight ~ height, women), data.frame(height = c(60, 75)), interval = "prediction")
    weight = [115, 117, 120, 123, 126, 129, 132, 135, 139, 142, 146, 150, 154, 159, 164]
    women = pd.DataFrame({"height": range(58, 73), "weight": weight})
    found = reportgen.predict({"formula": "weight ~ height"}, pd.DataFrame({"height": [60, 75]}), women)
    expected = [[119.483333333, 115.941165135, 123.025501532], [171.233333333, 167.302133194, 175.164533473]]
    assert found[["prediction", "low", "high"]].to_numpy() == pytest.approx(np.array(expected), rel=1e-9)


@pytest.mark.parametrize("family", [sound.plain, faulty.square], ids=["sound", "curved"])
def test_without_a_fan_the_range_is_statsmodels(family):
    draft = draw(family, 500, 0)
    frame, spec = draft.frame, {**draft.spec, "confidence": 0.9}
    expected = smf.ols(spec["formula"], frame).fit().get_prediction(frame[:20]).conf_int(obs=True, alpha=0.1)
    assert reportgen.predict(spec, frame[:20], frame)[["low", "high"]].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("family", [faulty.widening, faulty.narrowing, faulty.fan_by_category])
def test_ranges_do_not_depend_on_units_row_order_or_reference(family):
    draft = draw(family, 700, 0)
    frame = draft.frame
    other = frame.assign(y=frame.y * 1e4, x1=frame.x1 / 1e3)
    spec = {**draft.spec, "variables": {"kind": {"reference": "villa"}}}
    before = reportgen.predict(draft.spec, frame[:30], frame)
    after = reportgen.predict(spec, other[:30], other.sample(frac=1, random_state=0))
    assert (after.high - after.low).to_numpy() == pytest.approx(1e4 * (before.high - before.low).to_numpy())
