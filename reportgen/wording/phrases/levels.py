"""What variables and their levels are called."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from reportgen.messages import spaced
from reportgen.results import BLANK, Change, PlainGroup, Variable
from reportgen.wording import numbers as show
from reportgen.wording.phrases.lists import listed, quote
from reportgen.wording.phrases.outcome import OutcomeNames, label_of, needs_its_unit
from reportgen.wording.sentences import say

_ANSWERS = {"yes", "no", "true", "false"}
_FLAGS = {*_ANSWERS, "none", "low", "high"}
_INTERVAL = re.compile(r"\((-?[\d.]+|-inf), ?(-?[\d.]+|inf)\]", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_LONG_DECIMAL = re.compile(r"-?\d+\.\d{8,}")  # such as a third, in a number that is used as a level


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _interval(level: str) -> str | None:
    """A band as R's or pandas' `cut` names it, in words."""
    if not (found := _INTERVAL.fullmatch(level)):
        return None
    low, high = found.groups()
    ends = "up_to" if low.lower() == "-inf" else "over" if high.lower() == "inf" else "between"
    return say(f"phrases.band.{ends}", low=low, high=high).lower()


def _beside_its_label(variable: Variable) -> Variable:
    return variable if needs_its_unit(variable) else replace(variable, unit=None)


class LevelNames(OutcomeNames):
    def label(self, column: str | None) -> str:
        """None is the model's own prediction."""
        if column is None:
            if self.yes_or_no:
                return say("phrases.outcome.predicted_chance", outcome=self.quantity)
            return say("phrases.outcome.predicted", outcome=self.measured_label)  # under an exposure, a count
        return label_of(self.results.variables[column])

    def columns(self, columns: Iterable[str], most: int = 6) -> str:
        return listed([self.column(column) for column in columns], min(most, self.most_names))

    def labels(self, columns: Iterable[str], most: int = 6) -> str:
        return listed([self.label(column) for column in columns], min(most, self.most_names))

    def set_off(self, column: str) -> str:
        """A label of several words would run into its neighbours, as in 'sex and mother is a smoker'."""
        label = self.label(column)
        return quote(label) if len(label.split()) > 2 else label

    def after_colon(self, columns: Sequence[str]) -> str:
        return listed([self.set_off(column) for column in columns], len(columns))

    def level(self, column: str, value: float | str | None) -> str:
        """A level or a value, for where its variable is named beside it."""
        variable = self.results.variables[column]
        if value is None or (not isinstance(value, str) and math.isnan(value)):
            return say("phrases.level.blank")
        if not isinstance(value, str):
            return variable.labels.get(f"{value:g}") or show.level(
                value, _beside_its_label(variable), exact=True
            )
        if value == BLANK:
            return say("phrases.level.blank")
        if variable.kind == "date" and _NUMBER.fullmatch(value):  # a few dates, taken as groups
            return show.level(float(value), variable, exact=True)
        if value in ("True", "False") and value not in variable.labels:
            return say(f"phrases.level.{value.lower()}")
        if variable.kind == "number" and value not in variable.labels and _LONG_DECIMAL.fullmatch(value):
            return show.level(float(value), variable, unit=False, exact=True)
        return variable.labels.get(value) or _interval(value) or spaced(value)

    def values(self, values: Mapping[str, float | str], most: int) -> str:
        """'age = 40 and region = north'."""
        pairs = [
            say("phrases.level.coded", label=self.label(column), level=self.level(column, value))
            for column, value in values.items()
        ]
        return listed(pairs, most)

    def is_coded(self, column: str, level: str | None) -> bool:
        """Whether the levels mean nothing without their variable's name, as 1, B, yes and high do."""
        variable = self.results.variables[column]
        groups = [group.label for group in self.results.groups] if column == self.results.by else []
        levels = {str(level), *variable.levels, *groups} - {BLANK, *variable.labels}
        if {label.lower() for label in variable.labels.values()} & _ANSWERS:
            return True
        if any(len(each) < 3 or each.lower() in _FLAGS or not _has_letters(each) for each in levels):
            return True
        # Or they could be the levels of the other variable in the same sentence.
        answer, variables = self.results.answer, self.results.variables
        partner = answer and answer.effect.change.partner
        if not (answer and partner) or column not in (answer.variable, partner.variable):
            return False
        return bool(
            levels & variables[answer.variable].levels.keys() & variables[partner.variable].levels.keys()
        )

    def name(self, column: str, level: str | None, subject: str | None = None) -> str:
        """A level with no verb: 'Month-to-month', or 'union = 1'."""
        if level == BLANK:
            return say("phrases.level.blank_group", label=self.column(column))
        if not self.is_coded(column, level):
            return self.quoted(column, level)
        label = quote(subject) if subject else self.label(column)
        return say("phrases.level.coded", label=label, level=self.quoted(column, level))

    def where(self, column: str, level: float | str | None, subject: str | None = None) -> str:
        """'for Month-to-month', 'where union is 1' or 'at 40 years'."""
        if isinstance(level, float | int):
            return say("phrases.where.value", value=self.level(column, level))
        if not self.is_coded(column, level):
            return say("phrases.where.named", level=self.name(column, level))
        return self.where_it_is(column, level, subject)

    def where_it_is(self, column: str, level: float | str | None, subject: str | None = None) -> str:
        """With the variable's name whatever its levels, for a sentence that has two variables."""
        shown = self.level(column, level) if isinstance(level, float | int) else self.quoted(column, level)
        return say(
            "phrases.where.coded", label=quote(subject) if subject else self.column(column), level=shown
        )

    def among(self, column: str, level: str | None, subject: str | None = None) -> str:
        """'looking only at north', to open a sentence about another variable."""
        if not self.is_coded(column, level):
            return say("phrases.where.among_named", level=self.name(column, level))
        return say("phrases.where.among", rows=self.rows, where=self.where_it_is(column, level, subject))

    def quoted(self, column: str, level: str | None) -> str:
        """A level inside a sentence. A number needs no marks, unless it is one among names."""
        text = self.level(column, level)
        named = any(_has_letters(each) for each in self.results.variables[column].levels if each != BLANK)
        is_number = any(map(str.isdigit, text)) and not _has_letters(text) and not named
        return text if level in (None, BLANK) or is_number else quote(text)

    def sides(self, change: Change) -> dict[str, str]:
        """The blanks {ours} and {theirs}: where the level is, and where its reference is."""
        column = change.variable
        theirs = self.where(column, change.reference, change.subject)
        if self.is_coded(column, change.level) and self.is_coded(column, change.reference):
            theirs = say("phrases.where.coded_again", level=self.quoted(column, change.reference))
        return {"ours": self.where(column, change.level, change.subject), "theirs": theirs}

    def pair(self, change: Change) -> dict[str, str]:
        """The blanks {first} and {second}: the names of the level and of its reference."""
        first, second = (
            self.name(change.variable, at, change.subject) for at in (change.level, change.reference)
        )
        return {"first": first, "second": second}

    def both(self, change: Change) -> str:
        """What follows 'between'. Two codes are 'the two groups', under a heading that names their column."""
        if self.is_flag(change):
            return say("phrases.level.both")
        first, last = self.pair(change).values()
        return say("phrases.list.two", first=first, last=last)

    def is_flag(self, change: Change) -> bool:
        column = change.variable
        return self.is_coded(column, change.level) and len(self.results.variables[column].levels) <= 2

    def group(self, column: str, group: PlainGroup) -> str:
        """A level or a band, as the name of a row."""
        if group.level is not None:
            return self.level(column, group.level)
        variable = _beside_its_label(self.results.variables[column])
        if group.low == group.high:
            value = show.level(group.high, variable, exact=True)
            return variable.labels.get(f"{group.high:g}", value)
        low = show.level(group.low, variable, unit=math.isnan(group.high), exact=True)
        high = show.level(group.high, variable, exact=True)
        if math.isnan(group.low):
            return say("phrases.band.up_to", high=high)
        if math.isnan(group.high):
            return say("phrases.band.over", low=low)
        return say("phrases.band.between", low=low, high=high)
