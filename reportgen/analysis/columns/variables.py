"""Each variable's label, unit, range and typical value, and readable names for terms."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

import numpy as np

from reportgen.data.exposure import exposure_column
from reportgen.data.levels import Levels, present, shown_order
from reportgen.data.moments import Moments
from reportgen.design.matrix import Design
from reportgen.formulas.evaluation import blank, find_level, is_category
from reportgen.formulas.nodes import CONDITIONS, CROSSED, DATE_PARTS, Node, name
from reportgen.formulas.terms import variables_of
from reportgen.messages import Message, spaced
from reportgen.models.fit import Fit
from reportgen.results import BLANK, SMALLEST_GROUP, Exposure, Trials, Variable
from reportgen.results.editing import coarse
from reportgen.tables import as_flag, label_of

_WORDED = ("log", "log10", "log2", "log1p", "sqrt", "center", "standardize", "scale", "missing", "diff")
_UNSEEN = ("bs", "poly", "C", "I")  # functions that a label does not mention
_POWERS = {2: "squared", 3: "cubed"}
_ANY_DATE = ("date", "day", "week", "month", "time", "period")  # 'month of date' says no more than 'month'

EITHER_WAY = ("or", "not", "non", "vs", "whether")  # a label with one of these names both outcomes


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


def product(labels: Iterable[str]) -> str:
    return reduce(_times, labels)


def _times(first: str, second: str) -> str:
    return Message("labels.product", f"{first} × {second}", first=first, second=second)


def _crossed(first: str, second: str) -> str:
    return Message("labels.crossed", f"{first} × {second}", first=first, second=second)


def _level(level: str) -> str:
    if level == BLANK:
        return Message("phrases.level.blank")
    if level in ("True", "False"):
        return Message(f"phrases.level.{level.lower()}")
    return spaced(level)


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

    def _given_label(self, column: str) -> str | None:
        plan = self.fit.plan
        if plan.spec.change and column == plan.roles.after:
            return plan.spec.change.label
        return plan.variable(column).label or plan.headers[column].label

    def label(self, column: str) -> str:
        plan = self.fit.plan
        if given := self._given_label(column):
            return given
        if column == plan.roles.after:
            return Message("rollout.the_change")
        if plan.spec.change and column in plan.roles.asked:
            return Message(
                "labels.change.group" if column == plan.roles.asked[0] else "labels.change.period", column
            )
        derived = plan.derive.get(column)
        if derived and (str(derived) == column or derived.calls(CROSSED)):
            return self.words(derived)
        return spaced(column)

    def notation(self, node: Node) -> str:
        """As a formula has it, with labels for names. It is the same in every language."""
        while node.calls(*_UNSEEN):
            node = node.args[0]
        if node.kind == "name":
            return self.label(node.value)[:]
        return str(node.substitute(lambda column: Node("text", self.label(column)))).replace('"', "")

    def words(self, node: Node) -> str:
        """The label of an expression."""
        if node.kind == "name":
            return self.label(node.value)
        if node.calls(*_UNSEEN):
            return self.words(node.args[0])
        if node.calls(CROSSED):
            return reduce(_crossed, map(self.words, node.args))
        notation = self.notation(node)
        inner = self.words(node.args[0]) if node.args else ""
        if node.calls("diff") and node.args[0].calls("log"):
            return Message("labels.growth", notation, label=self.words(node.args[0].args[0]))
        if node.calls(*_WORDED):
            return Message(f"labels.function.{node.value}", notation, label=inner)
        if node.calls(*DATE_PARTS):
            part = Message(f"labels.part.{node.value}", node.value)
            if inner.lower() in _ANY_DATE:
                return part
            return Message("labels.date_part", notation, part=part, label=inner)
        if node.calls("lag"):
            return Message("labels.lag", notation, label=inner, count=int(node.args[1].value))
        if node.applies("**") and node.args[0].kind != "operation" and node.args[1].value in _POWERS:
            return Message(f"labels.{_POWERS[node.args[1].value]}", notation, label=inner)
        return notation

    def level_label(self, factor: Node, level: str) -> str:
        shown = self[factor.names()[0]].labels.get(level) or _level(level)
        return Message("labels.level", f"{factor}[{level}]", label=self.words(factor), level=shown)

    def term_label(self, design: Design, index: int) -> str:
        pieces = []
        for factor, at in design.columns[index]:
            if level := design.level(factor, at):
                pieces.append(self.level_label(factor, level))
            elif at is None:
                pieces.append(self.words(factor))
            else:
                pieces.append(Message("labels.curve_part", label=self.words(factor), number=at + 1))
        return product(pieces) if pieces else Message("labels.intercept")

    def in_order(self, column: str, levels: Iterable[str]) -> list[str]:
        """As a reader expects them. The model keeps its own order, which says what the reference is."""
        return shown_order(list(levels), self.fit.plan.variable(column).order)

    def _named(self, column: str) -> Variable:
        plan = self.fit.plan
        node = plan.derive.get(column)
        source = (
            node.args[0].value
            if node and node.calls("lag", "diff") and node.args[0].kind == "name"
            else column
        )
        unit = plan.variable(column).unit or plan.variable(source).unit or plan.headers[source].unit
        return Variable(
            name=column,
            label=self.label(column),
            unit=unit,
            kind=plan.headers[column].kind,
            labels=self._level_labels(column),
            bare=self._is_bare(column),
        )

    def _level_labels(self, column: str) -> dict[str, str]:
        plan = self.fit.plan
        if plan.spec.change and not plan.roles.after and column in plan.roles.asked:
            if column == plan.roles.asked[0]:
                return {"0": Message("labels.change.comparison"), "1": Message("labels.change.affected")}
            return {"0": Message("labels.change.before"), "1": Message("labels.change.after")}
        labels = plan.variable(column).labels
        derived = plan.derive.get(column)
        if not labels and derived and derived.applies(*CONDITIONS) and column != plan.roles.after:
            return {"0": Message("phrases.level.false", "false"), "1": Message("phrases.level.true", "true")}
        if plan.headers[column].kind == "number" and (truths := as_flag(labels)):  # a condition is 0 or 1
            return {str(int(truth)): label for truth, label in zip(truths, labels.values(), strict=True)}
        return dict(labels)

    def _is_bare(self, column: str) -> bool:
        return not self._given_label(column) and not isinstance(self.label(column), Message)

    def _described(self, column: str) -> Variable:
        profile, values, found = self.fit.profile, self.fit.sample[column], self._named(column)
        if is_category(values):
            levels = self._shown(profile.levels.get(name(column)) or values.value_counts().to_dict())
            labels = {find_level(code, list(levels)) or code: label for code, label in found.labels.items()}
            typical = max(levels, key=levels.__getitem__, default="")
            levels = {level: levels[level] for level in self.in_order(column, levels)}
            return replace(found, typical=typical, levels=levels, labels=labels)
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
        """Of an outcome with labels, the one that counts as yes: 'status being poor'."""
        labels = self.fit.plan.variable(column).labels
        given = labels.get(find_level(level, list(labels)) or level)
        if given and as_flag([given]) is None:
            return given
        label, shown = self.label(column), given or spaced(level)
        parts = set(label.casefold().split()) if self._given_label(column) else set()
        is_said = shown.casefold() in parts and parts.isdisjoint(EITHER_WAY)
        if is_said or shown.casefold() in (label.casefold(), "event"):  # which would only repeat it
            return label
        return Message("labels.event", f"{label} = {shown}", label=label, level=shown)

    def _outcome(self, node: Node) -> Variable:
        plan, moments = self.fit.plan, self.fit.profile.moments[node]
        values = self.fit.sample.values(node)
        if plan.formula.has_trials:
            node = plan.formula.written_outcome
        label = self.words(node)
        found = Variable(str(node), label, unit=None, kind="number", bare=not isinstance(label, Message))
        if node.kind == "name":
            found = self._named(node.value)
            found = found if found.kind == "date" else replace(found, kind="number")
        elif node.applies("==") and [side.kind for side in node.args] in (
            ["name", "text"],
            ["name", "number"],
        ):
            label = self._counted_label(node.args[0].value, label_of(node.args[1].value))
            found = replace(found, label=label, bare=False)
        found = self._with_figures(found, values, moments)
        overall = self.fit.overall
        if overall and plan.formula.has_trials:  # it describes a single trial, which is a yes or a no
            trials = Trials(str(plan.weights.column), round(overall.weight), round(overall.total))
            return replace(found, kind="share", unit=None, mean=overall.mean, low=0, high=1, trials=trials)
        if overall and plan.weights.kind == "survey":  # the population's, not the respondents'
            found = replace(found, mean=overall.total / overall.weight)
        if overall and plan.formula.is_rate:
            exposure = Exposure(exposure_column(plan.formula), plan.rate_per, overall.mean)
            found = replace(found, exposure=exposure)
        if (moments.low, moments.high) != (0, 1) or not moments.whole or plan.formula.traits.counts:
            return found
        event = found.labels.get("1")
        if event and as_flag([event]) is None:  # "yes" does not say what happened
            found = replace(found, label=event, bare=False)
        return replace(found, kind="share", unit=None)
