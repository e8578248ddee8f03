"""A formula's right-hand side -> its terms. patsy does the algebra, on names that are safe for it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from patsy import ModelDesc

from reportgen.errors import ReportgenError
from reportgen.families import family_named
from reportgen.families.family import Family
from reportgen.families.scales import OF_TRANSFORM, Scale
from reportgen.formulas.nodes import LOGS, Node, call, name, operation

MAX_COLUMNS = 2_000
MAX_ORDER = 6
TRANSFORMS = (*LOGS, "log1p", "sqrt")  # of an outcome, which predictions undo

Term: TypeAlias = tuple[Node, ...]  # factors that are multiplied; () is the intercept


@dataclass(frozen=True)
class Formula:
    outcome: Node
    terms: tuple[Term, ...]
    offsets: tuple[Node, ...] = ()  # terms whose coefficient is 1
    absorbed: tuple[str, ...] = ()  # columns with an effect for each level, which is not listed
    family: str = "linear"
    has_trials: bool = False  # the outcome is then successes / trials

    def __str__(self) -> str:
        written = [] if self.has_intercept else ["0"]
        written += [":".join(map(str, term)) for term in self.terms if term]
        written += [f"offset({offset})" for offset in self.offsets]
        text = f"{self.written_outcome} ~ {' + '.join(written) or '1'}"
        # A pair of columns is named as it is written: region^year.
        absorbed = [column if "^" in column else str(name(column)) for column in self.absorbed]
        return f"{text} | {' + '.join(absorbed)}" if absorbed else text

    @property
    def traits(self) -> Family:
        return family_named(self.family)

    @property
    def written_outcome(self) -> Node:
        """What a spec has left of the '~'."""
        return self.outcome.args[0] if self.has_trials else self.outcome

    @property
    def outcome_scale(self) -> Scale:
        """That of the outcome as it is written, whatever the family's link."""
        return OF_TRANSFORM[self.transform] if self.transform else Scale()

    @property
    def has_intercept(self) -> bool:
        return () in self.terms

    @property
    def transform(self) -> str | None:
        return self.outcome.value if self.traits.least_squares and self.outcome.calls(*TRANSFORMS) else None

    @property
    def level(self) -> Node:
        """The outcome in its own units."""
        return self.outcome.args[0] if self.transform else self.outcome

    @property
    def is_rate(self) -> bool:
        return self.traits.counts and bool(self.offsets)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a prediction depends on."""
        return tuple(dict.fromkeys([*self.predictors, *variables_of(self.offsets), *self.absorbed]))

    @cached_property
    def factors(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        return variables_of(self.factors)

    def factors_of(self, variable: str) -> list[Node]:
        """The ways in which the variable's value enters; its was-blank indicator is not one."""
        return [f for f in self.factors if variable in f.names() and not f.calls("missing")]

    def other_scale(self) -> Formula:
        return replace(self, outcome=self.level if self.transform else call("log", self.outcome))

    def adding(self, *terms: Term) -> Formula:
        return replace(self, terms=in_order([*self.terms, *terms]))

    def absorbing(self, column: str) -> Formula:
        """With the column's own terms giving way to an absorbed effect."""
        terms = [term for term in self.terms if variables_of(term) != (column,)]
        return replace(self, terms=in_order([(), *terms]), absorbed=(*self.absorbed, column))

    def swapping(self, old: Node, new: Node) -> Formula:
        terms = [tuple(new if factor == old else factor for factor in term) for term in self.terms]
        return replace(self, terms=in_order(terms))


def variables_of(factors: Sequence[Node]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for factor in factors for column in factor.names()))


def in_order(terms: Sequence[Term]) -> tuple[Term, ...]:
    """Each term once, in R's order: main effects, then pairs, and so on."""
    first: dict[frozenset[Node], Term] = {}
    for term in terms:
        first.setdefault(frozenset(term), term)
    return tuple(sorted(first.values(), key=len))


