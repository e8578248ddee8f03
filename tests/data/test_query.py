"""`data.tables` and `data.query`. Expected values come from pandas on the same synthetic tables."""

import json
import socket
import sys

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import statsmodels.formula.api as smf

import reportgen
from reportgen.commands.watch import Inputs
from reportgen.data.engines.queried import query_tables
from reportgen.progress import silent
from reportgen.spec import load_spec
from reportgen.tables.query import sandbox
from reportgen.tables.query.text import Query
from reportgen.tables.query.worker import locked_connection
from reportgen.wording.messages import worded
from tests.samples import command, estimates

JOIN = "select * from sales join shops using (shop)"
SIZES = ["small", "medium", "large"]
rng = np.random.default_rng(0)
SHOPS = pd.DataFrame(
    {
        "shop": [f"{i:03}" for i in range(30)],
        "size": pd.Categorical(SIZES * 10, SIZES),
        "staff": rng.integers(2, 20, 30),
    }
)
SALES = pd.DataFrame({"shop": np.repeat(SHOPS.shop, 6).to_numpy(), "ads": rng.uniform(0, 9, 180).round(2)})
SALES["day"] = np.tile(pd.date_range("2024-01-13", periods=6, freq="7D"), 30)
SALES["amount"] = (1500 + 40 * SALES.ads + rng.normal(0, 50, 180)).round(2)
JOINED = SALES.merge(SHOPS)


@pytest.fixture
def spec(tmp_path):
    """The sales as a person saves them: a title, semicolons, currency, dates and a total."""
    lines = ["Weekly sales", "", "shop;ads;day;amount"]
    lines += [f"{r.shop};{r.ads};{r.day:%d/%m/%Y};${r.amount:,.2f}" for r in SALES.itertuples()]
    lines.append(f"Total;{SALES.ads.sum():.2f};;${SALES.amount.sum():,.2f}")
    (tmp_path / "sales.csv").write_text("\n".join(lines))
    SHOPS.to_parquet(tmp_path / "shops.parquet")

    def spec(query=JOIN, formula="amount ~ ads + size", tables=None, **keys):
        tables = tables or {"sales": str(tmp_path / "sales.csv"), "shops": {"path": "shops.parquet"}}
        keys = {"data": {"tables": tables, "query": query}, "formula": formula, **keys}
        (tmp_path / "spec.yaml").write_text(json.dumps(keys, indent=1))
        return tmp_path / "spec.yaml"

    return spec


def table_of(path):
    return query_tables(load_spec(path), None, silent)


def refusal(path, data=None):
    with pytest.raises(reportgen.ReportgenError) as caught:
        reportgen.analyze(path, data)
    return str(caught.value)


def test_a_join_gives_the_fit_of_the_joined_table(spec, tmp_path):
    results = reportgen.analyze(spec())
    expected = smf.ols("amount ~ ads + size", JOINED).fit().params
    assert list(estimates(results).values()) == pytest.approx(expected.iloc[[0, 3, 1, 2]].tolist(), rel=1e-9)
    assert results.outcome.unit == "$"
    assert list(results.variables["size"].levels) == SIZES
    assert results.spec["data"]["tables"] == {"sales": "sales.csv", "shops": "shops.parquet"}
    assert str(tmp_path) not in json.dumps(results.to_dict())
    assert {tmp_path / "sales.csv", tmp_path / "shops.parquet"} <= set(results.inputs)


def test_the_command_and_the_appendix_count_the_rows(spec, tmp_path):
    done = command("build", spec(f"{JOIN}\nwhere staff > 5"), "--out", tmp_path / "out", "--format", "html")
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    kept = (JOINED.staff > 5).sum()
    for text in ("has 180 rows, from sales.csv.", "has 30 rows, from shops.parquet.", f"gives {kept} rows."):
        assert text in done.stdout
        assert text in page
    assert "set aside as a summary" in page
    assert "\\n" not in page.partition("query:")[2][:100]


