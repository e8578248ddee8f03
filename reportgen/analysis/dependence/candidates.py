"""The columns that could link rows. The sample says what each column is like; it clears none of them."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.study import Study
from reportgen.data.clocks import are_dealt_evenly, counts_time
from reportgen.data.units import is_plausible_unit
from reportgen.formulas.evaluation import blank, is_category
from reportgen.tables import Column

MANY_LEVELS = 10  # fewer are a fixed set of groups, and so a control, unless more suggests otherwise
FEWEST_LEVELS = 4
FEWEST_PERIODS = 15
MOST_PERIODS = 16_384
FEW_REPEATS = 0.05  # of the rows


class LinkingColumn(NamedTuple):
    kind: Literal["subject", "time"]
    column: str
    declared: bool = False  # by the spec, so that it needs no proof
    period: float = 0.0
    doubtful: bool = False  # a number, with nothing in the table's layout to show that it is a code


def time_columns(study: Study) -> list[str]:
    """Those that could order the rows, dates first."""
    roles, headers, rows = study.plan.roles, study.plan.headers, study.fit.sample
    if declared := roles.time or roles.fold_time:
        return [declared]
    columns = [*study.unused.beside(study.formula), *study.formula.inputs, *filter(None, [roles.id])]
    dates, numbers = [], []
    for column in dict.fromkeys(columns):
        if headers[column].kind != "date":
            if column != roles.subject and counts_time(column, rows[column], _share_sampled(study)):
                numbers.append(column)
        elif not is_category(rows[column]) and blank(rows[column]).mean() <= 0.02:
            dates.append(column)
    return [*dates, *numbers][:2]


def candidates(study: Study, times: list[str]) -> list[LinkingColumn]:
    roles, rows = study.plan.roles, study.fit.sample
    found = [_time_candidate(study, column) for column in times]
    declared = [
        column for column in (roles.subject, roles.id, roles.fold_group) if column and column not in times
    ]
    for column in dict.fromkeys(declared):
        # An id of which only a stray one or two repeat needs the same proof as any other column.
        if _may_repeat(study, column):
            trusted = not study.fit.complete or _share_repeated(rows[column]) > FEW_REPEATS
            found.append(LinkingColumn("subject", column, declared=trusted))
    for column in (*study.unused.beside(study.formula), *study.formula.inputs):
        if column not in (*declared, *times):
            found.append(_subject_candidate(study, column, times))
    return [each for each in found if each]


def _time_candidate(study: Study, column: str) -> LinkingColumn | None:
    rows = study.fit.sample
    distinct = np.unique(rows[column][~np.isnan(rows[column])])
    if len(distinct) >= FEWEST_PERIODS:
        many = len(distinct) > min(MOST_PERIODS, np.inf if study.fit.complete else len(rows) / 2)
        return LinkingColumn("time", column, period=float(np.ptp(distinct)) / MOST_PERIODS if many else 0.0)
    # Too few for streaks, but rows of one period may still be alike.
    enough = len(distinct) >= MANY_LEVELS or _assigns_focus(study, column)
    if enough and is_plausible_unit(column, rows, study.plan):
        return LinkingColumn("subject", column)
    return None


def _subject_candidate(study: Study, column: str, times: list[str]) -> LinkingColumn | None:
    values = study.fit.sample[column]
    if column in study.plan.roles.asked or has_unit(study, column):
        return None
    if not _has_repeated_codes(study, column, values):
        return None
    if not is_plausible_unit(column, study.fit.sample, study.plan):
        return None
    panel = any(_is_panel(study, column, time) for time in times)
    assigns_focus = _assigns_focus(study, column)
    if not panel and any(_is_same_variable(study, column, each) for each in study.formula.predictors):
        # Clusters of a predictor's own values would hide its effect. A panel's subject has streaks too.
        return None
    if not panel and (_is_banded_predictor(study, column) or _is_compared_by_size(study, column)):
        return None
    if len(pd.unique(values)) < MANY_LEVELS and not (panel or assigns_focus):
        return None
    coded = is_category(values) or panel or _is_laid_out_as_a_code(study, column)
    if not coded and is_measurement(study, values):
        return None
    if study.unused.made_from_outcome(column):
        return None
    return LinkingColumn("subject", column, doubtful=not (coded or assigns_focus))


def _is_banded_predictor(study: Study, column: str) -> bool:
    """Such as its tenths. A number that each subject has one value of parts them too, and is no band."""
    rows = study.search.rows
    subjects = len(pd.unique(rows[column]))
    return any(
        len(pd.unique(rows[each])) > 2 * subjects and study.unused.is_range_of(column, each)
        for each in study.formula.predictors
    )


def _is_compared_by_size(study: Study, column: str) -> bool:
    """The spec derives a predictor from it as `schooling >= 6`, and so takes it for an amount."""
    used = study.plan.sources(study.formula.predictors)
    parts = (part for name, node in study.plan.derive.items() if name in used for part in node.walk())
    return any(part.applies("<", "<=", ">", ">=") and column in part.names() for part in parts)


def _is_same_variable(study: Study, column: str, predictor: str) -> bool:
    """The predictor itself, its levels under other labels, or its values on another scale."""
    rows = study.fit.sample
    for some in (slice(100), slice(None)):  # the first few rows rule out most
        # Each is numbered as it first appears, so the same groups get the same numbers.
        first, second = (pd.factorize(rows[each][some])[0] for each in (column, predictor))
        if not np.array_equal(first, second):
            return False
    if study.variables[predictor].levels:
        return True
    # A number that each subject has its own value of, such as a dose, follows the codes in no order.
    return not is_category(rows[column]) and _turns(rows[predictor][np.argsort(rows[column])]) == 0


def _share_sampled(study: Study) -> float:
    return min(len(study.fit.sample) / study.fit.profile.rows, 1.0)


def _share_repeated(values: Column) -> float:
    known = values[~blank(values)]
    return 1 - len(pd.unique(known)) / len(known) if len(known) else 0.0


def _may_repeat(study: Study, column: str) -> bool:
    """False for a column that has a value of its own in each row, so far as the sample can tell."""
    values = study.fit.sample[column]
    pairs_expected = len(values) ** 2 / (2 * study.fit.profile.rows)  # had every value two rows
    return _share_repeated(values) > 0 or (not study.fit.complete and pairs_expected < 10)


def _has_repeated_codes(study: Study, column: str, values: Column) -> bool:
    if not is_category(values) and (np.any(values[:200] % 1) or study.plan.headers[column].kind == "date"):
        return False
    levels = len(pd.unique(values))
    distinct = study.fit.complete and levels > (1 - FEW_REPEATS) * len(values)
    if levels < FEWEST_LEVELS or distinct or blank(values).mean() > 0.5:
        return False
    return _may_repeat(study, column)


def has_unit(study: Study, column: str) -> bool:
    """A number with a unit or a step measures something."""
    keys, header = study.plan.variable(column), study.plan.headers[column]
    return header.kind == "number" and bool(keys.unit or keys.step or header.unit)


def _is_laid_out_as_a_code(study: Study, column: str) -> bool:
    """Each number has as many rows as the others, or has traits of its own that follow no order.

    This tells even where the codes were handed out by group or by outcome, so that they seem to measure it.
    """
    rows = study.fit.sample
    known = np.flatnonzero(~np.isnan(rows[column]))
    _, first, codes, sizes = np.unique(
        rows[column][known], return_index=True, return_inverse=True, return_counts=True
    )
    if sizes.mean() < 1.5:
        return False
    if are_dealt_evenly(sizes, _share_sampled(study)):
        return True
    for predictor in study.formula.predictors:
        values = rows[predictor]
        trait = (values.codes if is_category(values) else values)[known]
        if np.array_equal(trait, trait[first][codes]) and _turns(trait[first]) > MANY_LEVELS / 2:
            return True
    return False


def _turns(values: np.ndarray) -> int:
    """How often they go from rising to falling, or back."""
    values = values.astype(float)
    steps = np.sign(np.diff(values[~np.isnan(values)]))
    return int(np.count_nonzero(np.diff(steps[steps != 0])))


def _is_panel(study: Study, column: str, time: str) -> bool:
    """Each level is seen at several times, and once at each."""
    rows = study.fit.sample
    pairs, levels, times = (len(pd.unique(rows.keys(key))) for key in ([column, time], [column], [time]))
    return (
        pairs == len(rows)
        and max(levels, times) <= len(rows) / 2
        and levels * times < 3 * study.fit.profile.rows
    )


def _assigns_focus(study: Study, column: str) -> bool:
    """Each level has one value of the focus, and shares it with others: as when whole sites are treated."""
    if not (focus := study.plan.focus):
        return False
    pairs, levels, values = (
        len(pd.unique(study.fit.sample.keys(k))) for k in ([column, focus], [column], [focus])
    )
    return pairs == levels >= max(2 * values, FEWEST_LEVELS)


def is_measurement(study: Study, values: np.ndarray) -> bool:
    """Codes are in no order.

    A number measures something where the misses rise or fall with it, or where it has common and rare ranges.
    """
    known = ~np.isnan(values)
    distinct, codes, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(distinct) < FEWEST_LEVELS:
        return True
    rank = (sizes.cumsum() - sizes / 2) / sizes.sum()
    misses = np.bincount(codes, study.reported.working.residual[known]) / sizes
    if _has_trend(misses, rank, np.minimum(sizes, np.median(sizes))):
        return True
    return _has_trend(np.log(sizes), np.linspace(0, 1, len(sizes)), np.ones(len(sizes)), least=0.2)


def _has_trend(values: np.ndarray, along: np.ndarray, weights: np.ndarray, least: float = 0.0) -> bool:
    """The F test of a weighted parabola, which must also explain the share `least`."""
    roots, df = np.sqrt(weights), len(values) - 3
    parabola = np.linalg.qr(np.vander(along, 3, increasing=True) * roots[:, None])[0]
    fitted = (values * roots) @ parabola
    explained = fitted[1:] @ fitted[1:]
    left = max(float(weights @ values**2 - fitted @ fitted), 1e-12 * (fitted @ fitted), 1e-300)
    significant = special.fdtrc(2, df, explained / 2 / (left / df)) < 0.002
    return bool(significant and explained > least * (explained + left))
