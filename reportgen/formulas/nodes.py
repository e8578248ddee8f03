"""The syntax tree, and how it is written back as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

BINDING = {"or": 1, "and": 2, "not": 3, "+": 5, "neg": 7, ":": 8, "**": 9}
BINDING |= dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in"), 4) | dict.fromkeys(
    ("*", "/", "//", "%"), 6
)
CONDITIONS = frozenset(name for name, binding in BINDING.items() if binding <= 4)
CHAINS = ("+", "and", "or")  # kept flat, so that 2,000 predictors are not 2,000 levels deep
LEARNT = ("center", "standardize", "scale", "bs")  # functions that depend on the whole column
DATE_PARTS = ("year", "month", "weekday")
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
        if self.kind == "name":
            return replace(self.value)
        return self._replace(args=tuple(arg.substitute(replace) for arg in self.args))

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


def operation(operator: str, *args: Node) -> Node:
    if operator in CHAINS and args[0].applies(operator):
        args = (*args[0].args, *args[1:])
    return Node("operation", operator, args)


def _write(node: Node, inside: int = 0) -> str:
    kind, value, args = node
    if kind == "name":
        bare = (
            re.fullmatch(rf"[^\W\d][\w.]*|({'|'.join(DATE_PARTS)})\(.+\)", value) and value not in _RESERVED
        )
        return value if bare else f"Q({Node('text', value)})" if "`" in value else f"`{value}`"
    if kind == "number":
        return repr(value).removesuffix(".0")
    if kind == "text":
        return f"'{value}'" if '"' in value else f'"{value}"'
    if kind == "keyword":
        return f"{value}={args[0]}"
    if kind in ("call", "list"):
        listed = ", ".join(str(arg) for arg in args if arg.kind != "learnt")
        return f"[{listed}]" if kind == "list" else f"{value}({listed})"
    if kind == "dot":
        return "."
    binding = BINDING[value]
    if value in ("neg", "not"):
        text = ("-" if value == "neg" else "not ") + _write(args[0], binding)
    else:
        text = _write(args[0], binding + (value == "**" or value in CONDITIONS))
        for arg in args[1:]:
            minus = value == "+" and arg.applies("neg")
            sign = " - " if minus else value if value in (":", "**") else f" {value} "
            text += sign + _write(arg.args[0] if minus else arg, binding + 1)
    return f"({text})" if binding < inside else text
