"""The columns that say when, whose and how sampled each row is. Names suggest them, and values must agree."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.commands.init.columns import is_named_id
from reportgen.commands.init.names import (
    names_individual,
    names_place,
    names_sampling_unit,
    names_sampling_weight,
    names_sex,
    names_stratum,
    names_subject,
    names_survey_detail,
    names_weight,
)
from reportgen.commands.init.starter import Survey
from reportgen.data.clocks import counts_time, names_time
from reportgen.formulas.evaluation import blank, is_category
from reportgen.tables import Table, find_column

FEWEST_IN_A_PANEL = 5
FEWEST_SUBJECTS = 10  # with no time to confirm them


def survey_of(table: Table, outcome: str | None) -> Survey:
    columns = [column for column in table.columns if column != outcome]
    if find_column("pl", columns):  # PW is then a petal's width, beside its length
        columns = [column for column in columns if column.lower() != "pw"]
    strata = list(filter(names_stratum, columns))
    units = list(filter(names_sampling_unit, columns))
    possible = [column for column in columns if _could_weigh(table, column)]
    weights = list(filter(names_sampling_weight, possible))
    if not weights:  # a plain "weight" is a body's, unless the design stands beside it
        plain = filter(names_weight, possible)
        weights = [c for c in plain if units or any(_is_set_by(table, c, stratum) for stratum in strata)]
    described = [*filter(names_sampling_weight, columns), *units]
    if not weights:  # a trial has strata too, and they belong in its model
        return Survey(columns=tuple(described))
    units += [column for column in columns if column.lower() in ("cluster", "cluster_id", "clusterid")]
    described += [*weights, *strata, *units, *filter(names_survey_detail, columns)]
    return Survey(
        weight=weights[0],
        strata=next((column for column in strata if _is_filled(table, column)), None),
        unit=next((column for column in units if _is_filled(table, column)), None),
        columns=tuple(dict.fromkeys(described)),
    )


def _could_weigh(table: Table, column: str) -> bool:
    header, values = table.headers[column], table.columns[column]
    if header.kind != "number" or header.unit:
        return False
    return not np.any(values < 0) and np.mean(values > 0) > 0.5


def _is_set_by(table: Table, weight: str, stratum: str) -> bool:
    weights = pd.Series(table.columns[weight])
    means = weights.groupby(pd.factorize(table.columns[stratum])[0]).transform("mean")
    return bool(means.var() > 0.8 * weights.var())


def _is_filled(table: Table, column: str) -> bool:
    """A row with a blank in it would be left out."""
    return bool(blank(table.columns[column]).mean() < 0.02)


def time_and_subject(table: Table, taken: tuple[str, ...]) -> tuple[str | None, str | None]:
    """A panel if there is one: a subject and a time that between them tell each row from the others."""
    columns = [c for c in table.columns if c not in taken and not blank(table.columns[c]).any()]
    times = [c for c in columns if names_time(c) and table.headers[c].kind != "category"]
    subjects = [c for c in columns if c not in times and _could_be_subject(table, c)]
    for subject in subjects:
        for time in times:
            if _is_panel(table, subject, time):
                return time, subject
    clocks = [c for c in times if table.headers[c].kind == "date" or counts_time(c, table.columns[c])]
    repeated = [c for c in subjects if names_individual(c) and _count(table, c) >= FEWEST_SUBJECTS]
    finest = max(clocks, key=lambda column: _count(table, column), default=None)
    return finest, next(iter(repeated), None)


def _could_be_subject(table: Table, column: str) -> bool:
    if is_category(table.columns[column]):
        is_named = names_subject(column) or names_individual(column) or names_place(column)
    else:
        is_named = is_named_id(table, column)
    if not is_named or not FEWEST_IN_A_PANEL <= _count(table, column) <= len(table.rows) / 1.5:
        return False
    return not (names_individual(column) and _is_numbered_afresh(table, column))


def _is_numbered_afresh(table: Table, column: str) -> bool:
    """A yearly survey gives last year's numbers to other people, as their sex shows."""
    owners = pd.factorize(table.columns[column])[0]
    for sex in filter(names_sex, table.columns):
        if pd.Series(table.columns[sex]).groupby(owners).nunique().gt(1).mean() > 0.2:
            return True
    return False


def _is_panel(table: Table, subject: str, time: str) -> bool:
    if _count(table, time) > len(table.rows) / 2 and table.headers[time].kind != "date":
        return False  # a duration that was measured, and no period that subjects share
    pairs = pd.DataFrame({"subject": table.columns[subject], "time": table.columns[time]})
    return not pairs.duplicated().any()


def _count(table: Table, column: str) -> int:
    return len(pd.unique(table.columns[column]))
