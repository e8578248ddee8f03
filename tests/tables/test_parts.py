import gzip
import pickle

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import ReportgenError
from reportgen.tables import Request, parts, read_table
from reportgen.wording.messages import worded

# Only the last rows show the decimal mark, the order of the dates, the codes and the usual spelling.
HEADER = "x;when;zip;city;remark\n"
ROWS = [f'1.{200 + i};01/02/2024;{10000 + i % 3};OSLO;"a;\nb"\n' for i in range(20)]
ROWS += ["\n", HEADER] + ["7,5;31/01/2024;02139;Oslo;c\n"] * 25 + ["-1;;02139;Bern;c\n"]


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 300)


def in_parts(request, columns=None):
    def sent(value):
        return pickle.loads(pickle.dumps(value))

    listed = sent(parts.list_parts(request))
    layout, listed = sent(parts.settle([sent(parts.survey_part(part, request)) for part in listed], request))
    return layout, [parts.read_part(sent(part), layout, columns) for part in listed]


@pytest.fixture
def assert_same(plain):
    def assert_same(request, whole):
        layout, tables = in_parts(request)
        assert len(tables) > 2
        assert layout.headers == whole.headers
        for name, values in plain(whole).items():
            assert [value for table in tables for value in plain(table)[name]] == values
        return np.concatenate([table.rows for table in tables]).tolist()

    return assert_same


def test_byte_ranges_equal_the_whole_file(tmp_path, read, assert_same):
    whole = read("Title\n" + HEADER + "".join(ROWS) + "Source: us\n", missing=(-1,))
    assert assert_same(Request(tmp_path / "data.csv", missing=(-1,)), whole) == whole.rows.tolist()


@pytest.mark.parametrize("pattern", ["", "*/p*"])
def test_a_folder_equals_one_file(tmp_path, read, assert_same, pattern):
    folder = tmp_path / "all [1]" / "2024"
    folder.mkdir(parents=True)
    (folder / "p1.csv").write_text(HEADER + "".join(ROWS[:20]))
    (folder / "p2.csv").write_text("")
    (folder / "p3.csv").write_text(HEADER)
    (folder / "p4.csv.gz").write_bytes(gzip.compress((HEADER.upper() + "".join(ROWS[22:])).encode()))
    (folder / "_SUCCESS").write_text("done")
    rows = assert_same(Request(folder.parent / pattern, used=("x",)), read(HEADER + "".join(ROWS)))
    assert rows == [*range(2, 22), *range(2, 28)]


def test_row_groups_equal_the_whole_file(tmp_path, assert_same):
    frame = pd.DataFrame(
        {"x": np.arange(40.0), "k": [6, 10] * 20, "city": ["OSLO"] * 15 + ["Oslo"] * 24 + ["Bern"]}
    )
    frame["size"] = pd.Categorical(["large"] * 30 + ["small"] * 10, ["small", "large"])
    frame["when"], frame["id"], frame["none"] = pd.Timestamp("2024-01-31"), 2**60 + np.arange(40), np.nan
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=10)
    request = Request(tmp_path / "a.parquet", types={"k": "category"}, missing=(3,))
    assert assert_same(request, read_table(request)) == list(range(1, 41))
    assert [list(table.columns) for table in in_parts(request, ["k"])[1]] == [["k"]] * 4


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("b.csv", "x,y\n" + "1,2\n" * 200 + "oops,2\n1,2\n", "b.csv, row 202, column 'x'"),
        ("b.csv", "x,y\n" + "1,2\n" * 200 + "1,2,3\n", "b.csv, row 202: more cells"),
        ("b.csv", "z,y\n1,2\n", "b.csv has no column 'x'"),
        ("b.parquet", "PAR1 and no more", "b.parquet cannot be read"),
    ],
)
def test_a_fault_names_its_file_and_row(tmp_path, name, content, words):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    (tmp_path / name).write_text(content)
    with pytest.raises(ReportgenError, match=words):
        in_parts(Request(tmp_path, used=("x",)))


def test_an_empty_folder(tmp_path):
    with pytest.raises(ReportgenError, match="holds no Parquet or CSV"):
        parts.list_parts(Request(tmp_path))


def test_what_every_task_carries_does_not_grow_with_the_parts(tmp_path):
    sizes = []
    for start, stop in ((0, 2), (2, 60)):
        for i in range(start, stop):
            (tmp_path / f"{i}.csv").write_text("x,y\n1,2\n3,4\n")
        request = Request(tmp_path)
        layout, _ = parts.settle([parts.survey_part(p, request) for p in parts.list_parts(request)], request)
        sizes.append(len(pickle.dumps(layout)))
    assert sizes[1] < 1.1 * sizes[0]


@pytest.mark.parametrize("suffix", ["", ".txt", ".parquet"])
def test_folders_become_columns_and_no_file_is_skipped_silently(tmp_path, plain, suffix):
    places = ["year=2023/city=New%20York", "year=2024/city=Oslo", "year=2024/city=__HIVE_DEFAULT_PARTITION__"]
    for x, place in enumerate(places):
        (tmp_path / place).mkdir(parents=True)
        write = pd.DataFrame.to_parquet if suffix == ".parquet" else pd.DataFrame.to_csv
        write(pd.DataFrame({"x": [x], "y": [7]}), tmp_path / place / f"part-0{suffix}", index=False)
    for name, content in {"README.md": "Sales", "_old.csv": "x\n9\n", "_SUCCESS": "", ".crc": "1"}.items():
        (tmp_path / name).write_text(content)
    layout, tables = in_parts(Request(tmp_path, used=("x", "year", "city")), ["x", "year", "city"])
    assert [plain(table) for table in tables] == [
        {"x": [0], "year": [2023], "city": ["New York"]},
        {"x": [1], "year": [2024], "city": ["Oslo"]},
        {"x": [2], "year": [2024], "city": [None]},
    ]
    assert [(worded(note.text), note.announce) for note in layout.notes] == [
        ("Not read as data: 'README.md' and '_old.csv'.", True)
    ]


def test_the_layout_says_what_the_whole_table_does(tmp_path, read):
    text = "Title\n" + HEADER + "".join(ROWS) + "1;;1;Köln;c\nSource: us\n"
    whole = read(text.encode("cp1252"))
    layout, _ = in_parts(Request(tmp_path / "data.csv", uses_all=True))
    assert (layout.set_aside, layout.conventions.encoding) == (2, "cp1252")
    assert (layout.set_aside, layout.conventions) == (whole.set_aside, whole.conventions)
    assert set(layout.notes) == set(whole.notes)
