"""The sets of rows that could be errors: by a plain cause, or by lying off the bulk."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Study
from reportgen.checks.unusual_rows.bad_values import MOST, bad_values
from reportgen.checks.unusual_rows.robust_fit import FAR, detached, misses_from, misses_from_bulk, remoteness
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.formulas.terms import TRANSFORMS
from reportgen.models.estimates import LEVERAGE_ONE
from reportgen.models.refit import SampleFit
from reportgen.results import SMALLEST_GROUP, Effect
from reportgen.verdict import thresholds

FEW = 3  # rows
BY_DESIGN = 0.1  # of the rows
MOST_COLUMNS = 40
WIDEST = 200  # coefficients, for the robust fit
MIN_DF = 8
STANDS_OUT = 2  # times the next row's influence on an answer
Cause = Literal["code", "units", "apart", "alone", "few", "tail"]


@dataclass(frozen=True)
class Suspects:
    cause: Cause
    rows: np.ndarray  # in the sample
    column: str | None = None  # for a plain cause; None is the outcome
    figure: float = np.nan  # the code, or the factor


def suspects_in(study: Study, fitted: SampleFit, answers: Sequence[Effect]) -> Iterator[Suspects]:
    numbers = [
        c
        for c in fitted.model.predictors
        if not is_category(fitted.rows[c]) and not study.variables[c].levels
    ]
    numbers = sorted(numbers, key=lambda column: column != study.plan.focus)[:MOST_COLUMNS]
    columns: dict[str | None, np.ndarray] = {
        None: fitted.actual,
        **{column: fitted.rows[column] for column in numbers},
    }
    plain = [
        Suspects(bad.cause, bad.rows, c, bad.figure)
        for c, values in columns.items()
        if (bad := bad_values(values))
    ]
    yield from plain
    if len(plain) > 1:
        yield replace(
            max(plain, key=lambda each: each.rows.sum()), rows=np.any([each.rows for each in plain], axis=0)
        )
    working = fitted.working
    if contrast := contrast_of(fitted, answers[0].change):
        shares = (working.basis @ (direction := fitted.model.direction(contrast.estimate.gradient))) ** 2
        if (alone := (working.leverage > LEVERAGE_ONE) & (shares > 0.5 * (direction @ direction))).any():
            yield Suspects("alone", alone)
    if fitted.model.df_residual >= MIN_DF and fitted.model.rank <= WIDEST:
        most = max(thresholds.TOO_MANY_FOR_SLIPS * len(fitted), SMALLEST_GROUP)
        for each in _off_the_bulk(fitted, numbers):
            if 0 < each.rows.sum() <= most and _may_matter(fitted, each.rows, answers):
                yield replace(each, cause="few") if each.rows.sum() <= FEW else each
    if fitted.model.df_residual >= MIN_DF:
        yield from _most_telling(fitted, answers)


def _most_telling(fitted: SampleFit, answers: Sequence[Effect]) -> Iterator[Suspects]:
    """A row, or a few, that move an answer by most of a standard error, and each far more than any other."""
    found = set()
    for contrast in filter(None, (contrast_of(fitted, effect.change) for effect in answers)):
        gradient = contrast.estimate.gradient
        moves = fitted.influence(gradient) / fitted.working.slack
        order = np.argsort(-np.abs(moves), kind="stable")
        for count in range(1, FEW + 1):
            theirs, others = moves[order[:count]], moves[order[count:]]
            move_it = abs(theirs.sum()) > 0.7 * np.linalg.norm(others)
            if move_it and abs(theirs[-1]) > STANDS_OUT * abs(others[0]):
                found.add(tuple(order[:count]))
    for rows in sorted(found):
        yield Suspects("few", np.isin(np.arange(len(fitted)), rows))


def _off_the_bulk(fitted: SampleFit, numbers: list[str]) -> Iterator[Suspects]:
    """Rows far out in a predictor, and rows far from the line that the rest lie on."""
    basis, residual, formula = fitted.working.basis, fitted.working.residual, fitted.formula
    entered = [(formula.factors_of(c) or [name(c)])[0] for c in numbers]
    distances = [
        remoteness(fitted.rows.values(f if f.calls(*TRANSFORMS) else name(c)))
        for c, f in zip(numbers, entered, strict=True)
    ]
    nobody = np.zeros(len(fitted), bool)
    apart, far = (
        np.any([nobody, *map(_set_apart, distances)], axis=0),
        np.any([nobody, *(np.abs(d) > FAR for d in distances)], axis=0),
    )
    remote = apart | far if (apart | far).mean() <= MOST else apart
    counts = np.unique(fitted.outcome, return_counts=True)[1]
    # The misses of a short scale, or of an outcome that is mostly one value, come in bands of their own.
    if (
        not has_free_spread(fitted)
        or len(counts) < min(10, len(fitted) / 3)
        or counts.max() > len(fitted) / 3
    ):
        yield from (Suspects("apart", apart), Suspects("tail", remote))
        return
    if apart.any():  # those that lie on the others' line are only far away
        yield Suspects("apart", apart & (np.abs(misses_from(basis, residual, ~apart)) > 2))
    misses = misses_from_bulk(basis, residual, remote)
    if (group := detached(misses)).any():
        group |= np.abs(misses) > FAR + 2
        yield Suspects("tail" if _ends_the_line(fitted, group) else "apart", group)
    wild = np.abs(misses) > FAR + 2
    yield Suspects("tail", wild)
    yield Suspects("tail", remote)
    yield Suspects("tail", np.abs(misses) > FAR - 0.5)


def _set_apart(distances: np.ndarray) -> np.ndarray:
    """A far value that many rows share, such as the top dose of a study, is part of its design."""
    rows = detached(distances)
    by_design = rows.sum() >= SMALLEST_GROUP and rows.mean() > BY_DESIGN and np.ptp(distances[rows]) == 0
    return rows & (not by_design)


def _ends_the_line(fitted: SampleFit, rows: np.ndarray) -> bool:
    """The last rows along the line leave it where it bends, and are no errors for that."""
    order, count = np.argsort(fitted.fitted, kind="stable"), int(rows.sum())
    return any(rows[end[0]] and rows[end[:count]].mean() > 0.75 for end in (order, order[::-1]))


def _may_matter(fitted: SampleFit, rows: np.ndarray, answers: Sequence[Effect]) -> bool:
    """A cheap way to say no, from the closed form and the misses of the other rows."""
    model, working = fitted.model, fitted.working
    shift = model.shift_without(working.basis[rows], working.residual[rows])
    spread = min(np.median(np.abs(working.residual)) / 0.6745, model.mean_square**0.5)
    gradients = [c.estimate.gradient for effect in answers if (c := contrast_of(fitted, effect.change))]
    return any(abs(each @ shift) > 0.7 * spread * np.linalg.norm(model.direction(each)) for each in gradients)
