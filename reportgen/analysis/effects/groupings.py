"""The ways in which analyses part the rows for plain figures."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.effects.levels import level_factor
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import ByBand, ByLevel, ByValue, ValueOf
from reportgen.data.rows import Rows, over_blocks
from reportgen.formulas.nodes import call, name
from reportgen.models.estimates import Estimates


@dataclass(frozen=True)
class Fitted:
    """The measure of each row's fitted value, in the units of what stands left of the '~'."""

    model: Estimates

    def __call__(self, rows: Rows) -> np.ndarray:
        model = self.model
        blocks = over_blocks(rows.only(model.formula.inputs), model.rank, model.predict)
        linear = np.concatenate(list(blocks))
        return model.family.mean(linear)


def by_level(study: Study, variable: str) -> ByLevel:
    """With the labels that a Change gives the levels."""
    return ByLevel(level_factor(study.reported, variable) or call("C", name(variable)))


def by_period(study: Study, time: str, most: int) -> ByValue | ByBand:
    """Each time apart, or runs of neighbouring times where there are more than so many."""
    times = study.fit.sample[time]
    distinct = np.unique(times[~np.isnan(times)])
    if len(distinct) <= most:
        return ByValue(ValueOf(name(time)))
    runs = np.arange(len(distinct)) * most // len(distinct)
    ends = distinct[:-1][np.diff(runs) > 0]
    return ByBand(ValueOf(name(time)), tuple(ends.tolist()))
