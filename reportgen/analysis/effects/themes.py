"""Predictors that move together so closely that the data shows their link, and not whose it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from reportgen.analysis.effects.associations import comparisons_made
from reportgen.analysis.effects.changes import changes_for
from reportgen.analysis.effects.contrasts import Comparer, effects_of
from reportgen.analysis.study import Study
from reportgen.data.rows import Rows
from reportgen.diagnosis.overlap import correlations
from reportgen.models.refit import SampleFit
from reportgen.results import Association, Effect

CLOSE = 0.7  # the average correlation within a theme
LOOSE = 0.4  # will do among variables of which none is clear alone
DECISIVE = 0.001  # the p-value that sets one apart from its theme, where a chance estimate is a large one
MOST_VARIABLES = 50  # of those that explain most


class Theme(NamedTuple):
    variables: tuple[str, ...]  # the one by whose change the effect is measured comes first
    p_value: float
    effect: Effect | None


class InStep(Comparer):
    """Contrasts in the first variable, with the others moving as their regression on it says."""

    def __init__(self, fitted: SampleFit, variables: Sequence[str]) -> None:
        super().__init__(fitted, variables)
        own = np.isin(self.columns, self.model.design.columns_of(variables[0]))
        self.leading = own & self.kept
        self.following = ~own & self.kept
        centred = self.model.unweighted.columns[1:, self.positions]
        leading, following = centred[:, own[self.kept]], centred[:, ~own[self.kept]]
        lengths = np.linalg.norm(leading, axis=0)
        lengths[lengths == 0] = 1
        self.moves = np.linalg.lstsq(leading / lengths, following, rcond=None)[0] / lengths[:, None]
        self.actual = self.model.design.matrix(self.rows, self.columns, strict=False)

    def _matrix(self, values: dict[str, Any], rows: Rows | None = None) -> np.ndarray:
        matrix = super()._matrix(values, self.rows)
        matrix[:, self.following] += (matrix - self.actual)[:, self.leading] @ self.moves
        return matrix


def themes(study: Study, associations: Sequence[Association]) -> list[Theme]:
    """Sets of correlated variables whose doubtful members, taken together, are clear."""
    alone = {share.variables[0] for share in study.shares if len(share.variables) == 1}
    free = [each.variable for each in associations if each.effects and each.variable in alone]
    clear = {each.variable for each in associations if each.stands_out}
    decisive = {each.variable for each in associations if each.stands_out and each.p_value < DECISIVE}
    tried = comparisons_made(study, len(associations))
    found: list[Theme] = []
    if len(set(free) - clear) < 2:
        return found
    for least in (CLOSE, LOOSE):
        for members in _correlated(study, free, least):
            members.sort(key=lambda column: column not in clear)
            doubtful = [column for column in members if column not in decisive]
            if len(doubtful) < 2 or clear.issuperset(members):
                continue
            if study.is_clear(_theme(study, doubtful).p_value * tried):
                found.append(_theme(study, members))
        taken = clear.union(*(theme.variables for theme in found))
        free = [column for column in free if column not in taken]
    return found


def _correlated(study: Study, columns: list[str], least: float) -> Iterator[list[str]]:
    """Age, schooling and experience add up, which shows only in the correlations of their estimates."""
    found = correlations(study.model, columns, MOST_VARIABLES)
    partial = correlations(study.model, columns, MOST_VARIABLES, of_estimates=True)
    if found is None or partial is None:
        return
    distances = np.maximum(1 - np.maximum(np.abs(found.values), np.abs(partial.values)), 0)
    tree = hierarchy.linkage(squareform(distances, checks=False), "average")
    clusters = hierarchy.fcluster(tree, 1 - least, "distance").tolist()
    for cluster in dict.fromkeys(clusters):
        yield [column for column, own in zip(found.variables, clusters, strict=True) if own == cluster]


def _theme(study: Study, members: list[str]) -> Theme:
    # A variable with one comparison, such as a number, is the plainest to measure by.
    members = sorted(members, key=lambda column: len(changes_for(study, column)) > 1)
    comparer = InStep(study.reported, members)
    contrasts = map(comparer.contrast, changes_for(study, members[0]))
    effects = effects_of(study.reported, list(filter(None, contrasts)))
    effect = max(effects, key=lambda each: each.sureness, default=None)
    p_value = study.model.test_columns(comparer.columns).p_value
    if math.isnan(p_value) and effect:  # too few clusters for a joint test
        p_value = min(effect.p_value * len(effects), 1.0)
    return Theme(tuple(members), p_value, effect)
