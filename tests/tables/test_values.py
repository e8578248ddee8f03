from datetime import date

import pytest

from reportgen.tables import as_flag, find_column, label_of, sort_labels

DAY = (date(2024, 1, 31) - date(1970, 1, 1)).days


def column(*cells, separator="\t"):
    return f"n{separator}x\n" + "".join(f'{n}{separator}"{cell}"\n' for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,234.5", "12"], [1234.5, 12], None),
        (["1.200", "7,5"], [1200, 7.5], None),
        (["1.200", "3.400"], [1.2, 3.4], None),
        (["1\u00a0234,5", "1'000"], [1234.5, 1000], None),
        (["12,34,567", "1"], [1234567, 1], None),
        (["(5)", "6-", "−7", "+8", "1e-2", "１２"], [-5, -6, -7, 8, 0.01, 12], None),
        (["$1,200.50 ", "-$3", "($4)", "$(5)", "6"], [1200.5, -3, -4, -5, 6], "$"),
        (["1,5 €", "2 €"], [1.5, 2], "€"),
        (["Rs. 5", "Rs. 7.5"], [5, 7.5], "Rs"),
        ([" $ -   ", " $ 1,363.10 ", " $ (2.00)"], [0, 1363.1, -2], "$"),
        (["- €", "1,5 €"], [0, 1.5], "€"),
        (["Rp1.429.000", "Rp 950"], [1429000, 950], "Rp"),
        (["1.333", "2", "1.667"], [1.333, 2, 1.667], None),
        (["9.7%", "-1 %", "0"], [9.7, -1, 0], "%"),
        (["1.5 kg", "2kg"], [1.5, 2], "kg"),
        (["1", "?", "...", "NA", "#DIV/0!", "-", ""], [1, *[None] * 6], None),
    ],
)
def test_numbers(read, plain, cells, values, unit):
    table = read(column(*cells))
    assert plain(table)["x"] == values
    assert table.headers["x"].unit == unit


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1,234", "5,678"], ["row 2", "'1,234'", "data.decimal"]),
        (["951", "1.027"], ["row 3", "'1.027'", "data.decimal"]),
        (["1", "2,3", "1,3"], ["row 3", "'2,3'", "data.decimal", "variables.x.type"]),
        (["1.5", "2.5", "3,5"], ["row 4", "'3,5'", "data.decimal"]),
        (
            ["1", "about 2", "3"],
            ["data.csv, row 3, column 'x'", "'about 2'", "data.missing", "variables.x.type"],
        ),
        ([*range(20), *["refused"] * 30], ["row 22", "'refused' (and 29 more)"]),
        (["1", "2", "None"], ["'None'"]),
        (["1", "2", "12²"], ["'12²'"]),
        (["1", "-inf"], ["row 3", "infinite"]),
        (["$1", "$2", "€3"], ["row 4", "'€3'"]),
        (["5%", "6%", "0.07"], ["row 4", "'0.07'"]),
        (["1.5", "2", "3k"], ["row 4", "'3k'"]),
        (["01/02/2024", "03/04/2024"], ["row 2", "'01/02/2024'", "data.dates"]),
        (["13/01/2024", "14/01/2024", "01/15/2024"], ["row 4", "data.dates"]),
        (["2024-01-01", "2024-01-02", "2024-02-30"], ["row 4", "not a date"]),
    ],
)
def test_a_doubtful_cell_is_named_only_when_used(read, refusal, cells, words):
    message = refusal(column(*cells))
    assert all(word in message for word in words), message
    assert read(column(*cells), used=("n",)).rows.size == len(cells)


def test_doubts_are_settled_by_the_spec_or_by_other_columns(read, refusal, plain):
    assert plain(read(column("1,234"), decimal=","))["x"] == [1.234]
    assert plain(read(column("1.234"), decimal=","))["x"] == [1234]
    assert plain(read("a;x\n2,5;1.234\n"))["x"] == [1234]
    assert plain(read('a,x\n2.5,"1,234"\n'))["x"] == [1234]
    assert "data.decimal" in refusal("a;x\n2;1.234\n")
    assert plain(read(column("01/02/2024"), dates="day-first"))["x"] == [DAY + 1]
    assert plain(read("a,x\n01/31/2024,02/01/2024\n"))["x"] == [DAY + 1]


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        *[
            (cell, 0)
            for cell in ("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31JAN2024")
        ],
        *[(cell, 0) for cell in ("31 Jan 2024", "31-Jan-24", "January 31st, 2024", "Wed, 31 Jan 2024")],
        *[(cell, 1) for cell in ("01.02.2024", "2024-02", "February 2024", "02/2024")],
        *[(cell, -30) for cell in ("2024Q1", "2024-Q1", "Q1 2024", "Jan-24", "2024 Jan", "2024m1")],
        ("2023 Q4", -122),
        ("Sept 2023", -152),
        ("2024/01/31 6:00:00 PM GMT+5:30", 0.75),
        ("2024-01-31T18:00:00+02:00", 0.75),
        ("1/31/2024 6:00 PM", 0.75),
        ("1/31/2024 12:00 AM", 0),
    ],
)
def test_dates(read, plain, cell, days):
    table = read(column(cell))
    assert (table.headers["x"].kind, plain(table)["x"]) == ("date", [DAY + days])


