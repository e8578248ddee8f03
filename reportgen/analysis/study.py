"""A Fit, with the refits on its sample that several analyses share."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from reportgen.analysis.folds import Folds, HeldOut, hold_out, make_folds
from reportgen.analysis.patterns import Findings, find_patterns
from reportgen.analysis.spare_columns import SpareColumns
from reportgen.analysis.variables import Variables
from reportgen.errors import ReportgenError
from reportgen.fitting.fit import Fit
from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.fitting.trial import Trial, refit
from reportgen.formulas.terms import Formula
from reportgen.results import Change

SEARCH_ROWS = 10_000  # ample for any pattern that is large enough to matter


@dataclass
class Bench:
    """Some rows on which to try formulas, each only once."""

    rows: Rows
    fit: Fit
    _trials: dict[Formula, Trial | None] = field(default_factory=dict)
    _held_out: dict[Formula, HeldOut | None] = field(default_factory=dict)

    def trial(self, formula: Formula) -> Trial | None:
        """None where the formula cannot be fitted on these rows."""
        if formula not in self._trials:
            fit = self.fit
            known = [m for m in (*fit.models, fit.twin, fit.alone) if m and m.formula == formula]
            try:
                reuse = known and len(self.rows) == fit.survey.n
                found = Trial(known[0], self.rows, fit.plan) if reuse else refit(formula, self.rows, fit.plan)
            except ReportgenError:
                found = None
            self._trials[formula] = found
        return self._trials[formula]

    @cached_property
    def folds(self) -> Folds:
        return make_folds(self.rows, self.fit.plan)

    def held_out(self, formula: Formula) -> HeldOut | None:
        if formula not in self._held_out:
            trial = self.trial(formula)
            self._held_out[formula] = hold_out(trial, self.folds) if trial else None
        return self._held_out[formula]


class Study:
    def __init__(self, fit: Fit, change: Change | None = None) -> None:
        self.fit = fit
        self.change = change  # for a group of `by`, what the whole compared
        self.plan: Plan = fit.plan
        self.model = fit.primary
        self.formula = self.model.formula
        self.confidence = fit.plan.spec.confidence
        self.noun = fit.plan.spec.report.rows
        self.variables = Variables(fit)
        self.sample = Bench(fit.sample, fit)
        search_rows = max(SEARCH_ROWS, 4 * self.model.rank)
        few = len(fit.sample) <= search_rows
        self.search = self.sample if few else Bench(fit.sample.take(slice(search_rows)), fit)
        # The model of all the rows, seen on the sample's.
        self.view = (fit.complete and self.sample.trial(self.formula)) or Trial(
            self.model, fit.sample, fit.plan
        )
        self.spare = SpareColumns(self.search.rows, fit.plan)
        self._findings: dict[Formula, Findings] = {}

    def findings(self, formula: Formula) -> Findings:
        if formula not in self._findings:
            trial = self.search.trial(formula)
            self._findings[formula] = find_patterns(trial, self.spare) if trial else Findings()
        return self._findings[formula]
