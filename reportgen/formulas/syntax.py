"""Text -> a syntax tree. Python's own parser will not do: it has no `~`, `:`, `class` or `MS.Zoning`."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from reportgen.errors import ReportgenError
from reportgen.formulas import functions
from reportgen.formulas.nodes import BINDING, CONDITIONS, LEARNT, Node, keyword, name, number, operation

MAX_LENGTH = 100_000
MAX_DEPTH = 40
MAX_TOKENS = 20_000

_WORD = r"""[^\s+\-−–*/^:~()\[\]{},;=<>!&|%#@\\"'`“”‘’]"""
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!{_WORD}))
      | (?P<text>"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’)
      | (?P<quoted>`[^`]+`)
      | (?P<sign>%in%|%%|\*\*|//|&&|\|\||[=!<>]=|[-−–+*/^:~()\[\],=<>!&|%])
      | (?P<word>{_WORD}+)
      | (?P<other>\S))""",
    re.VERBOSE,
)
_SAME = {"^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%in%": "in", "%%": "%"}
_SAME |= {"−": "-", "–": "-"}
_TRUTH = {"True": 1, "TRUE": 1, "False": 0, "FALSE": 0}


class _Token(NamedTuple):
    kind: str
    text: str


def parse_formula(text: str) -> tuple[Node, Node]:
    """The outcome and the right-hand side."""
    parser = _Parser(text)
    if _Token("sign", "~") not in parser.tokens:
        raise ReportgenError(
            f"'{text[:80]}' has no '~'. Write the formula as: outcome ~ predictor + predictor"
        )
    outcome = parser.expression()
    parser.expect("~")
    return _numbers_as_names(outcome, deep=False), parser.terms()


def parse_terms(text: str) -> Node:
    return _Parser(text).terms()


def _numbers_as_names(node: Node, deep: bool = True) -> Node:
    """A term that is just a number, other than 0 and 1, can only be a column such as 2020."""
    if deep and node.applies("+", "or"):
        return node._replace(args=tuple(map(_numbers_as_names, node.args)))
    return name(str(node)) if node.kind == "number" and node.value not in (0, 1) else node


def parse_expression(text: str) -> Node:
    """An expression of `filter` or `derive`, whose value in a row depends on that row alone."""
    node = _Parser(text).rest()
    for part in node.walk():
        if part.calls(*LEARNT):
            raise ReportgenError(f"{part.value}() depends on which rows are used. Put it in the formula.")
    return node


def _tokens(text: str) -> list[_Token]:
    if len(text) > MAX_LENGTH:
        raise ReportgenError(f"the expression is past the limit of {MAX_LENGTH:,} characters.")
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text.strip()):
        kind = match.lastgroup or ""
        found = match[kind]
        if kind == "sign" or found in ("and", "or", "not", "in"):
            tokens.append(_Token("sign", _SAME.get(found, found)))
        elif tokens and {kind, tokens[-1].kind} in ({"word"}, {"word", "number"}):
            tokens[-1] = _Token("word", f"{tokens[-1].text} {found}")  # a name with spaces
        else:
            tokens.append(_Token(kind, found))
    if len(tokens) > MAX_TOKENS:
        raise ReportgenError(f"the expression is past the limit of {MAX_TOKENS:,} names, numbers and signs.")
    return [*tokens, _Token("end", "")]


def _refuse_random_effect(bracketed: Node) -> None:
    """lme4's (1 | g) and (x || g). Read as a bar with no brackets, they would fit another model."""
    if not bracketed.applies("or") or any(side.applies(*CONDITIONS) for side in bracketed.args):
        return
    varying, groups = bracketed.args[0], bracketed.args[-1]
    group = next(iter(groups.names()), "GROUP")  # of nested groups, the outermost
    advice = (
        f"Remove it, and add 'errors: {{cluster: {group}}}' to allow for linked rows. To compare only "
        f"within each group, end the formula with '| {name(group)}', with no brackets, or add "
        f"C({name(group)}) to a logistic model."
    )
    if varying.names():
        advice += f" For a slope in each group, write {name(varying.names()[0])} * C({name(group)})."
    raise ReportgenError(
        f"({varying} | {groups}) is a random effect, and there are no mixed models. {advice}"
    )


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.at, self.depth = text.strip(), _tokens(text), 0, 0
        self.among_terms = False  # right of the '~' and in no function, where '|' does not mean 'or'

    def sees(self, sign: str, ahead: int = 0) -> bool:
        return self.tokens[self.at + ahead] == ("sign", sign)

    def take(self, sign: str) -> bool:
        found = self.sees(sign)
        self.at += found
        return found

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(f"'{sign}'")

    def unexpected(self, wanted: str) -> ReportgenError:
        kind, found = self.tokens[self.at]
        hint = "Put a name that holds signs or brackets in backticks: `price (USD)`."
        if found == "=":
            hint = "To compare two values, write ==."
        elif kind == "end" or found in "\"'`":
            hint = "Check the brackets and quotes. In YAML, ' #' starts a comment unless the value is quoted."
        found = "the end" if kind == "end" else f"'{found[:40]}'"
        return ReportgenError(f"in '{self.text[:120]}', expected {wanted} and found {found}. {hint}")

    def rest(self) -> Node:
        node = self.expression()
        if self.tokens[self.at].kind != "end":
            raise self.unexpected("a sign such as +")
        return node

    def terms(self) -> Node:
        self.among_terms = True
        return _numbers_as_names(self.rest())

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ReportgenError(
                f"the expression is nested past the limit of {MAX_DEPTH} levels. Use 'derive'."
            )

    def expression(self, tighter_than: int = 0) -> Node:
        outer = self.depth
        self.deeper()
        left, compared = self.operand(), None
        while self.tokens[self.at].kind == "sign":
            negated = self.sees("not") and self.sees("in", 1)
            sign = self.tokens[self.at + negated].text
            binding = BINDING.get("+" if sign == "-" else sign, 0)
            if binding <= tighter_than or sign == "not":
                break
            self.at += 1 + negated
            right = self.expression(binding - (sign == "**"))
            if sign == "-":
                sign, right = "+", operation("neg", right)
            if sign not in ("+", "and", "or") or not left.applies(sign):
                self.deeper()
            if binding == BINDING["<"] and compared:  # 1 < x < 5
                left = operation("and", left, operation(sign, compared, right))
            else:
                left = operation(sign, left, right)
            left = operation("not", left) if negated else left
            compared = right if binding == BINDING["<"] else None
        self.depth = outer
        return left

    def operand(self) -> Node:
        if self.take("-"):
            return operation("neg", self.expression(BINDING["neg"]))
        if self.take("+"):
            return self.expression(BINDING["neg"])
        if self.take("not"):
            return operation("not", self.expression(BINDING["not"]))
        if self.take("["):
            return Node("list", None, self.arguments("]"))
        if self.take("("):
            inner = self.arguments(")")
            if self.among_terms and len(inner) == 1:
                _refuse_random_effect(inner[0])
            return inner[0] if len(inner) == 1 else Node("list", None, inner)
        kind, text = self.tokens[self.at]
        if kind not in ("number", "text", "quoted", "word"):
            raise self.unexpected("a name or a number")
        self.at += 1
        if kind == "number":
            if not math.isfinite(float(text)):
                raise ReportgenError(f"{text[:40]} is too large a number.")
            return number(float(text))
        if kind != "word":
            return Node("text", text[1:-1]) if kind == "text" else name(text[1:-1])
        if self.take("("):
            return self.call(functions.known(text))
        return Node("dot") if text == "." else number(_TRUTH[text]) if text in _TRUTH else name(text)

    def call(self, function: str) -> Node:
        outside = self.among_terms
        self.among_terms = False
        arguments = self.arguments(")")
        self.among_terms = outside
        return functions.checked_call(function, arguments)

    def arguments(self, closing: str) -> tuple[Node, ...]:
        found = []
        while not self.take(closing):
            kind, text = self.tokens[self.at]
            if kind == "word" and self.sees("=", 1):
                self.at += 2
                found.append(keyword(text, self.expression()))
            else:
                found.append(self.expression())
            if not self.take(",") and not self.sees(closing):
                raise self.unexpected(f"'{closing}'")
        return tuple(found)
