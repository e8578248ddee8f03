"""What the what-if panel shows in Chromium, against `predict`."""

import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import reportgen
from reportgen.render.formats import render
from reportgen.wording import numbers
from reportgen.wording.panel import panel
from reportgen.wording.phrases import Phrases
from tests.samples import ROOT, example, homes, run

DOLLARS = {"price": {"unit": "$"}}
NOTES = {
    "is outside the data": "Outside the data",
    "much like this": "much like this",
    "impossible values": "impossible values",
}
SPECS = {
    "plain": {"formula": "price ~ area + rooms + zone", "variables": DOLLARS},
    "spline and fan": {"formula": "fanned ~ bs(area, df=5) * zone + I(rooms > 3)"},
    "log and fan by group": {"formula": "log(zoned) ~ log(area) * center(rooms) + zone"},
    "log10 and a date": {"formula": "log10(price) ~ area + I(area**2) + C(rooms) + I(area / lot) + sold"},
    "skewed": {"formula": "log(skewed) ~ area + lot", "variables": {"skewed": {"unit": "$"}}},
    "millions": {"formula": "millions ~ area", "variables": {"millions": {"unit": "€"}}},
    "log1p": {"formula": "log1p(visits) ~ area + zone", "variables": {"visits": {"unit": "visits"}}},
    "root": {"formula": "sqrt(price) ~ area + zone"},
    "date outcome": {"formula": "sold ~ area + zone"},
    "linear chance": {"formula": "dear ~ area + rooms"},
    "logistic": {"formula": "dear ~ area + zone", "family": "logistic"},
    "trials": {
        "formula": "visits ~ area + zone",
        "family": "logistic",
        "derive": {"calls": "visits + rooms + 3"},
        "trials": "calls",
    },
    "exposure": {"formula": "visits ~ area + zone", "family": "poisson", "exposure": "lot"},
    "poisson amount": {"formula": "price ~ area + zone", "family": "poisson"},
    "absorbed": {"formula": "price ~ area + rooms | street + zone"},
    "absorbed poisson": {"formula": "visits ~ area | street", "family": "poisson"},
    "absorbed and in a term": {"formula": "price ~ area + area:zone | zone + street"},
    "absorbed log": {"formula": "log(price) ~ area + area:zone | zone + street"},
    "absorbed root": {"formula": "sqrt(price) ~ area | street"},
    "absorbed with no events": {
        "formula": "some ~ area | street",
        "family": "poisson",
        "derive": {"some": 'where(street == "street 1" or street == "street 2", 0, 9 * visits)'},
    },
    "unseen pair": {"formula": "price ~ area + kind * zone"},
    "blanks": {
        "formula": "price ~ gappy + side",
        "variables": {"gappy": {"missing": "indicator"}, "side": {"missing": "indicator"}},
    },
}


@pytest.fixture(scope="module")
def data():
    rng, frame = np.random.default_rng(0), homes(800)
    noise, lot, street = rng.normal(size=800), rng.uniform(0.05, 9, 800), rng.integers(20, size=800)
    return frame.assign(
        price=frame.price + 2 * street,
        lot=lot,
        street=[f"street {i}" for i in street],
        sold=pd.date_range("2020-01-01", periods=800),
        fanned=frame.price + 200 + 40 * frame.area.rank(pct=True) * noise,
        zoned=frame.price + 200 + 45 * (frame.zone == "east") * noise,
        skewed=np.exp(frame.area / 120 + noise),
        millions=frame.price * 7_000,
        visits=rng.poisson(lot * np.exp(frame.area / 1500 - 1)),
        dear=(frame.price + 30 * noise > 230).astype(int),
        kind=np.where((frame.zone != "east") & (noise > 0), "flat", "house"),
        gappy=frame.area.where(street > 3),
        side=frame.zone.where(lot > 1),
    )


def choose(page, i, control, pick):
    if not page.locator(f"#field-{i}").count():
        page.select_option(f"#control-{i}", index=pick)
        return
    is_blank = math.isnan(control.options[pick])
    if page.locator(f"#blank-{i}").count():
        page.set_checked(f"#blank-{i}", is_blank)
    if not is_blank:
        page.fill(f"#control-{i}", str(pick))


def displayed(page):
    figures, warnings = page.evaluate(
        "[[prediction, low, high].map(each => each.textContent), warnings.innerText]"
    )
    return [*figures, *(words in warnings for words in NOTES.values())]


