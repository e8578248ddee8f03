"""The verdict on synthetic studies whose true answer is known."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from benchmarks.verdict import kinds
from benchmarks.verdict.__main__ import draw, outcome
from benchmarks.verdict.designs import pupils, wages, with_memory
from reportgen.document import VerdictBox
from reportgen.render.links import links_in
from reportgen.wording.report import compose
from tests.samples import check, estimates, example, homes, prose, run

SEEDS = range(500, 504)
EVERY_KIND = [make for group in kinds.KINDS.values() for make in group]


def by_name(make):
    return make.__name__


def analyze(known, **keys):
    return reportgen.analyze(known.spec | keys, known.data)


@pytest.mark.parametrize("make", kinds.KINDS["sound"], ids=by_name)
def test_a_sound_study_is_solid(make):
    found = pd.DataFrame(outcome(draw(make, seed)) for seed in SEEDS)
    assert (found.solid.sum() >= 3, found.warned.sum()) == (True, 0)


@pytest.mark.parametrize("make", kinds.KINDS["linked"], ids=by_name)
def test_linked_rows_get_a_wider_range_and_are_named(make):
    known = draw(make, 500)
    results, plain = analyze(known), analyze(known, errors="robust")
    assert results.answer.effect.margin > 1.15 * plain.answer.effect.margin
    assert re.search(known.cause, repr(results))
    assert "linked_rows" in [reason.code for reason in plain.verdict.reasons]


@pytest.mark.parametrize("make", kinds.KINDS["broken"], ids=by_name)
def test_a_broken_study_is_warned_of_and_its_cause_is_named(make):
    found = pd.DataFrame(outcome(draw(make, seed)) for seed in SEEDS)
    assert min(found.warned.sum(), found.named.sum()) >= 3


@pytest.mark.parametrize("make", EVERY_KIND, ids=by_name)
def test_no_verdict_depends_on_units_or_row_order(make):
    known = draw(make, 0)
    first, name = analyze(known), known.formula.split()[0]
    factor = 1 if "family" in known.keys or make is kinds.negative_code_in_the_outcome else 2.54
    known.data = known.data.assign(**{name: known.data[name] * factor}).sample(frac=1, random_state=1)
    second = analyze(known)
    assert [r.code for r in second.verdict.reasons] == [r.code for r in first.verdict.reasons]
    assert (second.verdict.grade, second.answer.ci_low) == (
        first.verdict.grade,
        approx(factor * first.answer.ci_low),
    )


@pytest.mark.parametrize("make", EVERY_KIND, ids=by_name)
@pytest.mark.parametrize("focus", [True, False])
def test_no_page_contradicts_its_verdict(make, focus):
    known = draw(make, 1)
    results = analyze(known, **({} if focus else {"focus": None}))
    text, grade = prose(results), results.verdict.grade
    reassures = re.search(r"Verdict: (Solid|Sound, but inconclusive|No group clearly)", text)
    alarms = re.search(r"Do not rely|Base no decision|no reliable|■", text)
    assert bool(alarms) == (grade == "unsafe")
    assert bool(reassures) == (grade == "solid")
    assert text.count("What to do:") == 1
    assert not re.search(r"(?i)ask the analyst|go by|formula:", text)
    assert bool(results.verdict.reasons) == (grade != "solid")
    assert grade != "solid" or "▲" not in text
    assert grade not in ("open", "unsafe") or not re.search(r"Plan on|Choose a plan|can be used", text)
    headline = compose(results).sections[0].title
    if grade == "unsafe" and "no reliable" not in headline:
        assert headline.endswith("by an uncertain amount")
        assert known.truth * results.answer.estimate > 0
    [box] = [block for block in compose(results).sections[0].blocks if isinstance(block, VerdictBox)]
    assert len(" ".join([box.grade, box.text, *box.advice]).split()) <= 58
    assert box.see in links_in(compose(results))


def test_a_code_is_named_with_its_rows_and_the_answer_without_them():
    known = draw(kinds.code_in_the_focus, 0)
    results, clean = analyze(known), known.data[known.data.training != 99]
    found = check(results, "unusual_rows")
    assert found.cured.effect.estimate == approx(estimates(run(known.formula, clean))["training"])
    assert all(
        known.data.training[row.row - 1] == 99 for row in results.diagnostics.influential if row.unusual
    )
    assert not results.model.patterns["curve"].detected
    assert "until the analyst has checked the unusual data" in prose(results, "answer")
    assert "data: {missing: [99]}" in repr(results)


def test_one_row_that_makes_the_whole_slope():
    data = homes().assign(pool=lambda d: (d.index == 7) * 30.0)
    assert run("price ~ pool + area", data, focus="pool").verdict.grade == "unsafe"


def test_a_column_that_is_ignored_or_held_constant_settles_the_verdict():
    known = draw(kinds.reversal_by_group, 0)
    assert analyze(known).verdict.reasons[0].variable == "team"
    assert analyze(known, formula=f"{known.formula} + team").verdict.grade == "solid"
    assert "team" not in prose(analyze(known, ignore=["team"]))
    assert analyze(known, randomised=True).verdict.grade != "unsafe"


def test_a_slight_fan_is_not_called_even():
    data = homes(8000).assign(
        price=lambda d: d.price + (d.area - 600) / 190 * np.random.default_rng(1).normal(size=8000)
    )
    results = run("price ~ area + rooms + zone", data, focus="rooms")
    assert (results.verdict.grade, results.model.patterns["fan"].slight) == ("solid", True)
    assert "varies a little" in repr(results)
    assert "no clear widening" not in repr(results)


def test_streaks_are_found_past_the_sample():
    rng, n = np.random.default_rng(0), 300_000
    data = pd.DataFrame({"t": np.arange(n), "x": with_memory(rng, n, 0.8)})
    data["y"] = data.x + with_memory(rng, n, 0.8)
    # For two AR(1) series, the variance grows by (1 + 0.8²) / (1 - 0.8²).
    assert check(run("y ~ x", data, focus="x"), "linked_rows").figures["widening"] == approx(
        (1.64 / 0.36) ** 0.5, rel=0.12
    )


def test_subjects_are_found_past_the_sample_under_any_number_of_codes():
    known = pupils(np.random.default_rng(0), 60_000, 3, 0.7)
    known.data["unit"] = "c" + known.data.unit.astype(str)
    assert check(analyze(known), "linked_rows").variable == "unit"


def test_a_rare_gross_error_is_found_past_the_sample():
    known = wages(np.random.default_rng(0), 200_000)
    known.data.loc[[5, 150_000], "training"] = 99_999
    assert analyze(known).verdict.grade == "unsafe"


def test_newey_west_errors_do_not_rescue_drifting_series():
    results = analyze(draw(kinds.random_walks, 0), errors={"hac": 4, "time": "period"})
    assert (results.verdict.grade, results.verdict.reasons[0].code) == ("unsafe", "drift")


def test_an_id_that_repeats_is_a_subject():
    assert "clustered by unit" in analyze(draw(kinds.coded_classes, 0), data={"id": "unit"}).errors_method


def test_an_id_fitted_as_a_slope_is_offered_absorbing():
    known = draw(kinds.firms_differ, 0)
    known.data["firm"] = known.data.firm.str[1:].astype(int)
    results = analyze(known, formula="profit ~ research + firm")
    assert (results.verdict.grade, "| firm" in check(results, "identifier").spec_lines) == ("unsafe", True)


def test_plain_weights_that_behave_like_a_surveys_are_questioned():
    data = homes(800).assign(w=np.random.default_rng(0).lognormal(3, 1, 800))
    assert check(run("price ~ area", data, weights="w"), "sampling_weights")
    found = reportgen.predict({"formula": "price ~ area", "weights": {"survey": "w"}}, data, data)
    assert data.price.between(found.low, found.high).mean() == approx(0.95, abs=0.025)


def test_the_low_end_of_a_rating_is_not_another_unit():
    assert check(example("bathroom"), "unusual_rows").kind != "units"
