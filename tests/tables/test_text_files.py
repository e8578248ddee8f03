import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from reportgen.tables import memory
from reportgen.tables.readers import delimited
from reportgen.wording.messages import worded

CLEAN = "city,price,area\nZürich,1.5,10\nSão Paulo,2.25,20\nOslo,4,35\nNew York,8,50\n"
TABLE = {
    "city": ["Zürich", "São Paulo", "Oslo", "New York"],
    "price": [1.5, 2.25, 4, 8],
    "area": [10, 20, 35, 50],
}
HEADER, BODY = CLEAN.split("\n", 1)


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("data.csv", data)
    return buffer.getvalue()


SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "padding": CLEAN.replace(",", " ,  "),
    "padded quotes": CLEAN.replace(",10", ', "10"'),
    "spaces": 'city  price area\nZürich 1.5   10\n"São Paulo" 2.25 20\n Oslo 4 35\n"New York" 8 50\n',
    "row names": 'city price area\n1 Zürich 1.5 10\n2 "São Paulo" 2.25 20\n3 Oslo 4 35\n4 "New York" 8 50\n',
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "rows end in a separator": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty rows and columns": ",,,\n," + CLEAN.replace("\n", "\n,,,\n,") + ",,",
    "titles": "Prices, by city\n\nExported by,Ann\nRows,4\n\n" + CLEAN,
    "comments": "# made by hand\n# on Monday, at noon, in haste\n" + CLEAN,
    "group names": "Where,Home,Home\n" + CLEAN,
    "name in the upper row": "city,Home,\n,price,area\n" + BODY,
    "units": HEADER + "\n,$,m²\n" + BODY,
    "years below the names": HEADER + "\n,2021,2021\n" + BODY,
    "years and units": HEADER + "\n,2020,2021\n,%,szt\n" + BODY,
    "survey export": HEADER
    + '\nYour city,What did you pay?,How large?\n"{""Id"":1}","{""Id"":2}",{Q3}\n'
    + BODY,
    "caption with a year": CLEAN + "Source: ONS,2024\n",
    "footnotes": CLEAN + "\n1 Estimated from the last census.\nSource: ONS, 2024, table 3, page 9\n",
    "total": CLEAN + "Total,15.75,115\n",
    "total on top": HEADER + "\nAll cities,15.75,115\n" + BODY,
    "total without a label": CLEAN + ",15.75,115\n",
    "statistics": CLEAN + "Mean,3.9,29\nMin,1.5,10\nMax,8,50\n",
    "subtotals": CLEAN.replace("Oslo", "Subtotal,3.75,30\nOslo") + "Subtotal,12,85\nGrand total,15.75,115\n",
    "stacked tables": CLEAN.replace("Oslo", f"North\n{HEADER}\nOslo"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "fast bzip2": bz2.compress(CLEAN.encode(), 1),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
}


@pytest.mark.parametrize("used", [(), ("PRICE", "area")])
@pytest.mark.parametrize("style", SAVED)
def test_a_file_as_saved_reads_as_the_clean_one(read, plain, style, used):
    assert plain(read(SAVED[style], used=used)) == TABLE


def test_a_clean_file_needs_no_note(read):
    assert read(CLEAN).notes == ()


def test_rows_are_numbered_as_in_a_spreadsheet_and_strays_are_named(read, notes):
    table = read('Title\n\nname,"the\n price"\na,1\n\n"b\nc",2\nTotal,3\nSource: us\n')
    assert list(table.columns) == ["name", "the price"]
    assert table.rows.tolist() == [4, 6]
    for words in (
        "Row 1: set aside",
        "Row 7: set aside as a summary",
        "Row 8: set aside as a heading or note",
    ):
        assert words in notes(table)


