"""All that the analyses of a Study found, which the checks then judge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from reportgen.analysis.dependence.search import Dependence
from reportgen.analysis.study import Study
from reportgen.checks.sensitivity.refits import Refit
from reportgen.checks.sensitivity.unusual_rows.findings import UnusualRows
from reportgen.phrasing.phrases import Phrases
from reportgen.questions import Question
from reportgen.results import AlternativeKind, Association, Correlations, Effect, Model, Scenario, Validation


@dataclass(frozen=True, kw_only=True)
class Analysis:
    study: Study
    question: Question
    lead: Literal["answer", "ranking", "accuracy"]
    answers: tuple[Effect, ...]  # the effects that the verdict is about, the surest first
    model: Model
    associations: tuple[Association, ...]
    correlations: Correlations | None
    dependence: Dependence
    unusual: UnusualRows
    refits: tuple[Refit, ...]
    validation: Validation | None
    scenarios: tuple[Scenario, ...]

    @property
    def say(self) -> Phrases:
        return self.study.phrases

    @property
    def asks_one_thing(self) -> bool:
        """Page 1 is about one variable: the focus, or the only predictor there is."""
        alone = self.lead == "ranking" and len(self.study.model.predictors) == 1
        return bool(self.answers) and (self.lead == "answer" or alone)

    @property
    def every_refit(self) -> list[Refit]:
        """With the one that leaves out unusual rows."""
        return [*filter(None, [self.unusual.refit]), *self.refits]

    def tried(self, *kinds: AlternativeKind) -> list[Refit]:
        """The refits of these kinds, those that move the answer furthest first."""
        return sorted((refit for refit in self.refits if refit.kind in kinds), key=lambda refit: -refit.reach)

    def figure(self, effect: Effect) -> str:
        """'the figure', or which figure where the answer has several."""
        if self.asks_one_thing and len(self.answers) == 1:
            return "the figure"
        change, say = effect.change, self.say
        if self.asks_one_thing and change.kind == "level":
            return f"the figure for {say.level(change.variable, change.level)}"
        return f"the figure for {say.label(change.variable)}"

    def moves(self, refit: Refit) -> str:
        """'the figure goes from +37 to +12 (+9 to +15)'."""
        say = self.say
        return (
            f"{self.figure(refit.after)} goes from {say.size(refit.before)} to "
            f"{say.size(refit.after)} (range {say.span(refit.after, unit=False)}){say.on_sample}"
        )
