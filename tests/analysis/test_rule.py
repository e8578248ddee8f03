"""The one rule for a refit, and the order of causes."""

import pytest

from reportgen.results import Alternative, Check, Range
from reportgen.verdict.causes import causes
from reportgen.verdict.rule import Move, gravity


def around(estimate, margin):
    return Range(estimate, estimate - margin, estimate + margin)


@pytest.mark.parametrize(
    ("before", "after", "keys", "harm"),
    [
        ((10, 2), (9.5, 2), {}, "none"),
        ((10, 1), (8, 1), {}, "care"),
        ((10, 2), (5, 2), {}, "unsafe"),
        ((10, 6), (5.5, 5), {}, "care"),  # large, but inside the range
        ((100, 1), (97, 1), {}, "none"),  # outside the range, but slight
        ((100, 1), (97, 1), {"matters": 2}, "care"),
        ((10, 2), (5, 2), {"matters": 6}, "none"),
        ((1, 0.2), (-1, 0.2), {"matters": 1.5}, "none"),  # both are too small to matter
        ((1, 0.2), (-1, 0.2), {}, "unsafe"),
        ((0, 1), (3, 1), {"matters": 2}, "unsafe"),
        ((10, 2), (5, 2), {"sureness": 1.5}, "none"),
        ((10, 2), (5, 2), {"sureness": 2.4}, "care"),
    ],
)
def test_the_harm_of_a_move(before, after, keys, harm):
    for sign in (1, -1):
        move = Move(around(sign * before[0], before[1]), around(sign * after[0], after[1]), **keys)
        assert move.harm == harm


@pytest.mark.parametrize("margin", [0.5, 2, 5, 9, 15])
def test_a_growing_move_passes_through_care_and_never_turns_back(margin):
    harms = [Move(around(10, margin), around(10 + step / 20, margin)).harm for step in range(600)]
    assert list(dict.fromkeys(harms)) == ["none", "care", "unsafe"]
    assert harms == sorted(harms, key=gravity)


def finding(name, harm, kind="", refit=None):
    cured = refit and Alternative(kind=refit, formula="", effect=None)
    return Check(name=name, kind=kind, status="caution", harm=harm, cured=cured)


def test_a_fault_of_design_is_the_cause_and_later_refits_are_its_symptoms():
    checks = [
        finding("left_out", "open", refit="column"),
        finding("unusual_rows", "unsafe", "apart", "influence"),
        finding("few_rows", "care"),
        finding("pile_up", "unsafe"),
        finding("heavy_misses", "noted"),
    ]
    assert [check.name for check in causes(checks)] == ["pile_up", "few_rows"]


def test_a_code_for_unknown_comes_before_the_pile_that_it_makes():
    checks = [finding("pile_up", "unsafe"), finding("unusual_rows", "unsafe", "code", "influence")]
    assert causes(checks)[0].name == "unusual_rows"