def as_predicted(spec, cases, data, outcome):
    new = pd.DataFrame(cases).replace({"(blank)": None})
    if "sold" in new:
        new["sold"] = pd.to_datetime(new.sold, unit="D")
    found = reportgen.predict(spec, new, data)
    figures = found[["prediction", "low", "high"]]
    if outcome.kind == "date":
        figures = (figures - pd.Timestamp(0)) / pd.Timedelta(days=1)
    return [
        [*(numbers.level(value, outcome) for value in row), *(words in note for words in NOTES)]
        for row, note in zip(figures.to_numpy().tolist(), found.note, strict=True)
    ]


@pytest.mark.parametrize("name", SPECS)
def test_the_panel_shows_the_figures_and_warnings_of_predict(show, data, name):
    results, rng = reportgen.analyze(SPECS[name], data), np.random.default_rng(1)
    assert results.range_follows_spread or "fan" not in name
    page, controls, cases, shown = show(results), results.what_if.controls, [], []
    sizes = np.array([len(control.options) for control in controls])
    corners = [0 * sizes, sizes - 1, (sizes - 1) * (np.arange(len(sizes)) % 2)]
    for picks in [*corners, *(rng.integers(sizes) for _ in range(6))]:
        cases.append({})
        for i, (control, pick) in enumerate(zip(controls, picks.tolist(), strict=True)):
            choose(page, i, control, pick)
            cases[-1][control.variable] = control.options[pick]
        shown.append(displayed(page))
    assert shown == as_predicted(SPECS[name], cases, data, results.outcome)
    warning = {"unseen pair": 3, "plain": 4, "linear chance": 5}.get(name)
    assert warning is None or any(row[warning] for row in shown)


@pytest.mark.parametrize(
    ("spec", "typed"),
    [
        (SPECS["plain"], {"area": 1234, "rooms": 3}),
        ({"formula": "price ~ log(area)", "variables": {"area": {"step": 1000}}}, {"area": 1234}),
        (SPECS["exposure"], {"area": 777, "lot": 0.0913}),
        ({"formula": "price ~ log(lot) * poly(area, 3)"}, {"lot": 0.071, "area": 2381}),
    ],
)
def test_a_typed_value_gives_what_predict_gives(show, data, spec, typed):
    results = reportgen.analyze(spec, data)
    page = show(results)
    for name, value in typed.items():
        page.get_by_role("textbox", name=name).fill(str(value))
    page.keyboard.press("Enter")
    assert [displayed(page)] == as_predicted(spec, [typed], data, results.outcome)
    assert not re.search("this is for|nearest", page.inner_text("#warnings"))


def test_a_date_can_be_typed(show, data):
    results = run("price ~ sold", data.assign(price=data.price + 5 * data.index))
    page = show(results)
    page.fill("#field-0", "2020-02-07")
    expected = results.model.coefficients[0].estimate + results.model.coefficients[1].estimate * 18299
    assert page.inner_text("#prediction") == numbers.level(expected, results.outcome)
    page.fill("#field-0", "")
    assert page.inner_text("#prediction") == "–"
    assert "does not hold a whole date" in page.inner_text("#warnings")


@pytest.mark.parametrize(
    ("formula", "typed", "used", "words"),
    [("price ~ area", 9999, -1, "outside the data"), ("price ~ floor(area / 7)", 613, 0, "nearest value")],
)
def test_a_typed_value_that_cannot_be_used_is_replaced_in_plain_sight(show, formula, typed, used, words):
    results = run(formula)
    page, value = show(results), results.what_if.controls[0].options[used]
    page.fill("#field-0", str(typed))
    assert (
        displayed(page)[:3]
        == as_predicted({"formula": formula}, [{"area": value}], homes(), results.outcome)[0][:3]
    )
    assert words in page.inner_text("#warnings")
    assert re.search(f"area.* {value:,.0f}[.]", page.inner_text("#warnings"))


def test_a_term_that_a_parabola_cannot_follow_is_not_interpolated():
    [control] = run("price ~ I(1 / (area - 1500.5))").what_if.controls
    assert not control.smooth


def test_sliders_follow_the_data():
    results = example("prediction")
    for control in results.what_if.controls[:4]:
        variable = results.variables[control.variable]
        # The ends are rounded inwards, since each extreme is one row's own value.
        assert 0 <= control.options[0] - variable.low < variable.sd / 10
        assert 0 <= variable.high - control.options[-1] < variable.sd / 10


