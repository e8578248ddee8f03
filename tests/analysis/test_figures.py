"""The figures that sentences quote, against pandas and closed forms. All the data here is synthetic."""

import math
import pickle
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.data.engines import open_source
from reportgen.data.exposure import round_amount
from reportgen.data.parts import Part
from reportgen.data.plain_figures import ByBand, ByLevel, ByValue, ValueOf, plain_figures
from reportgen.data.planning import make_plan
from reportgen.formulas.nodes import name
from reportgen.progress import silent
from reportgen.results import Range
from reportgen.spec import load_spec
from reportgen.wording.numbers import percent, share_within
from reportgen.wording.report import compose
from tests.samples import check, example, refusal, run


@dataclass
class Pieces:
    """Several parts, one of them empty, with each task pickled as for a worker."""

    whole: Part

    def map(self, step, task, columns=()):
        for piece in (slice(0, 7), slice(7, 7), slice(7, 300), slice(300, None)):
            yield pickle.loads(pickle.dumps(task))(Part(self.whole.rows.take(piece)))


def figures_of(data, formula, groupings, measures=(), **keys):
    spec = load_spec({"formula": formula, **keys})
    with open_source(spec, data, silent) as source:
        plan = make_plan(spec, source.headers)
        return plain_figures(Pieces(source.parts(plan).part), plan, groupings, measures, medians=True)


def staff(n=800):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"team": np.sort(rng.choice(["a", "b", "c"], n)), "age": rng.integers(20, 60, n)})
    data = data.assign(year=rng.integers(2020, 2024, n), k=rng.integers(1, 4, n))
    return data.assign(pay=rng.lognormal(3, 1, n), gain=rng.normal(0, 5, n).round())


@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize("outcome", ["pay", "gain"])
def test_plain_figures_are_those_of_pandas(outcome, counts):
    data = staff()
    data["band"] = pd.cut(data.age, [0, 30, 45, 99], labels=False)
    splits = {
        "team": ByLevel(name("team")),
        "band": ByBand(ValueOf(name("age")), (30, 45)),
        "year": ByValue(ValueOf(name("year"))),
    }
    crossings = [["team"], ["team", "band"], ["year", "band", "team"]]
    groupings = [tuple(splits[column] for column in columns) for columns in crossings]
    keys = {"weights": {"counts": "k"}} if counts else {}
    tables = figures_of(data, f"{outcome} ~ team + age + year", groupings, [ValueOf(name("age"))], **keys)
    rows = data.loc[data.index.repeat(data.k)] if counts else data
    for columns, cells in zip(crossings, tables, strict=True):
        groups = dict(list(rows.groupby(columns)))
        assert list(cells) == list(groups)
        for key, own in groups.items():
            cell = cells[key]
            expected = len(own), own[outcome].mean(), own[outcome].median(), own.age.mean()
            assert (cell.rows, cell.mean, cell.median, *cell.means) == pytest.approx(expected)


def test_the_mean_on_the_scale_of_the_model():
    data = staff()
    [cells] = figures_of(data, "log(pay) ~ age", [()])
    assert (cells[()].mean, cells[()].transformed_mean) == pytest.approx(
        (data.pay.mean(), np.log(data.pay).mean())
    )


def claims(n=600):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"pilot": rng.integers(2, size=n), "year": rng.integers(2015, 2023, n)})
    data["post"] = (data.year >= 2019).astype(int)
    data["residents"] = rng.integers(20_000, 200_000, n) * (1 + 3 * data.pilot)
    data["claims"] = rng.poisson(
        data.residents * 4e-5 * np.exp(0.2 * data.pilot + 0.4 * data.pilot * data.post)
    )
    return data


def rates(data, by):
    totals = data.groupby(by)[["claims", "residents"]].sum()
    return 100_000 * totals.claims / totals.residents


RATE = {"family": "poisson", "exposure": "residents"}


@pytest.mark.parametrize(("rate", "amount"), [(4e-5, 1e5), (0.001, 1e3), (0.15, 100), (3, 1), (250, 1)])
def test_the_round_amount_of_exposure(rate, amount):
    assert round_amount(rate) == amount


