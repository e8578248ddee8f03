"""The shortlist, against real refits in statsmodels. The data is synthetic."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import reportgen
from reportgen.document import VerdictBox
from reportgen.render.text import on_paper
from reportgen.spec import load_spec
from reportgen.wording.report import compose
from tests.commands.running import invoke
from tests.samples import homes, prose, refusal, run


def staff(n=120, seed=3):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"E{i:05}" for i in range(n)],
            "years": rng.uniform(0, 20, n).round(1),
            "sex": rng.choice(["man", "woman"], n),
            "team": rng.choice(list("abcdef"), n, p=[0.3, 0.25, 0.2, 0.1, 0.1, 0.05]),
            "site": rng.choice(list("pqrs"), n),
            "w": rng.integers(1, 4, n),
        }
    )
    frame["woman"] = (frame.sex == "woman").astype(int)
    linear = 0.05 * frame.years - 0.3 * frame.woman
    frame["pay"] = 100 + 30 * linear + 3 * (frame.team == "a") + rng.normal(0, 4, n)
    frame["left"] = (rng.random(n) < 1 / (1 + np.exp(1 - 2 * linear))).astype(int)
    frame["calls"] = rng.poisson(np.exp(1.5 + linear) * rng.gamma(4, 1 / 4, n))
    return frame


def by_label(results):
    return {row.label: row for row in results.shortlist.rows}


def listed(formula, frame, shortlist, **keys):
    return reportgen.analyze(
        {"formula": formula, "data": {"id": "id"}, "shortlist": shortlist, **keys}, frame
    )


def section(results):
    return next(each for each in compose(results).sections if each.key == "shortlist")


def box(results):
    return next(each for each in compose(results).sections[0].blocks if isinstance(each, VerdictBox))


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("absorbed", [(), ("team",), ("team", "site")])
def test_a_linear_figure_is_that_of_a_refit_at_the_reference_level(absorbed, weights):
    frame, terms = staff(), "pay ~ sex * years"
    frame["pay"] = 100 + frame.years - 9 * frame.woman
    frame["pay"] += np.random.default_rng(5).normal(0, 4, len(frame)) / np.sqrt(frame.w if weights else 1)
    formula = " | ".join(filter(None, [terms, " + ".join(absorbed)]))
    results = listed(
        formula, frame, {"pick": "below", "rows": 8}, focus="sex", weights=weights, errors="classical"
    )
    assert not results.range_follows_spread
    assert (len(results.shortlist.rows), results.shortlist.reference) == (8, "man")
    for row in results.shortlist.rows:
        own, rest = frame[frame.id == row.label], frame[frame.id != row.label]
        refit = smf.wls(" + ".join([terms, *absorbed]), rest, weights=rest.w if weights else 1.0).fit()
        made = refit.get_prediction(own.assign(sex="man"), weights=own.w.to_numpy() if weights else 1.0)
        expected = made.summary_frame().iloc[0][["mean", "obs_ci_lower", "obs_ci_upper"]]
        assert [row.prediction, row.low, row.high] == pytest.approx(expected.tolist(), rel=1e-7)
        assert row.actual == own.pay.item()


def test_the_order_is_that_of_the_studentized_residuals():
    frame = staff()
    misses = smf.ols("np.log(pay) ~ years + sex", frame).fit().get_influence().resid_studentized_external
    for pick, order in (("below", np.argsort(misses)), ("above", np.argsort(-misses))):
        results = listed("log(pay) ~ years + sex", frame, {"pick": pick, "rows": 10})
        assert list(by_label(results)) == frame.id[order[:10]].tolist()
        assert f"most clearly {pick}" in section(results).title
    for row in results.shortlist.rows:
        refit = smf.ols("np.log(pay) ~ years + sex", frame[frame.id != row.label]).fit()
        smeared = np.exp(refit.predict(frame[frame.id == row.label]).item()) * np.exp(refit.resid).mean()
        assert row.prediction == pytest.approx(smeared, rel=2e-5)


def test_a_row_that_stands_for_several_is_judged_as_one_of_them():
    frame = staff()
    counted = listed("pay ~ years + sex", frame, {"pick": "below", "rows": 500}, weights={"counts": "w"})
    every = frame.loc[frame.index.repeat(frame.w)].reset_index(drop=True)
    for row in counted.shortlist.rows[:5]:
        at = every.index[every.id == row.label][0]
        refit = smf.ols("pay ~ years + sex", every.drop(at)).fit()
        assert row.prediction == pytest.approx(refit.predict(every.loc[[at]]).item())
    copies = frame.set_index("id").w
    gaps = [copies[row.label] * (row.prediction - row.actual) for row in counted.shortlist.rows]
    assert counted.shortlist.total_gap == pytest.approx(sum(gaps))


@pytest.mark.parametrize("weights", [None, "survey"])
@pytest.mark.parametrize(
    ("family", "formula"),
    [
        ("logistic", "left ~ years + sex"),
        ("poisson", "calls ~ years + sex"),
        ("poisson", "calls ~ years + sex | team"),
        ("negative_binomial", "calls ~ years + sex"),
    ],
)
def test_one_step_goes_nearly_all_the_way_to_a_refit(family, formula, weights):
    frame = staff(200)
    keys = {"family": family, "weights": weights and {weights: "w"}}
    results = listed(formula, frame, {"pick": "above", "rows": 8}, **keys)
    families = {"logistic": sm.families.Binomial(), "poisson": sm.families.Poisson()}
    theirs = families.get(family) or sm.families.NegativeBinomial(alpha=1 / results.model.theta)

    def predicted(rows, own):
        model = smf.glm(
            formula.replace("|", "+"), rows, family=theirs, var_weights=rows.w if weights else None
        )
        return model.fit().predict(own).item()

    assert len(results.shortlist.rows) == 8
    for row in results.shortlist.rows:
        own = frame[frame.id == row.label]
        without, with_it = predicted(frame.drop(own.index), own), predicted(frame, own)
        assert abs(row.prediction - without) < 0.15 * abs(with_it - without)


def test_the_underpaid_come_first_and_their_gaps_add_up():
    frame = staff(300)
    frame.loc[[7, 50, 200], "pay"] -= [40, 60, 50]
    results = listed("pay ~ years + woman", frame, {"pick": "below", "rows": 3}, focus="woman")
    rows = results.shortlist.rows
    assert {row.label for row in rows} == {"E00007", "E00050", "E00200"}
    assert results.shortlist.total_gap == pytest.approx(sum(row.prediction - row.actual for row in rows))
    assert results.shortlist.total_beyond == pytest.approx(sum(row.low - row.actual for row in rows))
    assert "Each prediction is the one where “woman” is 0" in section(results).blocks[0].text


def test_highest_and_lowest_keep_each_rows_own_level():
    frame = staff()
    influence = smf.ols("pay ~ years + sex", frame).fit().get_influence()
    without = frame.pay - influence.resid_press
    for pick, expected in (("highest", without.nlargest(5)), ("lowest", without.nsmallest(5))):
        results = listed("pay ~ years + sex", frame, {"pick": pick, "rows": 5}, focus="sex")
        assert [row.prediction for row in results.shortlist.rows] == pytest.approx(expected.tolist())
        assert f"{pick} predicted “pay”" in section(results).title


def test_every_row_is_considered_and_not_only_the_sample():
    frame = homes(60_000)
    found = run("price ~ area + rooms + zone", frame, shortlist={"pick": "below", "rows": 40})
    fit = smf.ols("price ~ area + rooms + zone", frame).fit()
    assert found.data.sampled < found.shortlist.considered == 60_000
    furthest = frame.price[np.argsort(fit.get_influence().resid_studentized_internal)[:40]]
    assert [row.actual for row in found.shortlist.rows] == furthest.tolist()
    assert found.shortlist.beyond == pytest.approx(1500, rel=0.08)


def test_a_row_alone_in_its_level_is_not_judged():
    frame = staff()
    frame.loc[0, "team"] = "z"
    for formula in ("pay ~ years + team", "pay ~ years | team"):
        results = listed(formula, frame, {"rows": 500})
        assert (results.shortlist.unjudged, results.shortlist.considered) == (1, 119)
        assert "E00000" not in by_label(results)


def test_where_and_show_change_nothing_else():
    frame, keys = staff(), {"focus": "sex", "ignore": ["site"], "derive": {"months": "12 * years"}}
    plain = reportgen.analyze({"formula": "pay ~ years + sex", "data": {"id": "id"}, **keys}, frame)
    asked = {"where": 'team == "a" and months > 24', "show": ["site", "months"], "rows": 500}
    results = listed("pay ~ years + sex", frame, asked, **keys)
    assert (results.answer.estimate, results.verdict) == (plain.answer.estimate, plain.verdict)
    wanted = frame[(frame.team == "a") & (frame.years > 2)]
    assert {label: row.values for label, row in by_label(results).items()} == {
        each.id: (each.site, 12 * each.years) for each in wanted.itertuples()
    }
    assert list(results.tables["shortlist"])[:4] == ["Id", "Site", "Months", "Actual"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"shortlist": {"pick": "below"}, "report": {"private": True}}, "a private report names none"),
        ({"shortlist": {"pick": "under"}}, "shortlist.pick"),
        ({"shortlist": {"show": "zome"}}, "zone"),
        ({"shortlist": {"where": "area + 1"}}, "is not a condition"),
        ({"shortlist": {"where": "area < 0"}}, "no row meets"),
        ({"shortlist": {"where": 'zone != "suoth"'}}, "south"),
        ({"shortlist": {"data": "absent.csv"}}, "shortlist.data"),
    ],
)
def test_refusals(keys, message):
    assert message in refusal("price ~ area + zone", **keys)


def test_new_rows_get_the_figures_of_predict(project):
    new = homes(6, seed=1).drop(columns="price").assign(street=list("uvwxyz"))
    new.loc[1, "zone"], new.loc[2, "rooms"], new.loc[3, "area"] = "west", np.nan, 9000
    new.to_csv("new.csv", index=False)
    spec = {"data": "homes.csv", "formula": "log(price) ~ area + rooms + zone"}
    results = reportgen.analyze(spec | {"shortlist": {"data": str(project / "new.csv"), "show": "street"}})
    expected = reportgen.predict(spec, "new.csv").dropna(subset="prediction").sort_values("prediction")[::-1]
    rows = results.shortlist.rows
    assert [(*row.values, row.prediction, row.low, row.high) for row in rows] == list(
        expected[["street", "prediction", "low", "high"]].itertuples(index=False, name=None)
    )
    assert [row.row for row in rows if row.unlike] == [5]
    assert [(row.row, row.assumed) for row in rows if row.assumed] == [(4, ("rooms",))]
    assert "cannot use: row 3." in prose(results)
    assert str(project) not in json.dumps(results.to_dict())


def test_new_rows_are_compared_only_if_they_have_the_outcome(project):
    frame = staff()
    new = staff(9, seed=8)
    new.loc[4, "pay"] -= 50
    new.to_csv("new.csv", index=False)
    asked = {"data": "new.csv", "pick": "below", "rows": 1}
    [row] = listed("pay ~ years + sex", frame, asked, focus="sex").shortlist.rows
    expected = smf.ols("pay ~ years + sex", frame).fit().predict(new.assign(sex="man"))[4]
    assert (row.label, row.prediction) == ("E00004", pytest.approx(expected))
    new.drop(columns="pay").to_csv("new.csv", index=False)
    assert "no column 'pay'" in refusal("pay ~ years + sex", frame, shortlist=asked)


def test_the_new_rows_are_an_input_and_are_never_overwritten(project):
    text = homes(5).to_csv(index=False)
    (project / "new.csv").write_text(text)
    (project / "list.yaml").write_text("data: homes.csv\nformula: price ~ area\nshortlist: {data: new.csv}\n")
    assert (project / "new.csv").resolve() in load_spec("list.yaml").inputs
    assert "one of the inputs" in invoke("predict", "list.yaml", "homes.csv", "--out", "new.csv").stderr
    assert (project / "new.csv").read_text() == text


def test_paper_has_the_first_rows_and_excel_all_as_text(tmp_path):
    frame = staff().assign(note="=1+1<b>", secret="unasked")
    results = listed("pay ~ years + sex", frame, {"rows": 100, "show": "note"})
    results.save(tmp_path, ["xlsx", "html"])
    assert len(on_paper(section(results).blocks[1]).rows) == 20
    sheet = openpyxl.load_workbook(tmp_path / "report.xlsx")["Shortlist"]
    assert [(cell.value, cell.data_type) for cell in sheet["B"][3:103]] == [("=1+1<b>", "s")] * 100
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "1+1<b>" not in page
    assert "unasked" not in page
    assert reportgen.load(tmp_path / "results.json").shortlist.rows == results.shortlist.rows


def test_page_one_urges_the_list_only_under_a_solid_verdict():
    sound = run("price ~ area + rooms + zone", shortlist={"rows": 12}, report={"rows": "homes"})
    assert (sound.details.question, sound.verdict.grade) == ("prediction", "solid")
    assert (box(sound).advice[1], box(sound).advice_see) == (
        "Start with the shortlist of the homes with the highest predictions.",
        "shortlist",
    )
    noise = homes().assign(price=np.random.default_rng(9).normal(size=200))
    unsafe = run("price ~ area + rooms", noise, shortlist={"rows": 12})
    assert unsafe.verdict.grade == "unsafe"
    assert "shortlist" not in str(box(unsafe).advice)
    assert box(unsafe).remarks[-1].text.endswith("Do not act on that list yet.")
    assert section(unsafe).blocks[0].text.startswith("Do not act")


def test_only_the_overview_of_groups_has_one():
    results = run("price ~ area + rooms", by="zone", shortlist={"rows": 5})
    assert len(results.shortlist.rows) == 5
    assert [group.results.shortlist for group in results.groups] == [None] * 3


@pytest.mark.parametrize(("pick", "opposite"), [("below", "above"), ("highest", "lowest")])
def test_negating_the_outcome_gives_the_same_rows_under_the_opposite_word(pick, opposite):
    frame = staff()
    own = listed("pay ~ years + sex", frame, {"pick": pick, "rows": 9})
    negated = listed("pay ~ years + sex", frame.assign(pay=-frame.pay), {"pick": opposite, "rows": 9})
    assert list(by_label(own)) == list(by_label(negated))
    assert pick in own.title
    assert negated.title == own.title.replace(pick, opposite)


def test_with_no_focus_the_headline_is_the_lists():
    results = run("price ~ area + rooms + zone", shortlist={"pick": "below", "rows": 12})
    gaps = [row.prediction - row.actual for row in results.shortlist.rows]
    assert "the 12 rows that are most clearly below" in compose(results).sections[0].title
    assert f"The widest gap on the list is {max(gaps):.1f}." in prose(results, "answer")


def test_a_brief_report_keeps_the_list_and_its_reference_level(tmp_path):
    results = listed("pay ~ years + sex", staff(), {"pick": "below"}, focus="sex", report={"length": "brief"})
    table = compose(results).sections[1].blocks[0]
    assert (table.name, "the one for “man”" in table.caption) == ("shortlist", True)
    results.save(tmp_path, ["html", "docx", "pptx"])
