"""For a randomised focus: the rows lost from each arm, and how alike the arms are."""

from __future__ import annotations

from reportgen.document import Cell, Number, ReportTable, Section
from reportgen.results import Balance, TrialDetails
from reportgen.wording import numbers as show
from reportgen.wording.cells import share, whole
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import reasons_of

MOST_ARMS = 7  # that fit across a page


def section(words: Phrases) -> Section | None:
    answer, details = words.results.answer, words.results.details
    if not (answer and isinstance(details, TrialDetails) and 0 < len(details.assigned) <= MOST_ARMS):
        return None
    arms = details.assigned
    rows: list[tuple[Cell, ...]] = [
        (say("arms.assigned", rows=words.rows), *(whole(arm.assigned) for arm in arms)),
        (say("arms.used", rows=words.rows), *(whole(arm.used) for arm in arms)),
        (say("arms.lost"), *(share(1 - arm.used / arm.assigned) for arm in arms)),
    ]
    rows += [_balance(words, each) for each in details.balance]
    header = (say("arms.measure"), *(capital(words.name(answer.variable, arm.level)) for arm in arms))
    about = "alike" if details.balance else "losses"
    doubts = {check.name for check in reasons_of(words)} & {"comparable", "lost_rows"}
    is_filtered = any(each.reason.startswith("filter") for each in words.results.data.left_out)
    caption = paragraph(
        say(f"arms.caption.{about}"),
        say("arms.caption.doubt" if doubts else "arms.caption.no_doubt"),
        say("arms.caption.filtered") if is_filtered else None,
    )
    table = ReportTable("arms", say("arms.table"), header, tuple(rows), caption, paper_rows=120)
    return Section("trial", say("arms.name"), say(f"arms.title.{about}", rows=words.rows), (table,))


def _balance(words: Phrases, balance: Balance) -> tuple[Cell, ...]:
    variable = words.results.variables[balance.variable]
    if balance.level:
        name = say("arms.share", label=variable.label, level=words.level(variable.name, balance.level))
        return name, *map(share, balance.means)
    means = (Number(mean, show.level(mean, variable)) for mean in balance.means)
    return say("arms.average", label=variable.label), *means
