"""Spec -> Table -> Fit -> Results, for the whole data and for each group of `by`."""

from __future__ import annotations

import importlib
import platform
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from reportgen.analysis.dependence.search import Dependence, allow_for_dependence
from reportgen.analysis.several_outcomes import corrected, gathered, holm, p_value_of
from reportgen.analysis.shared_subjects import correlations, influence_by_unit, shared_unit
from reportgen.analysis.side_calculations import SideCalculations
from reportgen.analysis.since import earlier_changes
from reportgen.analysis.study import Study
from reportgen.assemble import Provenance, assemble
from reportgen.branding import analysed_keys, branded, style_of
from reportgen.data.engines import open_source
from reportgen.data.groups import folder_names, group_sizes, plan_for_group, shared_comparison
from reportgen.data.levels import Levels
from reportgen.data.plan import Plan
from reportgen.data.planning import make_plan
from reportgen.data.small_cells import without_small_cells
from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.models.fit import fit_models
from reportgen.models.heterogeneity import same_correlated_effect, same_effect
from reportgen.progress import Progress, silent
from reportgen.questions import Question, question_of
from reportgen.results import BLANK, Change, Group, Results
from reportgen.results.private import without_single_rows
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.version import __version__
from reportgen.wording.finish import finish

LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "patsy", "statsmodels")


@dataclass
class LastAnalysis:
    """Kept between builds on the same data, so that a change of wording needs no refit."""

    keys: str = ""
    results: Results | None = None


@one_blas_thread()
def run(
    spec: Spec,
    frame: Any = None,
    progress: Progress = silent,
    earlier: Results | None = None,
    last: LastAnalysis | None = None,
) -> Results:
    if spec.outcomes and earlier:
        raise ReportgenError(
            f"{spec.origin.place('outcomes')}: --against follows one answer from build to build. "
            "Remove one of them, or compare each outcome in a spec of its own."
        )
    style, keys = style_of(spec), analysed_keys(spec)
    last = last or LastAnalysis()
    if last.results is None or last.keys != keys:
        last.results = _with_groups(spec, frame, progress, earlier)
        last.keys = keys
    results = branded(last.results, spec, style)
    return finish(without_single_rows(results) if spec.report.private else results)


def _with_groups(spec: Spec, frame: Any, progress: Progress, earlier: Results | None) -> Results:
    asked = earlier_changes(earlier) if earlier else ()
    versions = {"reportgen": __version__, "Python": platform.python_version()}
    versions |= {name: importlib.import_module(name).__version__ for name in LIBRARIES}
    with open_source(spec, frame, progress) as source:
        plan = make_plan(spec, source.headers)
        plan = replace(
            plan, references={c.variable: c.reference for c in asked if c.reference and not c.subject}
        )
        if spec.by:  # so that the whole and its groups leave out the same rows
            plan = without_small_cells(plan, source.parts)
        sizes = group_sizes(plan, source.parts(plan)) if spec.by else {}
        provenance = Provenance(source=source, versions=versions, earlier=earlier)
        if plan.further:
            return _with_outcomes(plan, provenance, progress)
        whole = _fitted(plan, provenance, asked)
        progress("Checking the model")
        results = whole.checked(provenance)
        if not spec.by:
            return results
        provenance = replace(provenance, earlier=None)
        found = list(_groups(plan, sizes, results, shared_unit(whole.study), provenance, progress))
    p_value = _same_answer(found, spec.confidence)
    return replace(
        results,
        by=plan.roles.by,
        groups=tuple(group for group, _ in found),
        groups_p_value=p_value,
        groups_differ=p_value < 1 - spec.confidence,
    )


class _Fitted(NamedTuple):
    """A model with its errors settled, and not yet checked."""

    study: Study
    question: Question
    dependence: Dependence
    side: SideCalculations

    def checked(self, provenance: Provenance) -> Results:
        return assemble(self.study, self.question, self.dependence, provenance, self.side)


def _fitted(plan: Plan, provenance: Provenance, asked: tuple[Change, ...]) -> _Fitted:
    question = question_of(plan)
    fit, parts = fit_models(plan, provenance.source.parts)
    first, side = Study(fit, parts, asked), SideCalculations()
    answers = question.effects(first)
    study, dependence = side.attempt(
        "linked_rows", lambda: allow_for_dependence(first, answers), (first, Dependence())
    )
    return _Fitted(study, question, dependence, side)


def _with_outcomes(plan: Plan, provenance: Provenance, progress: Progress) -> Results:
    """All are fitted before any is checked, since the checks must know what the correction leaves clear."""
    fits = [_fitted(plan, provenance, ())]
    change = fits[0].question.effects(fits[0].study)[0].change
    for other in plan.further:
        # They keep to the same step, unless `matters` makes theirs one unit.
        fits.append(_fitted(other, provenance, () if other.spec.matters else (change,)))
    p_holm = holm([p_value_of(each.study, each.question.effects(each.study)) for each in fits])
    found = []
    for i, (each, p_value) in enumerate(zip(fits, p_holm, strict=True)):
        progress(f"Checking outcome {i + 1} of {len(fits)}")
        each.question.fails_correction = p_value >= 1 - plan.spec.confidence
        found.append(corrected(each.checked(provenance), p_value))
    return gathered(found[0], found[1:], [keys.name for keys in plan.spec.outcomes])


def _groups(
    plan: Plan, sizes: Levels, whole: Results, unit: str | None, provenance: Provenance, progress: Progress
) -> Iterator[tuple[Group, pd.Series | None]]:
    """Each group, with the influence of each `unit` on its answer."""
    change = _compared_across_groups(whole, plan)
    if change:
        change = shared_comparison(change, plan, provenance.source.parts(plan))
    for i, (label, folder) in enumerate(zip(sizes, folder_names(sizes), strict=True)):
        progress(f"Group {i + 1} of {len(sizes)}")
        results, reason, influence = None, None, None
        try:
            fitted = _fitted(plan_for_group(plan, label, change), provenance, (change,) if change else ())
            results = fitted.checked(provenance)
            if unit and results.answer:
                influence = influence_by_unit(fitted.study, results.answer.effect.change, unit)
        except ReportgenError as error:
            reason = error.plainly or Message("notes.group.failed")
        yield Group(label=label, folder=folder, rows=sizes[label], results=results, reason=reason), influence


def _same_answer(groups: list[tuple[Group, pd.Series | None]], confidence: float) -> float:
    """The p-value."""
    effects, influences = [], []
    for group, influence in groups:
        if group.label != BLANK and group.results and group.results.answer:
            effects.append(group.results.answer.effect)
            influences.append(influence)
    if shared := correlations(influences):
        return same_correlated_effect(effects, *shared)
    return same_effect(effects, confidence)


def _compared_across_groups(results: Results, plan: Plan) -> Change | None:
    """The focus, or else the strongest association."""
    effects = [results.answer.effect] if results.answer else []
    effects += [each.effects[0] for each in results.associations if each.effects]
    return next((effect.change for effect in effects if effect.change.variable != plan.roles.by), None)
