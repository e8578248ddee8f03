"""Which rows are suspect, why, and what the answer is without them. They are named, and never removed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.diagnosis.patterns import has_free_spread
from reportgen.analysis.effects.contrasts import as_effects, contrast_of, effect_of
from reportgen.analysis.sensitivity.bad_values import MOST, bad_values
from reportgen.analysis.sensitivity.refits import GRAVITY, MUCH, SOME, Harm, Refit, compare, gravest
from reportgen.analysis.sensitivity.robust_fit import FAR, detached, misses_from, misses_from_bulk, remoteness
from reportgen.analysis.study import Sample, Study
from reportgen.data.rows import Rows
from reportgen.data.sampling import FILE
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.formulas.terms import TRANSFORMS
from reportgen.models.covariance.estimator import LEVERAGE_ONE
from reportgen.models.estimates import Working
from reportgen.models.model import FittedModel
from reportgen.models.refit import SampleFit
from reportgen.results import Effect, NamedRow
from reportgen.tables import label_of

MIN_DF = 8
NAMED = 10
FEW = 3  # rows
GROSS = 20  # standard deviations; no honest tail reaches so far
REMOTE = 0.01  # a leverage, among tens of thousands of rows
MOST_COLUMNS = 40
WIDEST = 200  # coefficients, for the robust fit
Cause = Literal["code", "units", "bloc", "alone", "few", "tail"]


@dataclass(frozen=True)
class Suspects:
    cause: Cause
    rows: np.ndarray  # in the sample
    column: str | None = None  # for a plain cause; None is the outcome
    figure: float = np.nan  # the code, or the factor


@dataclass(frozen=True)
class UnusualRows:
    named: tuple[NamedRow, ...]
    count: int = 0
    suspects: Suspects | None = None
    refit: Refit | None = None
    harm: Harm = "none"
    effects: tuple[tuple[Effect, Effect], ...] = ()  # with them, and without

    @property
    def errors(self) -> np.ndarray | None:
        """The rows that look like mistakes, and so must not be taken for a bend or a fan."""
        if self.suspects and (self.suspects.cause in ("code", "units") or self.harm == "unsafe"):
            return self.suspects.rows if self.suspects.rows.any() else None
        return None


def find_unusual_rows(study: Study, answers: Sequence[Effect], others: Sequence[Effect]) -> UnusualRows:
    """`answers` decide the harm; `others` are only shown with and without the rows."""
    fitted = study.sample.refit(study.formula)
    if study.model.exact or not fitted or not answers:
        return UnusualRows(())
    # A long tail is at most a limit on one figure, and so none on a ranking of several.
    one = len({effect.change.variable for effect in answers}) == 1
    found = [
        _judged(study, each, answers)
        for each in _suspects(study, fitted, answers)
        if one or each.cause != "tail"
    ]
    found += [_most_influential(study, answers), *_outside_the_sample(study, fitted, answers)]
    found = [
        each for each in found if each.harm != "none" or each.suspects is None or each.errors is not None
    ]
    best = max(found, key=lambda each: (GRAVITY[each.harm], each.errors is not None))
    if best.suspects is None:
        return replace(best, effects=_without_influential(study, others) if best.count else ())
    without = Sample(study.fit.sample.where(~best.suspects.rows), study.fit).refit(study.formula)
    refits = (compare(study, [effect], without, "influence", "") for effect in others)
    named = _named(study, fitted, best.suspects.rows)
    return replace(best, named=named, effects=tuple((each.before, each.after) for each in refits if each))


def _suspects(study: Study, fitted: SampleFit, answers: Sequence[Effect]) -> Iterator[Suspects]:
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
        candidates = _off_the_bulk(fitted, numbers)
        yield from (
            each for each in candidates if each.rows.any() and _may_matter(fitted, each.rows, answers)
        )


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
        np.any([nobody, *map(detached, distances)], axis=0),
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
        yield from (Suspects("bloc", apart), Suspects("few" if far.sum() <= FEW else "tail", remote))
        return
    if apart.any():  # those that lie on the others' line are only far away
        yield Suspects("bloc", apart & (np.abs(misses_from(basis, residual, ~apart)) > 2))
    misses = misses_from_bulk(basis, residual, remote)
    if (bloc := detached(misses)).any():
        bloc |= np.abs(misses) > FAR + 2
        yield Suspects("tail" if _ends_the_line(fitted, bloc) else "bloc", bloc)
    wild = np.abs(misses) > FAR + 2
    yield Suspects("few" if wild.sum() <= FEW else "tail", wild)
    yield Suspects("few" if remote.sum() <= FEW else "tail", remote)
    yield Suspects("tail", np.abs(misses) > FAR - 0.5)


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


def _judged(study: Study, suspects: Suspects, answers: Sequence[Effect]) -> UnusualRows:
    count = round(suspects.rows.sum() * study.model.n / len(suspects.rows))
    without = Sample(study.fit.sample.where(~suspects.rows), study.fit).refit(study.formula)
    refits = (compare(study, [each], without, "influence", _without(study, count)) for each in answers)
    graded = [(_harm(suspects.cause, refit), refit) for refit in refits if refit]
    if suspects.cause == "alone":
        return UnusualRows((), count, suspects, None, "unsafe")
    harm, refit = gravest(graded)
    if harm == "unsafe" and suspects.cause not in ("code", "units"):
        a_kind = suspects.rows.sum() > max(0.2 * len(suspects.rows), NAMED)  # too many to be slips
        harm = "care" if a_kind else _unless_a_pattern(study, suspects.rows)
    return UnusualRows((), count, suspects, refit, harm)


def _without(study: Study, count: int) -> str:
    return f"without the {study.phrases.count(count, 'unusual').removeprefix('1 ')}"


def _harm(cause: Cause, refit: Refit) -> Harm:
    """Bad rows inflate the very range that would measure them, so the refit's own range is the yardstick."""
    margin = refit.margin(refit.after) or 1e-300
    pull, blur = refit.shift / margin, refit.margin(refit.before) / margin
    share = refit.shift / max(abs(refit.measure(each).estimate) for each in (refit.before, refit.after))
    if cause in ("code", "units", "bloc"):
        plain = cause != "bloc"
        if (pull > 1 and share > (SOME if plain else MUCH)) or (plain and blur > 2.5):
            return "unsafe"
        return "care" if pull > 0.6 and share > SOME else "none"
    if cause == "few" and pull > 2 and share > MUCH:
        return "unsafe"
    rests_on_them = cause == "few" and refit.before.direction and not refit.after.direction and share > 0.25
    return "care" if rests_on_them or (pull > 1.2 and share > 0.25) else "none"


