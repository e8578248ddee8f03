"""Whether a few rows steer the estimates."""

from __future__ import annotations

from reportgen.analysis.influence import MIN_DF
from reportgen.analysis.study import Study
from reportgen.formatting import capital, count, estimate, singular, within
from reportgen.results import Check, Results


def check(study: Study, results: Results) -> Check | None:
    if results.diagnostics is None or study.model.df_residual < MIN_DF:
        return None
    unusual = sum(row.unusual for row in results.diagnostics.influential)
    pairs = [(a, b) for a, b in results.diagnostics.without_unusual if a.std_error > 0]
    if not pairs:
        return Check(
            "unusual_rows",
            "fine",
            f"No single {singular(study.noun)} steers the result",
            "None is both far from the rest and able to move the estimates.",
        )
    shifts = [abs(after.estimate - before.estimate) / before.std_error for before, after in pairs]
    # A wide range can hide a shift that halves the estimate.
    halved = [abs(after.estimate - before.estimate) > 0.5 * abs(before.estimate) for before, after in pairs]
    moving = [i for i, shift in enumerate(shifts) if shift >= 1 or (shift >= 0.5 and halved[i] and i == 0)]
    # The first effect is the headline's, and matters most if it moves at all.
    chosen = 0 if 0 in moving else shifts.index(max(shifts))
    (before, after), shift = pairs[chosen], shifts[chosen]
    rows, them = count(unusual, f"unusual {study.noun}"), "it" if unusual == 1 else "them"
    figures = {"rows": float(unusual), "shift_in_standard_errors": shift}
    if not moving:
        text = f"Leaving out the {rows.removeprefix('1 ')} would move no main figure far within its range."
        return Check("unusual_rows", "fine", "Unusual cases change little", text, None, figures)
    outside = not before.ci_low <= after.estimate <= before.ci_high
    if study.formula.log_base and before.percent and after.percent:
        sizes = [
            within(100 * each.estimate, before.percent, 100) + "%" for each in (before.percent, after.percent)
        ]
    else:
        sizes = [estimate(each.amount.estimate, before.amount, results.outcome) for each in (before, after)]
    label = study.variables.label(before.change.variable)
    return Check(
        "unusual_rows",
        "problem" if outside and before.estimate * after.estimate < 0 else "caution",
        capital(f"{rows} move{'s' * (unusual == 1)} the estimates"),
        f"Without {them}, the figure for {label} goes from {sizes[0]} to "
        f"{sizes[1]}{', outside its range' * outside}.",
        f"Check the {rows.removeprefix('1 ')} named in this report for errors.",
        figures,
    )