def test_under_an_exposure_effects_and_scenarios_are_rates():
    data = claims()
    scenario = {"name": "one", "values": {"pilot": 1, "residents": 500_000}}
    results = run("claims ~ pilot", data, focus="pilot", scenarios=[scenario], **RATE)
    exposure, effect, plain = results.outcome.exposure, results.answer.effect, rates(data, "pilot")
    assert (exposure.variable, exposure.amount) == ("residents", 100_000)
    assert exposure.rate == pytest.approx(100_000 * data.claims.sum() / data.residents.sum())
    assert (effect.base, effect.amount.estimate) == pytest.approx((plain[0], plain[1] - plain[0]))
    [case] = results.scenarios
    assert (case.prediction, case.rate.estimate) == pytest.approx((5 * plain[1], plain[1]))
    assert "is “claims” divided by “residents”, multiplied by 100,000." in " ".join(repr(results).split())


def test_under_an_exposure_the_series_are_rates():
    data = claims()
    spec = {"formula": "claims ~ pilot * post", "focus": "pilot:post", "data": {"time": "year"}, **RATE}
    results = reportgen.analyze(spec, data)
    pilots, others = results.details.groups
    assert (*others.means, *pilots.means) == pytest.approx(rates(data, ["pilot", "post"]).tolist())
    pilots, _ = results.details.over_time
    assert pilots.y == pytest.approx(rates(data, ["pilot", "year"])[1].tolist(), abs=0.02)
    assert results.details.start == 2018.5
    actual, fitted = results.over_time
    assert actual.y == pytest.approx(rates(data, "year").tolist(), abs=0.02)
    data["claims"] = (
        data.join(rates(data, ["pilot", "post"]).rename("r"), on=["pilot", "post"]).r * data.residents / 1e5
    )
    assert fitted.y == pytest.approx(rates(data, "year").tolist(), abs=0.02)


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr("reportgen.models.fit.sample_size", lambda width: 1_500)


def visitors(n=12_000):
    rng = np.random.default_rng(2)
    data = pd.DataFrame(
        {"pilot": rng.integers(2, size=n), "week": rng.integers(1, 9, n), "age": rng.normal(40, 9, n)}
    )
    data = data.assign(
        post=(data.week > 4).astype(int), w=rng.uniform(1, 9, n), zone=rng.choice(["x", "x", "y"], n)
    )
    return data.assign(bought=(rng.random(n) < 0.03 + 0.03 * data.pilot * data.post).astype(int))


def test_before_and_after_is_of_all_the_rows(small_sample):
    data = visitors()
    spec = {"formula": "bought ~ pilot * post", "focus": "pilot:post", "data": {"time": "week"}}
    results = reportgen.analyze(spec, data)
    assert results.data.sampled < len(data)
    pilots, others = results.details.groups
    assert (*others.means, *pilots.means) == pytest.approx(
        data.groupby(["pilot", "post"]).bought.mean().tolist()
    )
    weekly = data.groupby(["pilot", "week"]).bought.mean()
    assert results.details.over_time[0].y == pytest.approx(weekly[1].tolist(), abs=2e-4)
    assert results.over_time[0].y == pytest.approx(data.groupby("week").bought.mean().tolist(), abs=2e-4)


def test_dask_gives_the_same_series(small_sample, tmp_path):
    data = claims(4_000)
    for year, rows in data.groupby("year"):
        rows.to_parquet(tmp_path / f"{year}.parquet", index=False)
    keys = {"data": {"path": tmp_path, "time": "year"}, "engine": "dask"}
    results = reportgen.analyze({"formula": "claims ~ pilot * post", "focus": "pilot:post", **keys, **RATE})
    pilots, others = results.details.groups
    assert results.data.sampled < len(data)
    assert (*others.means, *pilots.means) == pytest.approx(rates(data, ["pilot", "post"]).tolist())
    assert results.over_time[0].y == pytest.approx(rates(data, "year").tolist(), abs=0.02)


def test_a_surveys_mean_and_a_trials_balance_are_of_all_the_rows(small_sample):
    data = visitors()
    survey = run("bought ~ age", data, weights={"survey": "w"})
    assert survey.outcome.mean == pytest.approx(np.average(data.bought, weights=data.w))
    trial = run("bought ~ pilot + age + zone", data, focus="pilot", randomised=True)
    means = {each.level or each.variable: each.means for each in trial.details.balance}
    assert means["age"] == pytest.approx(data.groupby("pilot").age.mean().tolist())
    for level in data.zone.unique():
        assert means[level] == pytest.approx((data.zone == level).groupby(data.pilot).mean().tolist())


