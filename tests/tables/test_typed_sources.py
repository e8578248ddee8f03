import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest

from reportgen.errors import ReportgenError
from reportgen.tables import Request, read_table

DAY = 19_753  # 31 January 2024
NOON = datetime(2024, 1, 31, 12)


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        (pd.Series([1, None], dtype="Int8"), [1, None]),
        (pd.Series([1.5, None], dtype="double[pyarrow]"), [1.5, None]),
        (pd.Series([1.5, None], dtype="Sparse[float]"), [1.5, None]),
        (pd.Series([0.2, 12345.67, 0, None], dtype="float32"), [0.2, 12345.67, 0, None]),
        (pd.Series([Decimal("0.1"), None]), [0.1, None]),
        (pd.Series([Decimal("0.1"), None], dtype=pd.ArrowDtype(pa.decimal128(5, 2))), [0.1, None]),
        (pd.Series(["1.5", "?"]), [1.5, None]),
        (pd.Series([1.234, "2,5", pd.NA], dtype=object), [1.234, 2.5, None]),
        (pd.Series([True, False]), ["True", "False"]),
        (pd.Series([True, None], dtype="boolean"), ["True", None]),
        (pd.Series([True, np.nan, False], dtype=object), ["True", None, "False"]),
        (pd.Series(["a", None], dtype=object), ["a", None]),
        (pd.Series([6.0, None], dtype="category"), ["6", None]),
        (pd.Series([2**60, 2**60 + 1]), [str(2**60), str(2**60 + 1)]),
        (pd.Series([2**60, 2**61]), [2**60, 2**61]),
        (pd.Series([NOON, None]), [DAY + 0.5, None]),
        (pd.Series([NOON]).dt.tz_localize("Asia/Tokyo"), [DAY + 0.5]),
        (pd.Series([date(2024, 1, 31), pd.NaT], dtype=object), [DAY, None]),
        (pd.Series([NOON]).dt.to_period("M"), [DAY - 30]),
        (pd.Series([pd.Timedelta(hours=36)]), [1.5]),
        (pl.Series([1, None]), [1, None]),
        (pl.Series([Decimal("0.1")]), [0.1]),
        (pl.Series(["b", None, "a"]), ["b", None, "a"]),
        (pl.Series(["b", None], dtype=pl.Categorical), ["b", None]),
        (pl.Series([False, None]), ["False", None]),
        (pl.Series([date(2024, 1, 31)]), [DAY]),
        (pl.Series([NOON]).dt.replace_time_zone("America/New_York"), [DAY + 0.5]),
    ],
)
def test_frames_of_any_dtype(plain, series, expected):
    frame = (pd if isinstance(series, pd.Series) else pl).DataFrame({"x": series})
    table = read_table(Request(used=("x",)), frame)
    assert plain(table) == {"x": expected}
    assert table.rows.tolist() == list(range(1, len(expected) + 1))


def test_a_frame_is_left_as_it_was(plain):
    frame = pd.DataFrame({2020: [-1.0, 2.0], " b ": ["x ", "y"]}, index=pd.Index([7, 8], name="id"))
    before = frame.copy()
    table = read_table(Request(missing=(-1,)), frame)
    assert plain(table) == {"id": [7, 8], "2020": [None, 2], "b": ["x", "y"]}
    pd.testing.assert_frame_equal(frame, before)


def test_a_sources_own_order_is_kept(read, tmp_path):
    order = ["low", "NA", "high"]
    frame = pd.DataFrame({"x": pd.Categorical(order[::-1], ["unseen", *order])})
    enum = pl.DataFrame({"x": pl.Series(order[::-1], dtype=pl.Enum(order))})
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_feather(tmp_path / "a.feather")
    tables = [
        read_table(Request(), frame),
        read_table(Request(), enum),
        read(None, "a.parquet"),
        read(None, "a.feather"),
    ]
    assert [list(table.columns["x"].categories) for table in tables] == [order] * 4


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (pd.DataFrame({"x": [1, np.inf]}), "row 2, column 'x': 'inf' is infinite"),
        (pd.DataFrame({"x": [1, 2, "no"]}), "row 3, column 'x': 'no' is not a number"),
        (pl.DataFrame({"x": [[1], [2]]}), "does not hold numbers"),
        (pd.DataFrame({"x": []}), "no rows"),
        ({"x": [1]}, "not a dict"),
    ],
)
def test_faulty_frames(frame, words):
    with pytest.raises(ReportgenError, match=words):
        read_table(Request(used=("x",)), frame)


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return book

    return workbook


