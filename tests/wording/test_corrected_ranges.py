"""A range that the verdict corrects is the one given everywhere, and own words agree with the page."""

import numpy as np
import pandas as pd

import reportgen
from tests.samples import check, run
from tests.wording.small_studies import grades, page


def shops(seed, slope=2):
    rng = np.random.default_rng(seed)
    shop = np.arange(600) // 20
    data = pd.DataFrame({"shop": [f"s{each}" for each in shop], "x": rng.normal(size=30)[shop]})
    return data.assign(y=slope * data.x + rng.normal(size=30)[shop] + rng.normal(size=600))


def test_placeholders_give_the_corrected_range():
    results = run(
        "y ~ x", shops(0), focus="x", errors="classical", report={"summary": "From {low} to {high}."}
    )
    wider = check(results, "linked_rows").cured.effect
    assert wider.margin > 2 * results.answer.effect.margin
    assert f"From +{wider.ci_low:.1f} to +{wider.ci_high:.1f}." in page(results)


def test_a_change_since_the_last_report_is_judged_by_the_corrected_ranges():
    spec = {"formula": "y ~ x", "errors": "classical"}
    earlier = reportgen.analyze(spec, shops(0))
    later = reportgen.analyze(spec, shops(0, slope=2.35), against=earlier)
    assert earlier.answer.effect.margin + later.answer.effect.margin < 0.35
    assert not later.since.answer.changed
    assert "A later page compares this with the last report." in page(later)


def test_placeholders_name_the_gap_that_page_1_leads_with():
    report = {"summary": "{outcome} is {difference} {comparison}."}
    results = run("pay ~ C(grade)", grades([50, 44, 56], [200] * 3), focus="grade", report=report)
    assert "Pay is 12.0 higher where “grade” is 3 than where it is 2." in page(results)


def test_own_figures_over_the_groups_are_said_to_be_of_them_all():
    data = shops(0).drop(columns="shop").assign(half=np.arange(600) % 2)
    for summary, said in (("It is {estimate}.", True), ("We used {n} rows.", False)):
        text = page(run("y ~ x", data, focus="x", by="half", report={"summary": summary}))
        assert ("are for all the groups together" in text) == said
