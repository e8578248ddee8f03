"""Which rows are suspect, why, and what the answer is without them. They are named, and never removed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.study import Sample, Study
from reportgen.checks.refits import Refit, Refitter, Way, gravest
from reportgen.checks.unusual_rows.influential import NAMED, is_unusual, named_rows, without_influential
from reportgen.checks.unusual_rows.suspects import FEW, Cause, Suspects, suspects_in
from reportgen.formulas.evaluation import is_category
from reportgen.questions import Question
from reportgen.results import Effect, Harm, NamedRow
from reportgen.verdict import thresholds
from reportgen.verdict.rule import at_most, gravity

REMOTE = 0.01  # a leverage, among tens of thousands of rows


@dataclass(frozen=True)
class UnusualRows:
    cause: Cause | None = None
    count: int = 0
    harm: Harm = "none"
    rows: np.ndarray | None = None  # in the sample
    column: str | None = None  # for a plain error; None is the outcome
    figure: float = np.nan  # the code, or the factor
    refit: Refit | None = None
    named: tuple[NamedRow, ...] = ()
    effects: tuple[tuple[Effect, Effect], ...] = ()  # with them, and without

    @property
    def is_error(self) -> bool:
        return self.cause in ("code", "units")

    @property
    def code(self) -> float:
        """The value that they share, where it looks like a code for "unknown"."""
        return self.figure if self.cause == "code" else np.nan

    @property
    def errors(self) -> np.ndarray | None:
        """The rows that look like mistakes, and so must not be taken for a bend or a fan."""
        return self.rows if self.is_error or self.harm == "unsafe" else None


def find_unusual_rows(refitter: Refitter, question: Question, shown: Sequence[Effect]) -> UnusualRows:
    """The effects that are `shown` are given with and without the rows."""
    study = refitter.study
    fitted = study.sample.refit(study.formula)
    if study.model.exact or not fitted or not refitter.answers or not question.most_harm("unusual_rows"):
        return UnusualRows()
    if not study.plan.focus:  # one row can sink a variable so far that it is no longer among the leaders
        refitter = replace(refitter, answers=tuple(dict.fromkeys([*refitter.answers, *shown])))
    found = []
    for suspects in suspects_in(study, fitted, refitter.answers):
        if question.most_harm("unusual_rows", suspects.cause):
            found.append(_judged(refitter, suspects, shown))
    found = [each for each in found if each.harm in ("care", "unsafe") or each.is_error]
    for each in _most_influential(refitter, shown):
        applies = question.most_harm("unusual_rows", str(each.cause))
        found.append(each if applies else replace(each, harm="none", refit=None, effects=()))
    best = max(found, key=lambda each: (gravity(each.harm), each.errors is not None))
    if best.named or best.rows is None:
        return best
    working = study.reported.working
    order = np.lexsort((-(study.model.standardised(working) ** 2) * working.leverage, ~best.rows))
    return replace(best, named=named_rows(study, fitted.rows, working, order[:NAMED], best.rows))


def _judged(refitter: Refitter, suspects: Suspects, shown: Sequence[Effect]) -> UnusualRows:
    study, cause = refitter.study, suspects.cause
    count = round(suspects.rows.sum() * study.model.n / len(suspects.rows))
    found = UnusualRows(cause, count, "unsafe", suspects.rows, suspects.column, suspects.figure)
    if cause == "alone":
        return found
    if not found.is_error and _are_a_groups_only_events(refitter, suspects.rows):
        return replace(found, harm="none")
    way = _without(study, suspects.rows, count)
    effects = tuple(dict.fromkeys([*refitter.answers, *shown]))
    refits = replace(refitter, answers=effects).each(way)
    judged = [each for each in refits if any(each.after.change == a.change for a in refitter.answers)]
    refit = max(judged, key=lambda each: gravity(at_most(each.most_harm, _harm(cause, each))), default=None)
    harm = at_most(refit.most_harm, _harm(cause, refit)) if refit else "none"
    if harm != "none" and not found.is_error and _leave_the_predictions(study, way):
        harm = "none"
    if harm == "unsafe" and not found.is_error and _are_no_slips(study, suspects.rows):
        harm = "care"
    by_change = {each.after.change: (each.before, each.after) for each in refits}
    pairs = tuple(by_change[effect.change] for effect in shown if effect.change in by_change)
    return replace(found, harm=harm, refit=refit, effects=pairs)


def _without(study: Study, suspects: np.ndarray, count: int) -> Way:
    """One row of a pair goes with its partner, whose level would otherwise be set against nothing."""
    rows, subject = study.fit.sample, study.plan.roles.subject
    codes = pd.factorize(rows[subject], use_na_sentinel=False)[0] if subject and study.fit.complete else None
    if codes is None or np.bincount(codes).max() != 2:
        return Way("influence", variant="one" if count == 1 else "", rows=rows.where(~suspects))
    kept = rows.where(~np.isin(codes, codes[suspects]))
    return Way("influence", subject, "subject", rows=kept) if count == 1 else Way("influence", rows=kept)


def _leave_the_predictions(study: Study, way: Way) -> bool:
    """Where predictions are the question. Overlapping slopes can trade places and predict much the same."""
    if study.plan.focus or not study.plan.spec.asks_for_predictions or way.rows is None:
        return False
    own, other = study.sample.refit(study.formula), Sample(way.rows, study.fit).refit(study.formula)
    if not (own and other) or len(other) != len(way.rows):
        return False
    moves = other.expected - own.model.expected(own.model.predict(other.rows))
    return bool(
        np.mean(moves**2) < thresholds.SAME_PREDICTIONS**2 * np.mean((other.actual - other.expected) ** 2)
    )


def _are_a_groups_only_events(refitter: Refitter, rows: np.ndarray) -> bool:
    """In a small group, each yes looks unusual. Its chance without them is zero, which shows nothing."""
    study, change = refitter.study, refitter.answers[0].change
    if not study.formula.traits.yes_or_no or change.kind != "level":
        return False
    columns = [change.variable, *([change.partner.variable] if change.partner else [])]
    cells, actual = study.reported.rows.keys(columns), study.reported.actual
    left = [actual[(cells == cell) & ~rows] for cell in np.unique(cells[rows])]
    return any(len(each) and not np.ptp(each) for each in left)


def _harm(cause: Cause, refit: Refit) -> Harm:
    """The one rule, with what is known of the rows: errors count for more, and mere extremes for less."""
    harm, move = refit.harm, refit.move
    blurred = move.widening < 1 / thresholds.BLURRED
    if cause in ("code", "units"):
        return "unsafe" if blurred else harm
    if cause == "apart":
        return "unsafe" if blurred and harm != "none" else harm
    if cause == "tail":
        return _harm_of_tail(refit)
    if harm == "unsafe" and move.margins > thresholds.FEW_ROWS_OUTSIDE:
        return "unsafe"
    # Robust errors grow with a row's influence, so one that decides the answer can lie inside both ranges.
    decides = move.changes_conclusion and move.share > thresholds.SOME
    return "care" if harm != "none" or blurred or decides or move.is_large else "none"


def _harm_of_tail(refit: Refit) -> Harm:
    """The rows of a long tail are real, so they limit only an answer that needs them."""
    move = refit.move
    if refit.harm != "unsafe":
        return "none"
    weakens = abs(move.after.estimate) < abs(move.before.estimate)
    return "care" if weakens else "noted"


def _most_influential(refitter: Refitter, shown: Sequence[Effect]) -> Iterator[UnusualRows]:
    """These come from all the rows, so they hold the gross errors that are too rare for a sample."""
    study = refitter.study
    top = study.model.residuals.influential
    assert top is not None
    unusual = is_unusual(study, top.working)
    count = int(unusual.sum())
    named = named_rows(study, top.rows, top.working, np.arange(len(unusual))[:NAMED], unusual)
    if not count:
        yield UnusualRows(named=named)
    elif study.fit.complete:
        rows = is_unusual(study, study.reported.working)
        yield replace(
            _judged(refitter, Suspects("few" if count <= FEW else "tail", rows), shown), named=named
        )
    else:
        gross = np.abs(study.model.standardised(top.working)[unusual]).max() > thresholds.GROSS
        cause: Cause = "few" if gross else "tail"
        way = Way("influence", variant="one" if count == 1 else "")
        refit = gravest(refitter.between(way, *pair) for pair in without_influential(study, refitter.answers))
        harm = _harm(cause, refit) if refit else "none"
        yield UnusualRows(
            cause, count, harm, refit=refit, named=named, effects=without_influential(study, shown)
        )
    if not study.fit.complete:
        yield from _hidden_by_each_other(refitter)


def _hidden_by_each_other(refitter: Refitter) -> Iterator[UnusualRows]:
    """Rare, remote rows show as a gap between the fit of all the rows and the sample's."""
    study = refitter.study
    top = study.model.residuals.influential
    if not top or not (remote := top.working.leverage > REMOTE).any():
        return
    named = named_rows(study, top.rows, top.working, np.flatnonzero(remote)[:NAMED], remote)
    for before in refitter.answers:
        after = effect_of(study.sample.refit(study.formula), before.change)
        if not after or abs(after.estimate - before.estimate) < thresholds.FEW_ROWS_OUTSIDE * after.margin:
            continue  # the sample's own noise could do that
        refit = refitter.between(Way("influence", variant="one" if remote.sum() == 1 else ""), before, after)
        if refit.harm == "unsafe":
            yield UnusualRows("few", int(remote.sum()), "unsafe", refit=refit, named=named)


