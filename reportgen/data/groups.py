"""The groups of `by`: which there are, the plan for each, and a safe folder name."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from reportgen.data.levels import Levels, merge_levels, present
from reportgen.data.parts import Parts
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.formulas.terms import Formula, in_order
from reportgen.results import Change

MAX_GROUPS = 200


def group_sizes(plan: Plan, parts: Parts) -> Levels:
    counted = reduce(merge_levels, parts.map("Finding the groups", operator.attrgetter("groups")))
    if len(labels := present(counted)) > MAX_GROUPS:
        raise ReportgenError(
            f"{plan.spec.origin.place('by')}: '{plan.roles.by}' has {len(labels):,} values, "
            f"past the limit of {MAX_GROUPS} groups. Name a column with fewer."
        )
    return {label: counted[label] for label in labels}


def plan_for_group(plan: Plan, label: str, change: Change | None) -> Plan:
    """With `by` a constant, so that `by:x` is just x, and asking the same question as for the whole."""
    by, variables = str(plan.roles.by), dict(plan.variables)
    partner = change.partner.variable if change and change.partner else None
    roles = replace(plan.roles, focus=change.variable if change else None, focus_partner=partner)
    if change and change.kind == "level":
        levels = {"reference": change.reference, "compare": change.level}
        variables[change.variable] = plan.variable(change.variable).model_copy(update=levels)
    formulas = tuple(_without(formula, by) for formula in plan.formulas)
    return replace(plan, formulas=formulas, roles=roles, variables=variables, group=label)


def _without(formula: Formula, column: str) -> Formula:
    terms = [tuple(factor for factor in term if factor.names() != (column,)) for term in formula.terms]
    return replace(formula, terms=in_order(terms), absorbed=tuple(c for c in formula.absorbed if c != column))


def folder_names(labels: Iterable[str]) -> list[str]:
    """Letters and digits only, after a number that keeps them apart and off Windows' reserved names."""
    words = ("-".join(re.findall(r"[^\W_]+", label.lower()))[:40] for label in labels)
    return [f"{i:02d}-{each}".rstrip("-") for i, each in enumerate(words, start=1)]