@pytest.mark.parametrize(
    "text",
    [
        "firm,sales\nShell,5\nTotal,7\nBP,9\n",
        "firm,country,sales\nBP,UK,9\nShell,NL,5\nTotal,FR,7\n",
        "film,sales\nAlien,9\nBrazil,5\nTotal Recall,7\n",
        "name,age\nAda,9\nBob,5\nMax,7\n",
        "country,a,b\nItaly,1,2\nSpain,3,5\nVatican,,\n",
        "grade,n,kind\nGood,1,a\nAverage,3,\nAverage,2,b\n",
        "y,x,pets\n1,1,some\n2,3,none\n3,7,all\n",
        "a,b\n1,2\nNA,NA\n3,5\n",
        "title,n\nAlien,1\nBrazil,2\nStar Wars: A New Hope,4\n",
        "channel,x,y\nPhone,1,2\nSource: shop,3,7\nSource: web,4,5\n",
        "channel,x,y\nSource: web,1,2\nPhone,3,7\nSource: web,,5\n",
        "year,sales\n2000,2001\n2001,2500\n2002,2700\n",
        "time,rating\n1945,\n1945.25,87\n1945.5,82\n",
        "start,end\n2001,2002\n2003,2009\n1999,2020\n",
    ],
)
def test_real_rows_that_look_like_strays_are_kept(read, text):
    assert read(text).rows.tolist() == [2, 3, 4]


def test_a_repeated_total_is_a_level_when_the_spec_says_so(read, notes):
    text = "place,sex,n\nA,F,1\nA,M,2\nA,Total,3\nB,F,4\nB,M,6\nB,Total,10\n"
    assert read(text).rows.tolist() == [2, 3, 5, 6]
    assert "Rows 4 and 7: labelled as a total but kept" in notes(read(text, types={"sex": "category"}))


def test_years_as_names(read, plain):
    table = read("Spending\nplace;2020;2021\nA;1,5;2\nB;3;4,5\nplace;2020;2021\nC;5;6\n")
    assert plain(table) == {"place": ["A", "B", "C"], "2020": [1.5, 3, 5], "2021": [2, 4.5, 6]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price per night\n1.5\n2\n", {"price per night": [1.5, 2]}),
        ("Price, USD\n1\n2\n", {"Price, USD": [1, 2]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("a, m;b, m\n1,5;2,5\n3,5;4,5\n", {"a, m": [1.5, 3.5], "b, m": [2.5, 4.5]}),
        ("tags,n\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "n": [1, 2]}),
        ('size,n\n5" nail,1\nscrew,2\n', {"size": ['5" nail', "screw"], "n": [1, 2]}),
    ],
)
def test_the_separator_is_not_fooled(read, plain, text, expected):
    assert plain(read(text)) == expected


def test_the_spec_overrides_each_guess(read, plain):
    text = "a:b\n7.5:x\nгод:имя\n1:да\n".encode("cp1251")
    assert plain(read(text, separator=":", header_row=3, encoding="cp1251")) == {"год": [1], "имя": ["да"]}


def test_windows_text_that_is_dense_with_signs(read):
    assert read(("a,b\n" + "£1,£2\n" * 50).encode("cp1252")).headers["a"].unit == "£"


def test_a_short_row_is_filled_and_noted(read, plain, notes):
    table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert plain(table)["c"] == [3, None, 8]
    assert "Row 3: fewer cells" in notes(table)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", {}, "data.csv is empty"),
        ("a,b\n", {}, "no rows of data"),
        ("1.5,2\n3.5,4\n5.5,7\n", {}, "data.header_row"),
        ("a,b\n1,2\n", {"header_row": 9}, "data.header_row"),
        ("a,b\n1,2\n", {"separator": "::"}, "data.separator"),
        ("a,b\n1,é\n", {"encoding": "ascii"}, "data.encoding"),
        ("a,b\n1,2\n", {"encoding": "klingon"}, "data.encoding"),
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "row 3: more cells"),
        ("a,b\n1,2,5\n3,4,5\n", {}, "more cells"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", {}, "row 3: fewer cells"),
        ('a,b\n1,x\n2,"y\n3,z\n4,w\n', {}, "row 3: a cell opens a quote"),
        ("y,x,g\nrefused,refused,a\n1,2,b\n3,4,a\n", {}, "row 2, column 'y': 'refused'"),
        ("disp,b\n1,2\n", {"used": ("dsip",)}, "Did you mean 'disp'?"),
        ("a,a,b\n1,2,3\n", {"used": ("a",)}, "2 columns named 'a'"),
        ("<html><table>", {}, "a web page"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, "data.csv cannot be read"),
        (None, {}, "no data file 'data.csv'"),
        (None, {"name": "*.csv"}, "engine: dask"),
        (None, {"name": ""}, "engine: dask"),
    ],
)
def test_refusals_name_the_cause(refusal, text, options, words):
    assert words in refusal(text, **options)


