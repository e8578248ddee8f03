import csv
import io
from contextlib import suppress
from datetime import date

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reportgen.errors import ReportgenError

seeded = settings(
    max_examples=120, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = [
    *',;\t "\n\n\r.-()%$é\0',
    "x",
    "y",
    "1",
    "007",
    "1,234",
    "2.5",
    "1e999",
    "NA",
    "Total",
    "1/2/2024",
    "yes",
]
almost_tables = st.lists(st.sampled_from(PIECES), max_size=40).map(
    lambda pieces: ("x,y\n" + "".join(pieces)).encode()
)


@seeded
@given(
    st.binary(max_size=200) | almost_tables,
    st.sampled_from([(), ("x", "y")]),
    st.dictionaries(st.just("x"), st.sampled_from(["number", "category", "date"])),
)
def test_any_bytes_give_a_table_or_a_refusal(read, content, used, types):
    with suppress(ReportgenError):
        table = read(content, used=used, types=types)
        assert all(len(column) == len(table.rows) for column in table.columns.values())


records = st.tuples(
    st.sampled_from(["Zürich", "São Paulo", "None", "Paris, Texas", 'The "Hub"', "a;b"]),
    st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    st.dates(date(1935, 1, 1), date(2029, 1, 1)),
    st.sampled_from(["yes", "no"]),
)


@seeded
@given(
    rows=st.lists(records, min_size=1, max_size=8),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ","), ("'", ".")]),
    negative=st.sampled_from(["-{}", "({})", "{}-"]),
    unit=st.sampled_from(["{}", "${}", "{} €", "{}%"]),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from([[], [["Sales by city"], []]]),
    below=st.sampled_from([[], [[], ["Source: our own records"]], [["Total", "1", "", ""]]]),
    used=st.sampled_from([(), ("amount", "day")]),
)
def test_a_table_in_any_style_reads_back_equal(
    read, plain, rows, separator, marks, negative, unit, dates, encoding, line_end, above, below, used
):
    def amount(value):
        text = unit.format(f"{abs(value):,.2f}".translate({ord(","): marks[0], ord("."): marks[1]}))
        return negative.format(text) if value < 0 else text

    rows = [*rows, ("Oslo", 0.5, date(2024, 1, 31), "no")]  # this date shows the order
    body = [[city, amount(value), day.strftime(dates), flag] for city, value, day, flag in rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    writer.writerows([*above, ["city", "amount", "day", "new"], *body, *below])
    found = plain(read(text.getvalue().encode(encoding), used=used))
    expected = [(city, value, (day - date(1970, 1, 1)).days, flag) for city, value, day, flag in rows]
    assert list(zip(*found.values(), strict=True)) == expected
