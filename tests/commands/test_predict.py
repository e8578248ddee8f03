import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.commands.running import invoke
from tests.samples import homes

pytestmark = pytest.mark.usefixtures("project")


def predict(new, *args):
    Path("new.csv").write_bytes(new if isinstance(new, bytes) else new.encode())
    return invoke("predict", "homes.yaml", "new.csv", *args)


def cells(done):
    return pd.read_csv(io.StringIO(done.stdout), dtype=str, keep_default_na=False)


def fit(frame, formula, **options):
    frame.to_csv("homes.csv", index=False, **options)
    Path("homes.yaml").write_text(f"data: homes.csv\nformula: {formula}", "utf-8")


def exact(**columns):
    """The outcome is twice x, so that a prediction shows how x was read."""
    return pd.DataFrame({"y": 2 * np.arange(1.0, 29), **columns})


def test_the_rows_and_cells_stay_as_they_were():
    done = predict(
        "ref,area,zone,when,odd\n007,2000,south,2024-01-31,1\n=1+1,900,east,2024-02-01,x\n009,,east,,3\n"
    )
    found = cells(done)
    assert found[["ref", "area", "when", "odd"]].to_numpy().tolist() == [
        ["007", "2000", "2024-01-31", "1"], ["'=1+1", "900", "2024-02-01", "x"], ["009", "", "", "3"],
    ]  # fmt: skip
    assert (done.exit_code, found.note[2][:13]) == (0, "area taken as")


def test_a_formula_stays_text_wherever_it_is_and_a_signed_amount_stays_a_number():
    fit(homes().rename(columns={"rooms": "=rooms"}), "price ~ area + `=rooms`")
    found = cells(predict("area,@ref\n900,-¥500\n900,+5 zł\n900,-2+3\n"))
    assert list(found["'@ref"]) == ["-¥500", "+5 zł", "'-2+3"]
    assert found.note[0].startswith("'=rooms taken as")


def test_an_unseen_level_costs_only_its_own_row():
    done = predict("area,rooms,zone\n1500,3,south\n1500,3,west\n")
    found = cells(done)
    assert (done.exit_code, "1 of 2 rows" in done.stderr) == (1, True)
    assert [bool(cell) for cell in found.prediction] == [True, False]
    assert "'west' in zone" in found.note[1]


@pytest.mark.parametrize(("factor", "shift", "places"), [(1, 0, 1), (1e4, 0, 0), (1e-5, 0, 6), (1e-4, 42, 5)])
def test_digits_follow_the_value_and_its_range(factor, shift, places):
    fit(homes().assign(price=lambda d: d.price * factor + shift), "price ~ area + rooms + zone")
    found = cells(predict("area,rooms,zone\n1500,3,south\n"))
    unrounded = reportgen.predict("homes.yaml", "new.csv")
    for name in ("prediction", "low", "high"):
        assert found[name][0] == f"{round(unrounded[name][0], places):.12g}"


def test_a_date_outcome_gives_dates():
    fit(
        pd.DataFrame({"day": pd.date_range("2024-01-01", periods=28), "x": range(1, 29), "g": [*"ab"] * 14}),
        "day ~ x + g",
    )
    assert list(cells(predict("x,g\n20,a\n20,c\n")).prediction) == ["2024-01-20", ""]


def test_a_file_has_the_mark_by_which_excel_knows_utf_8_and_a_pipe_has_not():
    assert predict("name,area\nZoë,900\n").stdout_bytes.startswith(b'"name"')
    predict("name,area\nZoë,900\n", "--out", "out.csv")
    written = Path("out.csv").read_bytes()
    assert (written[:9], "Zoë".encode() in written) == (b'\xef\xbb\xbf"name"', True)


@pytest.mark.parametrize(("out", "words"), [("homes.csv", "one of the inputs"), ("out.xlsx", "out.csv")])
def test_a_wrong_destination_is_refused(out, words):
    done = predict("area\n900\n", "--out", out)
    assert (done.exit_code, words in done.stderr) == (2, True)