def test_a_workbook_as_saved(workbook, read, plain, notes):
    rows = [
        [],
        [None, "Sales"],
        [None, "when", 2020, "ok"],
        [None, NOON, 1.234, True],
        [None, NOON.date(), "2,5", False],
    ]
    workbook(Notes=[["Read me first"]], Data=[*rows, [None, "Total", 3.734]])
    table = read(None, "a.xlsx", used=("2020", "ok"))
    assert plain(table) == {"when": [DAY + 0.5, DAY], "2020": [1.234, 2.5], "ok": ["True", "False"]}
    assert table.rows.tolist() == [4, 5]
    assert "sheet 'Data'" in notes(table)


def test_two_sheets_with_the_columns_need_a_choice(workbook, read, refusal, plain):
    workbook(Old=[["x", "y"], [1, 2]], New=[["x", "y"], [3, 4]])
    assert "data.sheet" in refusal(None, "a.xlsx", used=("x",))
    assert "Did you mean 'New'" in refusal(None, "a.xlsx", sheet="Neww")
    assert (
        plain(read(None, "a.xlsx", sheet="new"))
        == plain(read(None, "a.xlsx", sheet=3))
        == {"x": [3], "y": [4]}
    )


def test_a_sheets_position_may_come_as_text(workbook, read, plain):
    workbook(Old=[["x"], [1]], New=[["x"], [3]])
    assert plain(read(None, "a.xlsx", sheet="3")) == {"x": [3]}


@pytest.mark.parametrize("corner", ["XFD1048576", "XFD3000", "Z1000000"])
def test_a_cell_in_the_far_corner_is_refused(workbook, read, refusal, plain, tmp_path, corner):
    book = workbook(Data=[["x", "y"], [1, 2]])
    book["Data"][corner].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    assert plain(read(None, "a.xlsx")) == {"x": [1], "y": [2]}
    book["Data"][corner] = "here"
    book.save(tmp_path / "a.xlsx")
    assert corner in refusal(None, "a.xlsx")


@pytest.fixture
def formatted(workbook, tmp_path):
    """Save a column x, in which each cell is a value and its number format."""

    def formatted(*cells):
        book = workbook(Data=[["Title"], [], [None, "n", "x"]])
        for row, (value, shown) in enumerate(cells, 4):
            book["Data"].cell(row, 2, row)
            book["Data"].cell(row, 3, value).number_format = shown
        book.save(tmp_path / "a.xlsx")

    return formatted


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ([(0.097, "0.0%"), (0.07, "0%"), (1, "0.00%"), (0, "General")], [9.7, 7, 100, 0], "%"),
        ([(0.5, "0%"), ("n/a", "0%"), (None, "0%"), ("=1/2", "0%")], [50, None, None, None], "%"),
        ([(9.7, '0.0"%"'), (7, r"0\%")], [9.7, 7], None),
        ([(timedelta(hours=25.5), "[h]:mm:ss"), (time(1, 15), "h:mm")], [25.5, 1.25], "hours"),
    ],
)
def test_cells_are_read_as_shown(formatted, read, plain, cells, values, unit):
    formatted(*cells)
    table = read(None, "a.xlsx", used=("x",))
    assert (plain(table)["x"], table.headers["x"].unit) == (values, unit)


def test_a_bare_number_among_percentages_is_refused(formatted, refusal):
    formatted((0.05, "0%"), (0.06, "0%"), (7, "General"))
    assert "row 6, column 'x': '7' has the unit 'none'" in refusal(None, "a.xlsx")


def test_a_merged_cell_holds_for_each_of_its_rows(workbook, read, plain, tmp_path):
    book = workbook(Data=[["g", "x"], ["North", 1], [None, 2], ["South", 4], [None, 9], [None, 5]])
    book["Data"].merge_cells("A2:A3")
    book["Data"].merge_cells("A4:A5")
    book.save(tmp_path / "a.xlsx")
    assert plain(read(None, "a.xlsx"))["g"] == ["North", "North", "South", "South", None]


def test_ods(read, plain, tmp_path):
    pd.DataFrame({"x": [1.5, 2], "y": ["a", "b"]}).to_excel(tmp_path / "a.ods", index=False)
    assert plain(read(None, "a.ods")) == {"x": [1.5, 2], "y": ["a", "b"]}


