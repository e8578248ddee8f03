"""What is compared with what."""

from __future__ import annotations

from dataclasses import replace

from reportgen.results import Change
from reportgen.wording import numbers as show
from reportgen.wording.phrases.levels import LevelNames
from reportgen.wording.phrases.lists import quote
from reportgen.wording.sentences import say


class Comparisons(LevelNames):
    def contrast(self, change: Change) -> str:
        """What follows 'higher': 'for each extra year of age', or 'for women than for men'."""
        variable, label = self.results.variables[change.variable], self.label(change.variable)
        if change.kind == "level":
            return say("phrases.contrast.levels", **self.sides(change))
        if change.kind == "rollout":
            return say("phrases.contrast.rollout", change=label)
        if change.kind == "blank":
            return say("phrases.contrast.blank", label=self.column(change.variable))
        if change.kind == "percent":
            return say("phrases.contrast.percent", size=f"{change.size:g}", label=label)
        is_the_clock = change.variable == self.results.data.time or variable.label.lower() == say(
            "phrases.unit.year"
        )
        if show.is_time(variable) and is_the_clock:
            return say("phrases.contrast.every", size=show.one_step(change.size, variable))
        if show.is_time(variable):
            return say(
                "phrases.contrast.later",
                size=show.step(change.size, variable),
                label=self.column(change.variable),
            )
        if variable.unit in variable.label.split():  # as in "drinking days"
            return say(
                "phrases.contrast.bare",
                size=show.step(change.size, replace(variable, unit=None)),
                label=label,
            )
        if show.is_plain_unit(variable.unit) and self.set_off(change.variable) == label:
            return say(
                "phrases.contrast.amount",
                size=show.one_step(change.size, variable),
                label=self.set_off(change.variable),
            )
        return say(
            "phrases.contrast.long_unit" if variable.unit else "phrases.contrast.bare",
            size=show.step(change.size, variable),
            label=self.set_off(change.variable),
        )

    def cause(self, change: Change) -> str:
        """What the question is about, as something that another column could be a result of."""
        if not self.results.spec.get("change"):
            return self.column(change.variable)
        return getattr(self.results.details, "label", None) or say("evidence.the_change")

    def inner_contrast(self, change: Change) -> str:
        """The same, for a sentence that has a 'where' already."""
        if change.kind == "level":
            return say("phrases.contrast.named", **self.pair(change))
        return self.contrast(change)

    def difference_in(self, change: Change) -> str:
        """What a signed figure is: 'the difference in pay, women against men'."""
        if change.kind == "level":
            return say("phrases.difference_in.levels", outcome=self.the_outcome, **self.pair(change))
        if change.kind in ("rollout", "blank"):
            return say(
                f"phrases.difference_in.{change.kind}",
                outcome=self.the_outcome,
                label=self.label(change.variable),
            )
        return say("phrases.difference_in.step", outcome=self.the_outcome, contrast=self.contrast(change))

    def comparison(self, change: Change) -> str:
        """As the name of a row: 'Age, +10 years'."""
        variable = self.results.variables[change.variable]
        if change.partner:
            return say("phrases.comparison.of_two")
        if change.kind == "level":
            names = (self.level(change.variable, each) for each in (change.level, change.reference))
            ours, theirs = (name if any(map(str.isalnum, name)) else quote(name) for name in names)
            label = change.subject or variable.label
            if self.is_coded(change.variable, change.level):
                return say("phrases.comparison.codes", label=label, ours=ours, theirs=theirs)
            return say("phrases.comparison.levels", label=label, ours=ours, theirs=theirs)
        if change.kind == "rollout":
            return say("phrases.comparison.rollout")
        if change.kind == "blank":
            return say("phrases.comparison.blank", label=variable.label)
        size = f"{change.size:g}%" if change.kind == "percent" else show.step(change.size, variable)
        return say("phrases.comparison.step", label=variable.label, size=size)
