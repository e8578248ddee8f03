"""Run every analysis of a Study, and gather the Results."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from reportgen.analysis.dependence.search import Dependence
from reportgen.analysis.effects.associations import associations
from reportgen.analysis.effects.changes import main_effect
from reportgen.analysis.effects.coefficients import summarise
from reportgen.analysis.effects.ladder import ladder, model_names
from reportgen.analysis.effects.over_time import actual_and_fitted, time_span
from reportgen.analysis.effects.slopes import relation
from reportgen.analysis.shared_rows import row_marks
from reportgen.analysis.side_calculations import SideCalculations
from reportgen.analysis.since import since_last
from reportgen.analysis.study import Study
from reportgen.checks import run_checks
from reportgen.checks.context import Context
from reportgen.checks.refits import Refitter
from reportgen.checks.rollout_refits import RolloutRefitter
from reportgen.checks.unusual_rows.search import UnusualRows, find_unusual_rows
from reportgen.data.engines.source import Source
from reportgen.diagnosis.appendix import diagnostics
from reportgen.diagnosis.cures import suggest
from reportgen.diagnosis.log_or_level import log_vs_level
from reportgen.diagnosis.overlap import correlations
from reportgen.diagnosis.report import diagnose, patterns_of
from reportgen.diagnosis.respecifications import Respecification
from reportgen.formulas.terms import Formula
from reportgen.prediction.odds_ratios import odds_ratios
from reportgen.prediction.predictor import make_predictor
from reportgen.prediction.scenarios import scenarios
from reportgen.prediction.shortlist import shortlist
from reportgen.prediction.validation import validate
from reportgen.prediction.what_if import what_if
from reportgen.questions import Question
from reportgen.questions.conditions import scope_of
from reportgen.results import (
    FORMAT,
    PATTERNS,
    Alternative,
    Check,
    Cure,
    Data,
    LeftOut,
    Model,
    Pattern,
    PatternName,
    Results,
    Style,
    Variable,
)
from reportgen.verdict import verdict

MAIN_EFFECTS = 8  # stated both ways, and without the unusual rows


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What Results records beside the analysis."""

    source: Source
    versions: dict[str, str]
    earlier: Results | None = None


def assemble(
    study: Study, question: Question, dependence: Dependence, provenance: Provenance, side: SideCalculations
) -> Results:
    plan, order = study.plan, _in_order(study)
    found = associations(study, order)
    answers = tuple(question.effects(study))
    main = [main_effect(study, each.effects) for each in found if each.effects][:MAIN_EFFECTS]
    main = [answers[0], *main[1:]] if plan.focus else main
    answered = question.answer(study, found)
    kind = RolloutRefitter if plan.roles.after else Refitter
    refitter = kind(study, answers, answered.matters if answered else math.nan)
    unusual = side.attempt("unusual_rows", lambda: find_unusual_rows(refitter, question, main), UnusualRows())
    study = study.without(unusual.errors)

    unjudged = dict.fromkeys(PATTERNS, Pattern(status="unknown", judged=False))
    no_cures: dict[PatternName, Respecification] = {}
    patterns, cures = side.attempt("patterns", lambda: diagnose(study), (unjudged, no_cures))
    suggested, chain = side.attempt("cures", lambda: suggest(study, cures), None) or (None, None)
    changes, names = [effect.change for effect in main], model_names(study)
    scale = side.attempt("log_or_level", lambda: log_vs_level(study, changes), None)
    reported = summarise(study, study.model, names[plan.primary], patterns, scale)
    models = [
        reported
        if i == plan.primary
        else summarise(
            study,
            model,
            names[i],
            side.attempt("patterns", partial(patterns_of, study, model.formula), unjudged),
            None,
        )
        for i, model in enumerate(study.fit.models)
    ]
    predictor = make_predictor(study)
    cured: dict[str, Formula] = {pattern: cure.formula for pattern, cure in cures.items()}
    context = Context(
        study=study,
        refitter=refitter,
        model=reported,
        associations=found,
        correlations=side.attempt("correlations", lambda: correlations(study.model, order), None),
        dependence=dependence,
        unusual=unusual,
        cures=cured | ({"all": chain.formula} if chain else {}),
        validation=side.attempt("accuracy", lambda: validate(study, predictor), None, asked=True),
        scenarios=scenarios(study, predictor),
    )
    rungs = side.attempt("ladder", lambda: ladder(study, answers[0].change if plan.focus else None), ())
    shares = side.attempt("shares", study.variation.with_ranges, study.shares)
    odds = side.attempt("odds_ratios", lambda: odds_ratios(study, reported), None)
    panel = side.attempt("what_if", lambda: what_if(study, predictor), None)
    line = side.attempt("charts", lambda: relation(study), None)
    over_time = side.attempt("charts", lambda: actual_and_fitted(study), None)
    plots = side.attempt("charts", lambda: diagnostics(study, order, unusual.named, dependence.time), None)
    if plots:
        plots = replace(
            plots, unusual_rows=unusual.count, repeated_value=unusual.code, without_unusual=unusual.effects
        )
    checks, refits, questions = run_checks(context, question, side)
    refits = refits if answered else ()
    judged = verdict(checks, patterns, questions, plan.spec.reasons_for_ignoring)
    data, earlier = _data(study, provenance.source), provenance.earlier
    return Results(
        format=FORMAT,
        title="",
        confidence=study.confidence,
        errors=_errors(study),
        errors_method=study.model.residuals.covariance.method,
        primary=plan.primary,
        outcome=study.variables.outcome,
        variables=_variables(study, models, checks, refits, suggested),
        data=data,
        models=tuple(models),
        associations=found,
        shares=shares,
        correlations=context.correlations,
        answer=answered,
        details=question.details(study, answered, found),
        refits=refits,
        ladder=rungs,
        checks=checks,
        verdict=judged,
        relation=line,
        over_time=over_time,
        diagnostics=plots,
        suggested=suggested,
        validation=context.validation,
        scenarios=context.scenarios,
        smearing=study.model.smearing or 1.0,
        range_follows_spread=len(predictor.spread) > 1,
        what_if=panel,
        shortlist=shortlist(study, predictor, provenance.source),
        odds_ratios=odds,
        since=since_last(earlier, study, reported, answered, found, checks, data, provenance.source)
        if earlier
        else None,
        style=Style(),
        spec=plan.spec.shareable(),
        versions=provenance.versions,
    )


