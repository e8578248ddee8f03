"""--against: which rows two builds share, and which figures compare. The data are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.samples import ROOT, SYNTHETIC, homes


def since(before, after, old, new):
    return reportgen.analyze(after, new, against=reportgen.analyze(before, old)).since


def answers(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.integers(0, 2, (300, 3)), columns=["y", "a", "b"])


SMALL, LARGE = {"formula": "price ~ area"}, {"formula": "price ~ area + rooms"}


@pytest.mark.parametrize(("before", "after"), [(SMALL, LARGE), (LARGE, SMALL)])
@pytest.mark.parametrize(
    ("new", "samples"),
    [
        (homes(), "same"),
        (pd.concat([homes(), homes(seed=1)]), "overlapping"),
        (homes(seed=1), "separate"),
        (homes().assign(area=lambda frame: frame.area / 10), "unknown"),
    ],
)
def test_rows_are_known_whatever_the_predictors(before, after, new, samples):
    assert since(before, after, homes(), new).samples == samples


def test_a_small_sample_within_a_large_one_is_not_called_separate():
    large = homes(4000)
    assert since(SMALL, SMALL, large[:40], large).samples != "separate"


@pytest.mark.parametrize(("seed", "samples"), [(0, "same"), (1, "unknown")])
def test_yes_or_no_rows_are_not_the_same_for_looking_alike(seed, samples):
    assert since({"formula": "y ~ a"}, {"formula": "y ~ a + b"}, answers(0), answers(seed)).samples == samples


@pytest.mark.parametrize(
    ("kept", "samples"), [("i < 150", "same"), ("i >= 150", "separate"), ("i > 99", "overlapping")]
)
def test_in_one_file_rows_are_known_by_their_numbers(tmp_path, kept, samples):
    path = tmp_path / "a.csv"
    answers(0).assign(i=range(300)).to_csv(path, index=False)
    before, after = {"formula": "y ~ a", "filter": "i < 150"}, {"formula": "y ~ a + b", "filter": kept}
    assert since(before, after, path, path).samples == samples


@pytest.mark.parametrize(
    ("spec", "seed", "samples"),
    [(SMALL, 0, "same"), (LARGE, 0, "same"), (SMALL, 1, "separate"), (LARGE, 1, "unknown")],
)
def test_an_earlier_build_that_did_not_record_its_columns(tmp_path, spec, seed, samples):
    path = tmp_path / "a.csv"
    homes().to_csv(path, index=False)
    stored = reportgen.analyze(SMALL, path).to_dict()
    del stored["data"]["row_marks"]
    (tmp_path / "results.json").write_text(json.dumps(stored))
    homes(seed=seed).to_csv(path, index=False)
    assert reportgen.analyze(spec, path, against=tmp_path / "results.json").since.samples == samples


@pytest.mark.parametrize("focus", [{}, {"focus": "area"}])
def test_a_changed_step_is_compared_at_the_earlier_one(focus):
    before, after = (SMALL | focus | {"variables": {"area": {"step": step}}} for step in (100, 250))
    steeper = homes(seed=1).assign(price=lambda frame: frame.price + 0.1 * frame.area)
    found = since(before, after, homes(), steeper)
    movement = found.answer  # with no focus too, since there is one predictor
    expected = [100 * np.polyfit(frame.area, frame.price, 1)[0] for frame in (homes(), steeper)]
    assert [movement.before.estimate, movement.after.estimate] == pytest.approx(expected)
    assert movement.changed


def test_a_changed_reference_is_compared_at_the_earlier_one():
    spec = {"formula": "price ~ zone", "focus": "zone"}
    answer = since(spec, spec | {"variables": {"zone": {"reference": "south"}}}, homes(), homes()).answer
    assert (answer.after.estimate, answer.changed) == (pytest.approx(answer.before.estimate), False)


def test_a_number_that_became_a_category_is_not_compared():
    found = since({"formula": "price ~ rooms"}, {"formula": "price ~ C(rooms)"}, homes(), homes())
    assert found.effects == ()


def test_a_build_of_format_1_still_serves():
    earlier = reportgen.load(ROOT / "tests" / "reference" / "results-format-1.json")
    spec = {key: earlier.spec[key] for key in ("filter", "variables", "focus", "models")}
    found = reportgen.analyze(spec, SYNTHETIC, against=earlier).since
    assert (found.samples, found.answer.changed) == ("same", False)
    assert reportgen.analyze(spec, pd.read_csv(SYNTHETIC), against=earlier).since.samples == "unknown"
