"""Match the names in a spec to columns, and make a column of each lag, change and part of a date."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from dataclasses import replace

from reportgen.data.plan import gives_labels
from reportgen.data.request import stored_kind
from reportgen.data.value_labels import in_labels
from reportgen.errors import ReportgenError, located, suggestion
from reportgen.formulas.nodes import (
    CONDITIONS,
    CROSSED,
    DATE_PARTS,
    LAGS,
    LEARNT,
    Node,
    call,
    name,
    number,
    operation,
)
from reportgen.spec.keys import KeyPath, Spec, VariableKeys
from reportgen.tables import Header, Kind, find_column, sort_labels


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
                raise ReportgenError(f"'{spelled}' holds text, or has `type: category`, and must be {kind}.")
        return column

    def variables(self) -> dict[str, VariableKeys]:
        found = {}
        for spelled, keys in self.spec.variables.items():
            # The reader leaves out an unused column that it cannot read.
            if column := find_column(spelled, self.headers):
                found[column] = _in_codes(keys)
            elif not find_column(spelled, self.spec.ignore):
                raise ReportgenError(
                    f"{self.spec.origin.place('variables', spelled)}: there is no column '{spelled}' that "
                    f"can be read. {suggestion(spelled, self.headers)} If the file has it, its cells may "
                    "mix numbers and text: add 'type: category'."
                )
        return found

    def ignored(self) -> frozenset[str]:
        """A slip for a derived column's name is refused here, and one for a file's by the reader."""
        for spelled in self.spec.ignore:
            if difflib.get_close_matches(spelled, self.derive, 1, 0.8):
                self.role(("ignore",), spelled, False)
        return frozenset(filter(None, (find_column(spelled, self.headers) for spelled in self.spec.ignore)))

    def considered(self) -> frozenset[str] | None:
        if self.spec.consider is None:
            return None
        return frozenset(self.role(("consider",), spelled, False) for spelled in self.spec.consider)

    def define(self, column: str, node: Node) -> None:
        keys = self.spec.variables.get(find_column(column, self.spec.variables) or "")
        if keys and keys.order and keys.type == "number":
            kind: Kind = keys.type
        elif gives_labels(node, self.headers):
            kind = "category"
        else:
            kind = (stored_kind(keys) if keys else None) or "number"
        header = Header(kind)
        if kind == "category":
            codes = self.headers[node.value].codes if node.kind == "name" else {}
            header = Header(kind, codes=codes, levels=self._levels(node))
        self.derive[column], self.headers[column] = node, header

    def condition(self, node: Node) -> str:
        """The 0/1 column that is made of it, and named as it is written."""
        if node.kind == "name":
            node = operation("==", node, number(1))
        node = self.expression(node)
        if not node.applies(*CONDITIONS) or not node.names():
            raise ReportgenError(f"'{node}' is not a condition. Write a comparison, such as year >= 2024.")
        self.define(str(node), node)
        return str(node)

    def _levels(self, node: Node) -> tuple[str, ...]:
        """All the labels that an expression can give, or none if they are not known."""
        if node.kind == "name":
            return self.headers[node.value].levels
        if node.calls("where"):
            if_true, if_false = map(self._levels, node.args[1:])
            return tuple(sort_labels({*if_true, *if_false})) if if_true and if_false else ()
        return (node.value,) if node.kind == "text" else ()

    def absorbed(self, node: Node) -> str:
        """The column that a term after the bar means. One is made for a pair, such as region^year."""
        columns = tuple(dict.fromkeys(_crossed_columns(self.terms(node))))
        if len(columns) == 1:
            return columns[0]
        crossed = "^".join(str(name(column)) for column in columns)
        self.derive[crossed] = call(CROSSED, *map(name, columns))
        self.headers[crossed] = Header("category")
        return crossed

    def expression(self, node: Node) -> Node:
        node = node.substitute(lambda spelled: name(self.column(spelled)))
        for part in node.walk():
            self._check_dates(part)
        return node.mapped(lambda part: in_labels(part, self.headers)).mapped(self._with_lag)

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


def _crossed_columns(node: Node) -> list[str]:
    if node.applies("**", ":"):
        return [column for side in node.args for column in _crossed_columns(side)]
    if node.calls("C"):
        return _crossed_columns(node.args[0])
    if node.kind != "name":
        raise ReportgenError(
            f"after '|' come plain columns, or pairs such as region^year, and '{node}' is neither. "
            "Make a column with 'derive'."
        )
    return [node.value]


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
