"""Durations and times as a clock shows them: 2:17:49, 17:49, or pandas' 1 days 02:17:49."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.matching import matches

_SIXTIETHS = r"[0-5]\d(?:[.,]\d+)?"
WITH_HOURS = rf"^(?:\d+ days?,? |-)?\d+:[0-5]\d:{_SIXTIETHS}$"
# 17:49 may be hours and minutes or minutes and seconds. Either way it is 17.82 of its first part's unit.
DURATION = rf"{WITH_HOURS}|^-?\d+:{_SIXTIETHS}$"
ON_A_QUARTER_HOUR = r"^\d\d?:(?:00|15|30|45)(?::00)?$"
_PARTS = r"^(?:(?P<days>\d+) days?,? |-)?(?P<whole>\d+):(?P<minutes>[\d.]+):?(?P<seconds>[\d.]*)$"


def read_durations(texts: pa.Array) -> np.ndarray:
    """The value of texts that all match DURATION, in the unit of what stands before the first colon."""
    parts = pc.extract_regex(pc.replace_substring(texts, ",", "."), _PARTS).flatten()
    days, whole, minutes, seconds = map(_number_or_zero, parts)
    sizes = 24 * days + whole + minutes / 60 + seconds / 3600
    return np.where(matches(texts, "^-"), -sizes, sizes)


def _number_or_zero(digits: pa.Array) -> np.ndarray:
    return pc.utf8_lpad(digits, 1, "0").cast(pa.float64()).to_numpy()
