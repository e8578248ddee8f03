"""The columns that could link rows. The sample says what each column is like; it clears none of them."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.study import Study
from reportgen.data import names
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
    doubtful: bool = False  # a number whose name does not say that it is a code


def time_columns(study: Study) -> list[str]:
    """Those that could order the rows, the likeliest first."""
    roles = study.plan.roles
    if declared := roles.time or roles.fold_time:
        return [declared]
    columns = [*study.unused.beside(study.formula), *study.formula.inputs, *filter(None, [roles.id])]
    ranks = {column: _time_rank(study, column) for column in dict.fromkeys(columns)}
    return sorted((column for column, rank in ranks.items() if rank), key=lambda column: -ranks[column])[:2]


def _time_rank(study: Study, column: str) -> int:
    values = study.fit.sample[column]
    if is_category(values) or np.isnan(values).mean() > 0.02:
        return 0
    if study.plan.headers[column].kind == "date":
        return 4
    named = names.names_time(column)
    if not named and (
        np.any(values[:200] % 1) or names.names_identifier(column) or names.names_subject(column)
    ):
        return 0
    distinct = np.unique(values[~np.isnan(values)])
    gaps = np.diff(distinct)
    if len(distinct) < FEWEST_LEVELS or (
        names.names_cycle(column, distinct[-1]) and len(distinct) < len(values)
    ):
        return 0
    # A thinned sample leaves gaps in any count of periods.
    even = np.mean(np.isclose(gaps, np.median(gaps), rtol=0.05)) > 0.6 or not (
        study.fit.complete or np.any(gaps % 1)
    )
    if named or not even:
        return 3 if even else 0
    # With no name to go by, only a count of the rows will do, and not one that just ranks the outcome.
    counts = len(distinct) == len(values) and np.ptp(distinct) < 1.05 * gaps.min() * study.fit.profile.rows
    ordered = np.diff(study.reported.actual[np.argsort(values)])
    return int(
        counts and column not in study.formula.inputs and 0.1 < np.mean(ordered[ordered != 0] > 0) < 0.9
    )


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
        if column not in (*declared, *times) and _could_be_subject(study, column, rows[column], times):
            coded = is_category(rows[column]) or names.names_subject(column) or names.names_identifier(column)
            found.append(
                LinkingColumn("subject", column, doubtful=not (coded or _assigns_focus(study, column)))
            )
    return [each for each in found if each]


def _time_candidate(study: Study, column: str) -> LinkingColumn | None:
    distinct = np.unique(study.fit.sample[column][~np.isnan(study.fit.sample[column])])
    if len(distinct) < FEWEST_PERIODS:  # too few for streaks, but rows of one period may still be alike
        return (
            LinkingColumn("subject", column)
            if len(distinct) >= MANY_LEVELS or _assigns_focus(study, column)
            else None
        )
    many = len(distinct) > min(MOST_PERIODS, np.inf if study.fit.complete else len(study.fit.sample) / 2)
    return LinkingColumn("time", column, period=float(np.ptp(distinct)) / MOST_PERIODS if many else 0.0)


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


def _could_be_subject(study: Study, column: str, values: Column, times: list[str]) -> bool:
    if column == study.plan.focus or not _has_repeated_codes(study, column, values):
        return False
    if has_unit(study, column):
        return False
    named, panel = names.names_subject(column), any(_is_panel(study, column, time) for time in times)
    if column in study.formula.predictors:
        # The model allows for a category's levels already, but not for their streaks.
        possible = panel if study.variables[column].levels else named
    elif len(pd.unique(values)) < MANY_LEVELS and not (named or panel or _assigns_focus(study, column)):
        possible = False
    else:
        possible = named or is_category(values) or not is_measurement(study, values)
    return possible and not study.unused.made_from_outcome(column)


def has_unit(study: Study, column: str) -> bool:
    """A number with a unit or a step measures something, whatever its name."""
    keys, header = study.plan.variable(column), study.plan.headers[column]
    return header.kind == "number" and bool(keys.unit or keys.step or header.unit)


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

    Where the misses or the focus rise or fall with the number, it measures something.
    """
    known = ~np.isnan(values)
    distinct, codes, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    if (df := len(distinct) - 3) < 1:
        return True
    rank = (sizes.cumsum() - sizes / 2) / sizes.sum()
    roots = np.sqrt(np.minimum(sizes, np.median(sizes)))
    smooth = np.linalg.qr(np.vander(rank, 3, increasing=True) * roots[:, None])[0]
    means = np.bincount(codes, study.reported.working.residual[known]) / sizes * roots
    along = means @ smooth
    left = max(float(means @ means - along @ along), 1e-300)
    return bool(special.fdtrc(2, df, (along[1:] @ along[1:]) / 2 / (left / df)) < 0.002)
