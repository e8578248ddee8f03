"""Numbers of few digits, held in one to four bytes each: for the unused columns of a large file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

LEAST_ROWS = 100_000  # a smaller file is not worth packing
_MOST_PLACES = 6
_RUN = 2**15  # so many numbers stay in the processor's cache


@dataclass(frozen=True)
class Packed:
    """Indexed like an array of floats, and `np.asarray` gives that array back."""

    digits: np.ndarray  # each number times `scale`; a blank is the least integer of the type
    scale: float

    def __len__(self) -> int:
        return len(self.digits)

    def __getitem__(self, which: Any) -> Any:
        taken = Packed(self.digits[which], self.scale)
        return taken if taken.digits.ndim else np.asarray(taken)[()]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        numbers = np.asarray(self.digits / self.scale)
        numbers[self.blank()] = np.nan
        return numbers

    def blank(self) -> np.ndarray:
        return self.digits == np.iinfo(self.digits.dtype).min


Numbers = np.ndarray | Packed


@np.errstate(over="ignore", invalid="ignore")
def pack(numbers: Numbers) -> Numbers:
    """The numbers as they are, if packing would change any."""
    if isinstance(numbers, Packed):
        return numbers
    for places in range(_MOST_PLACES + 1):
        scale = 10.0**places
        if _digits(numbers[:100], scale) is None:  # a few numbers rule out most scales
            continue
        if (digits := _digits(numbers, scale)) is not None:
            return _narrowed(digits, np.isnan(numbers), scale) or numbers
    return numbers


def blanks_in(numbers: Numbers) -> np.ndarray:
    return numbers.blank() if isinstance(numbers, Packed) else np.isnan(numbers)


def end_to_end(pieces: Sequence[Numbers]) -> Numbers:
    packed = [piece for piece in pieces if isinstance(piece, Packed)]
    forms = {(piece.scale, piece.digits.dtype) for piece in packed}
    if len(packed) == len(pieces) and len(forms) == 1:
        return Packed(np.concatenate([piece.digits for piece in packed]), packed[0].scale)
    return np.concatenate([np.asarray(piece) for piece in pieces])


def _digits(numbers: np.ndarray, scale: float) -> np.ndarray | None:
    """As 32-bit integers with 0 for a blank, if those give back every number."""
    digits = np.empty(len(numbers), np.int32)
    for start in range(0, len(numbers), _RUN):
        run, own = numbers[start : start + _RUN], digits[start : start + _RUN]
        own[:] = np.rint(run * scale)
        changed = own / scale != run
        if changed.any():
            if not np.isnan(run[changed]).all():
                return None
            own[changed] = 0
    return digits


def _narrowed(digits: np.ndarray, blanks: np.ndarray, scale: float) -> Packed | None:
    largest = max(int(digits.max(initial=0)), -int(digits.min(initial=0)))
    for kind in (np.int8, np.int16, np.int32):
        limits = np.iinfo(kind)
        if largest <= limits.max:
            # In pyarrow's memory, which is given back when a file's blocks are joined. numpy's is not.
            narrow = np.frombuffer(pa.allocate_buffer(len(digits) * limits.bits // 8), kind)
            narrow[:] = digits
            narrow[blanks] = limits.min
            return Packed(narrow, scale)
    return None
