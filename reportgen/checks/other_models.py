"""Whether a scale or a cure that fits better gives another answer."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.checks.sensitivity.refits import Harm, Refit, gravest
from reportgen.formulas.terms import variables_of
from reportgen.phrasing.grammar import capital
from reportgen.results import Check
from reportgen.spec.yaml_text import as_yaml


def check(analysis: Analysis) -> Check | None:
    if not analysis.asks_one_thing:
        return None
    harm, refit = gravest((_harm(analysis, refit), refit) for refit in analysis.tried("scale", "cure"))
    if refit is None or harm == "none":
        return _clear_on_the_better_scale(analysis)
    finding = (
        f"a model that fits better {'reverses the answer' if refit.reverses else 'gives another figure'}"
    )
    advice = f"Ask the analyst to refit {refit.description}, and plan on both figures."
    if _only_the_typical_case(analysis, refit):
        finding, advice = (
            "the typical case and the average tell different stories",
            "For totals, go by amounts.",
        )
    return Check(
        name="other_models",
        title=capital(finding),
        text=f"{capital(refit.description)}, {analysis.moves(refit)}.",
        advice=advice,
        caveat=finding if harm == "unsafe" or _only_the_typical_case(analysis, refit) else None,
        **cured_by(analysis, refit),
        **graded(harm),
    )


def _clear_on_the_better_scale(analysis: Analysis) -> Check | None:
    """On the wrong scale, a few large rows can drown a link that is plain in all the others."""
    found, say, answer = analysis.model.log_vs_level, analysis.say, analysis.answers[0]
    if answer.direction or not found or not analysis.model.other_scale_fits_better:
        return None
    best = min(
        (form for form in found.forms if form.name.startswith(str(found.recommendation))),
        key=lambda form: form.aic,
    )
    effect = next((each for each in best.effects if each.change.variable == answer.change.variable), None)
    if not effect or not effect.p_value < (1 - say.confidence) / 5:
        return None
    scale = "amounts" if say.in_percent else "percentages"
    return Check(
        name="other_models",
        title=f"In {scale}, which fit better, the link is clear",
        text=capital(
            f"there, {say.change(effect.change)} goes with {say.with_range(effect, not say.in_percent)}."
        ),
        advice=f"Ask the analyst to refit in {scale}, and decide from that.",
        caveat=f"in {scale} the link is clear",
        spec_lines=f"formula: {as_yaml(best.formula)}" + ("" if best.coverage else "\nfamily: poisson"),
        **graded("care"),
    )


def _only_the_typical_case(analysis: Analysis, refit: Refit) -> bool:
    """Where the spread differs along the focus, a change in the typical case need not be one in
    the average.
    """
    fan = analysis.study.findings(analysis.study.formula).main.get("fan")
    along_focus = fan is not None and fan.variable == refit.after.change.variable
    return refit.kind == "scale" and analysis.model.logged and along_focus


def _harm(analysis: Analysis, refit: Refit) -> Harm:
    formula = analysis.study.formula
    if refit.harm == "none" or set(refit.formula.predictors) - set(formula.predictors):
        return "none"  # an unused column is for the check on what was left out
    if _only_the_typical_case(analysis, refit):
        return "care"
    if refit.kind == "scale" and not analysis.model.other_scale_fits_better:
        return "none"
    focus = refit.after.change.variable
    # Another scale or a curve in the focus weighs the rows differently, and so asks a
    # slightly different question.
    same_question = (refit.formula.outcome, refit.formula.family) == (formula.outcome, formula.family)
    same_question &= [t for t in refit.formula.terms if focus in variables_of(t)] == [
        t for t in formula.terms if focus in variables_of(t)
    ]
    if refit.reverses or same_question:
        return refit.harm
    return "care" if refit.harm == "unsafe" else "none"
