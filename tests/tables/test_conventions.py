"""New rows are read like the file that a model was fitted on."""

import openpyxl
import pytest

from reportgen.tables import Request, read_as_stored

DAY = 19_753  # 31 January 2024


@pytest.mark.parametrize(
    ("fitted", "new", "expected"),
    [
        ("x;n\n1,5;1\n", "X\n1.200\n", [1200]),
        ("x;n\n3;1,5\n", "x\n1.200\n", [1200]),
        ("x,n\n1.5,1\n", "x;n\n1,200;1\n", [1200]),
        ("x;n\n1,5;1\n", "x\n1.200\n3.5\n", [1.2, 3.5]),
        ("x;n\n1,5;1\n", "x,n\n1.200,0.5\n", [1.2]),
        ("x,n\n31/01/2024,1\n", "x,n\n01/02/2024,1\n", [DAY + 1]),
        ("x,n\n01/31/2024,1\n", "x,n\n02/01/2024,1\n", [DAY + 1]),
        ("x,n\n01/31/2024,1\n", "x,n\n01/02/2024,1\n31/01/2024,1\n", [DAY + 1, DAY]),
        ("x,n\n1.5 kg,1\n", "x,n\n10 kg,1\n12,1\n", [10, 12]),
        ("x,n\n5%,1\n", "x,n\n7,1\n", [7]),
        ("x,n\nNA,1\nEU,2\n", "x,n\nNA,1\n", ["NA"]),
        ("x,n\nNA,NA\nEU,2\n", "x,n\nNA,1\nEU,2\n", [None, "EU"]),
    ],
)
def test_the_fitted_file_settles_only_what_is_open(read, plain, fitted, new, expected):
    before = read(fitted)
    table = read(new, like=before.conventions, used=("x",), types={"x": before.headers["x"].kind})
    assert next(iter(plain(table).values())) == expected


@pytest.mark.parametrize(
    ("fitted", "new", "words"),
    [
        ("1.5 kg", "10 lb", "'10 lb' has the unit 'lb', but the fitted data has 'kg'"),
        ("$5", "€6", "'€6' has the unit '€', but the fitted data has '$'"),
        ("0.05", "6%", "'6%' has the unit '%', but the fitted data has 'none'"),
    ],
)
def test_another_unit_is_refused(read, refusal, fitted, new, words):
    like = read(f"x,n\n{fitted},1\n").conventions
    assert words in refusal(f"x,n\n{new},1\n", like=like, types={"x": "number"})


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-16"])
def test_the_fitted_encoding_yields_to_unicode(read, plain, encoding):
    text = "x,n\nМосква,1\n"
    like = read(text.encode("cp1251"), encoding="cp1251").conventions
    assert plain(read(text.encode(encoding), like=like))["x"] == ["Москва"]


def test_the_fitted_sheet_is_read_if_it_has_the_columns(read, plain, tmp_path):
    book = openpyxl.Workbook()
    for title, rows in {"A": [["x", "y"], [1, 2], [5, 6]], "B": [["x", "z"], [3, 4]]}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    like = read(None, "a.xlsx", sheet="B").conventions
    assert plain(read(None, "a.xlsx", like=like, used=("x",)))["x"] == [3]
    assert plain(read(None, "a.xlsx", like=like, used=("x", "y")))["x"] == [1, 5]
    assert read_as_stored(Request(tmp_path / "a.xlsx", like=like))["x"].tolist() == [3]
