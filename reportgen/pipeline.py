"""Spec -> Table -> Fit -> Results, for the whole data and for each group of `by`."""

from __future__ import annotations

import importlib
import math
import platform
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from reportgen.analysis.assemble import assemble
from reportgen.analysis.study import Study
from reportgen.branding import style_of
from reportgen.engines import open_source
from reportgen.engines.source import Source
from reportgen.errors import ReportgenError
from reportgen.fitting.fit import fit_models
from reportgen.fitting.groups import folder_names, group_sizes, plan_for_group
from reportgen.fitting.plan import Plan, make_plan
from reportgen.progress import Progress, silent
from reportgen.results import Change, Group, Results, Style
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.version import __version__
from reportgen.wording.answer import answer_text

LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "patsy", "statsmodels")


@one_blas_thread()
def run(spec: Spec, frame: Any = None, progress: Progress = silent) -> Results:
    style = style_of(spec)
    with open_source(spec, frame, progress) as source:
        plan = make_plan(spec, source.headers)
        sizes = group_sizes(plan, source.parts(plan)) if spec.by else {}
        results = _results(plan, source, style, progress)
        if not spec.by:
            return results
        change = _compared_across_groups(results, plan)
        groups = []
        for i, (label, folder) in enumerate(zip(sizes, folder_names(sizes), strict=True)):
            progress(f"Group {i + 1} of {len(sizes)}")
            try:
                found = _results(plan_for_group(plan, label, change), source, style, silent, change)
            except ReportgenError as error:
                groups.append(Group(label, folder, sizes[label], None, str(error)))
            else:
                title = f"{results.title} ({results.variables[plan.roles['by']].label}: {label})"
                groups.append(Group(label, folder, sizes[label], replace(found, title=title), None))
        return replace(
            results, by=plan.roles["by"], groups=tuple(groups), groups_p_value=_same_answer(groups)
        )


def _results(
    plan: Plan, source: Source, style: Style, progress: Progress, change: Change | None = None
) -> Results:
    fit = fit_models(plan, source.parts(plan))
    progress("Checking the model")
    results = assemble(Study(fit, change))
    named = plan.sources((*results.variables, *plan.used, *(plan.filter.names() if plan.filter else ())))
    notes = tuple(note.text for note in source.notes if note.column is None or note.column in named)
    versions = {"reportgen": __version__, "Python": platform.python_version()}
    return replace(
        results,
        answer=results.answer and replace(results.answer, text=answer_text(results)),
        data=replace(results.data, name=source.name, sha256=source.sha256, notes=notes + results.data.notes),
        style=style,
        versions=versions | {name: importlib.import_module(name).__version__ for name in LIBRARIES},
    )


def _same_answer(groups: list[Group]) -> float:
    """The p-value of Cochran's Q."""
    effects = [g.results.answer.effect for g in groups if g.results and g.results.answer]
    found = np.array([(effect.estimate, effect.std_error) for effect in effects if effect.std_error > 0])
    if len(found) < 2:
        return math.nan
    estimates, weights = found[:, 0], found[:, 1] ** -2
    return float(
        special.chdtrc(len(found) - 1, weights @ (estimates - np.average(estimates, weights=weights)) ** 2)
    )


def _compared_across_groups(results: Results, plan: Plan) -> Change | None:
    """The focus, or else the strongest association."""
    effects = [results.answer.effect] if results.answer else []
    effects += [each.effects[0] for each in results.associations if each.effects]
    return next((effect.change for effect in effects if effect.change.variable != plan.roles["by"]), None)
