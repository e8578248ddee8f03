"""The spec, with every name matched to a column and every formula expanded to its terms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from reportgen.data.roles import Errors, Roles, Weights
from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import CONDITIONS, LAGS, Node
from reportgen.formulas.terms import Formula, variables_of
from reportgen.spec.keys import Spec, VariableKeys
from reportgen.tables import Header

_NO_KEYS = VariableKeys.model_construct()
Crossing = frozenset[Node]  # expressions whose levels, taken together, make cells


@dataclass(frozen=True)
class Plan:
    spec: Spec
    headers: Mapping[str, Header]  # of the file's columns and the derived ones
    derive: Mapping[str, Node]
    filter: Node | None
    variables: Mapping[str, VariableKeys]
    roles: Roles
    ignored: frozenset[str] = frozenset()
    considered: frozenset[str] | None = None  # the only unused columns to try as controls
    formulas: tuple[Formula, ...] = ()
    names: tuple[str | None, ...] = ()
    places: tuple[str, ...] = ()
    primary: int = 0
    further: tuple[Plan, ...] = ()  # one for each of the spec's `outcomes`
    is_further: bool = False
    references: Mapping[str, str] = field(
        default_factory=dict
    )  # an earlier build's, kept where they still occur
    group: str | None = None  # the one value of `by` whose rows are read
    # Levels whose outcome never varies, so that no chance or rate can be estimated: (factor, level).
    uninformative: tuple[tuple[Node, str], ...] = ()
    always_yes: tuple[tuple[Node, str], ...] = ()  # those of them where it is not zero
    rate_per: float = 1.0  # the round amount of exposure in which rates are given
    # What a private report leaves out. A cell is known by the hash of its levels.
    small_cells: frozenset[tuple[Crossing, int]] = frozenset()

    @property
    def formula(self) -> Formula:
        return self.formulas[self.primary]

    @property
    def place(self) -> str:
        return self.places[self.primary]

    @property
    def focus(self) -> str | None:
        return next(iter(self.roles.asked), None)

    @property
    def weights(self) -> Weights:
        return self.roles.weights

    @property
    def errors(self) -> Errors:
        return self.roles.errors

    @property
    def factors(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(factor for formula in self.formulas for factor in formula.factors))

    @property
    def outcomes(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(formula.outcome for formula in self.formulas))

    @property
    def absorbed(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for formula in self.formulas for column in formula.absorbed))

    @property
    def model_columns(self) -> tuple[str, ...]:
        inputs = (column for formula in self.formulas for column in formula.inputs)
        return tuple(dict.fromkeys([*variables_of(self.outcomes), *inputs]))

    @property
    def lags(self) -> list[str]:
        """The derived columns that read another row."""
        return [column for column, node in self.derive.items() if node.calls(*LAGS)]

    @property
    def used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.model_columns, *self.roles.columns]))

    @property
    def named(self) -> set[str]:
        """Every column that the spec computes with."""
        return self.sources((*self.used, *(self.filter.names() if self.filter else ())))

    def variable(self, column: str) -> VariableKeys:
        return self.variables.get(column, _NO_KEYS)

    def states_reference(self, column: str) -> bool:
        """Under `variables`, or in the formula."""
        options = [factor.option("reference") for factor in self.formula.factors_of(column)]
        return any(each is not None for each in (self.variable(column).reference, *options))

    def in_file_order(self, columns: Iterable[str]) -> list[str]:
        """An order that neither the columns' names nor their places in a formula can change."""
        wanted = set(columns)
        return [column for column in self.headers if column in wanted]

    def with_errors(self, errors: Errors) -> Plan:
        return replace(self, roles=replace(self.roles, errors=errors))

    def sources(self, columns: Iterable[str], through_lags: bool = True) -> set[str]:
        """These columns and all that they are derived from."""
        found = set(columns)
        for derived, node in reversed(list(self.derive.items())):
            if derived in found and (through_lags or not node.calls(*LAGS)):
                found.update(node.names())
        return found

    def is_category(self, factor: Node) -> bool:
        return is_condition(factor) or gives_labels(factor, self.headers)


def is_condition(factor: Node) -> bool:
    return factor.calls("I") and factor.args[0].applies(*CONDITIONS)


def gives_labels(node: Node, headers: Mapping[str, Header]) -> bool:
    if node.kind == "name":
        return headers[node.value].kind == "category"
    if node.calls(*LAGS):
        return node.calls("lag") and gives_labels(node.args[0], headers)
    return is_category(no_rows(node, headers).evaluator().column(node))


def no_rows(node: Node, headers: Mapping[str, Header]) -> Rows:
    """Empty columns of the right types, to learn an expression's type before any data is at hand."""
    text = pd.Categorical([], categories=["no", "yes"])  # labels that also pass as numbers
    columns = {c: text if headers[c].kind == "category" else np.empty(0) for c in node.names()}
    return Rows(columns, np.empty(0, int))
