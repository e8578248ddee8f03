"""How far further columns would move the answers, in standard errors, without a refit for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.additions import addition, within
from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Study
from reportgen.models.refit import SampleFit
from reportgen.results import Effect

REPEATS_FOCUS = 9  # a number that widens the variance this many times over leaves nothing to compare


@dataclass(frozen=True)
class Screen:
    fitted: SampleFit
    directions: np.ndarray  # of each answer in the working problem, of length one

    @classmethod
    def of(cls, study: Study, answers: Sequence[Effect]) -> Screen | None:
        fitted = study.search.refit(study.formula)
        contrasts = list(filter(None, (contrast_of(fitted, effect.change) for effect in answers)))
        if not fitted or not contrasts or study.model.exact:
            return None
        directions = np.array([fitted.model.direction(each.estimate.gradient) for each in contrasts])
        return cls(fitted, directions / np.linalg.norm(directions, axis=1, keepdims=True))

    def numbers(self, columns: list[str]) -> dict[str, float]:
        """All at once, since a table may have hundreds."""
        if not columns:
            return {}
        fitted, working = self.fitted, self.fitted.orthonormal
        block = np.array([fitted.rows[column] for column in columns]).T
        block = np.nan_to_num(block - np.nanmean(block, axis=0)) * working.roots[:, None]
        if fitted.projection:
            block = within(block, fitted.projection)
        overlap = working.basis.T @ block
        own = np.einsum("ij,ij->j", block, block)
        new = np.maximum(own - np.sum(overlap**2, axis=0), 1e-9 * own + 1e-300)
        along = self.directions @ overlap
        moves = np.abs(along * (working.residual @ block) / new) * (along**2 / new < REPEATS_FOCUS)
        return dict(zip(columns, (moves.max(axis=0) / self._sigma).tolist(), strict=True))

    def block(self, block: object) -> float:
        """For the columns of a category or a curve, taken together."""
        working = self.fitted.orthonormal
        added = addition(block, working.basis, working.residual, self.fitted.projection)
        along = self.directions @ added.overlap
        distinct = np.sum((along @ added.whitening) ** 2, axis=1) < REPEATS_FOCUS * 10
        return float(np.max(np.abs(along @ added.coefficients) * distinct)) / self._sigma

    @property
    def _sigma(self) -> float:
        return float(self.fitted.model.mean_square**0.5) or 1e-300
