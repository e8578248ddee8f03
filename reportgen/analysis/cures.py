"""Try the cures for a pattern, simplest first, and chain those that work into one suggested model."""

from __future__ import annotations

import math

from reportgen.analysis.patterns import MIN_DF, Finding
from reportgen.analysis.patterns.remedies import Remedy, remedies_for
from reportgen.analysis.study import Study
from reportgen.fitting.estimate import Estimate
from reportgen.formulas.evaluation import blank
from reportgen.formulas.terms import Formula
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


def try_cures(study: Study, formula: Formula, pattern: PatternName) -> tuple[list[Cure], Remedy | None]:
    """Those that were tried, up to the first that works."""
    tried: dict[Formula, Cure] = {}
    start, aim = Remedy((), formula), pattern
    for _ in range(2 if pattern == "fan" else MAX_STEPS):
        finding, trial = study.findings(start.formula).main.get(aim), study.search.trial(start.formula)
        if not finding or not trial:
            break
        onward: list[Remedy] = []
        for remedy in map(start.then, remedies_for(finding, trial, study.variables)):
            if remedy.formula in (formula, *tried) or not _is_fit(study, trial.model, remedy.formula):
                continue
            if start.steps and pattern != "clusters" and _is_wide(study, start.formula, remedy.formula):
                continue
            tried[remedy.formula] = cure = _judge(study, formula, remedy, (pattern,))
            if cure.works:
                return list(tried.values()), remedy
            if len(tried) == MAX_TRIED:
                return list(tried.values()), None
            if _moves_on(study, start.formula, remedy.formula, finding):
                onward.append(remedy)
            if onward and remedy.formula.outcome == start.formula.outcome:
                break  # this fault is mended, and richer forms of the same cure would not mend the next
        if not onward:
            break
        # The log that closes a fan can leave a bend, which then spoils its predictions.
        aim = "curve" if pattern == "fan" else pattern
        start = min(onward, key=lambda each: _trouble(study, each.formula))
    return list(tried.values()), None


def suggest(study: Study, first: dict[PatternName, Remedy]) -> tuple[Cure, Remedy] | None:
    """One cure after another, as long as each helps."""
    if not first:
        return None

    def left(remedy: Remedy) -> int:
        return len(study.findings(remedy.formula).main)

    def helps(more: Remedy, pattern: PatternName) -> bool:
        if pattern != "clusters" and _is_wide(study, chain.formula, more.formula):
            return False
        before, after = _accuracy(study, chain.formula), _accuracy(study, more.formula)
        closer = bool(before and after and after.rmse < CLEAR_GAIN * before.rmse)
        return left(more) < left(chain) + closer

    starts = (first[pattern] for pattern in ORDER if pattern in first)
    chain = min(starts, key=lambda remedy: (left(remedy), _rank(study, remedy.formula)))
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


def _is_fit(study: Study, before: Estimate, formula: Formula) -> bool:
    """Whether the formula can be judged, and still tells the focus apart from the rest."""
    trial = study.search.trial(formula)
    if not trial or trial.model.df_residual < MIN_DF:
        return False
    focus = study.plan.focus
    return not focus or _entangled(trial.model, focus) <= _entangled(before, focus)


def _entangled(model: Estimate, focus: str) -> int:
    own, kept = set(model.design.columns_of(focus)), model.solution.kept
    return sum(
        not own.isdisjoint([column, *kept[mix != 0]]) for column, mix in model.solution.aliases.items()
    )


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
    trial = study.search.trial(formula)
    return trial.model.rank if trial else 0


def _accuracy(study: Study, formula: Formula) -> Accuracy | None:
    held = study.search.held_out(formula)
    return held.accuracy if held else None


def _judge(study: Study, formula: Formula, remedy: Remedy, patterns: tuple[PatternName, ...]) -> Cure:
    after = study.findings(remedy.formula)
    # A cure that adds a column draws another sample of a large table, so it must clear with room.
    same_sample = study.fit.complete and set(remedy.formula.predictors) == set(study.formula.predictors)
    redrawn = len(study.search.rows) < study.fit.survey.n and not same_sample
    eases = not any(pattern in after.main for pattern in patterns)
    clears = eases and not (redrawn and any(pattern in after.near for pattern in patterns))
    old, new = study.findings(formula).main.get("fan"), after.spread
    nudged = patterns == ("fan",) and old and new and new.strength > NUDGE * old.strength
    return Cure(
        description=remedy.description,
        formula=str(remedy.formula),
        spec_lines=_spec_lines(study, remedy.formula),
        clears=clears and not nudged,
        eases=eases,
        works=clears and not nudged and _is_sound(study, formula, remedy.formula),
        before=_accuracy(study, formula),
        after=_accuracy(study, remedy.formula),
    )


def _spec_lines(study: Study, formula: Formula) -> str:
    written = as_yaml(str(formula))
    lines = [
        f"  - name: Suggested\n    formula: {written}" if study.plan.spec.models else f"formula: {written}"
    ]
    new = [column for column in formula.predictors if column not in study.formula.predictors]
    if gaps := [column for column in new if blank(study.fit.sample[column]).any()]:
        lines.append("variables:" + "  # add to those that the spec has" * bool(study.plan.spec.variables))
        lines += [f"  {as_yaml(column, inline=True)}: {{missing: indicator}}" for column in gaps]
    return "\n".join(lines)