def test_sums_and_reshaping(spec):
    query = "with t as (select shop, sum(amount) as total, max(day) as last from sales group by all) from t;"
    summed = table_of(spec(query, "total ~ last"))
    assert summed.columns["total"] == pytest.approx(SALES.groupby("shop").amount.sum().to_numpy())
    assert set(summed.columns["last"]) == {(SALES.day.max() - pd.Timestamp(0)).days}
    wide = "pivot sales on 'm' || month(day) using sum(amount) group by shop"
    expected = SALES.pivot_table("amount", "shop", SALES.day.dt.month, "sum")
    assert table_of(spec(wide, "m2 ~ m1")).columns["m2"] == pytest.approx(expected[2].to_numpy())
    long = table_of(spec(f"unpivot ({wide}) on m1, m2 into name month value v -- ;", "v ~ month"))
    assert long.columns["v"] == pytest.approx(expected.to_numpy().ravel())


def test_the_order_is_fixed(spec):
    queries = [JOIN, f"{JOIN} order by random()", f"{JOIN} order by amount desc"]
    amounts = [table_of(spec(query)).columns["amount"].tolist() for query in queries]
    assert amounts == [JOINED.sort_values(["shop", "ads", "day"]).amount.tolist()] * 3


def test_sums_and_samples_are_the_same_to_the_last_digit(spec):
    query = """select sum(sin(i) * 1e9) as y, sum(random()) as x,
        (select sum(amount) from (from sales using sample 20)) as z from range(1000000) t(i) group by i % 3"""
    first, second = (table_of(spec(query, "y ~ x + z")).columns for _ in range(2))
    assert all(first[name].tolist() == second[name].tolist() for name in "xyz")


def test_what_passes_through_keeps_its_description(spec, tmp_path):
    import pyreadstat

    frame = pd.DataFrame({"shop": SHOPS.shop, "rent": np.arange(30) + 0.5, "mood": [1.0, 2.0, 3.0] * 10})
    labels = {"mood": {1: "sad", 2: "calm", 3: "glad"}}
    path = str(tmp_path / "more.sav")
    pyreadstat.write_sav(frame, path, column_labels={"rent": "Monthly rent"}, variable_value_labels=labels)
    query = """select s.amount as paid, amount / 1000 as amount, rent, mood as feel, day, s.shop,
        ads > 4 as big, day::timestamp - timestamp '2024-01-12 12:00' as since
        from sales s join more m on s.shop = m.shop where mood <> 'calm'"""
    headers = table_of(spec(query, "paid ~ rent", {"sales": "sales.csv", "more": "more.sav"})).headers
    assert (headers["paid"].unit, headers["amount"].unit) == ("$", None)
    assert headers["rent"].label == "Monthly rent"
    assert (headers["feel"].levels, headers["feel"].codes["3"]) == (("sad", "glad"), "glad")
    assert (headers["day"].kind, headers["shop"].levels[0]) == ("date", "000")
    assert headers["since"].unit == "days"
    assert headers["big"].levels == ("False", "True")


def test_numbers_that_the_model_takes_as_levels_are_numbers_in_the_query(spec):
    path = spec(f"{JOIN} where ads > 8", variables={"ads": {"type": "category"}})
    assert len(table_of(path).columns["ads"].categories) == SALES.ads[SALES.ads > 8].nunique()


def test_a_repeated_key_is_kept_once_and_other_repeats_are_refused(spec):
    on = "select * from sales join shops on sales.shop = shops.shop"
    assert len(table_of(spec(on, "amount ~ shop")).rows) == 180
    assert "2 columns named 'ads'" in refusal(spec("select *, staff as ads from sales, shops"))