def _unless_a_pattern(study: Study, rows: np.ndarray) -> Harm:
    """The end of a bend, or a group that a column records, also lies off the line of the rest."""
    with_them, without = (each.findings(study.formula).main for each in (study, study.without(rows)))
    if (groups := with_them.get("clusters")) and groups.variable and "clusters" not in without:
        return "care"
    bend = without.get("curve")
    same = bend and "curve" in with_them and bend.variable == with_them["curve"].variable
    return (
        "care"
        if bend and same and bend.strength > 0.1 and _on_the_bend(study, rows, bend.variable)
        else "unsafe"
    )


def _on_the_bend(study: Study, rows: np.ndarray, column: str | None) -> bool:
    """Whether the other rows' bend, carried on, takes away much of these rows' misses."""
    fitted = study.reported
    x = (
        np.nan_to_num(fitted.rows[column])
        if column and not is_category(fitted.rows[column])
        else fitted.fitted
    )
    basis, residual = fitted.working.basis, fitted.working.residual
    bent = np.column_stack([basis, ((x - x.mean()) / x.std()) ** 2 * fitted.working.roots / len(x) ** 0.5])
    straight, curved = (
        residual - each @ np.linalg.lstsq(each[~rows], residual[~rows])[0] for each in (basis, bent)
    )
    signs = np.sign(straight[rows])
    return bool(np.median(curved[rows] * signs) < 0.7 * np.median(straight[rows] * signs))


def _is_unusual(study: Study) -> np.ndarray:
    """Of the most influential rows: Cook's distance over 0.5, or over 4/n with a miss past
    Bonferroni's 5% bound.
    """
    model, found = study.model, study.model.residuals.influential
    assert found is not None
    cook, inner, df = (
        found.pull / (model.rank * model.mean_square),
        _standardised(model, found.working),
        model.df_residual,
    )
    if df < MIN_DF:
        return np.zeros(len(cook), bool)
    studentised = np.abs(inner) * np.sqrt((df - 1) / np.maximum(df - inner**2, 1e-9))
    outlying = (studentised > -special.stdtrit(df - 1, 0.025 / model.n)) & has_free_spread(study.reported)
    unusual = (cook > 0.5) | (outlying & (cook > 4 / model.n))
    return unusual & (np.arange(len(cook)) < NAMED) if study.fit.complete else unusual


