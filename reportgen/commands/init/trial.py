"""Trial fits of a starter, so that what init writes will build."""

from __future__ import annotations

from dataclasses import replace

from reportgen.commands.init.starter import Starter
from reportgen.commands.init.text import spec_text
from reportgen.errors import ReportgenError
from reportgen.spec import load_spec
from reportgen.spec.yaml_text import read_yaml
from reportgen.tables import Table


def fault_in(table: Table, starter: Starter) -> ReportgenError | None:
    # Imported here, since most specs need no trial and statsmodels takes a second to load.
    from reportgen.analysis.study import Study
    from reportgen.data.engines import open_source
    from reportgen.data.planning import make_plan
    from reportgen.models.fit import fit_models
    from reportgen.progress import silent
    from reportgen.questions import question_of

    keys, _ = read_yaml(spec_text(table, starter, starter.data.parent), "spec")
    try:
        spec = load_spec(keys).reading(starter.data)
        with open_source(spec, None, silent) as source:
            fit, parts = fit_models(make_plan(spec, source.headers), source.parts)
            if starter.focus:
                question_of(fit.plan).effects(Study(fit, parts))
    except ReportgenError as error:
        return error
    return None


def with_predictors_that_fit(table: Table, starter: Starter) -> Starter | None:
    """All of them if they do; else each in turn that spoils nothing. None if no model is left."""
    if not fault_in(table, starter):
        return starter
    kept: list[str] = []
    for column in starter.chosen:
        if not fault_in(table, replace(starter, chosen=[*kept, column])):
            kept.append(column)
    fewer = replace(starter, chosen=kept)
    return fewer if fewer.predictors and not fault_in(table, fewer) else None


def settle_survey(table: Table, starter: Starter) -> Starter:
    """With as much of the design as the data bears. Its columns stay out of the model in any case."""
    survey = starter.survey
    if not survey.weight:
        return starter
    for each in (survey, replace(survey, strata=None), replace(survey, strata=None, unit=None)):
        if not fault_in(table, tried := replace(starter, survey=each)):
            return tried
    return replace(starter, survey=replace(survey, weight=None, strata=None, unit=None))
