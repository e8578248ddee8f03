"""A column that, with the model's own, gives the outcome: as a date of birth and a year give an age.

Every other effect is then zero, whatever the truth, so such a refit says nothing against the answer.
"""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.formulas.terms import Formula
from reportgen.verdict import thresholds


def leaves_nothing(study: Study, formula: Formula) -> bool:
    own, other = (study.sample.refit(each) for each in (study.formula, formula))
    if not (own and other):
        return False
    return other.model.solution.rss < thresholds.BY_DEFINITION * own.model.solution.rss
