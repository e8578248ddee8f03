"""A Fit, with the refits on its sample that several analyses share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reportgen.analysis.columns.unused import UnusedColumns
from reportgen.analysis.columns.variables import Variables
from reportgen.data.parts import InMemory, Part, Parts
from reportgen.data.plain_figures import Cells, Grouping, Measure, plain_figures
from reportgen.data.plan import Plan
from reportgen.data.rollout import Treated
from reportgen.data.rows import Rows
from reportgen.diagnosis.patterns import Findings, PatternSearch
from reportgen.diagnosis.shares import Variation
from reportgen.errors import ReportgenError, located
from reportgen.formulas.terms import Formula
from reportgen.models.fit import Fit
from reportgen.models.imputation import Imputation
from reportgen.models.model import FittedModel
from reportgen.models.refit import SampleFit, refit
from reportgen.prediction.folds import Folds, HeldOut, hold_out, make_folds
from reportgen.prediction.spread import LocalSpread, local_spread
from reportgen.results import Change, Effect, Share

SEARCH_ROWS = 10_000  # ample for any pattern that is large enough to matter


@dataclass
class Sample:
    """Some rows on which to refit formulas, each only once."""

    rows: Rows
    fit: Fit
    _refits: dict[Formula, SampleFit | None] = field(default_factory=dict)

    def refit(self, formula: Formula) -> SampleFit | None:
        """None where the formula cannot be fitted on these rows."""
        if formula not in self._refits:
            self._refits[formula] = self._refit(formula)
        return self._refits[formula]

    def _refit(self, formula: Formula) -> SampleFit | None:
        known = next((model for model in self.fit.every_model if model.formula == formula), None)
        if known and len(self.rows) == known.n:
            return SampleFit(known, self.rows, self.fit.plan)
        try:
            return refit(formula, self.rows, self.fit.plan)
        except ReportgenError:
            return None

    @cached_property
    def folds(self) -> Folds:
        return make_folds(self.rows, self.fit.plan)


class Study:
    """
    `reported` is the model of all the rows, seen on the sample's: for averaging its effects and
    drawing its misses.
    `sample` is for refits, whose figures compare with each other and, past 50,000 rows, not with
    the reported ones.
    `search` is its first rows, less any that are errors: for finding patterns and trying cures,
    never for figures.
    `parts` are all the rows, from which every plain figure comes.
    """

    def __init__(
        self, fit: Fit, parts: Parts, asked: tuple[Change, ...] = (), errors: np.ndarray | None = None
    ) -> None:
        """`asked` are comparisons to keep to: the whole's for a group of `by`, or an earlier build's."""
        self.fit, self.asked = fit, asked
        self.parts = parts
        self.plan: Plan = fit.plan
        self.model = fit.primary
        self.formula = self.model.formula
        self.confidence = fit.plan.spec.confidence
        self.variables = Variables(fit)
        self.sample = Sample(fit.sample, fit)
        searched = fit.sample if errors is None else fit.sample.where(~errors)
        most = max(SEARCH_ROWS, 4 * self.model.rank)
        whole = errors is None and len(searched) <= most
        self.search = self.sample if whole else Sample(searched.take(slice(most)), fit)
        self.in_percent = self.model.scale.reading == "percent"
        self.effects: dict[str, list[Effect]] = {}  # of each variable, once they have been worked out
        self._seen: dict[Formula, SampleFit] = {}
        self._findings: dict[Formula, Findings] = {}
        self._spreads: dict[Formula, LocalSpread | None] = {}
        self._held_out: dict[tuple[Formula, int], HeldOut | None] = {}

    def on(self, fit: Fit) -> Study:
        return self if fit is self.fit else Study(fit, self.parts, self.asked)

    def without(self, errors: np.ndarray | None) -> Study:
        """The same study, with these rows of the sample kept out of the search."""
        if errors is None:
            return self
        study = Study(self.fit, self.parts, self.asked, errors)
        study.sample, study._seen, study.effects = self.sample, self._seen, self.effects
        study.variation = self.variation
        return study

    @cached_property
    def variation(self) -> Variation:
        return Variation(self.reported)

    @property
    def shares(self) -> tuple[Share, ...]:
        return self.variation.shares

    @cached_property
    def reported(self) -> SampleFit:
        return self.seen(self.model)

    def seen(self, model: FittedModel) -> SampleFit:
        """One of the fit's own models, on the sample's rows."""
        if model.formula not in self._seen:
            same = self.fit.complete and self.sample.refit(model.formula)
            self._seen[model.formula] = same or SampleFit(model, self.fit.sample, self.plan)
        return self._seen[model.formula]

    @property
    def treated(self) -> Treated:
        """Only a roll-out has this and the next."""
        assert self.fit.whole and self.fit.whole.treated
        return self.fit.whole.treated

    @cached_property
    def imputation(self) -> Imputation:
        assert self.fit.whole
        with located(self.plan.place):
            found = Imputation(self.model, self.fit.whole.rows, self.treated, self.plan)
        found.check_controls()
        return found

    @cached_property
    def unused(self) -> UnusedColumns:
        return UnusedColumns(self.search.rows, self.plan, self.fit.profile.rows)

    @cached_property
    def _patterns(self) -> PatternSearch:
        return PatternSearch(self.unused)

    def findings(self, formula: Formula) -> Findings:
        if formula not in self._findings:
            fitted = self.search.refit(formula)
            self._findings[formula] = self._patterns.find(fitted) if fitted else Findings()
        return self._findings[formula]

    def spread(self, formula: Formula) -> LocalSpread | None:
        """Where the size of the misses varies, how."""
        if formula not in self._spreads:
            fan = self.findings(formula).spread
            fitted = fan and (self.reported if formula == self.formula else self.search.refit(formula))
            self._spreads[formula] = local_spread(fitted, fan, self.confidence) if fan and fitted else None
        return self._spreads[formula]

    def held_out(self, formula: Formula, rows: Sample) -> HeldOut | None:
        if (key := (formula, len(rows.rows))) not in self._held_out:
            fitted = rows.refit(formula)
            spread = self.spread(formula) if formula.transform or formula == self.formula else None
            self._held_out[key] = hold_out(fitted, rows.folds, spread) if fitted else None
        return self._held_out[key]

    def plain_figures(
        self,
        groupings: Sequence[Grouping],
        measures: Sequence[Measure] = (),
        *,
        medians: bool = False,
        columns: Sequence[str] = (),
    ) -> list[Cells]:
        """Over all the rows. Where the sample holds them all, no file is read again."""
        parts = InMemory(Part(self.fit.sample)) if self.fit.complete else self.parts
        return plain_figures(parts, self.plan, groupings, measures, medians=medians, columns=columns)

    @cached_property
    def p_value_together(self) -> float:
        """Of all the model's slopes."""
        slopes = [int(column) for column in self.model.kept if self.model.design.variables[column]]
        return self.model.test_columns(slopes).p_value

    def is_clear(self, p_value: float) -> bool:
        """An exact fit has no tests, and what it shows is taken as it stands."""
        return self.model.exact or p_value < 1 - self.confidence
