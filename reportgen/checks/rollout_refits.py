"""Refits of a roll-out: each fits the untreated rows again, and sets the treated ones against that."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.checks.refits import Refit, Refitter, Way
from reportgen.data.plan import Plan
from reportgen.data.rollout import unmatched
from reportgen.data.rows import Rows, stack
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import name
from reportgen.formulas.terms import Formula
from reportgen.models.imputation import Imputation
from reportgen.models.refit import refit
from reportgen.results import Effect
from reportgen.tables import Header


class RolloutRefitter(Refitter):
    def each(self, way: Way) -> list[Refit]:
        """The way's own `rows` stand for the untreated ones. A subject that they lack is left out whole."""
        rows = self._with_treated(self.study.fit.sample if way.rows is None else way.rows)
        return self._against_reported(way, self._imputed(way.formula or self.study.formula, rows))

    def as_reported(self, answer: Effect) -> Effect | None:
        if self.study.fit.complete:
            return answer
        return self._imputed(self.study.formula, self.rows)

    @property
    def rows(self) -> Rows:
        """The sample, with the treated rows of its subjects."""
        return self._with_treated(self.study.fit.sample)

    def with_controls(self, way: Way, controls: list[np.ndarray]) -> Refit | None:
        """Each has a value for each of `rows`."""
        plan = self.study.plan
        columns = {f"(control {i})": values for i, values in enumerate(controls)}
        plan = replace(plan, headers={**plan.headers, **dict.fromkeys(columns, Header("number"))})
        formula = self.study.formula.adding(*((name(column),) for column in columns))
        effect = self._imputed(formula, self.rows.setting(columns), plan)
        return next(iter(self._against_reported(way, effect)), None)

    def _against_reported(self, way: Way, after: Effect | None) -> list[Refit]:
        before = self.as_reported(self.answers[0])
        if not (before and after) or self.study.model.exact:
            return []
        return [self.between(way, before, after)]

    def _with_treated(self, rows: Rows) -> Rows:
        study = self.study
        treated, subject = study.treated.rows, [study.treated.schedule.subject]
        subjects = rows.keys(subject)
        if study.fit.complete:
            subjects = np.append(subjects, study.treated.eventless)
        treated = treated.where(np.isin(treated.keys(subject), subjects))
        return stack([rows, treated.only(rows.columns)])

    def _imputed(self, formula: Formula, rows: Rows, plan: Plan | None = None) -> Effect | None:
        plan = replace(plan or self.study.plan, formulas=(formula,), primary=0)
        is_untreated = rows[str(plan.roles.after)] == 0
        is_treated = ~is_untreated
        for _, _, faulty in unmatched(rows, is_untreated, plan, self.study.treated.eventless):
            is_treated &= ~faulty
        if not is_treated.any():
            return None
        untreated = rows.where(is_untreated)
        treated = replace(self.study.treated, rows=rows.where(is_treated))
        try:
            imputation = Imputation(refit(formula, untreated, plan).model, untreated, treated, plan)
            imputation.check_controls()
        except ReportgenError:
            return None
        return imputation.overall and imputation.effect(imputation.overall, imputation.treated)