def _most_influential(study: Study, answers: Sequence[Effect]) -> UnusualRows:
    """These come from all the rows, so they hold the gross errors that are too rare for a sample."""
    found, unusual = study.model.residuals.influential, _is_unusual(study)
    assert found is not None
    named, count = (
        _rows(study, found.rows, found.working, np.arange(len(unusual))[:NAMED], unusual),
        int(unusual.sum()),
    )
    refits = [
        Refit(
            "influence",
            _without(study, count),
            study.formula,
            before,
            before,
            after,
            study.phrases.in_percent,
        )
        for before, after in (_without_influential(study, answers) if count else ())
    ]
    gross = np.abs(_standardised(study.model, found.working)[unusual]).max(initial=0) > GROSS
    graded = [
        (_harm("few" if gross and not study.fit.complete else "tail", refit), refit) for refit in refits
    ]
    harm, refit = gravest(graded)
    dominant = (
        found.pull.max(initial=0) > study.model.rank * study.model.mean_square
    )  # Cook's distance over 1
    if harm == "none" and refit and dominant and refit.margin(refit.before) > 1.5 * refit.margin(refit.after):
        harm = "care"  # the estimate stands, but its range is mostly theirs
    return UnusualRows(named, count, None, refit, harm)


def _outside_the_sample(study: Study, sampled: SampleFit, answers: Sequence[Effect]) -> Iterator[UnusualRows]:
    """Rare rows that hide each other show as a gap between the fit of all the rows and the sample's."""
    found = study.model.residuals.influential
    if study.fit.complete or not found or not (remote := found.working.leverage > REMOTE).any():
        return
    count, named = (
        int(remote.sum()),
        _rows(study, found.rows, found.working, np.flatnonzero(remote)[:NAMED], remote),
    )
    for before in answers:
        if after := effect_of(sampled, before.change):
            refit = Refit(
                kind="influence",
                description=_without(study, count),
                formula=study.formula,
                reported=before,
                before=before,
                after=after,
                as_percent=study.phrases.in_percent,
            )
            if (harm := _harm("few", refit)) == "unsafe":
                yield UnusualRows(named, count, None, refit, harm)


def _without_influential(study: Study, effects: Sequence[Effect]) -> tuple[tuple[Effect, Effect], ...]:
    """Each estimate as a refit of all the other rows would give it, from the closed form."""
    model, found, unusual = study.model, study.model.residuals.influential, _is_unusual(study)
    assert found is not None
    basis, residual = found.working.basis[unusual], found.working.residual[unusual]
    shift, pairs = model.shift_without(basis, residual), []
    for effect in effects:
        if contrast := contrast_of(study.reported, effect.change):
            gradient = contrast.estimate.gradient
            theirs = np.sum((basis @ model.direction(gradient) * residual) ** 2)
            floor = model.classical_errors(gradient[None, :])[0] ** 2 * max(
                1 - residual @ residual / model.solution.rss, 0
            )
            error = np.sqrt([max(effect.std_error**2 - theirs, floor)])
            moved = np.array([effect.estimate + gradient @ shift])
            pairs.append(
                (
                    effect,
                    *as_effects(study.reported, [contrast], moved, error, model.errors(gradient[None, :])[1]),
                )
            )
    return tuple(pairs)  # type: ignore[arg-type]


def _standardised(model: FittedModel, working: Working) -> np.ndarray:
    slack = np.where(working.leverage > LEVERAGE_ONE, np.inf, 1 - working.leverage)
    return working.residual / np.sqrt(slack * model.mean_square)


def _named(study: Study, fitted: SampleFit, suspect: np.ndarray) -> tuple[NamedRow, ...]:
    """The suspects first, and then the other most influential rows."""
    working = study.reported.working
    order = np.lexsort((-(_standardised(study.model, working) ** 2) * working.leverage, ~suspect))
    return _rows(study, fitted.rows, working, order[:NAMED], suspect)


def _rows(
    study: Study, rows: Rows, working: Working, which: np.ndarray, unusual: np.ndarray
) -> tuple[NamedRow, ...]:
    if study.private:
        return ()
    model, ids, files = study.model, rows.columns.get(study.plan.roles.id or ""), rows.columns.get(FILE)
    actual, standardised = rows.values(study.formula.level), _standardised(model, working)
    return tuple(
        NamedRow(
            row=int(rows.numbers[i]),
            file=None if files is None else files[i],
            label=None if ids is None or pd.isna(ids[i]) else label_of(ids[i]),
            actual=float(actual[i]),
            expected=float(model.expected(working.linear[i : i + 1])[0]),
            leverage=float(working.leverage[i]),
            standardised=float(standardised[i]),
            cooks_distance=float(
                standardised[i] ** 2 * working.leverage[i] / max(1 - working.leverage[i], 1e-9) / model.rank
            ),
            unusual=bool(unusual[i]),
        )
        for i in which
    )
