from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from benchmarks.diagnosis import faulty, sound
from benchmarks.diagnosis.verdicts import draw, study_of
from reportgen.diagnosis.cures import suggest, try_cures
from reportgen.diagnosis.report import diagnose
from tests.samples import run

AMES = Path(__file__).parents[2] / "specs" / "data" / "ames.csv"


def cures_for(spec, frame, pattern):
    study = study_of(spec, frame)
    return try_cures(study, study.formula, pattern)[0]


def patterns_after_pasting(spec, cure, frame):
    study = study_of({**spec, **YAML(typ="safe").load(cure.spec_lines)}, frame)
    return study.findings(study.formula).main


def table(n=800):
    rng = np.random.default_rng(2)
    return pd.DataFrame({"x": rng.uniform(1, 30, n), "g": rng.choice(["a", "b", "c"], n)}), rng.normal(size=n)


@pytest.mark.parametrize(
    ("outcome", "formula", "pattern", "description", "cured"),
    [
        ("5 * log(x) + e", "y ~ x", "curve", "the log of “x”", "y ~ log(x)"),
        ("(x - 15) ** 2 / 20 + e", "y ~ x", "curve", "a squared term in “x”", "y ~ x + I(x**2)"),
        ("x + e", "y ~ log(x)", "curve", "no log of “x”", "y ~ x"),
        ("exp(x / 10 + e / 3)", "y ~ x", "fan", "the log of “y”", "log(y) ~ x"),
        ("5 + x + e", "log(y) ~ x", "fan", "no log of “y”", "y ~ x"),
        ("x + 4 * (g == 'b') + e", "y ~ x", "clusters", "“g” in the model", "y ~ x + g"),
        ("x * (g == 'b') + e", "y ~ x + g", "curve", "an interaction of “x” with “g”", "y ~ x + g + x:g"),
    ],
)
def test_the_true_form_is_recommended(outcome, formula, pattern, description, cured):
    frame, noise = table()
    frame["y"] = frame.assign(e=noise).eval(outcome, engine="python")
    *failed, cure = run(formula, frame).model.patterns[pattern].cures
    assert (cure.works, cure.description, cure.formula) == (True, description, cured)
    assert not any(each.works for each in failed)


@pytest.mark.parametrize("n", [400, 14_000])
@pytest.mark.parametrize(
    "family",
    [faulty.multiplicative, faulty.diminishing, faulty.interaction, faulty.coded_groups, faulty.group_slopes],
    ids=lambda family: family.__name__,
)
def test_a_pasted_cure_builds_and_clears(family, n):
    draft = draw(family, n, 1)
    [pattern] = draft.must
    cure = cures_for(draft.spec, draft.frame, pattern)[-1]
    assert cure.works
    assert pattern not in patterns_after_pasting(draft.spec, cure, draft.frame)


@pytest.mark.parametrize(("n", "clears"), [(9_000, True), (30_000, False)])
def test_on_a_sample_a_cure_must_clear_with_room(n, clears):
    frame, noise = table(n)
    other = np.random.default_rng(3).choice([-1, 1], n)
    # `other` is left with 8.5% of the squared error, just under the 10% that is reported.
    frame = frame.assign(other=other, y=frame.x + 4 * (frame.g == "b") + 0.305 * other + noise)
    assert cures_for({"formula": "y ~ x"}, frame, "clusters")[0].clears == clears


@pytest.mark.parametrize("labels", [["a", "b", None], [1, 2, np.nan]])
def test_a_cure_with_blanks_and_an_awkward_name_keeps_every_row(labels):
    frame, noise = table()
    codes = pd.factorize(frame.pop("g"))[0]
    frame["shop #: type"], frame["y"] = pd.Series(labels)[codes].to_numpy(), frame.x + 4 * codes + noise
    [cure] = cures_for({"formula": "y ~ x"}, frame, "clusters")
    study = study_of(YAML(typ="safe").load(cure.spec_lines), frame)
    assert (study.model.n, study.findings(study.formula).main) == (len(frame), {})


def test_a_cure_keeps_a_predictor_with_blanks():
    draft = draw(sound.blanks, 600, 0)
    draft.mean = draft.mean + np.where(np.isnan(draft.data["x1"]), 0, draft.x**2)
    cure = cures_for(draft.spec, draft.frame, "curve")[-1]
    assert cure.works
    assert not patterns_after_pasting(draft.spec, cure, draft.frame)


def test_no_cure_swallows_the_focus():
    frame, noise = table()
    frame["treated"] = (frame.g == "a") * 1
    frame["y"] = frame.x + 5 * (frame.g == "b") + noise
    assert cures_for({"formula": "y ~ treated + x"}, frame, "clusters")[-1].works
    assert cures_for({"formula": "y ~ treated + x", "focus": "treated"}, frame, "clusters") == []


def test_cures_chain_into_the_true_model():
    frame, noise = table()
    frame["y"] = np.exp(1.5 * np.log(frame.x) + (frame.g == "b") + noise / 4)
    study = study_of({"formula": "y ~ x"}, frame)
    cure, _ = suggest(study, diagnose(study)[1])
    assert (cure.formula, cure.clears) == ("log(y) ~ log(x) + g", True)


def test_the_suggestion_for_ames_is_small_and_predicts_better():
    formula = "price ~ bathrooms + bedrooms + area + year_built + quality + neighborhood"
    study = study_of({"data": str(AMES), "formula": formula, "focus": "bathrooms"})
    cure, chain = suggest(study, diagnose(study)[1])
    assert study.search.refit(chain.formula).model.rank <= study.model.rank + 6
    assert cure.after.rmse < cure.before.rmse
