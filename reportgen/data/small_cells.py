"""The first step of a private report: find the levels and cells of under ten rows, to leave them out.

A cell is a combination of the levels in one term of a model, within one group of `by`. Its rows leave the
whole as well as the group, or subtracting the groups from the whole would give them back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from reportgen.data.derivation import with_derived
from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Crossing, Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, TooFewRowsError, located, quoted
from reportgen.formulas.evaluation import blank, days_of, find_level
from reportgen.formulas.nodes import BASES, CONDITIONS, LEARNT, Node, call, name
from reportgen.messages import Message
from reportgen.results import SMALLEST_GROUP
from reportgen.tables import find_column, label_of

Tally = Counter[tuple[Crossing, int]]  # the rows in each cell, by the hash of its levels
FEWEST_ROWS = 2 * SMALLEST_GROUP


def without_small_cells(plan: Plan, parts_of: Callable[[Plan], Parts]) -> Plan:
    """Leaving one cell out can make another small, so this repeats until none is left."""
    if not plan.spec.report.private:
        return plan
    everyone = parts = parts_of(plan)
    with located(plan.place):
        while small := _small_cells(plan, parts):
            plan = replace(plan, small_cells=plan.small_cells | small)
            parts = parts_of(plan)
    _refuse_too_few(plan, parts)
    if plan.group is None:  # a group simply lacks such a level
        _refuse_small_levels(plan, everyone, parts)
        _refuse_looking_up_rows(plan)
    return plan


def in_small_cell(rows: Rows, plan: Plan) -> np.ndarray:
    found = np.zeros(len(rows), bool)
    for crossing in {crossing for crossing, _ in plan.small_cells}:
        small = [key for own, key in plan.small_cells if own == crossing]
        found |= np.isin(_cells(rows, crossing), np.array(small, np.uint64))
    return found


def _small_cells(plan: Plan, parts: Parts) -> frozenset[tuple[Crossing, int]]:
    crossings = _crossings(plan, parts)
    tally: Tally = Counter()
    for piece in parts.map("Counting the cells", partial(_tally, plan, crossings)):
        tally.update(piece)
    return frozenset(cell for cell, rows in tally.items() if rows < SMALLEST_GROUP) - plan.small_cells


def _crossings(plan: Plan, parts: Parts) -> set[Crossing]:
    """Each set of expressions whose levels, taken together, get a figure of their own."""
    pieces = {factor: _pieces(factor, plan) for factor in plan.factors}
    discrete = _discrete(plan, parts, set().union(*pieces.values()))
    groups = _groups(plan)
    crossings = {groups}
    for formula in plan.formulas:
        for term in formula.terms:
            crossed = discrete & set().union(*(pieces[factor] for factor in term))
            crossings.add(groups | crossed)
    # The margins too, for a row that has a blank elsewhere in its cell.
    return crossings | {groups | {piece} for piece in discrete}


def _groups(plan: Plan) -> Crossing:
    return frozenset([name(plan.roles.by)] if plan.roles.by else [])


def _pieces(factor: Node, plan: Plan) -> set[Node]:
    """What in a factor could set some rows apart: itself, its conditions, its columns and their blanks."""
    conditions = [node for node in factor.walk() if node.applies(*CONDITIONS)]
    if any(map(_is_rescaled, conditions)):
        raise ReportgenError(
            f"a private report cannot count the rows on each side of {factor}, since its threshold moves "
            "with the rows that are left out. Compare the number itself."
        )
    pieces = {*conditions, *map(name, factor.names())}
    if not _is_rescaled(factor):
        pieces.add(factor)
    for column in factor.names():
        if plan.variable(column).missing == "indicator":
            pieces.add(call("missing", name(column)))
    return pieces


def _is_rescaled(node: Node) -> bool:
    return any(part.calls(*LEARNT, *BASES) for part in node.walk())


def _discrete(plan: Plan, parts: Parts, pieces: set[Node]) -> frozenset[Node]:
    """Categories, and numbers that act as one: with two values, or the same in all but a few rows."""
    numbers = [piece for piece in pieces if not plan.is_category(piece)]
    tallies = {piece: Counter[float]() for piece in numbers}
    for found in parts.map("Counting the cells", partial(_first_values, plan, numbers)):
        for piece, values in zip(numbers, found, strict=True):
            tallies[piece].update(values)
    continuous = set()
    for piece, tally in tallies.items():
        if len(tally) > 2 and tally.total() - max(tally.values()) >= SMALLEST_GROUP:
            continuous.add(piece)
    return frozenset(pieces - continuous)


def _first_values(plan: Plan, numbers: list[Node], part: Part) -> list[dict[float, int]]:
    """For each number, the rows at each of its values. Eleven values are enough to show it continuous."""
    evaluator = part.rows.evaluator(strict=False)
    counts = pd.Series(_counts(part.rows, plan))
    return [
        counts.groupby(evaluator.numbers(piece), sort=False).sum().head(SMALLEST_GROUP + 1).to_dict()
        for piece in numbers
    ]


def _tally(plan: Plan, crossings: set[Crossing], part: Part) -> Tally:
    tally: Tally = Counter()
    for crossing in crossings:
        tally.update(_sizes(part.rows, crossing, _counts(part.rows, plan)))
    if not part.lost:
        return tally
    # Rows that lack only a predictor come back in a refit, where each kind of blank is a level too.
    lost, columns = part.lost, {column for factor in plan.factors for column in factor.names()}
    dropping = [name(column) for column in columns if plan.variable(column).missing == "drop"]
    blanks = _groups(plan) | {call("missing", column) for column in dropping}
    for rows in (part.rows, lost):
        tally.update(_sizes(rows, blanks, _counts(rows, plan)))
    # They make no other cell larger, and may be all there is of one.
    for crossing in crossings:
        known = np.ones(len(lost), bool)
        for piece in crossing - _groups(plan):
            known &= ~blank(lost.evaluator(strict=False).column(piece))
        tally.update(_sizes(lost.where(known), crossing, np.zeros(known.sum())))
    return tally


def _sizes(rows: Rows, crossing: Crossing, counts: np.ndarray) -> dict[tuple[Crossing, int], int]:
    sizes = pd.Series(counts).groupby(_cells(rows, crossing), sort=False).sum()
    return {(crossing, int(key)): int(size) for key, size in zip(sizes.index, sizes, strict=True)}


def _cells(rows: Rows, crossing: Crossing) -> np.ndarray:
    evaluator = rows.evaluator(strict=False)
    columns = {str(piece): evaluator.column(piece) for piece in crossing}
    return Rows(columns, rows.numbers).keys(sorted(columns))


def _counts(rows: Rows, plan: Plan) -> np.ndarray:
    counts = plan.weights.counts(rows)
    return np.ones(len(rows)) if counts is None else counts


def _refuse_too_few(plan: Plan, parts: Parts) -> None:
    sizes = list(parts.map("Counting the cells", partial(_used_and_small, plan)))
    used, small = np.sum(sizes, axis=0)
    # With no row to begin with, the fit's own refusal has the cause.
    if used < FEWEST_ROWS and used + small:
        cause = f", once {small:,} in levels or cells of under ten are left out" if small else ""
        raise TooFewRowsError(
            f"{plan.spec.origin.place('report', 'private')}: {used} rows are too few for a private report"
            f"{cause}. It needs {FEWEST_ROWS}. Merge small levels, use more rows, or remove the key.",
            plainly=Message("notes.group.private"),
        )


def _used_and_small(plan: Plan, part: Part) -> tuple[int, int]:
    small = sum(rows for why, rows in part.left_out.items() if why.reason == "small cell")
    return int(_counts(part.rows, plan).sum()), small


def _refuse_small_levels(plan: Plan, everyone: Parts, kept: Parts) -> None:
    """Where the spec asks about a level that has gone, or about a small absorbed one, which stays."""
    place = plan.spec.origin.place("report", "private")
    with_levels = {c for crossing, _ in plan.small_cells for piece in crossing for c in piece.names()}
    for column, wanted in _named_levels(plan):
        if column not in with_levels and column not in plan.absorbed:
            continue
        before, after = _levels(plan, everyone, column), _levels(plan, kept, column)
        codes = {label: code for code, label in plan.variable(column).labels.items()}
        level = find_level(codes.get(wanted, wanted), list(before))
        is_level = column in plan.absorbed or len(before) <= 2 or _is_category(plan, column)
        if level and is_level and min(after.get(level, [0])) < SMALLEST_GROUP:
            raise ReportgenError(
                f"{place}: the spec names '{wanted}' in '{column}', which has under ten rows, or under ten "
                "in a cell or a group. A private report gives no figure for it. Name another, or merge it."
            )
    focus = plan.focus
    if focus in with_levels and len(_levels(plan, kept, focus)) < 2 <= len(_levels(plan, everyone, focus)):
        raise ReportgenError(
            f"{place}: only one value of '{focus}' is left once levels and cells of under ten rows are left "
            "out, so there is nothing to compare. Merge small levels, or remove the key."
        )


def _is_category(plan: Plan, column: str) -> bool:
    coded = any(factor.calls("C") and factor.args[0] == name(column) for factor in plan.factors)
    return coded or plan.is_category(name(column))


def _named_levels(plan: Plan) -> Iterator[tuple[str, str]]:
    for column, keys in plan.variables.items():
        yield from ((column, level) for level in (keys.reference, keys.compare) if level)
    for factor in plan.factors:
        if (reference := factor.option("reference")) is not None:
            yield factor.names()[0], label_of(reference)
    for scenario in plan.spec.scenarios:
        # With what follows from its values, such as an absorbed pair of two columns.
        case = with_derived(_stated(plan, scenario.values), plan, strict=())
        for column in case.columns.keys() & set(plan.formula.inputs):
            yield column, label_of(case[column][0])


def _stated(plan: Plan, values: Mapping[str, str]) -> Rows:
    """A scenario's one row. A value of the wrong kind is refused later, with its own cause."""
    stated: dict[str, float | str] = {}
    for spelled, text in values.items():
        if not (column := find_column(spelled, plan.headers)):
            continue
        codes = {label: code for code, label in plan.variable(column).labels.items()}
        text = codes.get(text, text).strip()
        if plan.headers[column].kind == "category":
            stated[column] = text
        elif plan.headers[column].kind == "date":
            stated[column] = days_of(text) or 0.0
        else:
            stated[column] = float(pd.to_numeric(text, errors="coerce"))
    return Rows({}, np.zeros(1, int)).setting(stated)


