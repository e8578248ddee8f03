"""Each variable's label, unit, range and typical value, and readable names for terms."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.data.exposure import exposure_column
from reportgen.data.levels import Levels, present
from reportgen.data.moments import Moments
from reportgen.design.matrix import Design
from reportgen.formulas.evaluation import blank, find_level, is_category
from reportgen.formulas.nodes import DATE_PARTS, Node, name
from reportgen.formulas.terms import variables_of
from reportgen.models.fit import Fit
from reportgen.results import SMALLEST_GROUP, Exposure, Variable
from reportgen.results.editing import coarse
from reportgen.tables import label_of

_WORDS = {"log": "log of {}", "log10": "log10 of {}", "log2": "log2 of {}", "sqrt": "square root of {}"}
_WORDS |= {"center": "{} (centred)", "standardize": "{} (standardised)", "scale": "{} (standardised)"}
_WORDS |= {"bs": "{}", "poly": "{}", "C": "{}", "I": "{}", "missing": "{} is blank"}
_WORDS |= {"log1p": "log of 1 + {}", "diff": "change in {}"}


def quotable(value: float, values: np.ndarray, sd: float, to_whole: Callable[[float], int] = round) -> float:
    """One of the values, rounded unless ten rows share it or it is one of only two."""
    low, high = np.nanmin(values), np.nanmax(values)
    if np.sum(values == value) >= SMALLEST_GROUP or not np.any((low < values) & (values < high)):
        return float(value)
    rounded = coarse(float(value), sd, to_whole)
    if rounded < low:
        return coarse(float(value), sd, math.ceil)
    if rounded > high:
        return coarse(float(value), sd, math.floor)
    return rounded


class Variables(dict[str, Variable]):
    """Each is described on first use.

    Of a column outside the models, only the name and unit are passed on.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        sides = [node for f in fit.plan.formulas for node in (f.outcome, *f.factors, *f.offsets)]
        self.modelled = set(variables_of(sides))
        self.outcome = self._outcome(fit.primary.formula.level)

    def __missing__(self, column: str) -> Variable:
        self[column] = self._described(column) if column in self.modelled else self._named(column)
        return self[column]

    def label(self, column: str) -> str:
        plan = self.fit.plan
        if given := plan.variable(column).label or plan.headers[column].label:
            return given
        if (derived := plan.derive.get(column)) and str(derived) == column:
            return self.words(derived)
        return column if " " in column else re.sub(r"(?<=\w)(_+|\.(?!\d))(?=\w)", " ", column)

    def words(self, node: Node) -> str:
        if node.kind == "name":
            return self.label(node.value)
        if node.calls(*_WORDS):
            return _WORDS[node.value].format(self.words(node.args[0]))
        if node.calls(*DATE_PARTS):
            return self._date_part(node)
        if node.calls("lag"):
            periods = int(node.args[1].value)
            return (
                f"{self.words(node.args[0])} {'one period' if periods == 1 else f'{periods} periods'} before"
            )
        if node.applies("**") and node.args[0].kind != "operation" and node.args[1].value in (2, 3):
            return f"{self.words(node.args[0])} {'squared' if node.args[1].value == 2 else 'cubed'}"
        return str(node.substitute(lambda column: Node("text", self.label(column)))).replace('"', "")

    def _date_part(self, node: Node) -> str:
        dated = self.words(node.args[0])
        plain = dated.lower() in ("date", "day", "week", "month", "time", "period")
        return node.value if plain else f"{node.value} of {dated}"

    def term_label(self, design: Design, index: int) -> str:
        pieces = []
        for factor, at in design.columns[index]:
            if level := design.level(factor, at):
                pieces.append(f"{self.words(factor)}: {self[factor.names()[0]].labels.get(level, level)}")
            else:
                pieces.append(self.words(factor) + ("" if at is None else f": curve part {at + 1}"))
        return " × ".join(pieces) or "Intercept"

    def _named(self, column: str) -> Variable:
        plan = self.fit.plan
        node = plan.derive.get(column)
        source = (
            node.args[0].value
            if node and node.calls("lag", "diff") and node.args[0].kind == "name"
            else column
        )
        unit = plan.variable(column).unit or plan.variable(source).unit or plan.headers[source].unit
        labels = dict(plan.variable(column).labels)
        return Variable(
            name=column, label=self.label(column), unit=unit, kind=plan.headers[column].kind, labels=labels
        )

    def _described(self, column: str) -> Variable:
        profile, values, found = self.fit.profile, self.fit.sample[column], self._named(column)
        if is_category(values):
            levels = self._shown(profile.levels.get(name(column)) or values.value_counts().to_dict())
            labels = {find_level(code, list(levels)) or code: label for code, label in found.labels.items()}
            return replace(
                found, typical=max(levels, key=levels.__getitem__, default=""), levels=levels, labels=labels
            )
        found = self._with_figures(found, values, profile.moments.get(name(column)))
        coded = [f for f in self.fit.plan.factors if f.calls("C") and f.args[0] == name(column)]
        if coded and (levels := self._shown(profile.levels.get(coded[0], {}))):
            # A number used as a category is typically its commonest value, not its median.
            numbers = (label for label in levels if label[-1].isdigit())
            return replace(
                found, typical=float(max(numbers, key=levels.__getitem__, default="nan")), levels=levels
            )
        keys = self.fit.plan.variable(column)
        scored = {
            label_of(float(i)): found.labels.get(level, level) for i, level in enumerate(keys.order, start=1)
        }
        return replace(found, labels=scored or found.labels)

    def _shown(self, counted: Levels) -> dict[str, int]:
        return {label: int(counted[label]) for label in present(counted)}

    def _with_figures(self, variable: Variable, values: np.ndarray, moments: Moments | None) -> Variable:
        known, moments = np.sort(values[~blank(values)]), moments or Moments.of(values)
        if not len(known):
            return replace(variable, blanks=moments.blanks)
        median = known[(len(known) - 1) // 2]  # the lower median occurs: no home has 1.5 garages
        if len(known) >= 2 * SMALLEST_GROUP:
            inner_low = quotable(known[SMALLEST_GROUP - 1], known, moments.sd, math.ceil)
            inner_high = quotable(known[-SMALLEST_GROUP], known, moments.sd, math.floor)
            variable = replace(variable, inner_low=min(inner_low, inner_high), inner_high=inner_high)
        return replace(
            variable,
            typical=quotable(median, known, moments.sd),
            mean=moments.mean,
            sd=moments.sd,
            low=float(moments.low),
            high=float(moments.high),
            whole=not np.any(known * 2 % 1),
            blanks=moments.blanks,
        )

    def _counted_label(self, column: str, level: str) -> str:
        """Of an outcome with labels, the one that counts as yes: 'status: poor'."""
        labels = self.fit.plan.variable(column).labels
        shown = labels.get(find_level(level, list(labels)) or level, level)
        return f"{self.label(column)}: {shown}"

    def _outcome(self, node: Node) -> Variable:
        plan, moments = self.fit.plan, self.fit.profile.moments[node]
        found = Variable(name=str(node), label=self.words(node), unit=None, kind="number")
        if node.kind == "name":
            found = self._named(node.value)
            found = found if found.kind == "date" else replace(found, kind="number")
        elif node.applies("==") and [side.kind for side in node.args] == ["name", "text"]:
            found = replace(found, label=self._counted_label(node.args[0].value, node.args[1].value))
        values = self.fit.sample.values(node)
        found = self._with_figures(found, values, moments)
        overall = self.fit.overall
        if overall and plan.weights.kind == "survey":  # the population's, not the respondents'
            found = replace(found, mean=overall.total / overall.weight)
        if overall and plan.formula.is_rate:
            exposure = Exposure(exposure_column(plan.formula), plan.rate_per, overall.mean)
            found = replace(found, exposure=exposure)
        if (moments.low, moments.high) != (0, 1) or not moments.whole or plan.formula.traits.counts:
            return found
        event = found.labels.get("1") or found.label
        return replace(found, kind="share", label=event, unit=None)
