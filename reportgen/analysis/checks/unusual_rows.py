"""Whether a few rows steer the estimates."""

from __future__ import annotations

from reportgen.analysis.influence import MIN_DF
from reportgen.analysis.study import Study
from reportgen.formatting import capital, count, singular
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
    # The focus comes first, and matters most if it moves at all.
    chosen = 0 if study.plan.focus and shifts[0] >= 1 else shifts.index(max(shifts))
    (before, after), shift = pairs[chosen], shifts[chosen]
    rows, them = count(unusual, f"unusual {study.noun}"), "it" if unusual == 1 else "them"
    figures = {"rows": float(unusual), "shift_in_standard_errors": shift}
    if shift < 1:
        text = (
            f"Without the {rows.removeprefix('1 ')} that pull{'s' * (unusual == 1)} hardest, every main "
            "effect stays well within its range."
        )
        return Check("unusual_rows", "fine", f"Unusual {study.noun} change little", text, None, figures)
    outside = not before.ci_low <= after.estimate <= before.ci_high
    label = study.variables.label(before.change.variable)
    return Check(
        "unusual_rows",
        "problem" if outside and before.estimate * after.estimate < 0 else "caution",
        capital(f"{rows} move{'s' * (unusual == 1)} the estimates"),
        f"Without {them}, the effect of {label} moves "
        f"{'outside its range' if outside else 'by over half its margin of error'}.",
        f"Check the {rows.removeprefix('1 ')} named in this report for errors.",
        figures,
    )
