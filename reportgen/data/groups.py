"""The groups of `by`: which there are, the comparison and the plan for each, and a safe folder name."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial, reduce

import pandas as pd

from reportgen.data.levels import Levels, has_level, level_counts, merge_levels, present, shown_order
from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import as_category
from reportgen.formulas.terms import Formula, in_order
from reportgen.results import SMALLEST_GROUP, Change

MAX_GROUPS = 200
MOST_TRIED = 8  # of the commonest levels, for a comparison that every group can make


def group_sizes(plan: Plan, parts: Parts) -> Levels:
    counted = reduce(merge_levels, parts.map("Finding the groups", operator.attrgetter("groups")))
    if len(labels := present(counted)) > MAX_GROUPS:
        raise ReportgenError(
            f"{plan.spec.origin.place('by')}: '{plan.roles.by}' has {len(labels):,} values, "
            f"past the limit of {MAX_GROUPS} groups. Name a column with fewer."
        )
    labels = shown_order(labels, plan.variable(str(plan.roles.by)).order)
    return {label: counted[label] for label in labels}


def shared_comparison(change: Change, plan: Plan, parts: Parts) -> Change:
    """The same comparison, unless two other levels that the spec allows are found in more of the groups."""
    if change.kind != "level" or change.subject or change.partner:
        return change
    cells: Counter[tuple[str, str]] = Counter()
    for piece in parts.map("Finding the groups", partial(_cells, plan, change.variable)):
        cells.update(piece)
    table = pd.Series(cells).unstack(fill_value=0)
    sizes = table.sum(axis=1)
    commonest = table.sum().sort_values(ascending=False, kind="stable").index[:MOST_TRIED].tolist()
    keys = plan.variable(change.variable)
    references = [change.reference, *([] if plan.states_reference(change.variable) else commonest)]
    levels = [change.level, *([] if keys.compare else commonest)]
    # A level of a few rows may be set aside in a group: for privacy, or for having no events.
    enough = SMALLEST_GROUP if plan.spec.report.private or plan.formula.traits.bounds else 1

    def rows_served(pair: tuple[str | None, str | None]) -> tuple[int, int]:
        fewer = table.reindex(columns=list(pair), fill_value=0).min(axis=1)
        return sizes[fewer >= enough].sum(), sizes[fewer > 0].sum()

    pairs = [(reference, level) for reference in references for level in levels if reference != level]
    reference, level = max(pairs, key=rows_served)
    return replace(change, reference=reference, level=level)


def _cells(plan: Plan, column: str, part: Part) -> dict[tuple[str, str], int]:
    """The rows of each group and level."""
    groups = as_category(part.rows[str(plan.roles.by)], plan.roles.by)
    labels, counts = as_category(part.rows[column], column), plan.weights.counts(part.rows)
    cells: dict[tuple[str, str], int] = {}
    for group in present(level_counts(groups, None)):
        members = has_level(groups, group)
        found = level_counts(labels[members], None if counts is None else counts[members])
        cells |= {(group, level): found[level] for level in present(found)}
    return cells


def plan_for_group(plan: Plan, label: str, change: Change | None) -> Plan:
    """With `by` a constant, so that `by:x` is just x, and asking the same question as for the whole."""
    by, variables = str(plan.roles.by), dict(plan.variables)
    asked = (*plan.roles.asked, plan.roles.after)
    if not change or change.variable not in asked:  # the whole's question cannot be put to a group
        unasked = {"randomised": False, "revenue": False, "change": None, "matters": None}
        roles = replace(plan.roles, asked=(change.variable,) if change else ())
        plan = replace(plan, spec=plan.spec.model_copy(update=unasked), roles=roles)
    if change and change.kind == "level":
        levels = {"reference": change.reference, "compare": change.level}
        variables[change.variable] = plan.variable(change.variable).model_copy(update=levels)
    formulas = tuple(_without(formula, by) for formula in plan.formulas)
    return replace(plan, formulas=formulas, variables=variables, group=label)


def _without(formula: Formula, column: str) -> Formula:
    terms = [tuple(factor for factor in term if factor.names() != (column,)) for term in formula.terms]
    return replace(formula, terms=in_order(terms), absorbed=tuple(c for c in formula.absorbed if c != column))


def folder_names(labels: Iterable[str]) -> list[str]:
    """Letters and digits only, after a number that keeps them apart and off Windows' reserved names."""
    words = ("-".join(re.findall(r"[^\W_]+", label.lower()))[:40] for label in labels)
    return [f"{i:02d}-{each}".rstrip("-") for i, each in enumerate(words, start=1)]
