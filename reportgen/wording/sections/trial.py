"""For a randomised focus: the rows lost from each arm, and how alike the arms are."""

from __future__ import annotations

from reportgen.document import Block, Cell, Number, Paragraph, ReportTable, Section
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import level
from reportgen.results import Balance, TrialDetails
from reportgen.wording.cells import share, whole
from reportgen.wording.words import Words

MOST_ARMS = 7  # that fit across a page


def section(words: Words) -> Section | None:
    answer = words.results.answer
    details = words.results.details
    if not (answer and isinstance(details, TrialDetails) and 0 < len(details.assigned) <= MOST_ARMS):
        return None
    arms = details.assigned
    rows: list[tuple[Cell, ...]] = [
        (f"{capital(words.rows)} assigned", *(whole(arm.assigned) for arm in arms)),
        (f"{capital(words.rows)} used", *(whole(arm.used) for arm in arms)),
        ("Share lost", *(share(1 - arm.used / arm.assigned) for arm in arms)),
        *(_balance(words, each) for each in details.balance),
    ]
    header = ("Measure", *(capital(words.level(answer.variable, arm.level)) for arm in arms))
    blocks: tuple[Block, ...] = (
        Paragraph(
            "Arms drawn by lot should be alike at the start, "
            "and should lose about the same share on the way.",
            "intro",
        ),
        ReportTable("arms", "Each arm", header, tuple(rows)),
    )
    return Section("trial", "The trial", "How alike the arms are", blocks)


def _balance(words: Words, balance: Balance) -> tuple[Cell, ...]:
    variable = words.variables[balance.variable]
    if balance.level:
        return f"{capital(variable.label)}: {words.value(balance.variable, balance.level)}", *map(
            share, balance.means
        )
    return f"Average {variable.label}", *(Number(mean, level(mean, variable)) for mean in balance.means)