def test_faults_in_unused_columns_stop_nothing(read):
    table = read(
        "y,a,a,stray,when,far\n1,2,3,4,01/02/2024,inf\n2,3,4,x,02/03/2024,1\n3,4,5,6,,2\n", used=("y",)
    )
    assert list(table.columns) == ["y"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_memory_is_refused(refusal, monkeypatch, pack):
    monkeypatch.setattr(memory, "memory_limit", lambda: 2**26)
    assert "engine: dask" in refusal(pack(b"a,b\n" + b"1,2\n" * 5_000_000))


def test_late_blocks_change_what_a_column_is(read, plain, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 100)
    rows = [f'{10001 + i};1.{200 + i};"line\n{i}"' for i in range(60)]
    table = read("\n".join(["zip;x;text", *rows, "02139;7,5;é"]).encode("cp1252"))
    assert [column[-2:] for column in plain(table).values()] == [
        ["10060", "02139"],
        [1259, 7.5],
        ["line 59", "é"],
    ]
    assert table.rows.tolist() == list(range(2, 63))


def test_rows_set_aside_are_counted_and_never_quoted(read, notes):
    table = read(f"Secret title\n{HEADER}\n,EUR,sqm\n{BODY}\n{HEADER}\nTotal,15.75,115\nSource: Dr Secret\n")
    assert (table.rows.tolist(), table.set_aside) == ([4, 5, 6, 7], 4)
    assert [word for word in ("Secret", "EUR", "Total", "15.75") if word in notes(table)] == []
    assert read(CLEAN).set_aside == 0


AMOUNTS = [(312.5, 1410), (87.25, 960), (150, 2275), (41.75, 505), (230, 1190), (99.5, 730)]
SUM, MEAN = '921,"7,070"', '153.5,"1,178.33"'


@pytest.mark.parametrize("label", ["", "shop,"])
@pytest.mark.parametrize("ending", [[SUM], [MEAN], [SUM, MEAN], [MEAN, SUM], ['921,"1,178.33"']])
def test_sums_and_averages_need_no_label(read, label, ending):
    lines = [f"{label}x,y", *(f'{label}{x},"{y:,}"' for x, y in AMOUNTS)]
    table = read("\n".join([*lines, *(label[-1:] + row for row in ending)]))
    assert (len(table.rows), table.set_aside) == (len(AMOUNTS), len(ending))


@pytest.mark.parametrize(
    "rows",
    [
        [(2**n, 3 * 2**n) for n in range(14)],
        [(1, 5), *((2**n, 5 * 2**n) for n in range(6))],
        [(0, 0, 1), (0, 1, 0), (1, 0, 0), (0, 0, 0), (1, 1, 0)],
        [(1, 5), (5, 1), (2, 4), (4, 2), (3, 3)],
        [(100, 20, 61.2), (200, 20, 70.4), (100, 80, 66.1), (200, 80, 79.9), (150, 50, 72.3)],
    ],
    ids=["doubling", "exact doubling", "dummies", "middle of a scale", "centre of a design"],
)
def test_a_last_row_that_sums_up_by_its_nature_is_kept(read, rows):
    lines = ["abc"[: len(rows[0])], *rows]
    assert len(read("\n".join(",".join(map(str, line)) for line in lines)).rows) == len(rows)


@pytest.mark.parametrize("page", ["<table>\n<tr>", "\ufeff\n<!DOCTYPE html>", "MIME-Version: 1.0"])
def test_a_web_page_saved_as_a_workbook(refusal, page):
    assert "a web page" in refusal(page, "export.xls")


def test_content_outranks_a_packed_files_extension(read, plain):
    assert plain(read(CLEAN, "data.csv.gz")) == TABLE


def test_one_encoding_serves_the_whole_file(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 50_000)
    table = read(("city,n\n" + "Zürich,1\n" * 40_000).encode() + b"Bern\x92s,2\n" + "Zürich,3\n".encode())
    assert list(table.columns["city"].categories) == ["Bern’s", "ZÃ¼rich"]
    (note,) = table.notes
    assert note.announce and "CP1252, which gives 'ZÃ¼rich'" in worded(note.text)


def test_the_encoding_note_shows_no_unused_column(read, notes):
    text = "patient,town,n\nRenée,Köln,1\nJosé,Bonn,2\n".encode("cp1252")
    assert "'Köln'" in notes(read(text, used=("town", "n")))
    assert (
        notes(read(text, used=("n",))) == "The text is read as CP1252. If that is wrong, set data.encoding."
    )
    assert read(text, encoding="cp1252").notes == ()
