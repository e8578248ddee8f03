"""Phrases, with the Results that they speak of."""

from __future__ import annotations

import math
from dataclasses import dataclass

from reportgen.document import Number
from reportgen.phrasing import numbers as show
from reportgen.phrasing.phrases import Phrases
from reportgen.ratios import ratio_of
from reportgen.results import Association, Check, Effect, Results
from reportgen.wording.verdict import grade_name


@dataclass(frozen=True, kw_only=True)
class Words(Phrases):
    results: Results

    @classmethod
    def of(cls, results: Results) -> Words:
        model = results.model
        return cls(
            results=results,
            measured=results.outcome,
            variables=results.variables,
            rows=results.style.rows,
            confidence=results.confidence,
            reading=model.reading,
            log_base=model.log_base,
            is_rate=model.is_rate,
            exact=model.sigma == 0,
            sampled=results.data.sampled < model.n,
        )

    @property
    def unsafe(self) -> bool:
        return self.results.verdict.grade == "unsafe"

    @property
    def grade(self) -> str:
        return grade_name(self.results.verdict.grade)

    @property
    def linear(self) -> bool:
        return self.results.model.least_squares

    @property
    def reasons(self) -> list[Check]:
        """The checks behind the verdict, the gravest first."""
        return [check for reason in self.results.verdict.reasons if (check := self.check(reason.code))]

    def check(self, name: str) -> Check | None:
        return next((check for check in self.results.checks if check.name == name), None)

    @property
    def strongest(self) -> list[Association]:
        """The variables with a clear link, by how much they explain."""
        return [each for each in self.results.associations if each.stands_out and each.effects]

    @property
    def ranked(self) -> list[Association]:
        """The one order in which variables are shown: the focus, those with a clear link, and the rest."""
        focus = self.results.answer and self.results.answer.variable
        return sorted(
            self.results.associations, key=lambda each: (each.variable != focus, not each.stands_out)
        )

    def miss(self, size: float, signed: bool = False) -> str:
        """A residual on the model's scale."""
        scale = self.results.model.scale
        if scale == "level":
            return show.gap(size, self.measured, signed=signed)
        if scale == "root":
            return f"{show.number(size, 2, signed=signed)} in the square root"
        log = size if scale == "logit" else size * math.log(self.log_base)
        ratio = show.percent(ratio_of(log) - 1, signed)
        return f"{ratio} in the odds" if scale == "logit" else ratio

    def cell(
        self,
        effect: Effect,
        as_percent: bool | None = None,
        *,
        end: str = "estimate",
        like: Effect | None = None,
    ) -> Number:
        measure = self.measure(effect, as_percent)
        text = self.size(effect, as_percent, end=end, unit=False, like=like)
        return Number(getattr(measure, end), text, percent=self.yes_or_no or measure is effect.percent)

    def cells(self, effect: Effect | None, as_percent: bool | None = None) -> tuple[Number | str, ...]:
        """The estimate and the two ends of its range."""
        return tuple(
            self.cell(effect, as_percent, end=end) if effect else "" for end in ("estimate", "low", "high")
        )

    def amount(self, size: float, unit: bool = True) -> Number:
        """An error in the outcome's units, with digits enough to compare two."""
        return Number(size, show.gap(size, self.measured, unit=unit, digits=3), percent=self.yes_or_no)

    def effects_in_units(self) -> str:
        return "" if self.in_percent else self.in_units()
