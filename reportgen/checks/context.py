"""What every check is given."""

from __future__ import annotations

from dataclasses import dataclass, field

from reportgen.analysis.dependence.search import Dependence
from reportgen.analysis.study import Study
from reportgen.checks.refits import Refit, Refitter, Way
from reportgen.checks.unusual_rows.search import UnusualRows
from reportgen.diagnosis.cures import spec_lines
from reportgen.formulas.terms import Formula
from reportgen.results import Association, Correlations, Effect, Model, Scenario, Validation


@dataclass(frozen=True, kw_only=True)
class Context:
    study: Study
    refitter: Refitter
    model: Model
    associations: tuple[Association, ...]
    correlations: Correlations | None
    dependence: Dependence
    unusual: UnusualRows
    cures: dict[str, Formula]  # for each pattern, and for "all" of them together
    validation: Validation | None
    scenarios: tuple[Scenario, ...]
    tried: list[Refit] = field(default_factory=list)  # by the checks so far; the report charts them

    @property
    def answers(self) -> tuple[Effect, ...]:
        return self.refitter.answers

    def refit(self, way: Way) -> Refit | None:
        return self.keep(self.refitter.refit(way))

    def keep(self, refit: Refit | None) -> Refit | None:
        if refit:
            self.tried.append(refit)
        return refit

    def lines_for(self, refit: Refit) -> str:
        """What makes the refit the spec's own model."""
        return spec_lines(self.study, refit.formula)