def test_only_a_text_that_is_one_number_gives_a_figure(show):
    results = run("price ~ area + zone")
    page = show(results)
    [expected] = as_predicted({"formula": "price ~ area + zone"}, [{"area": 2000}], homes(), results.outcome)
    for text in ["2000+400", "1,5", "0,200", "20 00", "2e", "0x7d0", "Infinity", "2.000,5", "-", " ", ""]:
        page.fill("#field-0", text)
        page.select_option("#control-1", index=1)  # leaving the field does not bring the old figure back
        assert displayed(page)[:3] == ["–"] * 3, text
        assert ("does not hold a number" if text.strip() else "is empty") in page.inner_text("#warnings")
        assert page.inner_text("#change") == ""
    page.click("text=Reset")
    assert page.inner_text("#warnings") == ""
    for text in ["2000", " 2,000 ", "2000.", "+2e3"]:
        page.fill("#field-0", text)
        assert displayed(page) == expected, text
    assert page.get_attribute("#field-0", "aria-invalid") is None


@pytest.mark.parametrize(
    ("grade", "words"),
    [("solid", None), ("care", None), ("open", "An open question"), ("unsafe", "Do not rely on these")],
)
def test_the_panel_carries_an_open_or_unsafe_verdict(grade, words):
    results = run("price ~ area")
    graded = Phrases(replace(results, verdict=replace(results.verdict, grade=grade)))
    shown = panel(graded, results.what_if).words["verdict"]
    assert shown.startswith(words) if words else shown == ""


def test_the_panel_shows_its_verdict_and_says_what_is_averaged_and_counted(show, data):
    results = run("visits ~ area | street", data, family="poisson", exposure="lot")
    text = show(replace(results, verdict=replace(results.verdict, grade="unsafe"))).inner_text("#what-if")
    assert "Do not rely on these figures. See the verdict." in text
    assert "averaged over all the values of “street”" in text
    assert "counts, for the amount of “lot” chosen here" in text


def test_a_link_to_a_place_inside_a_folded_appendix_opens_it(show):
    page = show(run("price ~ area"))
    page.evaluate("""() => {
        document.querySelector("#model table").id = "inside";
        location.hash = "inside";
    }""")
    expect(page.locator("#inside")).to_be_in_viewport()


def test_the_change_from_the_start_and_the_reset(show):
    results = run("price ~ area + zone", variables=DOLLARS)
    page, [area, zone] = show(results), results.what_if.controls

    def state():
        return page.inner_text(".result"), [
            page.input_value(f"#{id}") for id in ("field-0", "control-0", "control-1")
        ]

    before, start = state(), page.inner_text("#prediction")
    page.fill("#field-0", str(area.options[area.start] - 500))
    change = numbers.gap(-500 * results.model.coefficients[1].estimate, results.outcome, signed=True)
    assert page.inner_text("#change") == f"{change} from the starting case ({start})"
    page.select_option("#control-1", index=zone.start - 1 if zone.start else 1)
    page.click("text=Reset")
    assert state() == before


@pytest.mark.parametrize("width", [390, 1200])
def test_a_warning_does_not_shift_the_controls(show, width):
    page = show(run("price ~ area + rooms"), viewport={"width": width, "height": 800})
    place = """() => {
        const top = id => document.getElementById(id).getBoundingClientRect().top;
        return top("control-1") - top("what-if");
    }"""
    page.evaluate("document.fonts.ready.then(() => null)")
    before = page.evaluate(place)
    page.fill("#field-0", "99999")
    page.fill("#field-1", "1")
    assert page.locator("#warnings li").count() == 2
    assert page.evaluate(place) == before


@pytest.mark.parametrize("name", ["results-format-1.json", "results-format-1-groups.json"])
def test_results_of_format_1_give_a_working_panel(show, name):
    results = reportgen.load(ROOT / "tests" / "reference" / name)
    page, [scenario] = show(results), results.scenarios
    page.fill("#field-0", str(scenario.values["x"]))
    figures = [numbers.level(v, results.outcome) for v in (scenario.prediction, scenario.low, scenario.high)]
    assert displayed(page) == [*figures, False, False, False]
    page.focus("#control-0")
    page.keyboard.press("End")
    assert "Outside the data" in page.inner_text("#warnings")


def test_the_page_says_when_the_panel_is_left_out():
    results = run("price ~ area + plot", homes(800).assign(plot=lambda d: [f"p{i % 160}" for i in d.index]))
    assert results.what_if is None
    assert (
        "There is no “Try it yourself” panel" in render(results, ["html"], None).files["report.html"].decode()
    )
    assert b"There is no \xe2" not in render(run("price ~ area"), ["html"], None).files["report.html"]
