"""The labels of a category: their spelling, their order, and which of them mean a missing value."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.matching import matches
from reportgen.tables.names import fold
from reportgen.tables.table import ColumnConvention

_ANYWHERE = frozenset(
    {"NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "NaN", "nan", "NaT", "<NA>", "NULL", "null", r"\N"}
    | {"?", ".", "..", "...", "…", "-", "--", "---", "–", "—"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# Among words these could be sodium or a name; among numbers and dates they cannot.
MARKERS = _ANYWHERE | {"na", "Na", "NAN", "Nan", "Null", "n.a", "missing", "Missing", "MISSING", ":"}
_REGION = r"(?i)^(?:emea|apac|apj|latam|anz|mea|mena|eu|eur|europe|africa|asia.*|oceania|latin america)$"
_YES = {"yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "wahr", "vrai", "verdadero"}
_NO = {"no", "n", "false", "f", "nein", "nee", "non", "não", "falsch", "faux", "falso"}
NO_ANSWER = r"(?i)refus|n.?t know|no (answer|response)|not (answered|applicable|asked|stated)|missing"
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def label_of(value: object) -> str:
    """The label for a number or a boolean that is used as a category: 6.0 is "6"."""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    return str(value)


def as_flag(labels: Iterable[str]) -> list[bool] | None:
    """Which of the labels mean yes, or None unless each one means yes or no."""
    words = [label.casefold() for label in labels]
    if not words or not all(word in _YES or word in _NO for word in words):
        return None
    return [word in _YES for word in words]


def sort_labels(labels: Iterable[str]) -> list[str]:
    """No before yes, numbers by size, and words as R sorts them in an English locale."""
    texts = pa.array(list(labels), pa.large_string())
    return texts.take(label_order(texts)).to_pylist()


def label_order(labels: pa.Array, order: Sequence[str] = ()) -> np.ndarray:
    """The positions of `labels` in the source's own `order`, or else in that of `sort_labels`."""
    if order:
        keys = [pc.index_in(labels, pa.array(order, labels.type))]
    elif len(labels) <= len(_YES) and (flags := as_flag(labels.to_pylist())):
        keys = [pa.array(flags), labels]
    elif matches(labels, _NUMBER).all():
        keys = [labels.cast(pa.float64()), labels]
    else:  # letters decide first, then accents, then case with the small letter first
        letters = folded = pc.utf8_lower(labels)
        if matches(folded, "[^ -9a-z]").any():
            letters = pc.replace_substring_regex(pc.utf8_normalize(folded, "NFKD"), "[\u0300-\u036f]", "")
            letters = pc.replace_substring_regex(letters, r"[:-`{-~]", r"/\0")  # signs go before digits
        keys = [letters, folded, pc.utf8_swapcase(labels)]
    names = [str(position) for position in range(len(keys))]
    return pc.sort_indices(pa.record_batch(keys, names), [(name, "ascending") for name in names]).to_numpy()


def spellings(counts: Mapping[str, int]) -> tuple[dict[str, str], list[str]]:
    """The labels that give way to another spelling, and the short codes that stay apart."""
    flags = as_flag(counts)
    groups = defaultdict(list)
    for position, label in enumerate(counts):
        word = fold(label)
        # Y joins yes only in a column of yes and no. One of F and N, with no yes, is something else.
        groups[(word[0], flags[position]) if flags and len(set(flags)) == 2 else word].append(label)
    merged: dict[str, str] = {}
    apart = []
    for group in groups.values():
        word = fold(group[0])
        if len(group) > 1 and len(word) <= 3 and not flags and not (len(word) > 1 and as_flag([word])):
            apart += group
            continue
        chosen = min(group, key=lambda label: (-counts[label], not label.istitle(), label))
        if flags and chosen.title() in ("True", "False"):
            chosen = chosen.title()  # as a boolean is labelled, whichever program wrote the file
        merged |= {label: chosen for label in group if label != chosen}
    return merged, sorted(apart)


def markers_among(labels: Collection[str], na_is_missing: bool, fitted: ColumnConvention | None) -> set[str]:
    """Which labels mean missing. `na_is_missing`: the file's numbers use NA so."""
    markers = {label for label in labels if label in _ANYWHERE}
    others = [label for label in labels if label not in markers]
    if fitted:
        return markers - fitted.labels
    if "+" in others:
        markers -= {"-", "--"}
    if "NA" in markers and not na_is_missing and _are_places(others):
        markers.remove("NA")
    return markers


def _are_places(labels: list[str]) -> bool:
    """Whether NA beside these labels is Namibia or North America."""
    if matches(labels, _REGION).any():
        return not matches(labels, "(?i)^(?:north america|americas?|amer|noram)$").any()
    codes = matches(labels, "^[A-Z]{1,5}$").all() and any(len(label) == 2 for label in labels)
    return bool(codes) and as_flag(labels) is None
