"""Page 2 and the sections after it, on synthetic tables with one planted fault each."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from reportgen.wording import health
from reportgen.wording.health.notes import health_notes
from reportgen.wording.phrases import Phrases
from reportgen.wording.report import compose
from tests.samples import example, homes, prose, run

ANCHORS = ["fan", "curve", "clusters", "scale", "overlap", "fit"]


def planted(outcome, n=600):
    rng = np.random.default_rng(4)
    table = pd.DataFrame(
        {"x": rng.uniform(1, 30, n), "z": rng.normal(size=n), "g": rng.choice(["east", "west"], n)}
    )
    table["y"] = table.assign(e=rng.normal(size=n)).eval(outcome, engine="python")
    return table


def panels(results):
    return {panel.anchor: panel for panel in health.panels(Phrases(results))}


def headline(results):
    return health.section(Phrases(results)).title_line


def numbers(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"[−+]?\d+(?:\.\d+)?", text)]


def test_a_sound_model_has_six_fine_panels_each_with_a_picture_and_one_line_in_the_repr():
    results = run("y ~ x + z", planted("50 + x + z + e"), focus="x")
    found = panels(results)
    assert list(found) == ANCHORS
    assert all(panel.status == "fine" and panel.chart for panel in found.values())
    assert headline(results) == "Good enough for the answer, and for predictions"
    lines = repr(results).splitlines()
    for panel in found.values():
        assert sum("● fine" in line and panel.name in line and panel.text in line for line in lines) == 1


@pytest.mark.parametrize(("spread", "word"), [("x", "widen"), ("(31 - x)", "narrow")])
def test_a_fan_is_worded_by_its_direction_and_size(spread, word):
    table = planted(f"3 * z + e * {spread}")
    fan = panels(run("y ~ x + z", table, focus="z"))["fan"]
    misses = smf.ols("y ~ x + z", table).fit().resid.abs()
    ends = (
        misses[table.x <= table.x.quantile(0.2)].median(),
        misses[table.x >= table.x.quantile(0.8)].median(),
    )
    assert fan.text.startswith(f"The misses {word} along x")
    assert numbers(fan.text) == pytest.approx([max(ends) / min(ends)], rel=0.05)
    assert fan.harm == "harms predictions only"


@pytest.mark.parametrize(("sign", "ends", "middle"), [(1, "low", "high"), (-1, "high", "low")])
def test_negating_the_outcome_flips_the_words_of_a_curve(sign, ends, middle):
    curve = panels(run("y ~ x + z", planted(f"{sign} * ((x - 15) ** 2 / 20 + e)")))["curve"]
    assert f"too {ends} at the ends and too {middle} in between" in curve.text
    [line] = [mark for mark in curve.chart.marks if mark.kind == "line"]
    assert numbers(curve.text) == pytest.approx([max(line.y, key=abs)], abs=0.06)


@pytest.mark.parametrize("sign", [1, -1])
def test_clusters_name_each_group_with_its_own_miss(sign):
    table = planted(f"x + {sign} * 6 * (g == 'west') + e")
    text = panels(run("y ~ x", table))["clusters"].text
    means = smf.ols("y ~ x", table).fit().resid.groupby(table.g).mean()
    found = {level: numbers(size)[0] for size, level in re.findall(r"(\S+) for (east|west)", text)}
    assert found == pytest.approx(means.to_dict(), abs=0.06)


@pytest.mark.parametrize("name", ["bathroom", "penguins", "fuel_economy", "food_spending"])
def test_a_pattern_harms_the_answer_only_where_the_verdict_says_so(name):
    results = example(name)
    harmful = {key for key in ANCHORS[:3] if panels(results)[key].status == "caution"}
    assert harmful == set(results.verdict.patterns)
    assert results.verdict.grade == "solid" or not headline(results).startswith("Good enough")
    assert not re.search(r"formula:| ~ |analyst", prose(results, "health") + prose(results, "effects"))


@pytest.mark.parametrize(("noise", "word"), [(3.4, "Marked"), (1.5, "Heavy"), (0.4, "Almost total")])
def test_the_word_for_overlap_follows_its_size(noise, word):
    table = planted("x + e").assign(twin=lambda t: t.x + noise * t.z)
    overlap = panels(run("y ~ x + twin", table, focus="x"))["overlap"]
    assert overlap.text.startswith(f"{word} overlap")
    assert numbers(overlap.text)[0] == pytest.approx((1 - table.x.corr(table.twin) ** 2) ** -0.5, rel=0.03)


@pytest.mark.parametrize(
    ("noise", "harm"), [(4.5, "fine"), (14, "fine for averages"), (50, "harms predictions only")]
)
def test_the_word_for_fit_follows_its_size(noise, harm):
    table = planted(f"x + {noise} * e")
    fit = panels(run("y ~ x", table, focus="x"))["fit"]
    assert fit.harm == harm
    assert numbers(fit.text)[0] == pytest.approx(100 * smf.ols("y ~ x", table).fit().rsquared_adj, abs=0.5)


def test_the_better_scale_is_the_bar_that_stands_out_and_the_analyst_gets_its_formula():
    results = run("y ~ x + z", planted("exp(x / 10 + z / 2 + e / 5)"))
    scale, fit = panels(results)["scale"], panels(results)["fit"]
    amounts, percentages = scale.chart.bars
    assert scale.text.startswith(
        "Percentages describe the data better than amounts. This report uses amounts."
    )
    assert (percentages.strong, percentages.value.estimate < amounts.value.estimate) == (True, True)
    assert amounts.text == fit.chart.bars[1].text  # one measure of error
    assert "log(y) ~" in next(health_notes(Phrases(results)))[1]


@pytest.mark.parametrize(
    ("outcome", "rows", "keys", "anchor", "expected"),
    [
        ("2 * x", 40, {}, "curve", "fits exactly"),
        ("x + e", 5, {}, "fan", "too few rows"),
        ("1 * (x / 8 + e > 2)", 600, {"family": "logistic"}, "scale", "yes-or-no"),
        ("1 * (x / 8 + e > 2)", 600, {}, "fan", "expected to vary"),
        ("1 + 1 * (x + 5 * e > 10) + 1 * (x + 5 * e > 20)", 600, {}, "scale", "as a rating does"),
        ("exp(x / 20 + e / 3) // 1", 600, {"family": "poisson"}, "fan", "expected to vary"),
    ],
)
def test_what_cannot_be_judged_says_why(outcome, rows, keys, anchor, expected):
    results = run("y ~ x", planted(outcome, rows)[["x", "y"]], **keys)
    panel = panels(results)[anchor]
    assert (panel.status, expected in panel.text) == ("unknown", True)
    assert not re.search(r"\bnan\b|–", prose(results, "health"))


def test_a_private_histogram_has_no_bin_of_under_ten_rows():
    results = run("price ~ area", report={"private": True})
    assert all(count == 0 or count >= 10 for count in results.diagnostics.histogram.y)


def test_the_table_of_other_variables_leaves_out_the_focus_and_has_statsmodels_figures():
    results = run("price ~ area + rooms + zone", focus="area")
    table = results.tables["main effects"].set_index("Comparison")
    expected = smf.ols("price ~ area + rooms + zone", homes()).fit().params["rooms"]
    assert table.Difference["Rooms, +1"] == pytest.approx(expected)
    assert not any("Area" in name for name in table.index)


def test_only_several_models_make_a_ladder():
    assert "ladder" not in [
        section.key for section in compose(run("price ~ area + rooms", focus="rooms")).sections
    ]
    results = run(None, models=["price ~ rooms", {"add": "zone"}, {"add": "area"}], focus="rooms")
    text = prose(results, "ladder")
    assert [model.name for model in results.models] == ["Model 1", "Model 2", "Model 3"]
    assert "Model 3: adding area" in text
    assert "most of the gap to face value goes with area" in text
