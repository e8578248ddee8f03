"""What the outcome and the rows are called."""

from __future__ import annotations

from dataclasses import replace

from reportgen.results import Variable
from reportgen.wording import numbers as show
from reportgen.wording.phrases.facts import Facts
from reportgen.wording.phrases.lists import quote
from reportgen.wording.sentences import say


def needs_its_unit(variable: Variable) -> bool:
    """Not where the label has it, as "days at risk" does."""
    return bool(variable.unit) and variable.unit not in variable.label.split()


def label_of(variable: Variable) -> str:
    """For inside a sentence, where a bare name would be misread, as in 'the gap by stamped'."""
    return quote(variable.label) if variable.bare else variable.label


class OutcomeNames(Facts):
    def column(self, column: str | None) -> str:
        """Any label in quotes, so that it needs no article and takes a singular verb. None is the outcome."""
        return quote((self.results.variables[column] if column else self.measured).label)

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
        if needs_its_unit(per):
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
        return self.quantity if needs_its_unit(per) or not (per.bare or amount == 1) else self.outcome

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
