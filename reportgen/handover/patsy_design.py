"""A design as patsy describes one, which gives statsmodels its column names and its way to predict.

patsy would run a formula's text as Python. It is given factors that interpret their own expressions instead.
"""

from __future__ import annotations

import itertools
import keyword
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import patsy

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.design.matrix import Design, DesignColumn
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import blank
from reportgen.formulas.nodes import LAGS, Node, call, name
from reportgen.formulas.terms import Term
from reportgen.tables import Column, Request, read_table


def patsy_name(node: Node) -> str:
    """As patsy would write it, such as I(x ** 2) or Q("lot area")."""

    def written(column: str) -> Node:
        if column.isidentifier() and not keyword.iskeyword(column):
            return name(column)
        return call("Q", Node("text", column))

    text = str(node.substitute(written))
    try:
        return patsy.EvalFactor(text).name()  # this only spaces the tokens
    except (patsy.PatsyError, AssertionError):  # a label with both kinds of quote
        return text


def frame_of(rows: Rows, plan: Plan) -> pd.DataFrame:
    """Indexed by each row's number in the data."""
    columns = dict(rows.columns)
    for column, values in rows.columns.items():
        if column in plan.headers and plan.headers[column].kind == "date":
            columns[column] = pd.to_datetime(values, unit="D")
    return pd.DataFrame(columns, index=pd.Index(rows.numbers, name="row"))


@dataclass(frozen=True, eq=False)
class _Factor:
    """patsy's protocol for a factor. Each column of a curve's basis is one, since any may be left out."""

    node: Node
    basis_column: int | None
    design: Design
    plan: Plan
    origin = None

    def name(self) -> str:
        if self.basis_column is None:
            return patsy_name(self.node)
        return f"{patsy_name(self.node)}[{self.basis_column}]"

    def eval(self, state: object, data: Any) -> Column:
        frame = pd.DataFrame(data)
        rows = Rows({c: self._column(c, frame) for c in self.node.names()}, np.arange(1, len(frame) + 1))
        coding = self.design.coding
        values = coding.values(self.node, rows, strict=False)
        gaps = {column: blank(values) for column, values in rows.columns.items()}
        if self.node in coding.levels:
            # Only a blank may lack a level. This names any other that the model has not seen.
            coding.values(self.node, rows.where(~np.any(list(gaps.values()), axis=0)))
            return pd.Categorical.from_codes(values, coding.levels[self.node])
        if self.basis_column is not None:
            values = values[:, self.basis_column]
        for column, missing in gaps.items():
            if call("missing", name(column)) not in self.design.formula.factors:
                values = np.where(missing, np.nan, values)
        return values

    def _column(self, column: str, frame: pd.DataFrame) -> Column:
        """A derived column is taken as given, or else worked out."""
        derived = self.plan.derive.get(column)
        if column in frame:
            return _typed(frame[column], self.plan)
        if derived is None or derived.calls(*LAGS) or column in derived.names():
            raise ReportgenError(f"the new data has no column '{column}'.")
        sources = {source: self._column(source, frame) for source in derived.names()}
        return Rows(sources, np.arange(1, len(frame) + 1)).evaluator().column(derived)


def _typed(values: pd.Series, plan: Plan) -> Column:
    column = str(values.name)
    types = {column: plan.headers[column].kind}
    table = read_table(Request(None, used=(column,), types=types, every_row=True), values.to_frame())
    return table.columns[column]


class _Term(patsy.Term):
    def __init__(self, factors: Sequence[_Factor], term: Term) -> None:
        super().__init__(factors)
        self.written = ":".join(map(patsy_name, term)) or "Intercept"

    def name(self) -> str:
        return self.written


def design_info(design: Design, kept: Sequence[int], plan: Plan) -> patsy.DesignInfo:
    """Of the kept columns, in the report's order."""
    levels = design.coding.levels
    factors: dict[tuple[Node, int | None], _Factor] = {}

    def factor_of(node: Node, at: int | None) -> _Factor:
        key = (node, None if node in levels else at)
        return factors.setdefault(key, _Factor(*key, design, plan))

    names: list[str] = []
    codings: OrderedDict[_Term, list[patsy.SubtermInfo]] = OrderedDict()
    for term, group in itertools.groupby(kept, lambda i: _term_of(design.columns[i], design)):
        subterms = []
        for block in _blocks([design.columns[i] for i in group], design):
            own = [factor_of(node, at) for node, at in block[0]]
            contrasts = {}
            for place, factor in enumerate(own):
                if factor.node in levels:
                    contrasts[factor] = _contrast(factor.node, block, place, design)
            subterms.append(patsy.SubtermInfo(own, contrasts, len(block)))
            for i in range(len(block)):
                pieces = [f.name() + (contrasts[f].column_suffixes[i] if f in contrasts else "") for f in own]
                names.append(":".join(pieces) or "Intercept")
        codings[_Term([factor for subterm in subterms for factor in subterm.factors], term)] = subterms
    return patsy.DesignInfo(names, {factor: _factor_info(factor) for factor in factors.values()}, codings)


def _term_of(column: DesignColumn, design: Design) -> Term:
    """The first term that holds the column's factors. Some of `a:b`'s columns may be of b alone."""
    own = {factor for factor, _ in column}
    return next(term for term in design.formula.terms if own <= set(term))


def _blocks(columns: list[DesignColumn], design: Design) -> list[list[DesignColumn]]:
    """A category's dummies stay together, for pairwise tests. patsy would cross the others' in full."""
    if all(len(column) == 1 and column[0][0] in design.coding.levels for column in columns):
        return [columns]
    return [[column] for column in columns]


def _contrast(node: Node, block: list[DesignColumn], place: int, design: Design) -> patsy.ContrastMatrix:
    """patsy marks a level with `T.` where it is set against a reference."""
    levels = design.coding.levels[node]
    first = block[0]
    of_reference = tuple((factor, 0 if factor == node else at) for factor, at in first)
    mark = "" if of_reference in design.columns else "T."
    chosen = [column[place][1] or 0 for column in block]
    return patsy.ContrastMatrix(np.eye(len(levels))[:, chosen], [f"[{mark}{levels[at]}]" for at in chosen])


def _factor_info(factor: _Factor) -> patsy.FactorInfo:
    if levels := factor.design.coding.levels.get(factor.node):
        return patsy.FactorInfo(factor, "categorical", {}, categories=levels)
    return patsy.FactorInfo(factor, "numerical", {}, num_columns=1)
