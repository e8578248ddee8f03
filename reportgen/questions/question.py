"""What every question supplies."""

from __future__ import annotations

from abc import ABC, abstractmethod

from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.results import Answer, Association, Details, Effect, Harm

# The most harm that a check, or one kind of its findings, can do. None is a check that does not apply,
# and one that is not listed can do any.
Limits = dict[str, Harm | None]

# These would call a link clear on a test that knows of no other outcome.
UNCORRECTED: Limits = dict.fromkeys(
    ["borderline", "ordered_levels", "other_models.clear_in_log", "other_models.clear_in_level"]
)


class Question(ABC):
    def __init__(self, plan: Plan) -> None:
        """A question checks its own keys here, before anything is fitted."""
        self.plan = plan
        self.fails_correction = False  # for the number of outcomes

    @staticmethod
    @abstractmethod
    def is_asked(plan: Plan) -> bool: ...

    @abstractmethod
    def effects(self, study: Study) -> list[Effect]:
        """Those that the verdict is about, the chief one first."""

    @property
    @abstractmethod
    def limits(self) -> Limits: ...

    def most_harm(self, check: str, kind: str = "") -> Harm | None:
        limits = self.limits
        if self.fails_correction:
            limits = limits | UNCORRECTED
        return limits.get(f"{check}.{kind}", limits.get(check, "unsafe"))

    def answer(self, study: Study, associations: tuple[Association, ...]) -> Answer | None:
        """None where the question is not about one thing."""
        return None

    @abstractmethod
    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> Details: ...
