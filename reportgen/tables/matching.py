"""Tests on many texts at once, answered as NumPy masks. Every pattern in tables/ is for pyarrow's RE2."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def matches(texts: pa.Array | list[str], pattern: str) -> np.ndarray:
    if isinstance(texts, list):
        texts = pa.array(texts, pa.string())
    if texts.null_count == len(texts):  # pyarrow would still compile the pattern
        return np.zeros(len(texts), bool)
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False).astype(bool)


def among(texts: pa.Array, choices: Iterable[str]) -> np.ndarray:
    return pc.is_in(texts, pa.array(list(choices), texts.type)).to_numpy(zero_copy_only=False)
