"""Numbers as people write them, read with each of the two decimal marks."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.currency import CURRENCY
from reportgen.tables.matching import matches
from reportgen.tables.table import Reading
from reportgen.tables.types.durations import DURATION, WITH_HOURS, read_durations

MARKS: tuple[Reading, Reading] = (".", ",")
EXACT_UP_TO = 2**53  # past this, different whole numbers may be the same float
# Loose on purpose: it tells data from headings and footnotes before any column's style is known.
_AMOUNT = rf"^[-+−–( ]*(?:{CURRENCY}[-+−–( ]*)?[.,]?[0-9][^A-Za-z]*(?:[A-Za-z][^A-Za-z]*){{0,3}}$"
_ACCOUNTING_ZERO = rf"^(?:{CURRENCY} ?[-–—]|[-–—] ?{CURRENCY})$"  # a dash beside the currency
FIGURE = f"{_AMOUNT}|{_ACCOUNTING_ZERO}|{WITH_HOURS}"
# Ranges, because a class such as \pL takes longer to compile than a small file takes to read.
_UNIT = rf"(?:[%‰]|{CURRENCY}|[A-Za-z°µÀ-я][A-Za-z°µÀ-я/²³]*)"
# Far cheaper than the grammar, and it rules out words, ids and most dates.
_CANDIDATE = r"^[^A-Za-z0-9]*[A-Za-z]{0,3}[^A-Za-z0-9]*[0-9０-９][^-/:A-Za-z]*(?:[eE][-+]?\d+)?\D*$"
_DRESSING = rf"^(?:[-+( %]|{CURRENCY})+|(?:{CURRENCY}|[^\d.,])+$"
_LOOKALIKES = str.maketrans(
    {"−": "-", "–": "-", "’": "'"}
    | {c: unicodedata.normalize("NFKC", c) for c in map(chr, range(0xFF01, 0xFF5F))}
)


def _size(mark: str) -> str:
    group = "," if mark == "." else r"\."
    # The second way to group is India's: 12,34,567.
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
    return rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


def _grammar(mark: str) -> str:
    size, before, after = _size(mark), rf"(?:{CURRENCY} ?|% ?)?", rf"(?: ?{_UNIT})?"
    signed = rf"[-+] ?{before}{size}{after}|{before}[-+]?{size}{after}|{before}{size}-{after}|{size}{after}-"
    return rf"^(?:{signed}|{before}\( ?{before}{size}{after} ?\){after})$"


def read_numbers(texts: pa.Array) -> dict[Reading, np.ndarray]:
    """For each decimal mark, the value of each text, or NaN where it is no number with that mark."""
    readings = {mark: np.full(len(texts), np.nan) for mark in MARKS}
    if matches(texts, _ACCOUNTING_ZERO).any():
        texts = pc.replace_substring_regex(texts, _ACCOUNTING_ZERO, "0")
    if (timed := matches(texts, DURATION)).any():
        durations = read_durations(texts.filter(timed))
        for values in readings.values():
            values[timed] = durations
    candidates = np.flatnonzero(matches(texts, _CANDIDATE))
    if not len(candidates):
        return readings
    texts = _plain_signs(texts.take(candidates))
    dressed = matches(texts, r"[^-\d., ]|.-|- ").any()  # without signs and units, simpler patterns do
    for mark, values in readings.items():
        fits = matches(texts, _grammar(mark) if dressed else f"^-?{_size(mark)}$")
        numerals = texts.filter(fits)
        digits = (
            pc.replace_substring_regex(numerals, _DRESSING, "") if dressed else pc.ascii_ltrim(numerals, "-")
        )
        for group in (" ", "'", "," if mark == "." else "."):
            digits = pc.replace_substring(digits, group, "")
        sizes = pc.replace_substring(digits, mark, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)
        values[candidates[fits]] = np.where(matches(numerals, r"^\D*[-(]|-\D*$"), -sizes, sizes)
    return readings


def units_of(numerals: pa.Array) -> pa.Array:
    """What stands beside the digits of each number: a currency, a percent sign, a word or nothing."""
    numerals = pc.replace_substring_regex(_plain_signs(numerals), WITH_HOURS, "hours")
    return pc.replace_substring_regex(numerals, r"[-—+()\d.,: ']+(?:[eE][-+]?\d+)?", "")


def as_double(single: np.ndarray) -> np.ndarray:
    """Single-precision values as the decimals that were typed: 0.2, not 0.20000000298."""
    with np.errstate(all="ignore"):
        scale = 10 ** np.clip(6 - np.floor(np.log10(np.abs(single))), 0, 22)  # seven significant digits
        short = np.round(single * scale) / scale
    return np.where(short.astype(np.float32) == single, short, single)


def _plain_signs(texts: pa.Array) -> pa.Array:
    odd = matches(texts, "[−–’！-～]")
    plain = [text.translate(_LOOKALIKES) for text in texts.filter(odd).to_pylist()]
    return pc.replace_with_mask(texts, pa.array(odd), pa.array(plain, texts.type))