@pytest.mark.parametrize(
    ("name", "write"), [("a.dta", pyreadstat.write_dta), ("a.sav", pyreadstat.write_sav)]
)
def test_labels_of_stata_and_spss(read, plain, tmp_path, name, write):
    frame = pd.DataFrame({"size": [10.0, 2, 2], "age": [30.0, 99, 40]})
    labels = {"size": {2: "small", 10: "large"}, "age": {99: "refused"}}
    write(frame, str(tmp_path / name), column_labels=["Size of firm", None], variable_value_labels=labels)
    table = read(None, name, missing=(99,))
    assert plain(table) == {"size": ["large", "small", "small"], "age": [30, None, 40]}
    assert list(table.columns["size"].categories) == ["small", "large"]
    assert table.headers["size"].label == "Size of firm"
    assert plain(read(None, name, missing=(99,), types={"size": "number"}))["size"] == [10, 2, 2]


@pytest.fixture
def survey(tmp_path):
    def survey(values, labels):
        frame = pd.DataFrame({"k": np.array(values, float), "n": 1.0})
        pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels={"k": labels})

    return survey


def test_codes_and_their_labels(survey, read, plain):
    survey([1, 2, 4, 9], {1: "North", 2: "Other", 4: "Other", 9: "Don't know"})
    codes = {"1": "North", "2": "Other (2)", "4": "Other (4)", "9": "Don't know"}
    table = read(None, "a.sav")
    assert (table.headers["k"].codes, plain(table)["k"]) == (codes, list(codes.values()))
    scale = read(None, "a.sav", missing=("don't know",), types={"k": "number"})
    assert (scale.headers["k"].codes, plain(scale)["k"]) == ({}, [1, 2, 4, None])


@pytest.mark.parametrize(("code", "label"), [(999, "Refused"), (-9, "Keine Angabe"), (41, "No answer")])
def test_a_labelled_code_is_no_amount(survey, read, refusal, plain, code, label):
    survey([30, code, 40], {code: label})
    assert f"'{label}' would count as an amount. List the label under data.missing" in refusal(None, "a.sav")
    assert plain(read(None, "a.sav", missing=(label,)))["k"] == [30, None, 40]
    assert list(read(None, "a.sav", used=("n",)).columns) == ["n"]


def test_labelled_amounts_are_kept(survey, read, plain):
    survey([1, 2, 4, 5], {1: "Not at all", 5: "Very"})
    assert plain(read(None, "a.sav"))["k"] == [1, 2, 4, 5]
    survey([30, 89], {89: "89 or older"})
    assert plain(read(None, "a.sav", types={"k": "number"}))["k"] == [30, 89]


@pytest.mark.parametrize(
    ("display", "stored", "day"),
    [
        ("%tm", 541, date(2005, 2, 1)),
        ("%tq", -1, date(1959, 10, 1)),
        ("%th", 3, date(1961, 7, 1)),
        ("%tw", 53, date(1961, 1, 8)),
        ("%tdDD/NN/CCYY", 366, date(1961, 1, 1)),
        ("%tc", 86_400_000, date(1960, 1, 2)),
        *[
            (display, (date(2013, 10, 1) - date(1582, 10, 14)).total_seconds(), date(2013, 10, 1))
            for display in ("QYR8", "MOYR8", "EDATE10", "DATETIME20")
        ],
    ],
)
def test_dates_of_stata_and_spss(read, plain, tmp_path, display, stored, day):
    name, write = ("a.dta", pyreadstat.write_dta) if "%" in display else ("a.sav", pyreadstat.write_sav)
    write(pd.DataFrame({"t": [stored, np.nan]}), str(tmp_path / name), variable_format={"t": display})
    table = read(None, name)
    assert (table.headers["t"].kind, plain(table)["t"]) == ("date", [(day - date(1970, 1, 1)).days, None])


def test_single_precision_in_stata(read, plain, tmp_path):
    pd.DataFrame({"dose": np.float32([0.2, -99.9])}).to_stata(tmp_path / "a.dta", write_index=False)
    assert plain(read(None, "a.dta", missing=(-99.9,))) == {"dose": [0.2, None]}


def test_stata_without_its_extra(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "stata-spss" in refusal(b"<stata_dta>", "a.dta")


@pytest.mark.parametrize(
    "start", [b"PAR1", b"ARROW1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"$FL2", b"<stata_dta>"]
)
def test_a_damaged_file_is_named(refusal, start):
    assert "a.bin cannot be read" in refusal(start + bytes(50), "a.bin")
