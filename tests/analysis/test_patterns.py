import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from benchmarks.diagnosis import faulty, sound
from benchmarks.diagnosis.verdicts import draw, study_of


def findings(spec, frame=None):
    study = study_of({"formula": spec} if isinstance(spec, str) else spec, frame)
    return study.findings(study.formula)


def line(n=600):
    rng = np.random.default_rng(1)
    return rng, rng.uniform(0, 10, n), rng.normal(size=n)


def by_name(family):
    return family.__name__


@pytest.mark.parametrize("family", sound.FAMILIES + faulty.FAMILIES, ids=by_name)
def test_each_family_gets_its_verdict_and_culprit(family):
    def is_right(draft):
        main = findings(draft.spec, draft.frame).main
        return draft.is_right(set(main)) and all(
            column in (main[name].variable, main[name].partner)
            for name, column in draft.must.items()
            if column
        )

    # A test at a fixed level errs now and then, by design.
    assert sum(is_right(draw(family, 800, seed)) for seed in range(3)) >= 2


@pytest.mark.parametrize(
    "family",
    [
        faulty.all_three,
        faulty.hidden_groups,
        faulty.fan_by_category,
        faulty.slopes_by_category,
        sound.stripes,
    ],
    ids=by_name,
)
def test_no_verdict_depends_on_units_row_order_or_reference(family):
    draft = draw(family, 300, 0)
    frame = draft.frame
    changed = frame.assign(y=frame.y * 1e6 + 3e6, x1=frame.x1 * 1e-5 - 7).sample(frac=1, random_state=0)
    before = findings(draft.spec, frame).main
    after = findings({**draft.spec, "variables": {"kind": {"reference": "villa"}}}, changed).main
    assert before.keys() == after.keys()
    for name, old in before.items():
        new = after[name]
        assert (new.variable, new.shape, new.partner, new.places) == (
            old.variable,
            old.shape,
            old.partner,
            old.places,
        )
        assert new.strength == pytest.approx(old.strength, rel=1e-5)
        assert new.sizes == pytest.approx(np.multiply(old.sizes, 1e6), rel=1e-5)


@pytest.mark.parametrize(
    ("shape", "mean"),
    [("bowl", lambda x: x**2), ("arch", lambda x: 9 * np.sqrt(x)), ("wave", lambda x: 3 * np.sin(x * 1.3))],
)
def test_a_curve_is_named_by_its_shape(shape, mean):
    _, x, noise = line()
    [found] = findings("y ~ x", pd.DataFrame({"x": x, "y": mean(x) + noise})).main.values()
    assert (found.pattern, found.variable, found.shape) == ("curve", "x", shape)
    assert found.sizes[0] < 0 < found.sizes[1]


@pytest.mark.parametrize(
    ("shape", "spread", "ends"),
    [
        ("widening", lambda x: 1 + x, (2, 10)),
        ("narrowing", lambda x: 11 - x, (10, 2)),
        ("bow-tie", lambda x: 1 + abs(x - 5), (1.5, 5.5)),
        ("bulge", lambda x: 6 - abs(x - 5), (5.5, 1.5)),
    ],
)
def test_a_fan_is_named_by_its_shape_and_sized_by_its_median_misses(shape, spread, ends):
    _, x, noise = line(4_000)
    [found] = findings("y ~ x", pd.DataFrame({"x": x, "y": x + spread(x) * noise})).main.values()
    assert (found.pattern, found.variable, found.shape) == ("fan", "x", shape)
    assert found.sizes == pytest.approx(0.6745 * np.array(ends), rel=0.15)


def test_clusters_match_statsmodels_on_share_and_robust_p():
    rng, x, noise = line(80)
    frame = pd.DataFrame({"x": x, "g": rng.choice(["a", "b", "c"], 80)})
    frame["y"] = x + frame.g.map({"a": 0, "b": 2.5, "c": 1}) + noise
    found = findings("y ~ x", frame).main["clusters"]
    small, large = smf.ols("y ~ x", frame).fit(), smf.ols("y ~ x + g", frame).fit()
    robust = large.get_robustcov_results("HC3").f_test("g[T.b] = 0, g[T.c] = 0").pvalue
    assert (found.variable, found.shape, found.places) == ("g", "shift", ("a", "b"))
    assert found.strength == pytest.approx(1 - large.scale / small.scale)
    assert found.p_value == pytest.approx(max(robust, large.compare_f_test(small)[1]), rel=1e-6, abs=0)


def test_unrecorded_groups_are_placed_at_their_centres():
    rng, x, noise = line(2_000)
    frame = pd.DataFrame({"x": x, "y": x + noise + 8 * (rng.random(2_000) < 0.25)})
    found = findings("y ~ x", frame).main["clusters"]
    assert (found.variable, found.shape) == (None, "unrecorded")
    assert found.sizes == pytest.approx((-2, 6), abs=0.3)


def test_a_missing_intercept_is_not_blamed_on_a_column():
    rng, x, noise = line()
    frame = pd.DataFrame({"x": x, "g": rng.choice(["a", "b"], len(x)), "y": 20 + x + noise})
    assert "clusters" not in findings("y ~ 0 + x", frame).main


def test_a_yes_or_no_outcome_has_no_fan_or_hidden_groups():
    _, x, noise = line()
    assert findings("y ~ x", pd.DataFrame({"x": x, "y": (x + 6 * noise > 5) * 1})).main == {}


def test_few_rows_rule_nothing_out_but_a_plain_curve_still_shows():
    x, noise = np.arange(14.0), line(14)[2]
    straight, bent = (findings("y ~ x", pd.DataFrame({"x": x, "y": mean + noise})) for mean in (x, x**2))
    assert (straight.judged, straight.main) == (False, {})
    assert list(bent.main) == ["curve"]
    _, x, noise = line(20)
    assert findings("y ~ x", pd.DataFrame({"x": x, "y": x + noise})).judged


def test_the_report_carries_the_finding_and_its_chart():
    draft = draw(faulty.group_slopes, 400, 0)
    found = reportgen.analyze(draft.spec, draft.frame).model.patterns["clusters"]
    assert (found.variable, found.shape, found.partner) == ("segment", "slopes", "x1")
    assert (found.chart.variable, [each.group.levels[0] for each in found.chart.outlines]) == (
        "x1",
        ["a", "b"],
    )