def test_years_of_two_digits(read, refusal, plain, notes):
    table = read(column("03/03/59", "31/01/24"))
    assert plain(table)["x"] == [(date(1959, 3, 3) - date(1970, 1, 1)).days, DAY]
    assert "1930 to 2029" in notes(table)
    assert "row 2, column 'x': '31/01/28' could be in the 1900s" in refusal(column("31/01/28", "31/01/31"))


def test_months_are_not_seasons(read):
    assert read(column("2008-09", "2008-10")).headers["x"].kind == "date"


def test_numbers_are_dates_only_when_declared(read, plain, notes):
    assert plain(read(column(20240131, 45322, 2024), types={"X": "date"}))["x"] == [DAY, DAY, DAY - 30]
    assert "may be a spreadsheet's dates" in notes(read(column(*range(45300, 45320))))


@pytest.mark.parametrize(
    ("cells", "labels", "note"),
    [
        (["paris", " Paris ", "PARIS", "lyon"], ["lyon", "Paris"], "counted with 'Paris'"),
        (["Tokyo", "Ｔｏｋｙｏ", "Osaka"], ["Osaka", "Tokyo"], "counted with 'Tokyo'"),
        (["AA", "Aa", "aa"], ["aa", "Aa", "AA"], "kept apart"),
        (["yes", "Yes", "Y", "no", "Yes"], ["no", "Yes"], "counted with 'Yes'"),
        (["TRUE", "FALSE"], ["False", "True"], ""),
        (["ja", "nein"], ["nein", "ja"], ""),
        (["None", "Twin", "NA"], ["None", "Twin"], "cells with 'NA' are read as missing"),
        (["NA", "US", "GB"], ["GB", "NA", "US"], "'NA' is read as a code"),
        (["NA", "LATAM", "ASIA"], ["ASIA", "LATAM", "NA"], "'NA' is read as a code"),
        (["NA", "Europe", "Other"], ["Europe", "NA", "Other"], "'NA' is read as a code"),
        (
            ["NA", "Europe", "North America"],
            ["Europe", "North America"],
            "cells with 'NA' are read as missing",
        ),
        (["NA", "HIGH", "LOW"], ["HIGH", "LOW"], "cells with 'NA' are read as missing"),
        (["2008-09", "2011-12", "2012-13"], ["2008-09", "2011-12", "2012-13"], ""),
        (["+", "-"], ["+", "-"], ""),
        (["02139", "10001", "9"], ["9", "02139", "10001"], "leading zeros"),
        ([10**18 + 1, 10**18 + 2], [str(10**18 + 1), str(10**18 + 2)], "too long"),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"], ""),
        (["1Story", "1.5Fin", "2Story", "Split"], ["1.5Fin", "1Story", "2Story", "Split"], ""),
        (["18-24", "25-34", "65+"], ["18-24", "25-34", "65+"], ""),
        (["Cafe\u0301", "Café", "Bar"], ["Bar", "Café"], ""),
    ],
)
def test_categories_whatever_the_row_order(read, notes, cells, labels, note):
    for ordered in (cells, cells[::-1]):
        table = read(column(*ordered))
        assert list(table.columns["x"].categories) == labels
        assert note in notes(table)


def test_na_beside_codes_is_missing_where_the_numbers_use_it_so(read, plain):
    assert plain(read("state,n\nNY,1\nNA,2\nCA,NA\n"))["state"] == ["NY", None, "CA"]


def test_declared_types(read, plain):
    assert list(read(column("10", "6.0", "6"), types={"x": "category"}).columns["x"].categories) == [
        "6",
        "10",
    ]
    assert plain(read(column("007", "010"), types={"x": "number"}))["x"] == [7, 10]
    scale = column("1 - Poor", "2", "3=Good", "4. Superb", "NA")
    assert plain(read(scale, types={"x": "number"}))["x"] == [1, 2, 3, 4, None]
    assert plain(read(column("yes", "no"), types={"x": "number"}))["x"] == [1, 0]


def test_the_specs_markers_apply_to_every_column(read, plain):
    table = read("a;b;c\n-200.0;-200,0;-200\n1.5;2,5;red\n2;unknown;Unknown\n", missing=(-200, "unknown"))
    assert plain(table) == {"a": [None, 1.5, 2], "b": [None, 2.5, None], "c": [None, "red", None]}


def test_find_column():
    assert find_column("price", ["Price", "price"]) == "price"
    assert find_column("PRICE", ["Price", "price"]) is None
    assert find_column(" cafe\u0301  Size", ["Café size"]) == "Café size"


def test_labels():
    assert [label_of(value) for value in (6.0, 6.5, True, 7)] == ["6", "6.5", "True", "7"]
    assert sort_labels(["b", "Éa", "A", "f", "a"]) == ["a", "A", "b", "Éa", "f"]
    assert sort_labels(["10", "-1", "9.5"]) == ["-1", "9.5", "10"]
    assert sort_labels([]) == []
    assert as_flag(["No", "YES"]) == [False, True]
    assert as_flag(["no", "maybe"]) is None
