"""Tests on many texts at once, answered as NumPy masks."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# pyarrow compiles a pattern anew at each call, which costs more than searching this much text.
_FEW_BYTES = 2048


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    if texts.nbytes < _FEW_BYTES:
        search = re.compile(pattern, re.ASCII).search
        return np.array([text is not None and bool(search(text)) for text in texts.to_pylist()], bool)
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False).astype(bool)


def among(texts: pa.Array, choices: Iterable[str]) -> np.ndarray:
    return pc.is_in(texts, pa.array(list(choices), texts.type)).to_numpy(zero_copy_only=False)
