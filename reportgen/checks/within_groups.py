"""The outcome along the focus, within each group of a column that changes the answer."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.effects.groupings import by_level
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import ByBand, ByLevel, Cells, Grouping, Key, Split, ValueOf
from reportgen.diagnosis.report import grouping_of
from reportgen.diagnosis.scatters import MAX_COLOURS, rounded
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import call, name
from reportgen.results import SMALLEST_GROUP, Change, RowGroup, Series

BINS = 3


def within_groups(study: Study, change: Change, column: str) -> tuple[Series, ...]:
    """All the rows first. Every point is the mean of ten rows or more. Two levels are at 0 and 1."""
    fitted = study.search.refit(study.formula)
    if not fitted or (is_category(fitted.rows[column]) and not study.unused.groups(column)):
        return ()
    # The sample picks the groups and each one's bands of the focus; the figures are of all the rows.
    codes, groups, _ = grouping_of(study, fitted, column)
    split, keys = _split(study, column)
    focus = fitted.rows[change.variable]
    groupings: list[Grouping] = [(_along(study, change, focus),)]
    lines: list[tuple[RowGroup | None, Key]] = [(None, ())]
    for code in np.sort(np.argsort(-np.bincount(codes), kind="stable")[:MAX_COLOURS]):
        groupings.append((split, _along(study, change, focus[codes == code])))
        lines.append((groups[code], (keys[code],)))
    measures = [] if change.kind == "level" else [ValueOf(name(change.variable))]
    tables = study.plain_figures(groupings, measures, columns=[column])
    found = [_line(change, rows, key, cells) for (rows, key), cells in zip(lines, tables, strict=True)]
    found = [line for line in found if len(line.x) > 1]
    return tuple(found) if len(found) > 2 else ()


def _split(study: Study, column: str) -> tuple[Split, list[str] | list[int]]:
    """The column's own groups or its thirds, and their keys in the order of `grouping_of`."""
    if groups := study.unused.groups(column):
        return ByLevel(call("C", name(column))), groups[1]
    cuts = np.nanquantile(study.search.rows[column], [1 / 3, 2 / 3], method="lower")
    return ByBand(ValueOf(name(column)), tuple(cuts.tolist())), [0, 1, 2]


def _along(study: Study, change: Change, values: np.ndarray) -> Split:
    if change.kind == "level":
        return by_level(study, change.variable)
    known = values[~np.isnan(values)]
    bands = min(len(known) // (2 * SMALLEST_GROUP), BINS)
    cuts = np.unique(known)
    if len(cuts) > BINS:
        cuts = np.unique(np.quantile(known, np.arange(1, bands) / max(bands, 1), method="lower"))
    return ByBand(ValueOf(name(change.variable)), tuple(cuts.tolist()))


def _line(change: Change, rows: RowGroup | None, group: Key, cells: Cells) -> Series:
    places = {change.reference: 0.0, change.level: 1.0}
    points = []
    for key, cell in cells.items():
        if key[:-1] != group or cell.rows < SMALLEST_GROUP:
            continue
        if change.kind != "level":
            points.append((cell.means[0], cell.mean))
        elif key[-1] in places:
            points.append((places[key[-1]], cell.mean))
    x, y = np.array(sorted(points)).reshape(-1, 2).T
    return Series("group" if rows else "all", rounded(x), rounded(y), group=rows)
