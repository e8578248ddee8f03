"""Fan, curve or clusters, and the column behind each.

Structure in the mean is found first and taken out, since a curve or a cluster mimics a fan.
A logistic or Poisson model is searched through its working problem.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.additions import dummies
from reportgen.analysis.columns.unused import UnusedColumns
from reportgen.diagnosis.patterns.candidates import Candidates
from reportgen.diagnosis.patterns.fan import LEAST_RATIO, NEAR_RATIO, RANGE_RATIO, Sizes, find_fans
from reportgen.diagnosis.patterns.findings import Finding, Findings
from reportgen.diagnosis.patterns.hidden_groups import find_hidden_groups
from reportgen.diagnosis.patterns.remainder import Remainder
from reportgen.diagnosis.patterns.space import SearchSpace
from reportgen.diagnosis.patterns.structure import LEAST_CURVE, MIN_DF, Structure
from reportgen.models.refit import SampleFit

__all__ = ["MIN_DF", "Finding", "Findings", "PatternSearch", "has_free_spread"]

MIN_ROWS = 20
MIN_SPARE_ROWS = 12  # beyond the coefficients
LEAST_BIAS = 0.15  # in the log of a rate or of the odds, the smallest bend that counts


class PatternSearch:
    """Searches on one set of rows. Least-squares fits all have the same weights, and so share their space."""

    def __init__(self, unused: UnusedColumns) -> None:
        self.unused = unused
        self._shared: SearchSpace | None = None

    def find(self, fitted: SampleFit) -> Findings:
        model = fitted.model
        if model.df_residual < MIN_DF or model.exact:
            return Findings()
        space = self._space(fitted)
        candidates = Candidates(fitted, space)
        structure = Structure(fitted, candidates, _start(fitted, space, candidates))
        structure.search()
        main = {finding.pattern: finding for finding in reversed(structure.found)}
        judged = len(fitted) >= MIN_ROWS and model.df_residual >= MIN_SPARE_ROWS
        fans: list[Finding] = []
        if judged and not structure.spent and has_free_spread(fitted):
            hidden, fans = _in_the_spread(fitted, structure.rest.nearby, candidates, "clusters" not in main)
            main |= {"clusters": hidden} if hidden else {}
        if fan := _first(fans, LEAST_RATIO):
            main["fan"] = fan
        if _first(fans, NEAR_RATIO):
            structure.near.add("fan")
        return Findings(
            judged=judged,
            main=main,
            structure=tuple(structure.found),
            near=frozenset(structure.near - main.keys()),
            spread=fan or _first(fans, RANGE_RATIO),
            slight=None if fan else _first(fans, 1.0),
        )

    def _space(self, fitted: SampleFit) -> SearchSpace:
        if not fitted.model.family.least_squares:
            return SearchSpace(self.unused, fitted.working.roots)
        self._shared = self._shared or SearchSpace(self.unused, fitted.working.roots)
        return self._shared


def has_free_spread(fitted: SampleFit) -> bool:
    """The spread of a yes/no outcome or a count follows from its mean, and is no fan."""
    outcome = fitted.outcome
    return fitted.model.family.least_squares and not np.all(
        (outcome == outcome.min()) | (outcome == outcome.max())
    )


def _start(fitted: SampleFit, space: SearchSpace, candidates: Candidates) -> Remainder:
    model, working = fitted.model, fitted.orthonormal
    weight, emphasis = float(np.mean(working.roots**2)), 1.0
    if not model.family.least_squares:
        # Chance is most of the error in such an outcome, so a bend that matters is a small share of it.
        emphasis = float(np.clip(LEAST_CURVE * model.mean_square / (weight * LEAST_BIAS**2), 1, 40))
    start = Remainder(
        basis=working.basis,
        residual=working.residual / weight**0.5,
        leverage=working.leverage,
        clusters=space.clusters,
        far=space.far_rows([candidates.numbers[column] for column in candidates.leading]),
        projection=fitted.projection,
        emphasis=emphasis,
    )
    # Without a constant, any grouping would be blamed for its absence.
    return start if fitted.formula.has_intercept else start.adding(space.roots[:, None]).after


def _in_the_spread(
    fitted: SampleFit, rest: Remainder, candidates: Candidates, seek_groups: bool
) -> tuple[Finding | None, list[Finding]]:
    """Unrecorded groups, and then the fans in what they leave."""
    roots, hidden = candidates.roots, None
    if fitted.plan.weights.kind == "survey":  # a large weight is no sign of a large miss
        rest, roots = replace(rest, residual=rest.residual / roots), np.ones(len(roots))
    if seek_groups and (found := find_hidden_groups(fitted.outcome, rest, roots)):
        hidden, groups = found
        centres = np.bincount(groups, fitted.misses) / np.bincount(groups)  # as the chart has them
        hidden = replace(hidden, sizes=(float(centres.min()), float(centres.max())))
        rest = rest.adding(dummies(groups, np.ones(len(groups)))).after
    categories = {c: fitted.rows[c] for c in fitted.model.predictors if c not in candidates.numbers}
    sizes = Sizes(rest, fitted.misses)
    return hidden, find_fans(sizes, candidates.axes, categories)


def _first(fans: list[Finding], ratio: float) -> Finding | None:
    return next((fan for fan in fans if fan.strength > ratio), None)