def _in_order(study: Study) -> list[str]:
    """The focus, and then by how much each variable explains."""
    roles, explaining = study.plan.roles, (column for share in study.shares for column in share.variables)
    order = dict.fromkeys([*roles.asked, *explaining, *study.model.predictors])
    return [column for column in order if study.plan.group is None or column != roles.by]


def _errors(study: Study) -> str:
    kind = study.model.residuals.covariance.kind
    return "cluster" if kind in ("CR1", "CR2", "two-way") else kind


def _variables(
    study: Study,
    models: Sequence[Model],
    checks: Sequence[Check],
    refits: Sequence[Alternative],
    suggested: Cure | None,
) -> dict[str, Variable]:
    plan = study.plan
    named = [column for formula in plan.formulas for column in formula.inputs]
    named += [c for model in models for p in model.patterns.values() for c in (p.variable, p.partner) if c]
    cures = [suggested, *(cure for p in models[plan.primary].patterns.values() for cure in p.cures)]
    named += [column for cure in cures if cure for column in cure.variables]
    named += [
        *plan.roles.columns,
        *(exclusion.column for exclusion in study.fit.profile.left_out if exclusion.column),
    ]
    named += [c for c in plan.in_file_order(plan.considered or ()) if plan.spec.randomised]
    named += plan.filter.names() if plan.filter else ()
    conditions = [plan.roles.after] if plan.roles.after else plan.roles.asked
    named += [c for made in conditions if plan.spec.change for c in plan.derive[made].names()]
    named += [column for check in checks for column in (check.variable, *check.others) if column]
    tried = [*refits, *(check.cured for check in checks)]
    named += [each.variable for each in tried if each and each.variable]
    return {column: study.variables[column] for column in named}


def _treated(study: Study) -> int:
    if not study.plan.roles.after:
        return 0
    counts = study.plan.weights.counts(study.treated.rows)
    return len(study.treated.rows) if counts is None else int(counts.sum())


def _data(study: Study, source: Source) -> Data:
    plan, profile = study.plan, study.fit.profile
    excluded = sorted(profile.left_out.items(), key=lambda item: (-item[1], str(item[0].column)))
    named = plan.named - plan.ignored - {plan.roles.id}
    notes = [note for note in source.notes if note.column is None or note.column in named]
    return Data(
        name=source.name,
        sha256=source.sha256,
        read=profile.used + profile.left_out.total(),
        used=profile.used,
        treated=_treated(study),
        sampled=len(study.sample.rows),
        searched=len(study.search.rows),
        left_out=tuple(LeftOut(reason=why.reason, column=why.column, rows=rows) for why, rows in excluded),
        set_aside=source.set_aside if plan.group is None else 0,
        notes=(*(note.text for note in notes), *study.fit.notes),
        announcements=tuple(note.text for note in notes if note.announce),
        column_notes=tuple(note.text for note in notes if note.column),
        weights=plan.weights.column,
        weight_kind=plan.weights.kind,
        fingerprint=str(profile.fingerprint.values),
        row_marks=row_marks(profile.fingerprint),
        time=plan.roles.time,
        selected=plan.filter.names() if plan.filter else (),
        scope=scope_of(plan),
        span=time_span(study),
    )
