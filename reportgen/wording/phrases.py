"""The phrases that fill the blanks of a sentence: a label, a level, a difference, a range."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from reportgen.document import Number
from reportgen.messages import spaced
from reportgen.results import (
    BLANK,
    Change,
    Check,
    Effect,
    EffectDetails,
    GapDetails,
    PlainGroup,
    QuotedGaps,
    Range,
    Results,
    Variable,
)
from reportgen.wording import numbers as show
from reportgen.wording.sentences import say

THOUSANDS = Range(9, 2, math.inf)  # of percent
SMALL_GAP = 0.1  # between two chances, which rounding each of them could put out by a tenth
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


def _needs_its_unit(variable: Variable) -> bool:
    """Not where the label has it, as "days at risk" does."""
    return bool(variable.unit) and variable.unit not in variable.label.split()


def quote(text: str) -> str:
    """A phrase with marks of its own gets no more."""
    return text if "“" in text else say("phrases.level.quoted", level=text)


def label_of(variable: Variable) -> str:
    """For inside a sentence, where a bare name would be misread, as in 'the gap by stamped'."""
    return quote(variable.label) if variable.bare else variable.label


def listed(
    items: Sequence[str], most: int = 6, last: str = "two", separate: bool = False, others: str = "others"
) -> str:
    """'a, b and 3 others'. With `last` as "either", 'a, b or c'. Items to `separate` get semicolons."""
    items = list(items)
    if len(items) > most:
        items = [*items[: most - 1], say(f"phrases.list.{others}", count=len(items) - most + 1)]
    if len(items) < 2:
        return "".join(items)
    if separate or any(", " in item for item in items):
        first = reduce(lambda first, item: say("phrases.list.semicolon", first=first, last=item), items[:-1])
        return say(
            "phrases.list.semicolon_last" if last == "two" else "phrases.list.either",
            first=first,
            last=items[-1],
        )
    first = items[0]
    for item in items[1:-1]:
        first = say("phrases.list.comma", first=first, last=item)
    return say(f"phrases.list.{last}", first=first, last=items[-1])


def largest(effects: Iterable[Effect]) -> Effect:
    """The one whose rounding the others take, where they are to be compared."""
    return max(effects, key=lambda effect: abs(effect.estimate))


@dataclass(frozen=True)
class Phrases:
    results: Results
    most_names: int = 8  # in any one list; fewer where page 1 would run long

    # What the report is about

    @property
    def measured(self) -> Variable:
        return self.results.outcome

    @property
    def measured_label(self) -> str:
        return label_of(self.measured)

    @property
    def outcome(self) -> str:
        """What an effect is on: 'price', 'chance of leaving' or 'rate of claims'."""
        if self.yes_or_no:  # its label may be any part of speech: "voted", "a refund", "dead"
            return say(
                "phrases.outcome.odds" if self.in_odds else "phrases.outcome.chance", label=self.column(None)
            )
        if self.results.model.is_rate:
            return say(
                "phrases.outcome.rate", label=self.measured_label.removeprefix(say("phrases.outcome.count"))
            )
        return self.measured_label

    @property
    def the_outcome(self) -> str:
        """For the middle of a sentence: 'price', but 'the chance of leaving'."""
        if self.outcome == self.measured_label:
            return self.outcome
        return say("phrases.outcome.the", outcome=self.outcome)

    @property
    def average(self) -> str:
        """The subject of a sentence whose outcome has been named: 'the average' or 'the chance'."""
        if self.yes_or_no:
            return say("phrases.average.odds" if self.in_odds else "phrases.average.chance")
        if self.is_typical:
            return say("phrases.average.typical")
        return say("phrases.average.rate" if self.results.model.is_rate else "phrases.average.amount")

    @property
    def plain_average(self) -> str:
        """The same, before a figure that is no difference. A rate must then say per how much."""
        if self.in_odds:
            return say("phrases.average.share")
        if self.first_page_quantity == self.outcome:
            return self.average
        return say("phrases.average.of", outcome=self.first_page_quantity)

    @property
    def average_outcome(self) -> str:
        """As `average`, where the outcome has not been named."""
        if self.in_odds:  # which would take a plural verb
            return say("phrases.average.of", outcome=self.the_outcome)
        if self.outcome == self.measured_label:
            return say(
                "phrases.average.typical_of" if self.is_typical else "phrases.average.of",
                outcome=quote(self.outcome) if len(self.outcome.split()) > 2 else self.outcome,
            )
        return self.the_outcome

    @property
    def charted(self) -> str:
        """What a bar or a cell is: 'price (average)', or 'chance of leaving'."""
        if self.outcome != self.measured_label:
            return self.first_page_quantity
        if not self.is_typical and say("phrases.charted.average_word") in self.outcome.lower():
            return self.outcome
        return say(
            "phrases.charted.typical" if self.is_typical else "phrases.charted.average", outcome=self.outcome
        )

    @property
    def exposure(self) -> tuple[Variable, float] | None:
        """The column that a rate is out of, and how much of it the rate is per."""
        exposure = self.measured.exposure
        if not exposure or not exposure.variable:
            return None
        return self.results.variables[exposure.variable], exposure.amount

    @property
    def quantity(self) -> str:
        """What a plain or predicted figure is of. For a rate, it says per how much."""
        if self.in_odds:
            return say("phrases.outcome.share", label=self.column(None))
        if not self.exposure:
            return self.outcome
        per, amount = self.exposure
        names = {"label": self.measured_label, "exposure": label_of(per)}
        if _needs_its_unit(per):
            return say("phrases.rate.per_amount_of_unit", amount=show.one_step(amount, per), **names)
        if amount == 1 and show.is_known_unit(per.label):
            return say("phrases.rate.per_named", unit=show.one_step(1, replace(per, unit=per.label)), **names)
        if amount == 1:
            return say("phrases.rate.per_one", **names)
        if per.bare:
            return say("phrases.rate.per_units", amount=round(amount), **names)
        return say("phrases.rate.per_amount", amount=round(amount), **names)

    @property
    def first_page_quantity(self) -> str:
        """Without 'per' where the spec lacks the singular or unit for it. The footnote defines it."""
        if not self.exposure:
            return self.quantity
        per, amount = self.exposure
        return self.quantity if _needs_its_unit(per) or not (per.bare or amount == 1) else self.outcome

    @property
    def rate_meaning(self) -> str:
        if not self.exposure:
            return ""
        per, amount = self.exposure
        if self.first_page_quantity != self.outcome:
            return self._pooled_time(per, amount)
        names = {"label": self.column(None), "exposure": quote(per.label)}
        if amount > 1 and show.is_known_unit(per.label.split()[0].lower()):  # as in "years of follow-up"
            return say("phrases.rate.meaning_in_units", count=round(amount), **names)
        return say("phrases.rate.meaning", count=round(amount), **names)

    def _pooled_time(self, per: Variable, amount: float) -> str:
        """Of "per 100 years", where no one was followed for so long."""
        unit = per.unit or per.label.split()[0]
        if amount == 1 or amount <= per.high or unit not in say("phrases.rate.time_units").split():
            return ""
        return say("phrases.rate.pooled", amount=show.step(amount, replace(per, unit=unit)), rows=self.rows)

    @property
    def baseline(self) -> str:
        """What predictions are set against. For counts out of something, each row has its own exposure."""
        if self.exposure:
            return say("prediction.from_exposure", exposure=quote(self.exposure[0].label))
        return say("prediction.the_average")

    @property
    def rows(self) -> str:
        """Under counts, a row of the file is many of them."""
        results = self.results
        unnamed = results.style.rows == say("labels.rows")
        return (
            say("first_page.rows.cases") if unnamed and results.n != results.data.used else results.style.rows
        )

    @property
    def cases(self) -> str:
        """What is a yes or a no, one by one: the rows, or the trials in them."""
        return say("phrases.outcome.trials") if self.measured.trials else self.rows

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

    def quotes(self, *kinds: str) -> bool:
        return bool(self.quoted_gaps and self.quoted_gaps.kind in kinds)

    def check(self, name: str) -> Check | None:
        return next((check for check in self.results.checks if check.name == name), None)

    # Variables and their levels

    def label(self, column: str | None) -> str:
        """None is the model's own prediction."""
        if column is None:
            predicted = self.measured_label if self.results.model.is_rate else self.quantity  # a count
            return say(
                "phrases.outcome.predicted", outcome=predicted.removeprefix(say("phrases.outcome.article"))
            )
        return label_of(self.results.variables[column])

    def column(self, column: str | None) -> str:
        """Any label in quotes, so that it needs no article and takes a singular verb. None is the outcome."""
        return quote((self.results.variables[column] if column else self.measured).label)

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
            return variable.labels.get(f"{value:g}") or show.level(value, variable, exact=True)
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
        variable = self.results.variables[column]
        if not _needs_its_unit(variable):
            variable = replace(variable, unit=None)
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

    # Comparisons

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
        if show.is_time(variable) and change.variable == self.results.data.time:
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

    # Effects. `as_percent` overrides the model's own reading.

    def measure(self, effect: Effect, as_percent: bool | None = None) -> Range:
        return effect.measure(self.in_percent if as_percent is None else as_percent)

    def size(
        self,
        effect: Effect,
        as_percent: bool | None = None,
        *,
        end: str = "estimate",
        unit: bool = True,
        like: Effect | None = None,
    ) -> str:
        """With its sign: +$43 or +12%. It is rounded to suit its own range, or that of `like`."""
        measure = self.measure(effect, as_percent)
        known = self.measure(like or self._rounded_like(effect), as_percent)
        if measure is effect.percent:
            return show.share_within(getattr(measure, end), known)
        return show.estimate(getattr(measure, end), known, self.measured, unit)

    def _rounded_like(self, effect: Effect) -> Effect:
        """A recalculation takes the answer's own rounding, unless one of them is far more precise."""
        own = self.leading_effect
        if not own or own.change != effect.change or bool(own.percent) != bool(effect.percent):
            return effect
        margins = [self.measure(each).high - self.measure(each).low for each in (own, effect)]
        return own if effect.at is None and max(margins) < 2 * min(margins) else effect

    def span(
        self, effect: Effect, as_percent: bool | None = None, unit: bool = True, like: Effect | None = None
    ) -> str:
        """'+$30 to +$56'."""
        low = self.size(effect, as_percent, end="low", unit=False, like=like)
        high = self.size(effect, as_percent, end="high", unit=unit, like=like)
        return say("phrases.range.span", low=low, high=high)

    def sized(self, effect: Effect, as_percent: bool | None = None, like: Effect | None = None) -> str:
        """'+$43 (+$30 to +$56)'."""
        span = self.span(effect, as_percent, unit=False, like=like)
        return say("phrases.range.sized", size=self.size(effect, as_percent, like=like), span=span)

    def difference(self, effect: Effect, as_percent: bool | None = None, like: Effect | None = None) -> str:
        """'$43 higher'."""
        if times := self.times(effect, as_percent):
            return say("phrases.difference.times_higher", times=times[0])
        way = self.way(self.measure(effect, as_percent).estimate)
        return say(f"phrases.difference.{way}", size=show.unsigned(self.size(effect, as_percent, like=like)))

    def between(self, effect: Effect, as_percent: bool | None = None) -> str:
        """'between $30 and $56 higher', or 'between $8 lower and $2 higher'."""

        def end(which: str, unit: bool) -> str:
            return show.unsigned(self.size(effect, as_percent, end=which, unit=unit))

        if times := self.times(effect, as_percent):
            return say("phrases.between.times_higher", near=times[1], far=times[2])
        if not effect.direction:
            ways = f"{self.way(-1)}_or_{self.way(1)}"
            unit = self.has_short_unit
            return say(f"phrases.between.{ways}", low=end("low", unit), high=end("high", unit))
        near, far = ("low", "high") if effect.direction > 0 else ("high", "low")
        return say(f"phrases.between.{self.way(effect.direction)}", near=end(near, False), far=end(far, True))

    @property
    def has_short_unit(self) -> bool:
        """A long one is not repeated at each end of a range."""
        return len((self.measured.unit or "").split()) <= 2

    def ends(self, effect: Effect) -> dict[str, str]:
        """The blanks {near} and {far}: the sizes of the range's ends, with no direction."""
        known = self.measure(effect)
        near, far = ("low", "high") if abs(known.low) < abs(known.high) else ("high", "low")
        return {
            "near": show.unsigned(self.size(effect, end=near, unit=False)),
            "far": show.unsigned(self.size(effect, end=far)),
        }

    def times(self, effect: Effect, as_percent: bool | None = None, least: Range = THOUSANDS) -> list[str]:
        """The estimate and its ends as multiples, where as percentages they reach `least`."""
        measure = self.measure(effect, as_percent)
        if measure is not effect.percent or not (
            measure.estimate >= least.estimate and measure.low >= least.low
        ):
            return []
        return [show.trimmed(show.number(1 + end, 2)) for end in vars(measure).values()]

    def way(self, sign: float) -> str:
        if show.is_time(self.measured):
            return "later" if sign > 0 else "earlier"
        return "higher" if sign > 0 else "lower"

    @property
    def range_name(self) -> str:
        return say("phrases.range.name", confidence=self.confidence)

    @property
    def confidence(self) -> str:
        return f"{self.results.confidence * 100:g}"

    # Cells of a table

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
        if effect is None:
            return "", "", ""
        return tuple(self.cell(effect, as_percent, end=end) for end in ("estimate", "low", "high"))

    def figure(self, value: float, unit: bool = True) -> Number:
        """A value of the outcome, or a mean or a rate of it."""
        outcome, answer = self.measured, self.results.answer
        gap = answer.effect.amount if answer and self.yes_or_no else None
        is_fine = gap and (show.places_within(gap, 100) > 0 or abs(gap.estimate) < SMALL_GAP)
        if is_fine and 0.1 <= value < 0.99:
            # With a decimal, so that a reader's subtraction comes out.
            return Number(value, show.with_unit(show.number(100 * value, places=1), "%"), percent=True)
        if outcome.exposure:  # a rate has digits of its own, whatever the spread of the counts
            outcome = replace(outcome, sd=math.nan, whole=False)
        return Number(value, show.level(value, outcome, unit), percent=self.yes_or_no)

    def amount(self, size: float, unit: bool = True) -> Number:
        """A miss in the outcome's units, with digits enough to compare two."""
        return Number(size, show.gap(size, self.measured, unit=unit, digits=3), percent=self.yes_or_no)
