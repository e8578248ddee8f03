"""Dates as people write them, read day first and month first, as days since 1970."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.matching import matches
from reportgen.tables.table import Reading

ORDERS: tuple[Reading, Reading] = ("day-first", "month-first")
# 2008-09 could be a month, but a column in which each second number is the next year holds seasons.
SEASONS = {f"{year}{dash}{(year + 1) % 100:02}" for year in range(1900, 2100) for dash in "-/"}
SHORT_YEAR = r"^\D*(?:\d\d?\D+)*\d\d\D*$"  # a date with no run of more than two digits
_MONTHS = "january february march april may june july august september october november december".split()
_SHORT_MONTHS = [name[:3] for name in _MONTHS]
_NAME = rf"(?P<name>{'|'.join([*_MONTHS, 'sept', *_SHORT_MONTHS])})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
# The zone is passed over: year() and month() should give what the writer's own calendar showed.
_TIME = (
    r"(?:(?:t|,? |:)(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt|[a-z]{1,3}t)?(?:[-+]\d\d?(?::?\d\d)?)?)?"
)
_SPELLINGS = (
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
    rf"(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{_YEAR}",
    r"(?P<first>\d\d?)\. ?(?P<next>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<first>\d\d)\.(?P<next>\d\d)\.(?P<year>\d\d)",  # padded only: 1.2.10 is a version
    rf"{_DAY}\.?[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
    rf"{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}",
    rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
    rf"{_NAME},?[-/ ](?P<year>\d{{4}})",
    rf"{_NAME}(?:-| ?')(?P<year>\d\d)",  # 'Jan 13' would be a day
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
    r"(?P<year>(?:19|20)\d\d)[- ]?m(?P<month>\d\d?)",
    r"(?P<year>[12]\d{3})[-/: ]?q(?P<quarter>[1-4])",
    r"q(?P<quarter>[1-4])[-/ ]?(?P<year>[12]\d{3})",
    r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
)

_ISO = r"^[1-9]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?$"
_DATELIKE = rf"(?i)\d[-/年]\d|\d\. ?\d+\. ?\d|\d[- ]?m\d|q[1-4]|(?:{'|'.join(_SHORT_MONTHS)})"


def read_dates(texts: pa.Array) -> dict[Reading, np.ndarray]:
    """For each order of day and month, the date of each text, or NaN where it is no date in that order."""
    readings = {order: np.full(len(texts), np.nan) for order in ORDERS}
    iso = matches(texts, _ISO)
    try:
        seconds = texts.filter(iso).cast(pa.timestamp("s")).to_numpy().astype(int)
        for values in readings.values():
            values[iso] = seconds // 86_400 + seconds % 86_400 / 86_400
    except pa.ArrowInvalid:  # one is no date, such as 30 February; the slower way finds which
        iso[:] = False
    left = np.flatnonzero(matches(texts, _DATELIKE) & ~iso)
    for spelling in _SPELLINGS:
        if not len(left):
            break
        found = pc.extract_regex(pc.ascii_lower(texts.take(left)), f"^{_WEEKDAY}{spelling}{_TIME}$")
        fits = found.is_valid().to_numpy(zero_copy_only=False)
        parts = dict(zip((part.name for part in found.type), found.filter(fits).flatten(), strict=True))
        for order, values in readings.items():
            values[left[fits]] = _from_parts(parts, order)
        left = left[~fits]
    return readings


def dates_from_numbers(values: np.ndarray) -> np.ndarray:
    """Numbers that the spec calls dates: a year, a spreadsheet's day count, or 20240131. Others give NaN."""
    whole = np.where((values == np.floor(values)) & (np.abs(values) < 1e8), values, 0)
    packed = days_from(whole // 10_000, whole // 100 % 100, whole % 100)
    sizes = [(whole >= 1000) & (whole < 3000), (values >= 3000) & (values < 100_000), whole >= 10_000_000]
    return np.select(sizes, [days_from(whole, 1, 1), values - 25_569, packed], np.nan)


def _from_parts(parts: dict[str, pa.Array], order: str) -> np.ndarray:
    def number(part: str, default: int) -> np.ndarray:
        if part not in parts:
            return np.array(default)
        texts = pc.if_else(pc.equal(parts[part], ""), None, parts[part])
        return texts.cast(pa.float64()).fill_null(default).to_numpy()

    year, month, day = number("year", 0), number("month", 1), number("day", 1)
    if "name" in parts:
        short = pc.utf8_slice_codeunits(parts["name"], 0, 3)
        month = np.array(pc.index_in(short, pa.array(_SHORT_MONTHS))) + 1
    if "quarter" in parts:
        month = number("quarter", 1) * 3 - 2
    if "first" in parts:
        day, month = (number("first", 0), number("next", 0))[:: 1 if order == "day-first" else -1]
    year = np.where(year < 100, year + np.where(year < 30, 2000, 1900), year)  # as Excel reads it
    hour = number("hour", 0)
    hour = np.where(matches(parts["half"], "m"), hour % 12 + 12 * matches(parts["half"], "p"), hour)
    seconds = hour * 3600 + number("minute", 0) * 60 + number("second", 0)
    return days_from(year, month, day) + seconds / 86_400


def days_from(year: np.ndarray, month: np.ndarray | int, day: np.ndarray | int) -> np.ndarray:
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    start, end = (edge.astype("datetime64[D]").astype(np.int64) for edge in (months, months + 1))
    valid = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(valid, start + day - 1.0, np.nan)