def test_stacked_tables_must_share_a_unit(spec, tmp_path):
    (tmp_path / "euro.csv").write_text("ads,amount\n1,€5\n2,€7\n")
    path = spec("from a union all by name from b", "amount ~ ads", {"a": "sales.csv", "b": "euro.csv"})
    assert "'amount' mixes the units '$', '€'" in refusal(path)


def test_a_faulty_column_stops_only_a_query_that_needs_it(spec, tmp_path):
    (tmp_path / "t.csv").write_text(
        "id,a,b\n" + "".join(f"r{i},{i},{i * i}\n" for i in range(20)) + "z,1,oops"
    )
    assert list(table_of(spec("from t", "a ~ id", {"t": "t.csv"})).columns) == ["id", "a"]
    for query in ("select id, a + b as a from t", "unpivot t on columns(* exclude id) into name n value a"):
        message = refusal(spec(query, "a ~ id", {"t": "t.csv"}))
        assert "line 4 (data.tables.t): t.csv, row 22, column 'b'" in message
        assert "data.tables.t.missing" in message
    path = spec("select id, a + b as a from t", "a ~ id", {"t": {"path": "t.csv", "missing": "oops"}})
    assert np.isnan(table_of(path).columns["a"]).sum() == 1


def test_notes_on_summed_columns_show_unless_private(spec):
    def shown(**keys):
        notes = table_of(spec("select sum(amount) y, 1 x from sales", "y ~ x", **keys)).notes
        return " ".join(worded(note.text) for note in notes if note.column is None)

    assert "Table 'sales': In 'amount'" in shown()
    assert "'amount'" not in shown(report={"private": True})


def test_sheets_are_found_by_the_tables_names(spec, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for title, frame in {"Sales": SALES, "Shops": SHOPS, "Old": SALES[:50]}.items():
            frame.to_excel(book, sheet_name=title, index=False)
    assert len(table_of(spec(tables={"sales": "book.xlsx", "shops": "book.xlsx"})).rows) == 180
    assert "Set data.tables.t.sheet" in refusal(spec("from t", "amount ~ ads", {"t": "book.xlsx"}))


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("select amount,\n  adds from sales", "LINE 2"),
        ("select * frm sales s", "syntax error"),
        ("from sale", "The tables are 'sales', 'shops'"),
        ("select ('x' || shop)::int from sales", "Could not convert"),
        ("from sales where ads < 0", "gives no rows"),
        ("select amount, ads from sales", "The query's result has no column 'size'"),
        ("select amount / 0 as amount, ads from sales", "'amount' is infinite in 180 rows"),
        ("select interval 1 month", "date_diff()"),
        ("select st_area(1)", "cannot load extensions"),
        ("select 1; select 2", "one SELECT"),
        ("-- nothing", "one SELECT"),
        ("set threads = 4", "one SELECT"),
        ("create table t as pivot sales on shop", "one SELECT"),
        ("with t as (select 1) delete from sales", "one SELECT"),
        ("with t as (delete from sales returning *) from t", "SELECT"),
        ("from sales where day < current_date", "reads the clock"),
        ("select now()", "reads the clock"),
        ("select 'é' from\u00a0main.\"Duckdb_Settings\" /* */ ()", "duckdb_settings() is not allowed"),
        ("from query('select 1')", "query() is not allowed"),
    ],
)
def test_an_error_names_its_place(spec, query, said):
    message = refusal(spec(query))
    assert message.startswith("spec.yaml, line 9 (data.query): ")
    assert said in message


