"""Whether some rows steer the answer: codes, other units, a bloc that lies apart, or a few extreme ones."""

from __future__ import annotations

from reportgen.analysis.analysis import Analysis
from reportgen.analysis.checks.grading import graded
from reportgen.analysis.sensitivity.unusual_rows import MIN_DF, Suspects
from reportgen.phrasing.grammar import agree, capital, listed
from reportgen.phrasing.numbers import number, trimmed
from reportgen.results import Check
from reportgen.tables import label_of

SHOWN = 3


def check(analysis: Analysis) -> Check | None:
    found, say, model = analysis.unusual, analysis.say, analysis.study.model
    if model.exact or (model.df_residual < MIN_DF and found.harm == "none"):
        return None
    if found.harm == "none" and found.suspects is None:
        return _harmless(analysis)
    several, suspects = found.count > 1, found.suspects
    rows = say.count(found.count, "unusual") if several else f"one unusual {say.row}"
    finding, cause = f"{rows} {agree(several, 'moves', 'move')} the answer", None
    if found.refit and found.refit.share < 0.25 and not suspects:
        finding = f"{rows} {agree(several, 'blurs', 'blur')} the answer"
    if suspects and suspects.cause in ("code", "units"):
        finding, cause = _plain_cause(analysis, suspects)
    elif suspects and suspects.cause == "bloc":
        finding = (
            f"{rows} {agree(several, 'lies', 'lie')} apart from the rest, "
            f"and {agree(several, 'moves', 'move')} the answer"
        )
    them = agree(several, "it", "them")
    without = (
        f"Without {them}, {analysis.moves(found.refit)}."
        if found.refit
        else f"Without {them} there is no figure."
    )
    these, which = agree(several, f"this {say.row}", f"these {say.rows}"), _which(analysis)
    return Check(
        name="unusual_rows",
        title=capital(finding),
        text=f"{cause} {without}" if cause else without,
        advice=f"Check {these} for errors before any refit{which}."
        + (
            ""
            if found.harm == "unsafe" or cause
            else " If all is right, allow for anything between the two figures."
        ),
        caveat=finding if found.harm == "unsafe" else None,
        variable=suspects.column if suspects else None,
        cured=found.refit.alternative(matters=found.harm != "none") if found.refit else None,
        spec_lines=f"data: {{missing: [{label_of(suspects.figure)}]}}"
        if suspects and suspects.cause == "code"
        else None,
        figures={"rows": float(found.count)},
        **graded(found.harm),
    )


def _harmless(analysis: Analysis) -> Check:
    say, count = analysis.say, analysis.unusual.count
    title = f"No single {say.row} steers the result"
    text = f"No {say.row}, and no bloc of them, is both far from the rest and able to move the answer."
    if count:
        title = f"Unusual {say.rows} change little"
        text = (
            f"Leaving out the {say.count(count, 'unusual').removeprefix('1 ')} would not "
            "change the answer much."
        )
    return Check(name="unusual_rows", status="fine", title=title, text=text, figures={"rows": float(count)})


def _plain_cause(analysis: Analysis, suspects: Suspects) -> tuple[str, str]:
    say = analysis.say
    label = say.label(suspects.column) if suspects.column else say.outcome
    rows = ("about " if say.sampled else "") + say.count(analysis.unusual.count)
    if suspects.cause == "code":
        cause = "That is far from every other value, and looks like a code for “unknown”."
        return f"{label} is exactly {label_of(suspects.figure).replace('-', '−')} for {rows}", cause
    times = trimmed(number(max(suspects.figure, 1 / suspects.figure), places=0))
    finding = f"{label} is about {times} times too {'large' if suspects.figure > 1 else 'small'} for {rows}"
    return finding, "It looks as if it was recorded in another unit there."


def _which(analysis: Analysis) -> str:
    rows = [row for row in analysis.unusual.named if row.unusual][:SHOWN]
    names = [row.label or (f"{row.file}, row {row.row}" if row.file else f"row {row.row}") for row in rows]
    if not names:
        return ""
    return (
        f": {listed(names)}" if len(names) == analysis.unusual.count else f", starting with {listed(names)}"
    )
