"""Match the names in a spec to columns, and make a column of each lag, change and part of a date."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from dataclasses import replace

from reportgen.data.plan import gives_labels
from reportgen.data.request import stored_kind
from reportgen.errors import ReportgenError, located, suggestion
from reportgen.formulas.nodes import CONDITIONS, DATE_PARTS, LAGS, LEARNT, Node, call, name
from reportgen.spec.keys import KeyPath, Spec, VariableKeys
from reportgen.tables import Header, Kind, find_column, label_of


class Resolver:
    def __init__(self, spec: Spec, file_headers: Mapping[str, Header]) -> None:
        self.spec, self.headers = spec, dict(file_headers)
        self.derive: dict[str, Node] = {}
        for spelled, keys in spec.variables.items():
            if keys.order and keys.type == "number" and (column := find_column(spelled, self.headers)):
                self.headers[column] = replace(self.headers[column], kind="number")

    def column(self, spelled: str) -> str:
        if (found := spelled if spelled in self.headers else find_column(spelled, self.headers)) is None:
            raise ReportgenError(f"there is no column '{spelled}'. {suggestion(spelled, self.headers)}")
        return found

    def role(self, keys: KeyPath, spelled: str, numeric: bool) -> str:
        with located(self.spec.origin.place(*keys)):
            if self.headers[column := self.column(spelled)].kind == "category" and numeric:
                kind = "a number or a date" if keys[-1] == "time" else "a number"
                raise ReportgenError(f"'{spelled}' holds text, and must be {kind}.")
        return column

    def variables(self) -> dict[str, VariableKeys]:
        return {self.role(("variables", c), c, False): _in_codes(k) for c, k in self.spec.variables.items()}

    def ignored(self) -> frozenset[str]:
        """A column that is not there needs no ignoring, unless its name is a slip for one that is."""
        for spelled in self.spec.ignore:
            if difflib.get_close_matches(spelled, self.headers, 1, 0.8):
                self.role(("ignore",), spelled, False)
        return frozenset(filter(None, (find_column(spelled, self.headers) for spelled in self.spec.ignore)))

    def define(self, column: str, node: Node) -> None:
        keys = self.spec.variables.get(find_column(column, self.spec.variables) or "")
        if keys and keys.order and keys.type == "number":
            kind: Kind = keys.type
        elif gives_labels(node, self.headers):
            kind = "category"
        else:
            kind = (stored_kind(keys) if keys else None) or "number"
        self.derive[column], self.headers[column] = node, Header(kind)

    def expression(self, node: Node) -> Node:
        node = node.substitute(lambda spelled: name(self.column(spelled)))
        for part in node.walk():
            self._check_dates(part)
        return node.mapped(self._with_labels).mapped(self._with_lag)

    def terms(self, node: Node) -> Node:
        """month(sold) is a variable in its own right: it has levels or a step, and a typical value."""
        return self.expression(node).mapped(
            lambda part: (
                self._own_column(part) if part.calls(*DATE_PARTS) and part.args[0].kind == "name" else part
            )
        )

    def _own_column(self, node: Node) -> Node:
        self.define(str(node), node)
        return name(str(node))

    def _with_lag(self, node: Node) -> Node:
        if not node.calls(*LAGS):
            return node
        if any(part.calls(*LEARNT) for part in node.walk()):
            raise ReportgenError(f"in '{node}', put {node.value}() innermost.")
        if node.calls("lag"):  # the lag of a log is the log of the lag, whose effect is then per 10%
            periods = node.args[1]
            if not periods.value:
                return node.args[0]
            return node.args[0].substitute(
                lambda column: self._own_column(call("lag", name(column), periods))
            )
        return self._own_column(node)

    def _with_labels(self, node: Node) -> Node:
        """In a Stata or SPSS file, `k != 9` means the label that has the code 9."""
        if not node.applies("==", "!=", "in"):
            return node
        codes = next((self.headers[side.value].codes for side in node.args if side.kind == "name"), {})

        def labelled(part: Node) -> Node:
            known = part.kind == "number" and label_of(part.value) in codes
            return Node("text", codes[label_of(part.value)]) if known else part

        return node.mapped(labelled)

    def _check_dates(self, node: Node) -> None:
        if node.calls(*DATE_PARTS) and all(self.headers[column].kind != "date" for column in node.names()):
            raise ReportgenError(f"{node} needs a date. If it is one, give it 'type: date'.")
        if not node.applies(*CONDITIONS) or node.applies("and", "or", "not"):
            return
        dates = [
            side for side in node.args if side.kind == "name" and self.headers[side.value].kind == "date"
        ]
        constants = [part for side in node.args if not side.names() for part in side.walk()]
        if dates and any(part.kind == "number" for part in constants):
            raise ReportgenError(
                f"'{node}' compares a date with a number. "
                'Put a date in quotes, as "2024-01-31", or use year().'
            )


def _in_codes(keys: VariableKeys) -> VariableKeys:
    """A level may be named by its label, wherever a key names one."""
    codes: dict[str | None, str] = {label: code for code, label in keys.labels.items()}
    return keys.model_copy(
        update={
            "reference": codes.get(keys.reference, keys.reference),
            "compare": codes.get(keys.compare, keys.compare),
            "order": tuple(codes.get(level, level) for level in keys.order),
        }
    )