def test_ranges_allow_for_linked_rows_as_the_report_does():
    rng, street = np.random.default_rng(0), np.repeat(range(12), 20)
    x = rng.normal(size=12)[street] + rng.normal(0, 0.1, 240)
    data = pd.DataFrame({"y": x + rng.normal(size=12)[street] + rng.normal(0, 0.3, 240), "x": x})
    data["store"] = [f"store {i}" for i in street]
    spec = {"formula": "y ~ x", "scenarios": [{"name": "far", "values": {"x": 2}}]}
    results = reportgen.analyze(spec, data)
    assert results.errors == "cluster"
    assert reportgen.predict(spec, pd.DataFrame({"x": [2]}), data).high[0] == pytest.approx(
        results.scenarios[0].high
    )


@pytest.mark.parametrize(("fitted", "same", "other"), [("{} kg", "10 kg", "10 lb"), ("${}", "$10", "€10")])
def test_another_unit_is_refused(fitted, same, other):
    fit(exact(x=map(fitted.format, range(1, 29))), "y ~ x")
    assert list(cells(predict(f"id,x\n1,{same}\n")).prediction) == ["20"]
    done = predict(f"id,x\n1,{other}\n")
    assert (done.exit_code, done.stdout) == (2, "")
    assert all(unit.strip("{} 10") in done.stderr for unit in (fitted, other))


@pytest.mark.parametrize(("fitted", "expected"), [("{},0", "2400"), ("{}.0", "2.4")])
def test_the_fitted_files_number_style_settles_a_doubtful_number(fitted, expected):
    fit(exact(x=map(fitted.format, range(1, 29))), "y ~ x", sep=";", float_format="%d")
    assert list(cells(predict("id;x\n1;1.200\n")).prediction) == [expected]


@pytest.mark.parametrize(("fitted", "expected"), [("{:02}/03/2024", "8"), ("03/{:02}/2024", "68")])
def test_the_fitted_files_date_order_settles_a_doubtful_date(fitted, expected):
    fit(exact(x=map(fitted.format, range(1, 29))), "y ~ x")
    assert list(cells(predict("id,x\n1,04/03/2024\n")).prediction) == [expected]


def test_the_fitted_files_encoding_is_kept():
    fit(homes().replace({"south": "Łódź"}), "price ~ zone", encoding="cp1250")
    Path("homes.yaml").write_text("data: {path: homes.csv, encoding: cp1250}\nformula: price ~ zone")
    done = predict("id,zone\n1,Łódź\n".encode("cp1250"))
    assert (done.exit_code, cells(done).zone[0]) == (0, "Łódź")


def test_the_fitted_files_sheet_is_kept():
    for name, wanted in (("fit.xlsx", exact(x=range(1, 29))), ("new.xlsx", pd.DataFrame({"x": [5, 6]}))):
        with pd.ExcelWriter(name) as book:
            pd.DataFrame({"x": [1, 2, 3], "y": [7, 7, 9]}).to_excel(book, sheet_name="Old", index=False)
            wanted.to_excel(book, sheet_name="Now", index=False)
    Path("homes.yaml").write_text("data: {path: fit.xlsx, sheet: Now}\nformula: y ~ x")
    assert list(cells(invoke("predict", "homes.yaml", "new.xlsx")).prediction) == ["10", "12"]


def test_a_misspelt_column_is_refused():
    done = predict("area,roms\n900,2\n")
    assert (done.exit_code, "no column 'rooms', but there is 'roms'" in done.stderr) == (2, True)


def test_out_replaces_only_what_predict_left_there():
    assert [predict(f"area\n{area}\n", "--out", "out.csv").exit_code for area in (900, 950)] == [0, 0]
    Path("out.csv").write_bytes(edited := Path("out.csv").read_bytes() + b"checked\n")
    Path("mine.csv").write_bytes(b"budget\n")
    assert [predict("area\n900\n", "--out", name).exit_code for name in ("out.csv", "mine.csv")] == [2, 2]
    assert (Path("out.csv").read_bytes(), Path("mine.csv").read_bytes()) == (edited, b"budget\n")
    assert b"950" in edited
