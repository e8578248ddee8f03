"""Predictions under absorbed effects, lags and exposure, against statsmodels with every dummy written out."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.samples import refusal

FIGURES = ["prediction", "low", "high"]


def stores(seed=0, count=24):
    """An unbalanced panel, with stores nested in regions."""
    rng = np.random.default_rng(seed)
    store, week = np.divmod(np.arange(count * 10), 10)
    level = rng.normal(0, 0.9, count)[store] + rng.normal(0, 0.4, 10)[week]
    x = rng.normal(size=len(store)) + store % 3
    linear = 2 + 0.3 * x + level
    frame = pd.DataFrame({"x": x, "store": [f"s{i}" for i in store], "week": [f"w{i}" for i in week]})
    frame["region"] = [f"r{i // 6}" for i in store]
    frame["y"] = 6 + linear + rng.normal(0, 0.5, len(x))
    frame["sales"] = np.exp(frame.y - 6)
    frame["area"] = frame.y**2
    frame["visits"] = rng.poisson(np.exp(linear))
    frame["weight"] = rng.uniform(0.5, 2, len(x))
    return frame[rng.random(len(x)) < np.where(week > store % 8, 0.9, 0.3)].reset_index(drop=True)


def both_ways(spec, values, data):
    """The figures of `predict`, which a scenario must share."""
    row = reportgen.predict(spec, pd.DataFrame([values]), data).iloc[0]
    [scenario] = reportgen.analyze(spec | {"scenarios": [{"name": "one", "values": values}]}, data).scenarios
    assert [scenario.prediction, scenario.low, scenario.high] == pytest.approx(list(row[FIGURES]))
    return scenario


@pytest.mark.parametrize(
    ("absorbed", "values"),
    [
        ("store", {}),
        ("store + week", {}),
        ("store + week", {"week": "w7"}),
        ("store + region", {"region": "r1"}),
    ],
)
@pytest.mark.parametrize("outcome", ["y", "log(sales)", "sqrt(area)", "visits"])
def test_levels_that_are_not_named_are_averaged_over(outcome, absorbed, values):
    data = stores()
    spec = {"formula": f"{outcome} ~ x | {absorbed}", "errors": "classical"}
    dummies = absorbed.removesuffix(" + region")
    rows = data.assign(x=1.0).query(" and ".join(f"{k} == '{v}'" for k, v in values.items()) or "x == 1")
    if outcome == "visits":
        spec["family"] = "poisson"
        wanted = smf.poisson(f"visits ~ x + {dummies}", data).fit(disp=0, maxiter=200).predict(rows).mean()
    else:
        fit = smf.ols(f"y ~ x + {dummies}", data).fit()
        each = fit.predict(rows).to_numpy()[:, None] + fit.resid.to_numpy()
        wanted = {"y": each, "log(sales)": np.exp(each - 6), "sqrt(area)": each**2}[outcome].mean()
    assert both_ways(spec, {"x": 1, **values}, data).prediction == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize(
    ("absorbed", "dummies", "named"),
    [
        ("store", "store", ["store"]),
        ("store + week", "store + week", ["store", "week"]),
        ("store + week + region", "store + week", ["store", "week", "region"]),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_a_known_levels_range_is_that_of_the_dummies(absorbed, dummies, named, weighted):
    data = stores()
    data["weight"] = data.weight if weighted else 1.0
    data["y"] += np.random.default_rng(1).normal(size=len(data)) * data.weight**-0.5
    spec = {"formula": f"y ~ x | {absorbed}", "errors": "classical", "weights": "weight"}
    values = {"x": -1, "weight": 1} | {
        key: {"store": "s7", "week": "w0", "region": "r1"}[key] for key in named
    }
    fit = smf.wls(f"y ~ x + {dummies}", data, weights=data.weight).fit()
    wanted = fit.get_prediction(pd.DataFrame([values]), weights=[1.0]).summary_frame().iloc[0]
    found = both_ways(spec, values, data)
    assert found.prediction == pytest.approx(wanted["mean"])
    # As in fixest, a nested column is charged its degrees of freedom.
    tolerance = 0.015 if "region" in named else 1e-6
    assert found.high - found.low == pytest.approx(wanted.obs_ci_upper - wanted.obs_ci_lower, rel=tolerance)


def test_a_store_brings_the_region_that_it_lies_in():
    data, values = stores(), {"x": 0, "store": "s7"}
    wanted = smf.ols("y ~ x + store", data).fit().predict(pd.DataFrame([values]))[0]
    assert both_ways({"formula": "y ~ x | store + region"}, values, data).prediction == pytest.approx(wanted)


def test_levels_with_no_events_count_in_the_average():
    data = stores()
    data.loc[data.region == "r0", "visits"] = 0
    fit = smf.poisson("visits ~ x + store", data[data.region != "r0"]).fit(disp=0, maxiter=200)
    wanted = fit.predict(data[data.region != "r0"].assign(x=4)).sum() / len(data)
    found = both_ways({"formula": "visits ~ x | store", "family": "poisson"}, {"x": 4}, data)
    assert (found.prediction, found.low) == (pytest.approx(wanted), 0)


@pytest.mark.parametrize("formula", ["visits ~ x | store", "visits ~ x + store"])
def test_a_level_with_no_events_is_not_taken_as_new(formula):
    data = stores()
    data.loc[data.store == "s3", "visits"] = 0
    new = pd.DataFrame({"x": 0, "store": ["s3", "s4"]})
    found = reportgen.predict({"formula": formula, "family": "poisson"}, new, data)
    assert list(found.prediction.isna()) == [True, False]
    assert "never varies" in found.note[0]
    scenarios = [{"name": "one", "values": {"store": "s3"}}]
    assert "never varies" in refusal(formula, data, family="poisson", scenarios=scenarios)


def months():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": np.repeat(["a", "b"], 30), "month": np.tile(np.arange(1, 31), 2)})
    frame["ads"] = rng.uniform(50, 150, 60).round()
    frame["sales"] = 20 + frame.groupby("shop").ads.shift().fillna(100) + rng.normal(size=60)
    return frame


def lagged(formula, **keys):
    return {"formula": formula, "data": {"time": "month", "subject": "shop"}, "errors": "classical", **keys}


@pytest.mark.parametrize("keys", [{}, {"filter": "month < 29"}])
def test_lags_come_from_the_fitted_file_and_then_from_the_new_rows(keys):
    data = months()
    new = pd.DataFrame({"shop": ["b", "a", "a"], "month": [31, 32, 31], "ads": [70.0, 80, 90]})
    both = pd.concat([data, new], ignore_index=True).sort_values(["shop", "month"])
    both["before"], both["earlier"] = (both.groupby("shop").ads.shift(k) for k in (1, 2))
    fit = smf.ols("sales ~ earlier + I(ads - before)", both.query(keys.get("filter", "month < 31"))).fit()
    wanted = fit.predict(both.sort_index().tail(3))
    spec = lagged("sales ~ lag(ads, 2) + diff(ads)", **keys)
    assert list(reportgen.predict(spec, new, data).prediction) == pytest.approx(list(wanted))
    assert both_ways(spec, {"shop": "b", "month": 31, "ads": 70}, data).prediction == pytest.approx(
        wanted[60]
    )


def test_the_outcomes_own_lag_needs_only_the_period():
    data = months()
    fit = smf.ols("sales ~ before", data.assign(before=data.groupby("shop").sales.shift())).fit()
    found = both_ways(lagged("sales ~ lag(sales)"), {"shop": "a", "month": 31}, data)
    assert found.prediction == pytest.approx(fit.predict(pd.DataFrame({"before": [data.sales[29]]}))[0])


def test_a_private_scenario_looks_up_no_row():
    keys = lagged("sales ~ lag(sales)", scenarios=[{"name": "one", "values": {"shop": "a", "month": 31}}])
    with pytest.raises(reportgen.ReportgenError, match="private"):
        reportgen.analyze(keys | {"report": {"private": True}}, months())


def test_several_plans_for_one_period_share_its_past_and_settle_no_future():
    data = months()
    new = pd.DataFrame({"shop": "a", "month": [31, 31, 32], "ads": [70, 90, 80]})
    fit = smf.ols("sales ~ ads + before", data.assign(before=data.groupby("shop").ads.shift())).fit()
    found = reportgen.predict(lagged("sales ~ ads + lag(ads)"), new, data)
    assert list(found.prediction[:2]) == pytest.approx(list(fit.predict(new.assign(before=data.ads[29]))[:2]))
    assert ["taken as" in note for note in found.note] == [False, False, True]


def test_a_row_with_no_exposure_costs_no_other_row():
    data = stores()
    spec = {"formula": "visits ~ x", "family": "poisson", "exposure": "weight"}
    found = reportgen.predict(spec, pd.DataFrame({"x": 1, "weight": [2, 0, -1, None]}), data)
    rate = np.exp(smf.poisson("visits ~ x", data, exposure=data.weight).fit(disp=0).params.sum())
    assert found.prediction[0] == pytest.approx(2 * rate)
    assert list(found.loc[1, FIGURES]) == [0, 0, 0]
    assert list(found.prediction.isna()) == [False, False, True, False]
    assert "weight taken as" in found.note[3]


@pytest.mark.parametrize(
    "keys",
    [
        {"formula": "y ~ log(weight)"},
        {"formula": "y ~ bs(log(weight), df=4)"},
        {"formula": "y ~ ratio", "derive": {"ratio": "x / weight"}},
        {"formula": "y ~ x + ratio", "derive": {"ratio": "x / weight"}},
        {"formula": "y ~ weight", "derive": {"weight": "log(weight)"}},
    ],
)
def test_an_undefined_term_costs_only_its_own_row(keys):
    data, new = stores(), pd.DataFrame({"x": 1, "weight": [1.5, 0]})
    found = reportgen.predict(keys, new, data)
    assert found.prediction[0] == pytest.approx(reportgen.predict(keys, new[:1], data).prediction[0])
    assert np.isnan(found.prediction[1])


def test_a_scenario_with_an_undefined_term_is_refused():
    scenarios = [{"name": "one", "values": {"weight": 0}}]
    assert "log(weight)" in refusal("y ~ log(weight)", stores(), scenarios=scenarios)