def expand(right: Node, others: Sequence[str], is_category: Callable[[Node], bool]) -> tuple[Term, ...]:
    """`others` are the columns that `.` stands for."""
    terms: dict[frozenset[Node], Term] = {frozenset(): ()}
    for part in right.args if right.applies("+") else (right,):
        removing, found = _signed_terms(part, _Algebra(others, is_category))
        if not removing:
            for term in found:
                terms.setdefault(frozenset(term), term)
        elif not [term for term in found if terms.pop(frozenset(term), None) or not term]:
            raise ReportgenError(
                f"'- {part.args[0]}' removes a term that is not in the model. "
                f"To subtract, write I(a - {part.args[0]})."
            )
    if not terms:
        raise ReportgenError("the formula has no terms. Name a predictor after the '~'.")
    return in_order(list(terms.values()))


def _signed_terms(part: Node, algebra: _Algebra) -> tuple[bool, list[Term]]:
    """Whether a summand removes its terms, and which they are. `+ 0` removes the intercept."""
    minus = part.applies("neg")
    part = part.args[0] if minus else part
    if part.kind == "number" and part.value in (0, 1):
        return minus == bool(part.value), [()]
    return minus, algebra.terms(part)


def too_wide(columns: str) -> ReportgenError:
    return ReportgenError(
        f"the model would have {columns} columns, past the limit of {MAX_COLUMNS:,}. "
        "Use fewer interactions, or categories with fewer levels."
    )


class _Algebra:
    def __init__(self, others: Sequence[str], is_category: Callable[[Node], bool]) -> None:
        self.others, self.is_category = others, is_category
        self.safe: dict[Node, str] = {}

    def terms(self, node: Node) -> list[Term]:
        if node.kind == "dot":
            return [(name(column),) for column in self.others]
        text, _ = self.write(node)
        factors = {safe: factor for factor, safe in self.safe.items()}
        if text in factors:
            return [(factors[text],)]
        described = ModelDesc.from_formula(f"0 + {text}").rhs_termlist
        terms = [tuple(factors[factor.code] for factor in term.factors) for term in described]
        if max(map(len, terms), default=0) > MAX_ORDER:
            raise ReportgenError(f"'{node}' is past the limit of {MAX_ORDER} variables in one interaction.")
        return terms

    def write(self, node: Node) -> tuple[str, int]:
        """The node for patsy, and the most terms that it can make."""
        if node.kind == "dot" and self.others:
            return self.write(operation("+", *map(name, self.others)))
        if node.kind in ("name", "call"):
            return self.safe.setdefault(node, f"f{len(self.safe)}"), 1
        self.refuse_arithmetic(node)
        sign = node.value
        if sign == "**":
            (text, count), power = self.write(node.args[0]), int(node.args[1].value)
            # patsy's work grows with count ** power, however few terms come of it.
            work = count ** min(power, count)
            count = sum(math.comb(count, k) for k in range(1, power + 1)) if work < 1e5 else work
            text = f"({text}) ** {power}"
        elif sign == "+":
            minus = [arg.applies("neg") for arg in node.args]
            parts = [self.write(a.args[0] if m else a) for a, m in zip(node.args, minus, strict=True)]
            if len(parts) > 200:
                raise too_wide("too many")
            text = "0" + "".join(f" {'-' if m else '+'} {p[0]}" for p, m in zip(parts, minus, strict=True))
            count = sum(part[1] for part in parts)
        else:
            (left, a), (right, b) = map(self.write, node.args)
            text, count = f"{left} {sign} {right}", {":": a * b, "*": a * b + a + b, "/": a + b}[sign]
        if count > MAX_COLUMNS:
            raise too_wide("too many")
        return f"({text})", count

    def refuse_arithmetic(self, node: Node) -> None:
        """Outside I(), these mean something else to patsy, which would drop or change a term in silence."""
        left, right = (*node.args, node, node)[:2]
        single = left.kind in ("name", "call")
        if node.kind == "text":
            raise ReportgenError(f"{node} is text. For a column of that name, write `{node.value}`.")
        if node.applies("**"):
            fine = not single and right.kind == "number" and right.value in range(1, MAX_ORDER + 1)
        elif node.applies("/"):
            fine = not single or self.is_category(left)
        else:
            fine = node.applies("+", "*", ":") and left != right
        if not fine or (not node.applies("**") and any(arg.kind == "number" for arg in node.args)):
            raise ReportgenError(f"in a formula, '{node}' is not arithmetic. Write I({node}).")