def test_no_other_file_and_no_server_is_reached(spec, tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("a\n1\n")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/other.csv"
        for source in (f"'{other}'", f"read_csv('{other}')", f"'{address}'", f"read_text('{address}')"):
            assert "only the files under data.tables" in refusal(spec(f"from {source}"))
            with pytest.raises(reportgen.ReportgenError):  # even had its text not been vetted
                sandbox.run_query(Query(f"from {source}", ()), {"t": pa.table({"a": [1]})})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_connection_is_locked(tmp_path):
    for statement in (
        "set enable_external_access = true",
        "set threads = 2",
        f"copy t to '{tmp_path / 'out.csv'}'",
        f"attach '{tmp_path / 'out.db'}'",
        f"load '{tmp_path / 'own.duckdb_extension'}'",
        "delete from t",
    ):
        with pytest.raises(duckdb.Error, match=r"locked|disabled|read-only"):
            locked_connection({"t": pa.table({"a": [1]})}, 2**28).execute(statement)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("limit", "value", "query", "said"),
    [
        ("MOST_SECONDS", 2, "select sum(sin(i)) from range(100000000000) t(i)", "limit of 2 seconds"),
        ("MOST_MEMORY", 2**29, "select count(distinct i) from range(100000000) t(i)", "limit of 0.5 GB"),
        ("MOST_MEMORY", 2**29, "select md5(repeat(shop, 2000000)) from sales", "limit of 0.5 GB"),
        ("MOST_ROWS", 1000, "from sales, shops", "limit of 1,000 rows"),
        ("MOST_BYTES", 10_000, "from sales, shops", "the result is past the limit"),
    ],
)
def test_limits(spec, monkeypatch, limit, value, query, said):
    monkeypatch.setattr(sandbox, limit, value)
    assert said in refusal(spec(query))


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ({"path": "a.csv", "query": "from a"}, "(data.query): a query reads 'tables'"),
        ({"tables": {"a": "a.csv"}}, "(data.tables): add the query"),
        ({"tables": {"a b": "a.csv"}, "query": "from a"}, "a name of its own"),
        ({"tables": {"a": {"path": "a.csv", "shet": 1}}, "query": "from a"}, "Did you mean 'sheet'"),
        ({"tables": {"a": "absent.csv"}, "query": "from a"}, "(data.tables.a): There is no data file"),
        ({"tables": {"a": {}}, "query": "from a"}, "no file is named"),
        ({"tables": {"a": "*.csv"}, "query": "from a"}, "a table is one file"),
    ],
)
def test_faulty_keys(data, said):
    assert said in refusal({"data": data, "formula": "y ~ x"})


def test_dask_and_a_missing_extra(spec, monkeypatch):
    assert "(engine): a query needs all its tables in one place" in refusal(spec(engine="dask"))
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert 'pip install ".[query]"' in refusal(spec())


def test_other_data_in_place_of_a_table(spec, tmp_path):
    assert reportgen.analyze(spec(), {"sales": SALES[:90]}).data.read == 90
    assert "Did you mean 'sales'" in refusal(spec(), {"sale": SALES})
    assert "one DataFrame cannot stand for" in refusal(spec(), SALES)
    assert "one file cannot stand for" in refusal(spec(), tmp_path / "sales.csv")
    SALES[:60].to_csv(tmp_path / "new.csv", index=False)
    only = spec("from t", "amount ~ ads", {"t": "sales.csv"})
    assert reportgen.analyze(only, tmp_path / "new.csv").data.read == 60


def test_predict_and_against(spec):
    new = pd.DataFrame({"ads": [3.0], "size": ["large"]})
    expected = smf.ols("amount ~ ads + size", JOINED).fit().predict(new)
    assert reportgen.predict(spec(), new).prediction.tolist() == pytest.approx(expected.tolist())
    earlier = reportgen.analyze(spec(f"{JOIN} where month(day) = 1"))
    assert reportgen.analyze(spec(f"{JOIN} where month(day) = 1"), against=earlier).since.samples == "same"
    later = reportgen.analyze(spec(f"{JOIN} where month(day) = 2"), against=earlier)
    assert later.since.samples == "separate"


def test_every_table_is_watched(spec, tmp_path):
    for name in ("sales.csv", "shops.parquet"):
        watched = Inputs()
        watched.add(load_spec(spec()).inputs)
        (tmp_path / name).write_text("changed")
        assert [watched.changed(), watched.changed()] == [False, True]
