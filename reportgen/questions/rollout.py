"""`change` with no group: what a change did, where it reached different subjects at different times."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.periods import MOST_AFTER, MOST_BEFORE, period_effect
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.models.imputation import Imputation
from reportgen.questions.conditions import condition_of
from reportgen.questions.focused import FocusedQuestion
from reportgen.questions.question import Limits
from reportgen.results import Answer, Association, Effect, Harm, PeriodEffect, RolloutDetails, Stage


class RolloutQuestion(FocusedQuestion):
    """The model is of the untreated rows, with subjects and periods absorbed. The change is no term of it."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        spec = plan.spec
        if spec.errors.stated and (spec.errors.kind or len(spec.errors.cluster) != 1):
            raise ReportgenError(
                f"{spec.origin.place('errors')}: a roll-out's range has its own method, clustered by "
                "subject. Remove 'errors', or name one wider column, as errors: {cluster: COLUMN}."
            )
        for key in ("scenarios", "shortlist"):
            if getattr(spec, key):
                raise ReportgenError(
                    f"{spec.origin.place(key)}: a roll-out's model knows only rows without the change, "
                    f"so its predictions would mislead. Remove '{key}'."
                )

    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return plan.roles.after is not None

    @property
    def limits(self) -> Limits:
        return {
            "perfect_fit": "unsafe",
            "disguise": "unsafe",
            "earlier_periods": "unsafe",
            "few_subjects": "unsafe",
            "one_subject": "unsafe",
            "other_models": "unsafe",
            "lost_rows": "unsafe",
            "overlap": "noted",
            "logged_outcome": "noted",
        }

    def most_harm(self, check: str, kind: str = "") -> Harm | None:
        """Only those listed apply. The others look at a term in focus, and this model has none."""
        return super().most_harm(check, kind) if check in self.limits else None

    def comparisons(self, study: Study) -> list[Effect]:
        imputation = study.imputation
        if pd.Series(imputation.clusters).groupby(imputation.subjects).nunique().max() > 1:
            raise ReportgenError(
                f"{self.plan.spec.origin.place('errors', 'cluster')}: in a roll-out, all the rows of a "
                "subject must be in one cluster. Name a column that groups the subjects, or remove 'errors'."
            )
        if imputation.overall is None:
            raise ReportgenError(
                f"{self.plan.spec.origin.place('change')}: no range can be given. That needs three subjects "
                "or more, two of them untreated side by side, and for counts some events under the change.",
                plainly=Message("rollout.group.no_comparison"),
            )
        return [imputation.effect(imputation.overall, imputation.treated)]

    def periods(self, study: Study) -> tuple[PeriodEffect, ...]:
        imputation, periods = study.imputation, []
        if len(np.unique(imputation.periods)) <= 2:
            return ()
        for offset in np.unique(imputation.offsets):
            if -MOST_BEFORE <= offset < MOST_AFTER and (found := imputation.at_offset(offset)):
                chosen = imputation.offsets == offset
                periods.append(period_effect(study, offset, imputation.effect(found, chosen), chosen.sum()))
        return tuple(periods)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> RolloutDetails:
        assert answer
        imputation, roles = study.imputation, self.plan.roles
        reached = np.isin(imputation.subjects, imputation.subjects[imputation.treated])
        stages = {"never": ~reached, "before": reached & ~imputation.treated, "after": imputation.treated}
        held_constant = self.held_constant(study, answer.effect)
        return RolloutDetails(
            subject=str(roles.subject),
            after=condition_of(self.plan.derive[str(roles.after)]),
            held_constant=tuple(c for c in held_constant if c not in (roles.subject, roles.time)),
            stages=tuple(_stage(imputation, name, rows) for name, rows in stages.items() if rows.any()),
            starts=len(np.unique(imputation.starts[imputation.treated])),
            periods_left_out=study.treated.periods_left_out,
            cluster=next(iter(self.plan.errors.cluster_columns), str(roles.subject)),
            df=imputation.overall.df if imputation.overall else np.nan,
        )


def _stage(imputation: Imputation, name: str, chosen: np.ndarray) -> Stage:
    subjects = len(np.unique(imputation.subjects[chosen]))
    counts = imputation.plan.weights.counts(imputation.rows)
    rows = chosen.sum() if counts is None else counts[chosen].sum()
    return Stage(name=name, subjects=subjects, rows=int(rows), mean=imputation.mean(chosen))
