"""Run every analysis of a Fit, and gather the Results."""

from __future__ import annotations

from dataclasses import replace

from reportgen.analysis.answer import answer
from reportgen.analysis.associations import associations
from reportgen.analysis.changes import main_effect
from reportgen.analysis.checks import run_checks
from reportgen.analysis.cures import suggest
from reportgen.analysis.diagnosis import diagnose, patterns_of
from reportgen.analysis.diagnostics import diagnostics
from reportgen.analysis.ladder import ladder
from reportgen.analysis.overlap import correlations, shares
from reportgen.analysis.prediction import make_predictor
from reportgen.analysis.scale import log_vs_level
from reportgen.analysis.scenarios import scenarios
from reportgen.analysis.slopes import relation
from reportgen.analysis.study import Study
from reportgen.analysis.summaries import summarise
from reportgen.analysis.validation import validate
from reportgen.analysis.what_if import what_if
from reportgen.results import FORMAT, Data, LeftOut, Results, Style

MAIN_EFFECTS = 8  # stated both ways, and without the unusual rows


def assemble(study: Study) -> Results:
    fit, plan, variables = study.fit, study.plan, study.variables
    explained = shares(fit)
    order = [column for share in explained for column in share.variables]
    order = list(dict.fromkeys([*filter(None, [plan.focus]), *order, *study.model.predictors]))
    order = [column for column in order if plan.group is None or column != plan.roles["by"]]
    found = associations(study, order)
    main = [main_effect(study, each.effects) for each in found if each.effects][:MAIN_EFFECTS]

    models = [summarise(study, model, title) for model, title in zip(fit.models, plan.names, strict=True)]
    models = [
        replace(m, patterns=patterns_of(study, e.formula)) for m, e in zip(models, fit.models, strict=True)
    ]
    patterns, remedies = diagnose(study)
    scale = log_vs_level(study, [effect.change for effect in main])
    models[plan.primary] = replace(models[plan.primary], patterns=patterns, log_vs_level=scale)
    suggested, chain = suggest(study, remedies) or (None, None)
    answered = answer(study, found[0], [*remedies.values(), *filter(None, [chain])]) if plan.focus else None
    predictor = make_predictor(study)

    named = [column for model in fit.models for column in model.formula.predictors]
    named += [c for model in models for p in model.patterns.values() for c in (p.variable, p.partner) if c]
    named += [*plan.roles.values(), *(column for _, column in fit.survey.left_out if column)]
    results = Results(
        format=FORMAT,
        title=plan.spec.title or f"What goes with {variables.outcome.label}?",
        confidence=study.confidence,
        errors="cluster" if plan.errors.cluster else plan.errors.kind if plan.errors.hac is None else "hac",
        primary=plan.primary,
        outcome=variables.outcome,
        variables={column: variables.brief(column) for column in named},
        data=_data(study),
        models=tuple(models),
        associations=found,
        shares=explained,
        correlations=correlations(fit, order),
        answer=answered,
        ladder=ladder(study, answered.effect.change if answered else None),
        checks=(),
        relation=relation(study),
        diagnostics=diagnostics(study, order, main),
        suggested=suggested,
        validation=validate(study),
        scenarios=scenarios(study, predictor),
        smearing=study.model.smearing,
        range_follows_spread=len(predictor.spread) > 1,
        what_if=what_if(study, predictor),
        style=Style(),
        spec=plan.spec.shareable(),
        versions={},
    )
    return replace(results, checks=run_checks(study, results))


def _data(study: Study) -> Data:
    survey = study.fit.survey
    left_out = tuple(LeftOut(reason, column, rows) for (reason, column), rows in survey.left_out.items())
    left_out = tuple(sorted(left_out, key=lambda each: (-each.rows, str(each.column))))
    read = survey.rows + survey.left_out.total()
    return Data(
        "",
        None,
        read,
        survey.rows,
        len(study.sample.rows),
        len(study.search.rows),
        left_out,
        study.fit.notes,
        study.plan.roles.get("weights"),
    )
