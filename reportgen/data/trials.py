"""Successes out of trials. The outcome is each row's share of successes, and its weight is its trials."""

from __future__ import annotations

import numpy as np

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError

MAX_TRIALS = 1e15  # past this, a float no longer holds every whole number


def check_trials(rows: Rows, plan: Plan) -> None:
    """Refuse figures that cannot be counts of successes and trials. Blanks pass, to be left out."""
    column = str(plan.weights.column)
    trials = rows[column]
    mend = "Mend the cell, or leave the row out with 'filter'."

    def refuse(faulty: np.ndarray, name: str, values: np.ndarray, rule: str) -> None:
        if faulty.any():
            at = int(faulty.argmax())
            raise ReportgenError(
                f"{plan.spec.origin.place('trials')}: '{name}' is {values[at]:.15g} in row "
                f"{rows.numbers[at]}. {rule.format(trials=trials[at])}"
            )

    not_counts = (trials < 0) | (trials % 1 > 0) | (trials > MAX_TRIALS)
    refuse(not_counts, column, trials, f"Trials are counted: 0, 1, 2 and so on. {mend}")
    for formula in plan.formulas:
        name = str(formula.written_outcome)
        successes = rows.evaluator(strict=False).numbers(formula.written_outcome)
        refuse(successes < 0, name, successes, f"Successes cannot be negative. {mend}")
        fraction = "Successes are counted. If this is a share, write round(SHARE * TRIALS) left of the '~'."
        refuse(successes % 1 > 0, name, successes, fraction)
        too_many = "That is more successes than its {trials:.0f} trials. "
        refuse(successes > trials, name, successes, too_many + mend)
