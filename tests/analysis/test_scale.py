import numpy as np
import pytest
import statsmodels.formula.api as smf

from benchmarks.diagnosis import scales
from benchmarks.diagnosis.verdicts import draw, study_of
from reportgen.diagnosis.log_or_level import log_vs_level


def compare(formula, frame):
    return log_vs_level(study_of({"formula": formula}, frame), [])


@pytest.mark.parametrize("family", scales.TRUTHS, ids=lambda family: family.__name__)
def test_the_true_scale_is_recommended(family):
    assert {scales.recommendation(family, 150, seed) for seed in range(4)} == {scales.TRUTHS[family]}


def test_the_verdict_is_the_same_from_either_side_in_any_units_and_order():
    frame = draw(scales.multiplicative, 200, 0).frame
    other = frame.assign(y=frame.y * 1e7).sample(frac=1, random_state=0)
    first = compare("y ~ x1 + x2 + kind", frame)
    for outcome in ("y", "log(y)", "log10(y)"):
        found = compare(f"{outcome} ~ x1 + x2 + kind", other)
        assert (found.recommendation, found.votes) == (first.recommendation, first.votes)
        assert found.forms[1].aic - found.forms[0].aic == pytest.approx(
            first.forms[1].aic - first.forms[0].aic
        )


def test_the_four_forms_have_statsmodels_aic_with_the_jacobian():
    frame = draw(scales.power_law, 300, 0).frame
    jacobian = 2 * np.log(frame.y).sum()
    expected = {  # R counts the variance as a parameter, and statsmodels does not
        "level-level": smf.ols("y ~ size", frame).fit().aic + 2,
        "log-level": smf.ols("np.log(y) ~ size", frame).fit().aic + 2 + jacobian,
        "level-log": smf.ols("y ~ np.log(size)", frame).fit().aic + 2,
        "log-log": smf.ols("np.log(y) ~ np.log(size)", frame).fit().aic + 2 + jacobian,
    }
    for formula in ("y ~ size", "log(y) ~ log(size)"):
        assert {form.name: form.aic for form in compare(formula, frame).forms} == pytest.approx(expected)


@pytest.mark.parametrize(("family", "truth"), [(scales.additive, "level"), (scales.multiplicative, "log")])
def test_with_zeros_a_poisson_model_stands_for_the_log(family, truth):
    frame = draw(family, 1000, 0).frame
    frame.loc[frame.y.nsmallest(5).index, "y"] = 0
    found = compare(draw(family, 1000, 0).spec["formula"], frame)
    assert (found.recommendation, found.code) == (truth, "poisson")


@pytest.mark.parametrize("column", ["rating", "price"])
def test_a_rating_is_known_by_its_values_and_not_by_its_name(column):
    frame = draw(scales.multiplicative, 200, 0).frame
    stars = np.ceil(5 * frame.y.rank(pct=True))
    assert compare(f"{column} ~ x1 + x2", frame.drop(columns="y").assign(**{column: stars})).code == "rating"
    assert compare(f"{column} ~ x1 + x2 + kind", frame.rename(columns={"y": column})).recommendation == "log"
