"""Try the cures for a pattern, simplest first, and chain those that work into one suggested model."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from reportgen.analysis.study import Study
from reportgen.diagnosis.patterns import MIN_DF, Finding
from reportgen.diagnosis.respecifications import Respecification, respecifications_for
from reportgen.formulas.evaluation import blank
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import Formula, variables_of
from reportgen.messages import Message
from reportgen.models.model import FittedModel
from reportgen.results import Accuracy, Cure, PatternName
from reportgen.spec.yaml_text import as_yaml

TOLERANCE = 1.02  # a cure may predict this much worse and still be worth having
FEW_COEFFICIENTS = 7
WORTH_MANY = 0.97  # a cure that adds more must cut the held-out error to this
NUDGE = 0.9  # a fan that keeps this much of its ratio has only slipped under the threshold
CLEAR_GAIN = 0.9  # worth a step in a chain, even if it brings another pattern to light
MAX_STEPS = 3
MAX_TRIED = 9
ORDER: tuple[PatternName, ...] = ("clusters", "curve", "fan")


def try_cures(
    study: Study, formula: Formula, pattern: PatternName
) -> tuple[list[Cure], Respecification | None]:
    """Those that were tried, up to the first that works."""
    tried: dict[Formula, Cure] = {}
    start, aim = Respecification((), formula), pattern
    for _ in range(2 if pattern == "fan" else MAX_STEPS):
        if not (finding := study.findings(start.formula).main.get(aim)):
            break
        onward: list[Respecification] = []
        for change in _next_steps(
            study, start, finding, allow_wide=start.formula == formula or pattern == "clusters"
        ):
            if change.formula in (formula, *tried):
                continue
            tried[change.formula] = cure = _judge(study, formula, change, (pattern,))
            if cure.works or len(tried) == MAX_TRIED:
                return list(tried.values()), change if cure.works else None
            if _moves_on(study, start.formula, change.formula, finding):
                onward.append(change)
            if onward and change.formula.outcome == start.formula.outcome:
                break  # this fault is mended, and richer forms of the same cure would not mend the next
        if not onward:
            break
        # The log that closes a fan can leave a bend, which then spoils its predictions.
        aim = "curve" if pattern == "fan" else pattern
        start = min(onward, key=lambda each: _trouble(study, each.formula))
    return list(tried.values()), None


def _next_steps(
    study: Study, start: Respecification, finding: Finding, allow_wide: bool
) -> Iterator[Respecification]:
    known_first = {*study.formula.inputs, *(study.plan.considered or ()), None}
    if study.plan.spec.randomised and finding.variable not in known_first:
        return  # an unused column of a trial may be one of its results
    if fitted := study.search.refit(start.formula):
        for change in map(start.then, respecifications_for(finding, fitted, study.variables, study.unused)):
            if _is_fit(study, fitted.model, change.formula) and (
                allow_wide or not _is_wide(study, start.formula, change.formula)
            ):
                yield change


def suggest(study: Study, first: dict[PatternName, Respecification]) -> tuple[Cure, Respecification] | None:
    """One cure after another, as long as each helps."""
    if not first:
        return None

    def left(change: Respecification) -> int:
        return len(study.findings(change.formula).main)

    def helps(more: Respecification, pattern: PatternName) -> bool:
        if pattern != "clusters" and _is_wide(study, chain.formula, more.formula):
            return False
        before, after = _accuracy(study, chain.formula), _accuracy(study, more.formula)
        closer = bool(before and after and after.rmse < CLEAR_GAIN * before.rmse)
        return left(more) < left(chain) + closer

    starts = (first[pattern] for pattern in ORDER if pattern in first)
    chain = min(starts, key=lambda change: (left(change), _rank(study, change.formula)))
    for pattern in ORDER * 2:
        if pattern in study.findings(chain.formula).main:
            more = try_cures(study, chain.formula, pattern)[1]
            if more and helps(more, pattern):
                chain = chain.then(more)
    return _judge(study, study.formula, chain, ORDER), chain


def _trouble(study: Study, formula: Formula) -> float:
    """The shares of squared error left to explain, a little for a fan, and the log of the held-out error."""
    findings, accuracy = study.findings(formula), _accuracy(study, formula)
    fan = 0.1 * (1 - 1 / findings.main["fan"].strength) if "fan" in findings.main else 0
    error = math.log(accuracy.rmse) if accuracy and accuracy.rmse else 0
    return sum(each.strength for each in findings.structure) + fan + error


def _is_fit(study: Study, before: FittedModel, formula: Formula) -> bool:
    """Whether the formula can be judged, and still tells the focus apart from the rest."""
    fitted = study.search.refit(formula)
    if not fitted or fitted.model.df_residual < MIN_DF:
        return False
    focus = study.plan.focus
    return not focus or _entangled(fitted.model, focus) <= _entangled(before, focus)


def _entangled(model: FittedModel, focus: str) -> int:
    own, kept = set(model.design.columns_of(focus)), model.kept
    return sum(not own.isdisjoint([column, *kept[mix != 0]]) for column, mix in model.aliases.items())


def _moves_on(study: Study, formula: Formula, changed: Formula, finding: Finding) -> bool:
    """Whether a step mends this finding, so that it is worth keeping while another column is mended."""
    after = study.findings(changed)
    if finding.pattern == "fan":
        return "fan" not in after.main and "curve" in after.main
    left = [each for each in after.structure if each.pattern == finding.pattern]
    same = [each for each in left if {each.variable, each.partner} == {finding.variable, finding.partner}]
    # A change of scale is worth keeping even if it only takes out most of the bend.
    eased = changed.outcome != formula.outcome and all(each.strength < finding.strength / 2 for each in same)
    affordable = finding.pattern == "clusters" or not _is_wide(study, formula, changed)
    return bool(left) and (eased or not same) and affordable and _is_sound(study, formula, changed)


def _is_sound(study: Study, formula: Formula, changed: Formula) -> bool:
    """It predicts no worse, earns its coefficients, and opens no fan by a change of scale."""
    if changed.outcome != formula.outcome:
        old, new = (study.findings(each).main.get("fan") for each in (formula, changed))
        if new and (not old or new.strength > old.strength):
            return False
    before, after = _accuracy(study, formula), _accuracy(study, changed)
    if before is None or after is None:
        return before is None
    if _is_wide(study, formula, changed):
        return after.rmse <= WORTH_MANY * before.rmse
    # A log often wins on most rows and loses on the few largest.
    return after.rmse <= TOLERANCE * before.rmse or (
        after.mean_miss <= before.mean_miss and after.rmse <= 1.25 * before.rmse
    )


def _is_wide(study: Study, formula: Formula, changed: Formula) -> bool:
    return _rank(study, changed) - _rank(study, formula) > FEW_COEFFICIENTS


def _rank(study: Study, formula: Formula) -> int:
    fitted = study.search.refit(formula)
    return fitted.model.rank if fitted else 0


def _accuracy(study: Study, formula: Formula) -> Accuracy | None:
    held = study.held_out(formula, study.search)
    return held.accuracy if held else None


def _judge(
    study: Study, formula: Formula, change: Respecification, patterns: tuple[PatternName, ...]
) -> Cure:
    after = study.findings(change.formula)
    # A cure that adds a column draws another sample of a large table, so it must clear with room.
    same_sample = study.fit.complete and set(change.formula.predictors) == set(study.formula.predictors)
    redrawn = len(study.search.rows) < study.fit.profile.n and not same_sample
    eases = not any(pattern in after.main for pattern in patterns)
    clears = eases and not (redrawn and any(pattern in after.near for pattern in patterns))
    old, new = study.findings(formula).main.get("fan"), after.spread
    nudged = patterns == ("fan",) and old and new and new.strength > NUDGE * old.strength
    return Cure(
        steps=change.steps,
        formula=str(change.formula),
        spec_lines=spec_lines(study, change.formula),
        clears=clears and not nudged,
        eases=eases,
        works=clears and not nudged and _is_sound(study, formula, change.formula),
        before=_accuracy(study, formula),
        after=_accuracy(study, change.formula),
        variables=tuple(column for column in change.formula.predictors if column not in formula.predictors),
    )


def spec_lines(study: Study, formula: Formula) -> str:
    written = as_yaml(str(_as_in_a_spec(study, formula)))
    lines = [f"formula: {written}"]
    if study.plan.spec.models:
        lines = [Message("cures.spec.model", f"  - formula: {written}", formula=written)]
    if formula.family != study.formula.family:
        lines.append(f"family: {formula.family}")
    new = [column for column in formula.predictors if column not in study.formula.predictors]
    if gaps := [column for column in new if blank(study.fit.sample[column]).any()]:
        lines.append(
            Message("cures.spec.more_variables", "variables:") if study.plan.spec.variables else "variables:"
        )
        lines += [f"  {as_yaml(column, inline=True)}: {{missing: indicator}}" for column in gaps]
    return reduce(_one_under_another, lines)


def _as_in_a_spec(study: Study, formula: Formula) -> Formula:
    """`change` puts in its own terms, and its conditions are no columns of the file."""
    conditions = study.plan.roles.asked if study.plan.spec.change else ()
    terms = [term for term in formula.terms if not term or set(variables_of(term)) - set(conditions)]
    formula = replace(formula, terms=tuple(terms))
    for column in conditions:
        formula = formula.swapping(name(column), call("I", study.plan.derive[column]))
    return formula


def _one_under_another(first: str, second: str) -> str:
    return Message("cures.spec.lines", f"{first}\n{second}", first=first, second=second)
