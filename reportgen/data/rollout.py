"""A roll-out's rows: when each subject's change began, and which treated rows can be compared."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from reportgen.data.periods import counted_periods
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import blank
from reportgen.messages import Message
from reportgen.tables import label_of

Unmatched = Literal["always treated", "all treated", "no comparison"]


@dataclass(frozen=True)
class Schedule:
    """It is read from every row in scope, so that a blank outcome does not move a start."""

    subject: str
    time: str
    periods: pd.Series  # 0, 1, 2, ... for each time
    starts: pd.Series  # the first treated period, by the subject's key; infinite if there is none

    def period_of(self, rows: Rows) -> np.ndarray:
        return self.periods.reindex(rows[self.time]).to_numpy()

    def start_of(self, rows: Rows) -> np.ndarray:
        return self.starts.reindex(rows.keys([self.subject])).to_numpy()


@dataclass(frozen=True)
class Treated:
    """The rows under the change. They are set against the model, and never enter it."""

    rows: Rows
    schedule: Schedule
    eventless: np.ndarray  # the keys of subjects whose counts were all zero beforehand
    periods_left_out: int  # for having no untreated row


def schedule_of(rows: Rows, plan: Plan) -> Schedule:
    subject, time, after = str(plan.roles.subject), str(plan.roles.time), str(plan.roles.after)
    rows = rows.only([subject, time, after])
    rows = rows.where(~(blank(rows[subject]) | blank(rows[time]) | blank(rows[after])))
    times = np.unique(rows[time])
    periods = pd.Series(counted_periods(times, plan.headers[time].kind), times)
    period = periods.reindex(rows[time]).to_numpy()
    treated_in = pd.Series(np.where(rows[after] == 1, period, np.inf))
    schedule = Schedule(subject, time, periods, treated_in.groupby(rows.keys([subject])).min())

    back = np.flatnonzero((rows[after] == 0) & (period >= schedule.start_of(rows)))
    if len(back):
        whose = rows[subject][back[0]]
        whose = whose if isinstance(whose, str) else label_of(whose)
        raise ReportgenError(
            f"{plan.spec.origin.place('change', 'after')}: {subject} '{whose}' switches back: "
            f"{after} is false in row "
            f"{rows.numbers[back[0]]}, though it was true at that time or earlier. A roll-out needs a change "
            "that stays. Mend the cell, leave that subject's later rows out with 'filter', or write a "
            "condition that holds from the first time on.",
            plainly=Message("rollout.group.switches_back"),
        )
    return schedule


def unmatched(
    rows: Rows, untreated: np.ndarray, plan: Plan, eventless: np.ndarray
) -> list[tuple[Unmatched, str, np.ndarray]]:
    """The rows that the untreated ones cannot predict: why, the column at fault, and which they are."""
    subject, time = str(plan.roles.subject), str(plan.roles.time)
    codes = {column: pd.factorize(rows.keys([column]))[0] for column in (subject, time, *plan.absorbed)}
    unseen = {column: np.bincount(each, untreated)[each] == 0 for column, each in codes.items()}
    # A subject with no earlier events is predicted to have none. Without it the effect is understated.
    predicted = ~np.isin(rows.keys([subject]), eventless)

    found: list[tuple[Unmatched, str, np.ndarray]] = [
        ("always treated", subject, unseen.pop(subject) & predicted),
        ("all treated", time, unseen.pop(time)),
    ]
    found += [("no comparison", column, faulty) for column, faulty in unseen.items()]
    found.append(("no comparison", time, _unlinked(codes[subject], codes[time], untreated) & predicted))
    return found


def _unlinked(subjects: np.ndarray, periods: np.ndarray, untreated: np.ndarray) -> np.ndarray:
    """Where no chain of untreated rows leads from a row's subject to its period."""
    periods = periods + subjects.max(initial=0) + 1
    size = periods.max(initial=0) + 1
    links = (np.ones(untreated.sum()), (subjects[untreated], periods[untreated]))
    sets = connected_components(sparse.coo_array(links, (size, size)), directed=False)[1]
    return sets[subjects] != sets[periods]