def _are_no_slips(study: Study, rows: np.ndarray) -> bool:
    """The end of a bend, or a group that a column records, also lies off the line."""
    with_them = study.findings(study.formula).main
    without = study.without(rows).findings(study.formula).main
    if "clusters" in with_them and with_them["clusters"].variable and "clusters" not in without:
        return True
    if "curve" not in with_them or "curve" not in without:
        return False
    bend = without["curve"]
    same = bend.variable == with_them["curve"].variable
    return same and bend.strength > 0.1 and _on_the_bend(study, rows, bend.variable)


def _on_the_bend(study: Study, rows: np.ndarray, column: str | None) -> bool:
    """Whether the other rows' bend, carried on, takes away much of these rows' misses."""
    fitted = study.reported
    x = fitted.fitted
    if column and not is_category(fitted.rows[column]):
        x = np.nan_to_num(fitted.rows[column])
    basis, residual = fitted.working.basis, fitted.working.residual
    square = ((x - x.mean()) / x.std()) ** 2 * fitted.working.roots / len(x) ** 0.5
    straight, curved = (
        residual - each @ np.linalg.lstsq(each[~rows], residual[~rows])[0]
        for each in (basis, np.column_stack([basis, square]))
    )
    signs = np.sign(straight[rows])
    return bool(np.median(curved[rows] * signs) < 0.7 * np.median(straight[rows] * signs))
