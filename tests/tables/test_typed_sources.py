import sys
from datetime import date, datetime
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


def test_a_cell_in_the_far_corner_is_refused(workbook, refusal, tmp_path):
    book = workbook(Data=[["x", "y"], [1, 2]])
    book["Data"]["XFD1048576"] = "here"
    book.save(tmp_path / "a.xlsx")
    assert "XFD1048576" in refusal(None, "a.xlsx")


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
    assert plain(read(None, name, types={"size": "number"}))["size"] == [10, 2, 2]


def test_stata_without_its_extra(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "stata-spss" in refusal(b"<stata_dta>", "a.dta")


@pytest.mark.parametrize(
    "start", [b"PAR1", b"ARROW1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"$FL2", b"<stata_dta>"]
)
def test_a_damaged_file_is_named(refusal, start):
    assert "a.bin cannot be read" in refusal(start + bytes(50), "a.bin")
