"""The shortlist: every fitted row, or every new one, judged by the model and put in order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from reportgen.analysis.effects.changes import changes_for
from reportgen.analysis.study import Study
from reportgen.data.engines.source import Source
from reportgen.data.parts import Part
from reportgen.data.roles import Weights
from reportgen.data.trials import check_trials
from reportgen.errors import ReportgenError, located
from reportgen.formulas.nodes import Node
from reportgen.messages import spaced
from reportgen.prediction.leave_one_out import LeaveOneOut
from reportgen.prediction.new_rows import figures_of, read_new_rows
from reportgen.prediction.predictor import predict
from reportgen.prediction.shortlist.columns import Listed, check_labels, listed_columns
from reportgen.prediction.shortlist.new_columns import further_columns
from reportgen.prediction.shortlist.ranking import Ranked, Ranking
from reportgen.results import Predictor, Shortlist, Variable
from reportgen.spec.keys import ShortlistKeys
from reportgen.tables import Header, label_of

MOST_NAMED = 10  # of the new rows that have no prediction
Setting = dict[str, float | str]


def shortlist(study: Study, predictor: Predictor, source: Source) -> Shortlist | None:
    """A group of `by` has none: the overview's covers all the rows."""
    keys = study.plan.spec.shortlist
    if keys is None or study.plan.group is not None:
        return None
    setting = _at_reference(study) if keys.compares else {}
    judge = _of_new_rows if keys.data else _of_fitted_rows
    found = judge(study, predictor, source, keys, setting)
    if not found.considered + found.unjudged:
        place = study.plan.spec.origin.place("shortlist", "where")
        raise ReportgenError(f"{place}: no row meets this condition. Check it, and any 'filter'.")
    return replace(found, reference=next(map(label_of, setting.values()), None))


def _at_reference(study: Study) -> Setting:
    """A row's own level would build the gap that is in question into its prediction."""
    focus = study.plan.focus
    if not (focus and study.plan.spec.focus):
        return {}
    change = changes_for(study, focus)[0]
    if study.variables[focus].kind == "category":
        return {focus: str(change.reference)}
    if change.reference is not None and change.subject is None:  # a number that enters by its levels
        return {focus: float(change.reference)}
    return {focus: 0.0} if np.isin(study.reported.rows[focus], (0, 1)).all() else {}


def _of_fitted_rows(
    study: Study, predictor: Predictor, source: Source, keys: ShortlistKeys, setting: Setting
) -> Shortlist:
    plan, parts = study.plan, study.parts
    listed = listed_columns(plan, plan.headers)
    check_labels(plan, listed)
    if plan.ignored.intersection(listed.columns) - set(plan.used):  # the fit's own rows lack these
        parts = source.parts(replace(plan, ignored=plan.ignored.difference(listed.columns)))
    ranking = _ranking(study, predictor, keys, listed, plan.weights)
    task = partial(_rank_part, ranking, LeaveOneOut.of(study, predictor, setting), study.formula.level)
    ranked = reduce(ranking.joined, parts.map("Drawing up the shortlist", task, listed.columns))
    return _summary(study, ranking, ranked, plan.headers)


def _rank_part(ranking: Ranking, without_each: LeaveOneOut, outcome: Node, part: Part) -> Ranked:
    rows = ranking.listed.eligible(part.rows)
    if not len(rows):
        return Ranked()
    return ranking.rank(rows, rows.values(outcome), without_each.figures(rows), part.file)


def _of_new_rows(
    study: Study, predictor: Predictor, source: Source, keys: ShortlistKeys, setting: Setting
) -> Shortlist:
    spec = study.plan.spec
    assert keys.data
    with located(spec.origin.place("shortlist", "data")):
        new = read_new_rows(study, source, spec.origin.folder / keys.data.expanduser())
        made = predict(study, predictor, replace(new.cases, rows=new.cases.rows.setting(setting)))
        rows, headers = further_columns(study.plan, source, new)
        actual, weights = np.full(len(rows), np.nan), Weights()
        if keys.compares and study.formula.has_trials:
            check_trials(rows, study.plan)
            actual = rows.evaluator(strict=False).numbers(study.formula.level)  # no trials give no share
            weights = study.plan.weights
        elif keys.compares:
            actual = rows.values(study.formula.level)
    listed = listed_columns(study.plan, headers)
    ranking = _ranking(study, predictor, keys, listed, weights)
    figures, eligible = figures_of(study, new, made), listed.meet(rows)
    ranked = ranking.rank(rows.where(eligible), actual[eligible], figures[:, eligible])
    found = _summary(study, ranking, ranked, headers)

    unlike = np.any([made.unlikely, made.impossible, *made.outside.values()], axis=0)
    place_of = {number: i for i, number in enumerate(rows.numbers.tolist())}
    noted = []
    for row in found.rows:
        i = place_of[row.row]
        assumed = [
            column for column, cases in new.cases.assumed.items() if cases[i] and column not in setting
        ]
        noted.append(replace(row, unlike=bool(unlike[i]), assumed=tuple(assumed)))
    failed = np.flatnonzero(eligible & (np.isnan(figures[0]) | (keys.compares & np.isnan(actual))))
    names = [ranking.label(rows, i) or str(rows.numbers[i]) for i in failed[:MOST_NAMED]]
    return replace(found, rows=tuple(noted), source=keys.data.name, unjudged_names=tuple(names))


def _ranking(
    study: Study, predictor: Predictor, keys: ShortlistKeys, listed: Listed, weights: Weights
) -> Ranking:
    return Ranking(
        pick=keys.pick,
        most=keys.most,
        listed=listed,
        weights=weights,
        scale=study.model.scale,
        whole=predictor.whole,
        is_chance=study.variables.outcome.kind == "share",
    )


def _summary(study: Study, ranking: Ranking, ranked: Ranked, headers: Mapping[str, Header]) -> Shortlist:
    listed, rows = ranking.listed, tuple(entry.row for entry in ranked.entries)
    columns = {column: _variable(study, column, headers[column]) for column in listed.columns}
    copies = np.array([entry.copies for entry in ranked.entries])
    figures = np.array([(row.actual, row.prediction, row.low, row.high) for row in rows])
    actual, prediction, low, high = figures.reshape(-1, 4).T
    total = float(copies @ prediction)
    found = Shortlist(
        pick=ranking.pick,
        rows=rows,
        columns=tuple(columns[column] for column in listed.show),
        id=columns[listed.id].label if listed.id else None,
        source=None,
        where=tuple(columns[column].label for column in listed.where.names()) if listed.where else (),
        considered=ranked.considered,
        unjudged=ranked.unjudged,
        unjudged_names=(),
        mean_prediction=ranked.predicted / ranked.copies if ranked.copies else np.nan,
        listed_mean=total / float(copies.sum()) if rows else np.nan,
        total_prediction=total,
    )
    if not ranking.compares or ranking.is_chance:
        return found
    end = high if ranking.sign > 0 else low
    return replace(
        found,
        total_gap=float(copies @ np.abs(actual - prediction)),
        total_beyond=float(copies @ np.maximum(ranking.sign * (actual - end), 0)),
        beyond=ranked.beyond,
        by_chance=ranked.considered * (1 - study.confidence) / 2,
    )


def _variable(study: Study, column: str, header: Header) -> Variable:
    """Its name and unit, and none of its figures."""
    if column not in study.plan.headers:
        return Variable(column, header.label or spaced(column), header.unit, header.kind)
    known = study.variables[column]
    return Variable(column, known.label, known.unit, header.kind, labels=known.labels)
