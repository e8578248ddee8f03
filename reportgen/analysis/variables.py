"""Each variable's label, unit, range and typical value, and readable names for terms."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from reportgen.fitting.design import Design
from reportgen.fitting.fit import Fit
from reportgen.fitting.levels import present
from reportgen.fitting.moments import Moments
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import DATE_PARTS, Node, call, name
from reportgen.results import Variable

_WORDS = {"log": "log of {}", "log10": "log10 of {}", "log2": "log2 of {}", "sqrt": "square root of {}"}
_WORDS |= {"center": "{} (centred)", "standardize": "{} (standardised)", "scale": "{} (standardised)"}
_WORDS |= {"bs": "{}", "C": "{}", "I": "{}", "missing": "{} is blank"} | {p: p + " of {}" for p in DATE_PARTS}


class Variables(dict[str, Variable]):
    """Each is described on first use."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.outcome = self._outcome(fit.primary.formula.level)

    def __missing__(self, column: str) -> Variable:
        self[column] = found = self._describe(column)
        return found

    def brief(self, column: str) -> Variable:
        """For Results. Of a column outside the model, such as an identifier, no values are passed on."""
        plan = self.fit.plan
        if column in plan.model_columns or (
            column not in plan.roles.values() and column in self.fit.sample.columns
        ):
            return self[column]
        return Variable(column, self.label(column), None, plan.headers[column].kind)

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
        if node.applies("**") and node.args[0].kind != "operation" and node.args[1].value in (2, 3):
            return f"{self.words(node.args[0])} {'squared' if node.args[1].value == 2 else 'cubed'}"
        return str(node.substitute(lambda column: Node("text", self.label(column)))).replace('"', "")

    def term_label(self, design: Design, index: int) -> str:
        pieces = []
        for factor, at in design.columns[index]:
            piece = design.level(factor, at) or (at is not None and f"curve part {at + 1}")
            pieces.append(self.words(factor) + (f": {piece}" if piece else ""))
        return " × ".join(pieces) or "Intercept"

    def _describe(self, column: str) -> Variable:
        plan, survey, values = self.fit.plan, self.fit.survey, self.fit.sample[column]
        header = plan.headers[column]
        found = Variable(column, self.label(column), plan.variable(column).unit or header.unit, header.kind)
        if is_category(values):
            counted = survey.levels.get(name(column)) or values.value_counts().to_dict()
            levels = {label: int(counted[label]) for label in present(counted)}
            return replace(found, typical=max(levels, key=levels.__getitem__, default=""), levels=levels)
        found = self._with_figures(found, values, survey.moments.get(name(column)))
        coded = (
            f for f in plan.factors if f.names() == (column,) and f.calls("C") and f.args[0].kind == "name"
        )
        if counted := survey.levels.get(next(coded, call("C")), {}):
            # A number used as a category is typically its commonest value, not its median.
            levels = {label: counted[label] for label in present(counted)}
            commonest = max(
                (label for label in levels if label[-1].isdigit()), key=levels.__getitem__, default="nan"
            )
            return replace(found, typical=float(commonest), levels=levels)
        return found

    def _with_figures(self, variable: Variable, values: np.ndarray, moments: Moments | None) -> Variable:
        known = values[~blank(values)]
        moments = moments or Moments.of(values)
        if not len(known):
            return replace(variable, blanks=moments.blanks)
        # The lower median is a value that occurs: no home has 1.5 garages.
        typical = float(np.quantile(known, 0.5, method="lower"))
        figures = typical, moments.mean, moments.sd, moments.low, moments.high, not np.any(known * 2 % 1)
        return Variable(variable.name, variable.label, variable.unit, variable.kind, *figures, moments.blanks)

    def _outcome(self, node: Node) -> Variable:
        plan, sample = self.fit.plan, self.fit.sample
        found = Variable(str(node), self.words(node), None, "number")
        if node.kind == "name":
            unit = plan.variable(node.value).unit or plan.headers[node.value].unit
            kind = "date" if plan.headers[node.value].kind == "date" else "number"
            found = Variable(node.value, self.label(node.value), unit, kind)  # type: ignore[arg-type]
        values = sample.values(node)
        found = self._with_figures(found, values, self.fit.survey.moments[node])
        if (found.low, found.high) != (0, 1) or np.any(values % 1):
            return found
        return replace(found, kind="share", label=f"chance of {found.label}", unit=None)
