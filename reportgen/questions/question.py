"""What every question supplies."""

from __future__ import annotations

from abc import ABC, abstractmethod

from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.results import Answer, Association, Details, Effect


class Question(ABC):
    def __init__(self, plan: Plan) -> None:
        """A question checks its own keys here, before anything is fitted."""
        self.plan = plan

    @staticmethod
    @abstractmethod
    def is_asked(plan: Plan) -> bool: ...

    @abstractmethod
    def effects(self, study: Study) -> list[Effect]:
        """Those that the verdict is about, the chief one first."""

    def answer(self, study: Study, associations: tuple[Association, ...]) -> Answer | None:
        """None where the question is not about one thing."""
        return None

    @abstractmethod
    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> Details: ...
