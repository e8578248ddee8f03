"""The syntax tree, and how it is written back as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

BINDING = {"or": 1, "and": 2, "not": 3, "+": 5, "neg": 7, ":": 8, "**": 9}
BINDING |= dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in"), 4) | dict.fromkeys(
    ("*", "/", "//", "%"), 6
)
CONDITIONS = frozenset(name for name, binding in BINDING.items() if binding <= 4)
CHAINS = ("+", "and", "or")  # kept flat, so that 2,000 predictors are not 2,000 levels deep
BASES = ("bs", "poly")  # functions that make several columns
LEARNT = ("center", "standardize", "scale", *BASES)  # functions that depend on the whole column
DATE_PARTS = ("year", "month", "weekday")
LAGS = ("lag", "diff")  # functions that read another row
CROSSED = "crossed"  # the combinations of some columns; a spec writes it after the bar, as region^year
LOGS = ("log", "log10", "log2")
_BARE_NAME = re.compile(rf"[^\W\d][\w.]*|({'|'.join(DATE_PARTS + LAGS)})\(.+\)")
_RESERVED = ("and", "or", "not", "in", "True", "False", "TRUE", "FALSE")


class Node(NamedTuple):
    kind: Literal["name", "number", "text", "call", "operation", "list", "keyword", "dot", "learnt"]
    value: Any = None
    args: tuple[Node, ...] = ()

    def __str__(self) -> str:
        return _write(self)

    def walk(self) -> Iterator[Node]:
        """Every node of the tree, the innermost first."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    def names(self) -> tuple[str, ...]:
        if self.kind == "name":
            return (self.value,)
        return tuple(dict.fromkeys(node.value for node in self.walk() if node.kind == "name"))

    def substitute(self, replace: Callable[[str], Node]) -> Node:
        return self.mapped(lambda node: replace(node.value) if node.kind == "name" else node)

    def mapped(self, change: Callable[[Node], Node]) -> Node:
        """With `change` applied to every node, the innermost first."""
        return change(self._replace(args=tuple(arg.mapped(change) for arg in self.args)))

    def calls(self, *functions: str) -> bool:
        return self.kind == "call" and self.value in functions

    def applies(self, *operators: str) -> bool:
        return self.kind == "operation" and self.value in operators

    def option(self, key: str, default: Any = None) -> Any:
        return next((a.args[0].value for a in self.args if a.kind == "keyword" and a.value == key), default)


def name(column: str) -> Node:
    return Node("name", column)


def number(value: float) -> Node:
    return Node("number", float(value))


def keyword(key: str, value: Node) -> Node:
    return Node("keyword", key, (value,))


def call(function: str, *args: Node) -> Node:
    return Node("call", function, args)


def spline(column: str, df: int, replacing: Sequence[Node] = ()) -> Node:
    """In the log of the column if that is what it replaces, since a long tail would make it zigzag."""
    logs = (each for factor in replacing for each in factor.walk() if each.calls(*LOGS))
    along = next((each for each in logs if each.args == (name(column),)), name(column))
    return call("bs", along, keyword("df", number(df)))


def operation(operator: str, *args: Node) -> Node:
    if operator in CHAINS and args[0].applies(operator):
        args = (*args[0].args, *args[1:])
    return Node("operation", operator, args)


def _write(node: Node, inside: int = 0) -> str:
    """`inside` is the binding of the operation around the node."""
    kind, value, args = node
    if kind == "operation":
        text = _write_operation(node)
        return f"({text})" if BINDING[value] < inside else text
    if kind in ("call", "list"):
        listed = ", ".join(str(arg) for arg in args if arg.kind != "learnt")
        return f"[{listed}]" if kind == "list" else f"{value}({listed})"
    if kind == "name":
        return _write_name(value)
    if kind == "number":
        return repr(value).removesuffix(".0")
    if kind == "text":
        return f"'{value}'" if '"' in value else f'"{value}"'
    return f"{value}={args[0]}" if kind == "keyword" else "."


def _write_name(column: str) -> str:
    if _BARE_NAME.fullmatch(column) and column not in _RESERVED:
        return column
    return f"Q({Node('text', column)})" if "`" in column else f"`{column}`"


def _write_operation(node: Node) -> str:
    operator, binding = node.value, BINDING[node.value]
    if operator in ("neg", "not"):
        return ("-" if operator == "neg" else "not ") + _write(node.args[0], binding)
    text = _write(node.args[0], binding + (operator == "**" or operator in CONDITIONS))
    for arg in node.args[1:]:
        if operator == "+" and arg.applies("neg"):
            text += " - " + _write(arg.args[0], binding + 1)
        else:
            text += (operator if operator in (":", "**") else f" {operator} ") + _write(arg, binding + 1)
    return text
