"""Whether some rows steer the answer: codes, other units, a bloc that lies apart, or a few extreme ones."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.sensitivity.unusual_rows.findings import MIN_DF, Suspects
from reportgen.phrasing.grammar import agree, capital, sentences
from reportgen.phrasing.numbers import number, trimmed
from reportgen.results import SMALLEST_GROUP, Check
from reportgen.tables import label_of


def check(analysis: Analysis) -> Check | None:
    found, say, model = analysis.unusual, analysis.say, analysis.study.model
    if model.exact or (model.df_residual < MIN_DF and found.harm == "none"):
        return None
    several, suspects, refit = found.count > 1, found.suspects, found.refit
    if found.harm == "none" and suspects is None:
        return _harmless(analysis)
    finding, cause = _finding(analysis)
    without = (
        f"Without {agree(several, 'it', 'them')}, {analysis.moves(refit) if refit else 'there is no figure'}."
    )
    advice = f"Check {agree(several, f'this {say.row}', f'these {say.rows}')} for errors before any refit."
    if found.harm != "unsafe" and not cause:
        advice += " If all is right, allow for anything between the two figures."
    # A value that few rows share is theirs, and is told only to the analyst.
    coded = suspects and suspects.cause == "code" and found.count >= SMALLEST_GROUP
    return Check(
        name="unusual_rows",
        title=capital(finding),
        text=sentences(cause, without),
        advice=advice,
        caveat=finding if found.harm == "unsafe" else None,
        featured=bool(cause),  # a plain error should be mended even if this answer survives it
        variable=suspects.column if suspects else None,
        cured=refit.alternative(matters=found.harm != "none") if refit else None,
        spec_lines=f"data: {{missing: [{label_of(suspects.figure)}]}}" if suspects and coded else None,
        figures={"rows": float(found.count)},
        **graded(found.harm),
    )


def _finding(analysis: Analysis) -> tuple[str, str | None]:
    """What was found and, where it is plain, its cause."""
    found, say = analysis.unusual, analysis.say
    several, suspects = found.count > 1, found.suspects
    if suspects and suspects.cause in ("code", "units"):
        return _plain_cause(analysis, suspects)
    verb = agree(several, "moves", "move")
    if suspects and suspects.cause == "bloc":
        verb = f"{agree(several, 'lies', 'lie')} apart from the rest, and {verb}"
    elif found.refit and found.refit.share < 0.25 and not suspects:
        verb = agree(several, "blurs", "blur")
    rows = say.count(found.count, "unusual") if several else f"one unusual {say.row}"
    return f"{rows} {verb} the answer", None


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
        if analysis.unusual.count < SMALLEST_GROUP:
            return f"{label} has an odd value for {rows}", cause
        return f"{label} is exactly {label_of(suspects.figure).replace('-', '−')} for {rows}", cause
    times = trimmed(number(max(suspects.figure, 1 / suspects.figure), places=0))
    finding = f"{label} is about {times} times too {'large' if suspects.figure > 1 else 'small'} for {rows}"
    return finding, "It looks as if it was recorded in another unit there."