def _refuse_looking_up_rows(plan: Plan) -> None:
    lags = set(plan.lags) & plan.sources(plan.formula.inputs)
    for i, scenario in enumerate(plan.spec.scenarios):
        stated = _stated(plan, scenario.values).columns.keys()
        if plan.roles.time in stated and (looked_up := sorted(lags - stated)):
            raise ReportgenError(
                f"{plan.spec.origin.place('scenarios', i, 'values')}: a private report cannot show the "
                f"values of one earlier row. Give {quoted(looked_up)}, or leave out '{plan.roles.time}'."
            )


def _levels(plan: Plan, parts: Parts, column: str) -> dict[str, list[int]]:
    """For each value of the column, its rows in each group of `by` that has any."""
    tally = Counter[tuple[str, int]]()
    for piece in parts.map("Counting the cells", partial(_levels_in_part, plan, column)):
        tally.update(piece)
    levels: dict[str, list[int]] = {}
    for (level, _), rows in tally.items():
        levels.setdefault(level, []).append(rows)
    return levels


def _levels_in_part(plan: Plan, column: str, part: Part) -> dict[tuple[str, int], int]:
    rows = part.rows
    keys = [np.asarray(rows[column]), _cells(rows, _groups(plan))]
    sizes = pd.Series(_counts(rows, plan)).groupby(keys, sort=False).sum()
    return {(label_of(value), group): int(size) for (value, group), size in sizes.to_dict().items()}
