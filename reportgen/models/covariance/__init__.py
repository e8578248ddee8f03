"""The kinds of standard error. Each sums what it needs block by block, so it runs on either engine.

statsmodels needs all the rows at once, has no CR2, and gives an HC3 that depends on row order when a row
has leverage 1. Tests hold these equal to R's sandwich, estimatr, fixest and survey.
"""

from __future__ import annotations

from reportgen.models.covariance.by_row import ByRow, Classical
from reportgen.models.covariance.clustered import Clustered
from reportgen.models.covariance.crossed import Crossed
from reportgen.models.covariance.estimator import Covariance, Estimator, Setting
from reportgen.models.covariance.newey_west import NeweyWest
from reportgen.models.covariance.streaks import Streaks
from reportgen.models.covariance.survey import Survey
from reportgen.models.covariance.two_way import TwoWay

ESTIMATORS: dict[str, type[Estimator]] = {
    "classical": Classical,
    **dict.fromkeys(("robust", "HC0", "HC1", "HC2", "HC3"), ByRow),
    **dict.fromkeys(("CR1", "CR2"), Clustered),
    "two-way": TwoWay,
    "hac": NeweyWest,
    "streaks": Streaks,
    "survey": Survey,
}


def estimator_for(setting: Setting) -> Estimator:
    kind = setting.plan.errors.kind
    if kind == "CR2" and setting.clusters and len(setting.nested) < len(setting.absorbed):
        return Crossed(setting)
    return ESTIMATORS[kind](setting)


__all__ = ["ESTIMATORS", "Covariance", "Estimator", "Setting", "estimator_for"]
