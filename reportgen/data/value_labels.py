"""Comparisons with the codes of a Stata or SPSS column, which is held as its labels."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from reportgen.data.rows import Rows
from reportgen.formulas.nodes import Node, name, number, operation
from reportgen.tables import Header, label_of


def in_labels(node: Node, headers: Mapping[str, Header]) -> Node:
    """`k != -9` means the label that has the code -9, and `k > 0` the labels whose codes are positive."""
    if not node.applies("==", "!=", "in", "<", "<=", ">", ">="):
        return node
    node = node.mapped(_signed)
    for column, constant in (node.args, node.args[::-1]):
        codes = _codes_of(column, headers)
        if not codes or constant.names():
            continue
        if node.applies("==", "!=", "in"):
            labelled = _labelled(constant, codes)
            return node._replace(args=tuple(labelled if side is constant else side for side in node.args))
        if constant.kind == "number":
            return _by_size(node, column, codes)
    return node


def _signed(node: Node) -> Node:
    """The parser reads -9 as a sign and a number."""
    if node.applies("neg") and node.args[0].kind == "number":
        return number(-node.args[0].value)
    return node


def _codes_of(side: Node, headers: Mapping[str, Header]) -> Mapping[str, str]:
    if side.calls("C", "lag"):
        return _codes_of(side.args[0], headers)
    return headers[side.value].codes if side.kind == "name" else {}


def _labelled(constant: Node, codes: Mapping[str, str]) -> Node:
    if constant.kind == "list":
        return constant._replace(args=tuple(_labelled(each, codes) for each in constant.args))
    is_label = constant.kind == "text" and constant.value in codes.values()
    if constant.args or is_label or label_of(constant.value) not in codes:
        return constant
    return Node("text", codes[label_of(constant.value)])


def _by_size(comparison: Node, column: Node, codes: Mapping[str, str]) -> Node:
    numbers = np.asarray(pd.to_numeric(list(codes), errors="coerce"), float)
    if np.isnan(numbers).all():  # SPSS also has codes that are letters
        return comparison
    on_codes = tuple(name("code") if side is column else side for side in comparison.args)
    holds = Rows({"code": numbers}, np.arange(len(codes))).values(comparison._replace(args=on_codes))
    labels = [Node("text", label) for label, truth in zip(codes.values(), holds, strict=True) if truth == 1]
    return operation("in", column, Node("list", None, tuple(labels)))