def test_the_lines_within_groups_are_of_all_the_rows(small_sample):
    data = visitors()
    rng = np.random.default_rng(3)
    data["pilot"] = (rng.random(len(data)) < np.where(data.zone == "x", 0.2, 0.8)).astype(int)
    data["spend"] = 4 * (data.zone == "y") - data.pilot + rng.normal(0, 3, len(data))
    lines = check(run("spend ~ pilot", data[["spend", "pilot", "zone"]], focus="pilot"), "left_out").picture
    means = data.groupby(["zone", "pilot"]).spend.mean()
    assert [line.group and line.group.levels for line in lines] == [None, ("x",), ("y",)]
    assert (*lines[1].y, *lines[2].y) == pytest.approx(means.tolist(), abs=0.002)


def test_the_sizes_of_a_pattern_are_those_of_its_chart():
    patterns = example("fuel_economy").model.patterns
    clusters, curve = patterns["clusters"], patterns["curve"]
    drawn = {outline.group.levels[0]: outline.middle[0] for outline in clusters.chart.outlines}
    assert clusters.sizes == pytest.approx([drawn[place] for place in clusters.places], abs=0.005)
    assert curve.sizes == (min(curve.chart.trend), max(curve.chart.trend))


def test_the_misses_of_groups_are_the_models_own_though_a_bend_is_found_first():
    rng = np.random.default_rng(4)
    x = rng.uniform(-3, 3, 900)
    data = pd.DataFrame({"x": x, "kind": np.where(rng.random(900) < 0.25 + np.abs(x) / 6, "p", "q")})
    data["y"] = x + x**2 + 2 * (data.kind == "p") + rng.normal(0, 1, 900)
    misses = (data.y - np.polyval(np.polyfit(x, data.y, 1), x)).groupby(data.kind).mean()
    assert run("y ~ x", data).model.patterns["clusters"].sizes == pytest.approx((misses["q"], misses["p"]))


def costs():
    year = np.arange(1990.0, 2024)
    return pd.DataFrame(
        {
            "year": year,
            "cost": np.exp(20 - 0.45 * (year - 1990) + np.random.default_rng(5).normal(0, 0.2, 34)),
        }
    )


def test_a_logged_year_is_compared_within_the_data():
    results = run("log(cost) ~ log(year)", costs(), focus="year")
    effect = results.answer.effect
    assert effect.change.kind == "step"
    assert effect.percent.estimate == pytest.approx(math.expm1(-0.45 * effect.change.size), abs=0.01)
    assert not re.search(r"−100(\.0*)?%|\de\d{2}", repr(compose(results)).replace("e-", ""))


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_figure_past_all_meaning_is_no_figure(sign, tmp_path):
    data = costs().assign(cost=lambda frame: frame.cost**sign)
    scenario = {"name": "far", "values": {"year": 2000 - sign * 1500}}
    results = run(
        "log(cost) ~ year", data, focus="year", variables={"year": {"step": 2000}}, scenarios=[scenario]
    )
    assert math.isnan(results.answer.effect.percent.estimate)
    assert math.isnan(results.scenarios[0].prediction)
    assert not re.search(r"−100(\.0*)?%|\de1[23]\d", repr(results))
    compose(results)


def test_a_fall_that_leaves_something_is_not_all():
    assert share_within(-0.99997, Range(-0.99997, -0.99999, -0.9999)) == "−99.997%"
    assert percent(-0.9996, signed=True) == "−99.96%"


@pytest.mark.parametrize(("n", "seed"), [(250, 0), (300, 1), (900, 2), (2_000, 3), (2_000, 4), (2_000, 5)])
def test_a_unique_id_links_no_rows(n, seed, small_sample):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {"id": [f"p{seed}-{i}" for i in range(n)], "x": rng.normal(size=n), "y": rng.normal(size=n)}
    )
    results = reportgen.analyze({"formula": "y ~ x", "focus": "x", "data": {"id": "id"}}, data)
    linked = check(results, "linked_rows")
    assert linked is None or linked.variable is None


@pytest.mark.parametrize("keys", [{"unit": "years"}, {}])
@pytest.mark.parametrize("bend", [0, 0.1])
def test_years_of_service_are_no_identifier(keys, bend):
    rng = np.random.default_rng(6)
    data = pd.DataFrame({"years_at_company": rng.integers(0, 25, 400), "woman": rng.integers(2, size=400)})
    data["pay"] = 40 + 3 * data.years_at_company - bend * data.years_at_company**2 + rng.normal(0, 4, 400)
    results = run("pay ~ woman + years_at_company", data, focus="woman", variables={"years_at_company": keys})
    assert check(results, "identifier") is None


def test_an_exposure_of_zero_is_refused_by_its_own_name():
    data = claims()
    data.loc[3, "residents"] = 0
    message = refusal("claims ~ pilot", data, **RATE)
    assert "'residents' is 0 in row" in message
    assert "log(" not in message
