"""An unused column that moves the answer is asked about, and one round of answers settles it."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from ruamel.yaml import YAML

import reportgen
from tests.samples import check, command, prose, refusal, run


def shops(n=600):
    """Synthetic. Size and footfall both go with the display and with sales; luck is only noise."""
    rng = np.random.default_rng(0)
    size, footfall, own, noise, luck = rng.normal(size=(5, n))
    data = pd.DataFrame({"size": size, "footfall": footfall, "luck": luck, "display": size + footfall + own})
    return data.assign(sales=50 - 1.2 * data.display + 3 * size + 3 * footfall + noise)


def asked(results):
    return {question.variable: question for question in results.verdict.questions}


def test_all_the_questions_come_at_once_with_the_figure_that_each_gives():
    data = shops()
    results = run("sales ~ display", data, errors="classical")
    assert (results.verdict.grade, set(asked(results))) == ("open", {"size", "footfall"})
    for column, question in asked(results).items():
        fit = smf.ols(f"sales ~ display + {column}", data).fit()
        assert question.estimate == approx(fit.params["display"])
        assert [question.ci_low, question.ci_high] == approx(list(fit.conf_int().loc["display"]))


def test_page_one_gives_both_figures_and_urges_neither():
    results = run("sales ~ display", shops())
    page, found = prose(results, "answer"), check(results, "left_out")
    assert "A question is open" in page
    assert "also changes the answer" in page
    for effect in (found.cured.before, found.cured.effect):
        shown = [
            float(each) for each in re.findall(r"use the (?:second answer|first) \((\d\.\d+) higher", page)
        ]
        assert any(each == approx(effect.estimate, abs=0.06) for each in shown)
    assert not re.search(r"(?i)go by|plan on|analyst|formula", page)


@pytest.mark.parametrize("answer", ["formula", "ignore"])
def test_the_printed_lines_settle_it_in_one_round(answer):
    printed = repr(run("sales ~ display", shops()))
    lines = [re.search(rf"^ +({key}: .*)$", printed, re.M)[1] for key in (answer, "consider")]
    spec = {"formula": "sales ~ display", "focus": "display"} | YAML(typ="safe").load("\n".join(lines))
    results = reportgen.analyze(spec, shops())
    assert (results.verdict.grade, results.verdict.questions) == ("solid", ())


def test_a_column_under_consider_comes_first_and_so_is_no_question():
    results = run("sales ~ display", shops(), consider=["size", "luck"])
    assert (results.verdict.grade, results.verdict.questions) == ("unsafe", ())
    assert results.verdict.reasons[0].variable == "size"
    assert "footfall" not in json.dumps(results.to_dict())
    assert run("sales ~ display", shops(), consider="luck").verdict.grade == "solid"


def test_the_report_prints_the_reasons_for_ignoring():
    results = run("sales ~ display", shops(), ignore={"size": "it is <the> {policy}", "footfall": None})
    assert results.verdict.grade == "solid"
    assert "Size: it is <the> {policy}" in prose(results, "trust")
    assert "footfall" not in prose(results).lower()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"consider": ["sise"]}, "size"),
        ({"consider": ["size"], "ignore": ["size"]}, "under ignore too"),
        ({"ignore": [{"size": "why"}]}, "a list of columns, or a mapping"),
    ],
)
def test_a_slip_is_refused(keys, words):
    assert words in refusal("sales ~ display", shops(), **keys)


def test_no_question_is_about_an_id_or_what_the_model_has_already():
    data = shops().sort_values("display").reset_index(drop=True)
    data = data.assign(number=data.index, again=np.exp(data["size"]), shown=(data.display > 0) * 1)
    keys = {"derive": {"busy": "footfall > 1.5"}, "focus": "display"}
    results = run("sales ~ display + size + busy", data, **keys)
    assert {each.variable for each in results.refits if each.kind == "column"} <= {"luck"}


def test_a_move_under_matters_is_no_question():
    assert run("sales ~ display", shops(), focus="display", matters=10).verdict.grade == "solid"


def test_strict_fails_while_a_question_is_open(tmp_path):
    shops().to_csv(tmp_path / "shops.csv", index=False)
    (tmp_path / "shops.yaml").write_text("data: shops.csv\nformula: sales ~ display\n")
    done = command("build", "shops.yaml", "--strict", "--format", "xlsx", cwd=tmp_path)
    assert (done.returncode, "left_out" in done.stderr, "consider: []" in done.stdout) == (1, True, True)


def test_a_column_that_is_blank_for_one_outcome_is_never_offered():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"young": rng.integers(2, size=1000)})
    data["works"] = (rng.random(1000) < 0.7 - 0.2 * data.young) * 1
    data["union"] = rng.choice(["member", "not"], 1000)
    data.loc[(data.works == 0) & (rng.random(1000) < 0.8), "union"] = None
    results = run("works ~ young", data, family="logistic")
    assert results.verdict.grade == "solid" and "union" not in str(results)


def test_bands_of_a_control_are_no_further_column():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"age": rng.uniform(18, 84, 2000)})
    data["band"] = np.where(data.age > 65, "old", "young")
    data["smokes"] = (rng.random(2000) < np.where(data.age > 65, 0.1, 0.6)) * 1
    data["risk"] = data.smokes + 6 * (data.age > 65) + rng.normal(size=2000)
    results = run("risk ~ smokes + age", data, focus="smokes")
    assert not results.verdict.questions and results.verdict.reasons[0].variable == "age"
