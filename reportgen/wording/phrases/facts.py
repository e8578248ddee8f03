"""What the wording most often asks of the results."""

from __future__ import annotations

from dataclasses import dataclass

from reportgen.results import Check, Effect, EffectDetails, GapDetails, QuotedGaps, Results, Variable


@dataclass(frozen=True)
class Facts:
    results: Results
    most_names: int = 8  # in any one list; fewer where page 1 would run long
    has_room: bool = True  # on page 1, to name a second concern

    @property
    def measured(self) -> Variable:
        return self.results.outcome

    @property
    def yes_or_no(self) -> bool:
        return self.measured.kind == "share"

    @property
    def in_odds(self) -> bool:
        """Whether the rows were picked by their outcome, so that no chance means anything beyond them."""
        return self.yes_or_no and self.in_percent

    @property
    def is_typical(self) -> bool:
        """Whether page 1's figures are means of the logs or roots, turned back.

        With nothing held equal, a model's average that is not the plain one would seem a mistake.
        """
        details, scale = self.results.details, self.results.model.scale
        if isinstance(details, GapDetails):
            return scale in ("log", "log1p", "root")
        return scale == "log" and isinstance(details, EffectDetails) and not details.held_constant

    def as_estimated(self, average: float) -> float:
        """One of the model's averages, or else its geometric mean."""
        return average / self.results.smearing if self.is_typical else average

    @property
    def in_percent(self) -> bool:
        return self.results.model.reading == "percent"

    @property
    def exact(self) -> bool:
        return self.results.model.sigma == 0

    @property
    def sampled(self) -> bool:
        """Whether refits use a sample, so that their figures are not to be set against the reported ones."""
        return self.results.data.sampled < self.results.model.n

    @property
    def quoted_gaps(self) -> QuotedGaps | None:
        """Of a focus with several levels, where those are clear."""
        answer, details = self.results.answer, self.results.details
        quoted = details.quoted if isinstance(details, EffectDetails) else None
        return quoted if answer and answer.clear and quoted and quoted.chief.direction else None

    @property
    def leading_effect(self) -> Effect | None:
        """The answer; of several levels, the gap that the checks judge first."""
        answer, quoted = self.results.answer, getattr(self.results.details, "quoted", None)
        if not answer:
            return None
        return quoted.chief if quoted else answer.effect

    @property
    def trend_in_order(self) -> Check | None:
        """Where page 1 answers with a trend over the levels of the focus."""
        found = self.check("ordered_levels")
        return found if found and found.limits_answer else None

    @property
    def is_unproven_trend(self) -> bool:
        """A plain rise or fall over time, which only the allowance for streaks keeps from being clear."""
        answer, streaks = self.results.answer, self.check("linked_rows")
        if (
            not (answer and streaks and streaks.kind == "streaks_widened")
            or answer.conclusion != "inconclusive"
        ):
            return False
        unwidened = answer.effect.margin / streaks.figures["widening"]
        return streaks.variable == answer.variable and abs(answer.effect.estimate) > 2 * unwidened

    def quotes(self, *kinds: str) -> bool:
        return bool(self.quoted_gaps and self.quoted_gaps.kind in kinds)

    def check(self, name: str) -> Check | None:
        return next((check for check in self.results.checks if check.name == name), None)
