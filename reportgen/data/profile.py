"""The first pass over the data: row counts, ranges and levels, and the refusals that follow from them."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.data.fingerprint import Fingerprint, telling_columns
from reportgen.data.levels import Levels, labels_of, level_counts, merge_levels
from reportgen.data.moments import Moments
from reportgen.data.parts import Exclusion, Part
from reportgen.data.plan import Plan, is_condition
from reportgen.data.rows import Rows
from reportgen.data.selection import compared_labels
from reportgen.errors import ReportgenError, TooFewRowsError, counted, located, quoted
from reportgen.formulas.evaluation import MAX_LEVELS, find_level, is_category, too_many_levels
from reportgen.formulas.nodes import LEARNT, Node, name
from reportgen.formulas.terms import variables_of
from reportgen.messages import Message

_CAUSES = {"blank": "a blank", "zero weight": "a zero weight", "no earlier period": "a gap"}
_CAUSES |= {"no information": "a level with no events", "no trials": "a zero"}
_CAUSES |= dict.fromkeys(("always treated", "all treated", "no comparison"), "nothing untreated")
_WITHOUT_COLUMN = {"small cell": "in levels or cells of under ten"}
LARGEST = 1e120  # its square, summed over any number of rows, is still a float


@dataclass(frozen=True)
class Profile:
    sizes: tuple[int, ...]  # usable rows in each part
    n: int  # the same, with counts
    treated: int  # a roll-out's further rows, which are used but not fitted
    left_out: Counter[Exclusion]
    moments: dict[Node, Moments]  # of each outcome and each numeric variable
    levels: dict[Node, Levels]
    lost_outcome: Moments
    labels: dict[str, set[str]]
    arms: Levels
    fingerprint: Fingerprint

    @property
    def rows(self) -> int:
        return sum(self.sizes)

    @property
    def used(self) -> int:
        return self.rows + self.treated

    def __add__(self, other: Profile) -> Profile:
        return Profile(
            sizes=self.sizes + other.sizes,
            n=self.n + other.n,
            treated=self.treated + other.treated,
            left_out=self.left_out + other.left_out,
            moments={node: found + other.moments[node] for node, found in self.moments.items()},
            levels={node: merge_levels(found, other.levels[node]) for node, found in self.levels.items()},
            lost_outcome=self.lost_outcome + other.lost_outcome,
            labels={column: found | other.labels[column] for column, found in self.labels.items()},
            arms=merge_levels(self.arms, other.arms) if self.arms and other.arms else {},
            fingerprint=self.fingerprint + other.fingerprint,
        )


def profile_part(plan: Plan, part: Part) -> Profile:
    rows, counts = part.rows, plan.weights.counts(part.rows)
    moments: dict[Node, Moments] = {}
    levels: dict[Node, Levels] = {}
    for formula, place in zip(plan.formulas, plan.places, strict=True):
        with located(place):
            variables = [name(column) for column in (*formula.predictors, *variables_of(formula.offsets))]
            numeric = [node for node in variables if not is_category(rows[node.value])]
            for node in {formula.outcome, formula.level, *numeric} - moments.keys():
                moments[node] = Moments.of(rows.values(node), counts)
            fresh = [node for node in (*formula.factors, *variables) if node not in levels]
            levels |= count_levels(fresh, rows, plan, counts)
    lost = Moments()
    if part.lost:
        outcome = part.lost.evaluator(False).numbers(plan.formula.level)
        lost = Moments.of(outcome, plan.weights.counts(part.lost))
    return Profile(
        sizes=(len(rows),),
        n=len(rows) if counts is None else int(counts.sum()),
        treated=len(part.treated.rows) if part.treated else 0,
        left_out=part.left_out,
        moments=moments,
        levels=levels,
        lost_outcome=lost,
        labels=part.labels,
        arms=part.arms,
        fingerprint=Fingerprint.of(part.every_row, telling_columns(plan.formula)),
    )


def count_levels(
    factors: Iterable[Node], rows: Rows, plan: Plan, counts: np.ndarray | None
) -> dict[Node, Levels]:
    found = {}
    for factor in filter(plan.is_category, factors):
        if any(node.calls(*LEARNT) for node in factor.walk()):
            if not is_condition(factor):
                raise ReportgenError(
                    f"'{factor}' makes a category of a rescaled number. Use the number itself."
                )
            continue  # its levels are not known yet, and a 0/1 number serves as well
        labels = labels_of(factor, rows.evaluator())
        if len(labels.categories) > MAX_LEVELS:
            labels = labels.remove_unused_categories()
        if len(labels.categories) > MAX_LEVELS:
            raise too_many_levels(factor, len(labels.categories))
        found[factor] = level_counts(labels, counts)
    return found


def check_profile(profile: Profile, plan: Plan) -> list[str]:
    """Refuse what cannot be fitted; return notes on what can."""
    notes = list(_absent_labels(profile, plan))
    if profile.n < 2:
        raise too_few_rows(profile, "any model", plan)
    for formula, place in zip(plan.formulas, plan.places, strict=True):
        outcome = profile.moments[formula.level]
        if outcome.low == outcome.high:
            raise ReportgenError(
                f"{place}: the outcome '{formula.level}' is {outcome.low:g} in every row that is used, "
                "so there is nothing to explain. Check the column and the filter.",
                plainly=Message("notes.group.constant_outcome"),
            )
    for node, found in profile.moments.items():
        if not found.n:
            raise ReportgenError(f"'{node}' is blank in every row that is used. Leave it out of the model.")
        if not 1 / LARGEST < (max(abs(found.low), abs(found.high)) or 1) < LARGEST:
            raise ReportgenError(f"'{node}' is past the limits of 1e-120 to 1e120. Rescale it with 'derive'.")
    return notes


def too_few_rows(profile: Profile, needed_for: str, plan: Plan) -> TooFewRowsError:
    reasons = ", ".join(
        f"{rows:,} for {_CAUSES[reason]} in '{column}'"
        if column
        else f"{rows:,} {_WITHOUT_COLUMN.get(reason, 'by the filter')}"
        for (reason, column), rows in profile.left_out.most_common(5)
    )
    advice = f"Left out: {reasons}. Loosen the filter, or set 'missing: indicator' for a column with blanks."
    if not reasons:
        advice = "Use more rows or fewer predictors."
    if not reasons and plan.formula.has_trials:  # as with one row for each arm of a test
        advice += (
            " If all the trials are independent, give each group a row for yes and a row for no, "
            "and write 'weights: {counts: COLUMN}' in place of 'trials'."
        )
    return TooFewRowsError(
        f"{counted(profile.n, 'usable row')}: too few for {needed_for}. {advice}",
        plainly=Message("notes.group.few_rows"),
    )


def _absent_labels(profile: Profile, plan: Plan) -> Iterator[str]:
    for column, label in dict.fromkeys(compared_labels(plan)):
        labels: Sequence[str] = sorted(profile.labels.get(column, ()))
        if not labels or find_level(label, list(labels)):
            continue
        if profile.n and label in plan.headers[column].codes.values():  # the file lists it, so it is no slip
            continue
        folded = {each.casefold(): each for each in labels}
        alike = difflib.get_close_matches(
            label.casefold(), folded, 1, 1.0 if any(map(str.isdigit, label)) else 0.8
        )
        near = [folded[each] for each in alike]
        if near or not profile.n:
            hint = f"Did you mean '{near[0]}'?" if near else f"Its labels are {quoted(labels)}."
            raise ReportgenError(f"{plan.spec.origin.name}: no row has '{label}' in '{column}'. {hint}")
        yield Message("notes.absent_label", column=column, label=label)
