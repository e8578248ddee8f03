"""Whether the other scale, or a cure for a pattern, gives another answer."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.probability import fitting_family
from reportgen.checks.refits import Refit, Way
from reportgen.diagnosis.log_or_level import both_scales
from reportgen.formulas.terms import Formula, Term, variables_of
from reportgen.results import Harm
from reportgen.spec.yaml_text import as_yaml
from reportgen.verdict import thresholds
from reportgen.verdict.rule import gravity


def check(context: Context) -> Finding | None:
    refits = [
        each for each in map(context.refitter.refit, _ways(context)) if each and _is_possible(context, each)
    ]
    context.tried.extend(refits)
    findings = [_judged(context, refit) for refit in refits]
    worst = max(findings, key=lambda finding: gravity(finding.harm), default=None)
    if worst and worst.harm != "none":
        return worst
    return _clear_on_the_better_scale(context)


def _is_possible(context: Context, refit: Refit) -> bool:
    """A model of amounts can have a small group fall by more than all it had, and is then no rival."""
    percent = refit.after.percent
    return not (context.study.in_percent and percent and percent.estimate <= -1)


def _ways(context: Context) -> list[Way]:
    study, formula = context.study, context.study.formula
    ways: dict[Formula, Way] = {}
    pair = both_scales(study)
    # Whether two gaps differ in amount, and whether in percent, are two questions.
    is_gap = not study.plan.spec.change and any(answer.change.partner for answer in context.answers)
    if not (fitting_family(study) or isinstance(pair, str) or is_gap):
        level, log = pair
        other, variant = (log, "log") if formula == level else (level, "level")
        if _is_worth_trying(context, other):
            ways[other] = Way("scale", variant=variant, formula=other)
    for pattern, cure in context.cures.items():
        # An unused column is for the check on what was left out.
        if set(cure.predictors) <= set(formula.predictors):
            ways.setdefault(cure, Way("cure", variant=pattern, formula=cure))
    earlier = {refit.formula for refit in context.tried}
    return [way for way in ways.values() if way.formula not in earlier]


def _is_worth_trying(context: Context, other: Formula) -> bool:
    """A scale that fits worse is no evidence against the answer."""
    found = context.model.log_vs_level
    if context.model.other_scale_fits_better or other in context.cures.values():
        return True
    return bool(found and found.recommendation == "either") or _fans_along_focus(context)


def _fans_along_focus(context: Context) -> bool:
    """A change in the typical case, which a log gives, need not then be one in the average."""
    study = context.study
    fan = study.findings(study.formula).main.get("fan")
    return bool(
        context.model.logged
        and fan
        and context.answers
        and fan.variable == context.answers[0].change.variable
    )


def _judged(context: Context, refit: Refit) -> Finding:
    kind = "reverses" if refit.move.reverses else "changes"
    harm: Harm = refit.harm
    if not refit.move.reverses and not _asks_the_same(context.study, refit):
        harm = "care" if harm == "unsafe" else "none"
    if refit.kind == "scale" and harm != "none" and not context.model.other_scale_fits_better:
        if _fans_along_focus(context):
            kind, harm = "typical", "care"
        elif not refit.move.changes_conclusion:
            harm = "noted"
    return Finding("other_models", kind, harm, refit=refit, spec_lines=context.lines_for(refit))


def _asks_the_same(study: Study, refit: Refit) -> bool:
    """Another scale, or a curve in the focus, weighs the rows differently: a slightly different question."""
    own, other, focus = study.formula, refit.formula, refit.after.change.variable
    if (own.outcome, own.family) != (other.outcome, other.family):
        return False
    return _terms_with(own, focus) == _terms_with(other, focus)


def _terms_with(formula: Formula, column: str) -> list[Term]:
    return [term for term in formula.terms if column in variables_of(term)]


def _clear_on_the_better_scale(context: Context) -> Finding | None:
    """On the wrong scale, a few large rows can drown a link that is plain in all the others."""
    found = context.model.log_vs_level
    if not found or not context.answers or context.answers[0].direction:
        return None
    if not context.model.other_scale_fits_better:
        return None
    forms = [form for form in found.forms if form.name.startswith(str(found.recommendation))]
    best = min(forms, key=lambda form: form.aic)
    focus = context.answers[0].change.variable
    effect = next((each for each in best.effects if each.change.variable == focus), None)
    if not effect or not effect.p_value < thresholds.SIGNIFICANT or not effect.direction:
        return None
    lines = f"formula: {as_yaml(best.formula)}" + ("" if best.coverage else "\nfamily: poisson")
    return Finding(
        "other_models", f"clear_in_{found.recommendation}", "care", effects=(effect,), spec_lines=lines
    )
