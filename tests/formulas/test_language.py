import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen import ReportgenError
from reportgen.formulas.evaluation import Evaluator
from reportgen.formulas.syntax import parse_expression
from tests.samples import estimates, homes, refusal, run

NAN = np.nan
ROWS = Evaluator(
    {"x": np.array([0.0, 2, NAN]), "big": np.array([3e9, 1, 1]), "g": pd.Categorical(["a", None, "B"]),
     "ok": pd.Categorical(["no", "yes", "yes"]), "day": np.array([19_753.0, 0, NAN])},
    np.array([2, 3, 4]),
)  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2 + 2**3**2", [512, 508, NAN]),
        ("10 - x - 1", [9, 7, NAN]),
        ("10 - (x - 1)", [11, 9, NAN]),
        ("big**3", [2.7e28, 1, 1]),
        ("x**0", [1, 1, NAN]),
        ("x > 1", [0, 1, NAN]),
        ("-1 < x < 1", [1, 0, NAN]),
        ("x > 1 & big < 5", [0, 1, NAN]),
        ("x > 1 or big == 1", [0, 1, 1]),
        ("not x", [1, 0, NAN]),
        ("g == 'B'", [0, NAN, 1]),
        ("g not in ['a', 'c']", [0, NAN, 1]),
        ("g %in% c(“a”)", [1, NAN, 0]),
        ("ok == True", [0, 1, 1]),
        ("ok * 3", [0, 3, 3]),
        ("is.na(x)", [0, 0, 1]),
        ("ifelse(x > 0, log2(x), -1)", [-1, 1, NAN]),
        ("x > 0 and log(x) > 0", [0, 1, NAN]),
        ("year(day) * 100 + month(day)", [202401, 197001, NAN]),
        ("day >= '2024-01-31'", [1, 0, NAN]),
        ("round(x / 3, 2)", [0, 0.67, NAN]),
    ],
)
def test_values(text, expected):
    node = parse_expression(text)
    np.testing.assert_allclose(ROWS.numbers(node), expected)
    np.testing.assert_allclose(ROWS.numbers(parse_expression(str(node))), expected)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("price ~ area + area**2", "I(area**2)"),
        ("price ~ area + area:area", "I("),
        ("price ~ area / rooms", "I(area / rooms)"),
        ("price ~ 2 * area", "I(2 * area)"),
        ("price ~ area - rooms", "To subtract"),
        ("price ~ area > 1000", "I(area > 1000)"),
        ("price ~ np.log(area, rooms)", "takes 1 value"),
        ("price ~ I(area - area.mean())", "center"),
        ("price ~ I(__import__('os').getcwd())", "__import__"),
        ("price ~ area.__class__", "no column"),
        ("price ~ I([x for x in area])", "no column"),
        ("price + area ~ rooms", "I("),
        ("price ~ log(rooms - 1)", "zero or negative"),
        ("price ~ I(1 / (rooms - 2))", "undefined"),
        ("price ~ log(zone)", "holds text"),
        ("price ~ year(area)", "needs a date"),
        ("price ~ log(price)", "also a predictor"),
        ("price ~ I(bs(area))", "of its own"),
        ("price ~ aera", "'area'"),
        ("price area", "no '~'"),
        ("price ~ I(area * 9**9**9)", "too large"),
        ("price ~ " + "(" * 500 + "area" + ")" * 500, "limit"),
        ("price ~ I(area" + " * 1" * 500 + ")", "limit"),
        ("price ~ (" + " + ".join(f"I(area + {i})" for i in range(40)) + ")**6", "limit"),
        ("price ~ bs(area, df=100000)", "0 to 50"),
    ],
    ids=lambda value: value[:36],
)
def test_refusals(formula, words):
    assert words in refusal(formula)


@pytest.mark.parametrize(
    "column",
    [
        "class",
        "yield",
        "C",
        "I",
        "Q",
        "np",
        "Intercept",
        "2020",
        "a.b",
        "µg",
        "m²",
        "lot size",
        "1stFloor",
        "面積",
    ],
)
def test_awkward_names_work_bare(column):
    expected = list(estimates(run("price ~ area + C(rooms)")).values())
    found = run(f"price ~ {column} + C(rooms)", homes().rename(columns={"area": column})).model.coefficients
    assert [row.estimate for row in found] == pytest.approx(expected)


def test_dot_subtraction_and_an_expression_as_outcome():
    assert list(estimates(run("price ~ . - zone"))) == ["Intercept", "area", "rooms"]
    data = homes()
    assert estimates(run("price - rooms ~ area")) == pytest.approx(
        estimates(run("net ~ area", data.assign(net=data.price - data.rooms)))
    )


PIECES = "price area rooms zone . 0 1 2 1e308 'south' ~ + - * / : ** ( ) ) [ ] , == < and not in = df".split()
PIECES += [f"{function}(" for function in "I C log exp bs center where missing Q round Treatment".split()]
SOUP = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join) | st.text(max_size=12)
OPERAND = st.recursive(
    st.sampled_from(["area", "rooms", "zone", "0", "2", "'south'", "."]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+ - * / : ** == < and in".split()), inner)
        | st.builds("{}({})".format, st.sampled_from("I C log exp bs center missing -".split()), inner)
        | st.builds("where({}, {}, {})".format, inner, inner, inner)
    ),
    max_leaves=5,
)


@settings(max_examples=250, deadline=None, derandomize=True)
@given(SOUP | OPERAND, st.sampled_from(["terms", "outcome", "filter", "derive"]))
def test_any_expression_gives_a_result_or_a_clear_error(text, place):
    formula = {"terms": f"price ~ {text}", "outcome": f"{text} ~ rooms", "derive": "price ~ new"}.get(
        place, "price ~ area"
    )
    keys = {"filter": {"filter": text}, "derive": {"derive": {"new": text}}}.get(place, {})
    with contextlib.suppress(ReportgenError):
        assert run(formula, homes(30), **keys).tables["coefficients"]["Estimate"].notna().all()
