"""The rows that pull hardest on a fit, found block by block. statsmodels has none of this under weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.data.rows import Rows, stack
from reportgen.models.estimates import Working

KEPT = 200  # enough that gross errors too rare for a sample are among them


@dataclass(frozen=True)
class Influential:
    """In order of Cook's distance, the largest first."""

    rows: Rows
    working: Working
    pull: np.ndarray  # Cook's distance, times the rank and the error variance

    @classmethod
    def of(cls, rows: Rows, working: Working) -> Influential:
        pull = (working.residual / working.slack) ** 2 * working.leverage
        top = np.argpartition(-pull, KEPT)[:KEPT] if len(rows) > KEPT else np.arange(len(rows))
        top = top[np.argsort(-pull[top], kind="stable")]
        return cls(rows.take(top), Working(*(values[top] for values in working)), pull[top])

    @classmethod
    def merged(cls, pieces: Sequence[Influential]) -> Influential:
        working = Working(*map(np.concatenate, zip(*(piece.working for piece in pieces), strict=True)))
        return cls.of(stack([piece.rows for piece in pieces]), working)
