"""A roll-out, and the periods around an ordinary change. All the data is synthetic."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from benchmarks import rollout_coverage
from reportgen.errors import ReportgenError
from tests.samples import prose

SPEC = {"formula": "y ~ 1", "change": {"after": "policy"}, "data": {"subject": "subject", "time": "period"}}


def panel(starts=(3, 5, 7, 99), each=10, kept=1.0):
    random = np.random.default_rng(1)
    subject, period = np.indices((len(starts) * each, 10)).reshape(2, -1)
    table = pd.DataFrame({"subject": subject, "period": period, "start": np.repeat(starts, 10 * each)})
    table["offset"] = table.period - table.start
    table["policy"] = (table.offset >= 0) * 1
    table["region"] = subject % 2
    table["x"] = random.normal(0.5 * table.policy).round(2)
    table["kind"] = random.choice(["a", "b", "c"], len(table))
    table["w"] = random.integers(1, 5, len(table))
    effect = table.policy * (1 + table.offset)
    table["y"] = (40 + subject % 7 + period + table.x + effect + random.normal(size=len(table))).round(2)
    table["events"] = random.poisson(table.w * np.exp(1 + subject % 3 / 3 + table.x / 5 + effect / 10))
    return table[(random.random(len(table)) < kept) | (table.offset == 0)]


def build(table, **keys):
    return reportgen.analyze(SPEC | keys, table.drop(columns=["start", "offset"]))


def by_offset(results):
    return {period.offset: period for period in results.answer.periods}


def check(results, name):
    return next(each for each in results.checks if each.name == name)


# R 4 with fixest: a fit to the untreated rows of panel(kept=0.8), and predict() on the treated ones.


def test_controls_and_weights_as_fixest():
    results = build(panel(kept=0.8), formula="y ~ x + kind", weights={"precision": "w"})
    assert results.answer.estimate == approx(3.14081890495)
    assert next(c.estimate for c in results.model.coefficients if c.term == "x") == approx(0.855092496115)
    assert by_offset(results)[2].estimate == approx(3.52003992735)
    assert by_offset(results)[-2].estimate == approx(0.107409046531)  # with I(offset == -2) in the fit


def test_a_log_and_further_absorbed_effects_as_fixest():
    results = build(panel(kept=0.8), formula="log(y) ~ x | region^period")
    assert results.answer.estimate == approx(0.0594444975116)
    assert results.answer.effect.percent.estimate == approx(np.expm1(results.answer.estimate))


def test_poisson_with_an_exposure_as_fixest():
    results = build(panel(kept=0.8), formula="events ~ x", family="poisson", exposure="w")
    assert results.answer.estimate == approx(0.304763918956, rel=1e-5)


def with_cells(table):
    return table.assign(cell=np.where(table.policy, table.start * 100 + table.period, 0))


def test_it_equals_an_indicator_for_each_start_and_period():
    table = with_cells(panel())
    fitted = smf.ols("y ~ C(cell) + C(subject) + C(period)", table).fit()
    cells = fitted.params.filter(like="cell")
    results = build(table.drop(columns="cell"))
    assert results.answer.estimate == approx(cells.mean())
    assert by_offset(results)[0].estimate == approx(
        cells[[f"C(cell)[T.{c}]" for c in (303, 505, 707)]].mean()
    )
    assert list(by_offset(results)) == list(range(-7, 7))
    assert (results.data.used, results.model.n, results.verdict.grade) == (400, 250, "solid")
    assert "All 400 rows were used" in prose(results, "answer")

    # The same regression's clustered error, which counts no degrees of freedom for the absorbed effects.
    clustered = smf.ols("y ~ C(cell) + C(subject) + C(period)", table).fit(
        cov_type="cluster", cov_kwds={"groups": table.subject, "use_correction": False}
    )
    error = float(clustered.t_test(fitted.params.index.isin(cells.index) / len(cells)).sd.item())
    assert error < results.answer.std_error < 1.12 * error


def test_subjects_with_no_earlier_events_still_count():
    table = with_cells(panel())
    table.loc[(table.subject < 3) & (table.policy == 0), "events"] = 0
    fitted = smf.glm("events ~ C(cell) + C(start) + C(period)", table, family=sm.families.Poisson()).fit()
    treated = table[table.policy == 1]
    expected = np.log(treated.events.sum() / fitted.predict(treated.assign(cell=0)).sum())
    results = build(table.drop(columns="cell"), formula="events ~ 1", family="poisson")
    assert results.answer.estimate == approx(expected, rel=1e-5)


def test_rows_with_nothing_to_compare_with_are_left_out_and_said_to_be():
    table = panel(starts=(0, 3, 5, 8))
    results = build(table)
    assert {each.reason: each.rows for each in results.data.left_out} == {
        "always treated": 100,
        "all treated": 60,
    }
    page = " ".join(prose(results, "answer").split())
    assert "60 from periods that have no data without the change" in page
    assert "100 where the change was in place from the start" in page
    assert results.answer.estimate == approx(
        build(table[(table.start > 0) & (table.period < 8)]).answer.estimate
    )


def test_neither_row_order_nor_units_nor_dates_change_it():
    table = panel(kept=0.8)
    other = table.sample(frac=1, random_state=0).assign(y=lambda d: d.y * 1000)
    other["period"] = pd.to_datetime({"year": 2020, "month": other.period + 1, "day": 1})
    first, second = build(table), build(other)
    assert second.answer.ci_low == approx(1000 * first.answer.ci_low)
    assert list(by_offset(first)) == list(by_offset(second))


def test_a_blank_outcome_does_not_move_a_start():
    table = panel()
    table.loc[(table.offset == 0) & (table.subject < 5), "y"] = np.nan
    assert [by_offset(build(table))[offset].rows for offset in (0, 1)] == [25, 30]


@pytest.mark.parametrize("starts", [(3, 5, 7, 99), (3, 5, 7, 9)])
def test_an_earlier_trend_that_explains_it_all_makes_it_unsafe(starts):
    table = panel(starts)
    table["y"] += (10 - table.start).clip(0) * table.period / 5 - table.policy * (1 + table.offset)
    results = build(table, formula="y ~ x")
    assert (results.verdict.grade, results.verdict.reasons[0].code) == ("unsafe", "earlier_periods")
    cured = check(results, "earlier_periods").cured.effect
    assert cured.ci_low < 0 < cured.ci_high


def test_an_effect_that_comes_early_is_seen():
    table = panel()
    table["y"] += 3 * (table.offset == -1)
    assert check(build(table), "earlier_periods").limits_answer


def test_a_wild_value_under_the_change_is_seen():
    table = panel()
    table.loc[9, "y"] = 9999
    assert build(table).verdict.reasons[0].code == "one_subject"


def test_one_treated_subject_is_no_answer():
    table = panel(starts=(5, *[99] * 15), each=1)
    assert build(table).verdict.reasons[0].code == "few_subjects"


def test_each_group_of_by_has_its_own():
    table = panel()
    results = build(table, by="region")
    assert results.groups[1].results.answer.estimate == approx(
        build(table[table.region == 1]).answer.estimate
    )
    assert prose(results)


def test_a_private_report_shows_no_small_period():
    results = build(panel(starts=(2, *[5] * 12, *[99] * 12), each=1), report={"private": True})
    assert max(by_offset(results)) == 4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"change": {"after": "policy == 1 and period != 8"}}, "subject '0' switches back.* in row"),
        ({"change": {"after": "period > 4"}}, "anything to be compared with"),
        ({"data": {"time": "period"}}, "needs data.subject and data.time"),
        ({"formula": "y ~ policy + x"}, "'policy' takes values under the change"),
        ({"formula": "y ~ C(policy)"}, "'policy' takes values under the change"),
        ({"formula": "events ~ 1", "family": "negative_binomial"}, "linear or poisson"),
        ({"errors": "classical"}, "its own method"),
        ({"errors": {"cluster": "period"}}, "in one cluster"),
    ],
)
def test_what_it_cannot_do_is_refused(keys, message):
    with pytest.raises(ReportgenError, match=message):
        build(panel(), **keys)


def test_dask_refuses_it():
    with pytest.raises(ReportgenError, match="a roll-out needs all the rows in one place"):
        reportgen.analyze(SPEC | {"engine": "dask", "data": SPEC["data"] | {"path": "panel.csv"}})


@pytest.mark.parametrize(
    "name",
    ["unbalanced, without", "one subject a start, with", "one subject left untreated", "Poisson, with"],
)
def test_the_range_covers(name):
    """A slice of the benchmark. Under 89 of 100 comes once in 230 tries from a true 95%."""
    covered = [rollout_coverage.trial(rollout_coverage.DESIGNS[name], seed)[2] for seed in range(100)]
    assert sum(covered) >= 89


@pytest.mark.parametrize("family", ["linear", "poisson"])
def test_an_ordinary_change_has_periods_too(family):
    table = panel(starts=(4, 99))
    change = {"group": "subject < 10", "after": "period >= 4"}
    results = build(table, formula="events ~ 1", family=family, change=change)
    means = table.pivot_table("events", "period", "start")
    means = np.log(means) if family == "poisson" else means
    gaps = means[4] - means[99]
    periods = by_offset(results)
    assert list(periods) == list(range(-4, 6))
    assert periods[3].estimate == approx(gaps[7] - gaps[:4].mean())
    assert periods[-4].estimate == approx(gaps[0] - gaps[1:4].mean())
    assert not build(table[table.period.isin([3, 4])], change=change).answer.periods


def test_counts_are_rows_that_repeat():
    table = panel()
    counted, repeated = build(table, weights={"counts": "w"}), build(table.loc[table.index.repeat(table.w)])
    assert counted.answer.estimate == approx(repeated.answer.estimate)
    assert f"cases: {table.w.sum():,} in all" in " ".join(prose(counted, "answer").split())


def test_past_the_sample_the_answer_and_its_periods_are_of_all_the_rows():
    table = panel(starts=(5, 99), each=4000)
    table["y"] += (table.start == 5) * table.period
    results = build(table)
    means = table.pivot_table("y", "period", "start")
    gaps = means[5] - means[99]
    assert results.data.sampled < results.model.n
    assert results.answer.estimate == approx(gaps[5:].mean() - gaps[:5].mean())
    assert (results.verdict.grade, results.verdict.reasons[0].code) == ("unsafe", "earlier_periods")

    ordinary = build(table, change={"group": "subject < 4000", "after": "period >= 5"})
    for offset, period in by_offset(results).items():
        assert by_offset(ordinary)[offset].estimate == approx(period.estimate)
