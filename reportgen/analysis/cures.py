"""Try the cures for a pattern, simplest first, and chain those that work into one suggested model."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.patterns import Finding
from reportgen.analysis.study import Study
from reportgen.formatting import listed
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import Node, call, keyword, name, number, operation
from reportgen.formulas.terms import Formula
from reportgen.results import PATTERNS, Cure, PatternName

TOLERANCE = 1.02  # a cure may predict this much worse and still be worth having
MAX_STEPS = 3
ORDER: tuple[PatternName, ...] = ("clusters", "curve", "fan")


@dataclass(frozen=True)
class Remedy:
    steps: tuple[str, ...]
    formula: Formula

    @property
    def description(self) -> str:
        return listed(self.steps, most=10)


def try_cures(study: Study, formula: Formula, pattern: PatternName) -> tuple[list[Cure], Remedy | None]:
    """Those that were tried, up to the first that works."""
    tried: list[tuple[Remedy, Cure]] = []

    def attempt(remedy: Remedy) -> bool:
        if remedy.formula == formula or any(remedy.formula == other.formula for other, _ in tried):
            return False
        if (findings := study.findings(remedy.formula)).judged:
            tried.append((remedy, _judge(study, formula, remedy, clears=pattern not in findings.main)))
        return findings.judged and tried[-1][1].works

    start = Remedy((), formula)
    for _ in range(MAX_STEPS):
        finding, before = study.findings(start.formula).main.get(pattern), len(tried)
        if finding is None:
            break
        for step, changed in _candidates(study, start.formula, finding):
            if attempt(remedy := Remedy((*start.steps, step), changed)):
                return [cure for _, cure in tried], remedy
        # Several columns can be at fault: keep a step that cleared this one, and go on to the next.
        moved_on = [
            remedy
            for remedy, cure in tried[before:]
            if (left := study.findings(remedy.formula).main.get(pattern))
            and (left.variable, left.partner) != (finding.variable, finding.partner)
            and _no_worse(cure)
        ]
        if pattern == "fan" or not moved_on:
            break
        start = moved_on[0]
    return [cure for _, cure in tried], None


def suggest(study: Study, first: dict[PatternName, Remedy]) -> tuple[Cure, Remedy] | None:
    """One cure after another, each judged on the model that the last left."""
    if not first:
        return None
    chain = next(first[pattern] for pattern in ORDER if pattern in first)
    for pattern in ORDER * 2:
        if pattern in study.findings(chain.formula).main and (
            more := try_cures(study, chain.formula, pattern)[1]
        ):
            chain = Remedy(chain.steps + more.steps, more.formula)
    clears = not any(pattern in study.findings(chain.formula).main for pattern in PATTERNS)
    return _judge(study, study.formula, chain, clears), chain


def _no_worse(cure: Cure) -> bool:
    before, after = cure.before, cure.after
    if before is None or after is None:
        return before is None
    return after.rmse <= TOLERANCE * before.rmse or (
        after.mean_miss <= before.mean_miss and after.rmse <= 1.25 * before.rmse
    )


def _judge(study: Study, formula: Formula, remedy: Remedy, clears: bool) -> Cure:
    before, after = (study.search.held_out(each) for each in (formula, remedy.formula))
    lines = _spec_lines(study, remedy.formula)
    cure = Cure(
        remedy.description,
        str(remedy.formula),
        lines,
        clears,
        False,
        before and before.accuracy,
        after and after.accuracy,
    )  # type: ignore[arg-type]
    return replace(cure, works=clears and _no_worse(cure))


def _yaml(text: str) -> str:
    plain = text[0].isalpha() and not any(sign in text for sign in (": ", " #", ",", "{", "}", "[", "]"))
    return text if plain else json.dumps(text, ensure_ascii=False)


def _spec_lines(study: Study, formula: Formula) -> str:
    written = str(formula)
    written = (
        written if written[0].isalpha() and ": " not in written and " #" not in written else _yaml(written)
    )
    lines = [
        f"  - name: Suggested\n    formula: {written}" if study.plan.spec.models else f"formula: {written}"
    ]
    new = [column for column in formula.predictors if column not in study.formula.predictors]
    if gaps := [column for column in new if blank(study.fit.sample[column]).any()]:
        lines += ["variables:", *(f"  {_yaml(column)}: {{missing: indicator}}" for column in gaps)]
    return "\n".join(lines)


def _candidates(study: Study, formula: Formula, finding: Finding) -> Iterator[tuple[str, Formula]]:
    label, column = study.variables.label, finding.variable
    other_scale = []
    if study.fit.twin:
        words = "the {} itself, not its log" if formula.log_base else "the log of {}"
        other_scale = [
            (words.format(study.variables.outcome.label).replace("the the", "the"), formula.other_scale())
        ]
    if finding.pattern == "fan":
        yield from other_scale
        if other_scale and not formula.log_base and (logs := loggable(study, formula)):
            yield (
                f"logs of {listed([study.variables.outcome.label, *map(label, logs)])}",
                logged(formula, logs).other_scale(),
            )
    elif column is None:
        return
    elif finding.pattern == "clusters":
        group = name(column) if is_category(study.search.rows[column]) else call("C", name(column))
        if finding.partner is None:
            yield f"{label(column)} in the model", formula.adding((group,))
        else:
            slopes = [(factor, group) for factor in _own_factors(formula, finding.partner)]
            yield (
                f"a slope of {label(finding.partner)} for each {label(column)}",
                formula.adding((group,), *slopes),
            )
    elif finding.partner:
        pairs = [
            (a, b)
            for a in _own_factors(formula, column)[:1]
            for b in _own_factors(formula, finding.partner)[:1]
        ]
        yield from other_scale
        yield f"an interaction of {label(column)} and {label(finding.partner)}", formula.adding(*pairs)
    else:
        yield from _bends(study, formula, column, other_scale)


def _bends(
    study: Study, formula: Formula, column: str, other_scale: list[tuple[str, Formula]]
) -> Iterator[tuple[str, Formula]]:
    label, plain = study.variables.label(column), name(column)
    own = _own_factors(formula, column)
    if own == [plain] and study.variables[column].low > 0 and study.variables[column].kind == "number":
        yield f"the log of {label}", formula.swapping(plain, call("log", plain))
    yield from other_scale
    if len(own) == 1 and not own[0].calls("bs", "I"):
        yield (
            f"the square of {study.variables.words(own[0])}",
            formula.adding((call("I", operation("**", own[0], number(2))),)),
        )
    distinct = len(np.unique(study.search.rows[column]))
    for df in (4, 7) if distinct > 8 else ():
        spline, smooth = call("bs", plain, keyword("df", number(df))), formula
        for factor in own:
            smooth = smooth.swapping(factor, spline)
        yield f"a {'more ' * (df > 4)}flexible curve in {label}", smooth.adding((spline,))
    if distinct <= 12 and column != study.plan.focus and own == [plain]:
        yield f"{label} as a category", formula.swapping(plain, call("C", plain))


def _own_factors(formula: Formula, column: str) -> list[Node]:
    return [factor for factor in formula.factors_of(column) if len(factor.names()) == 1]


def loggable(study: Study, formula: Formula) -> list[str]:
    """Predictors that enter as they are, are positive, and span an order of magnitude."""
    plain = [study.variables[c] for c in formula.predictors if formula.factors_of(c) == [name(c)]]
    many = [v for v in plain if v.kind == "number" and 0 < 10 * v.low <= v.high]
    return [v.name for v in many if not v.whole or v.high > 12]


def logged(formula: Formula, columns: list[str]) -> Formula:
    for column in columns:
        formula = formula.swapping(name(column), call("log", name(column)))
    return formula
