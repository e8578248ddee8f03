"""Each main figure in the build that `--against` names, and in this one."""

from __future__ import annotations

from reportgen.document import Cell, Paragraph, ReportTable, Section
from reportgen.wording.first_page.since import period_names
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, say


def section(words: Phrases) -> Section | None:
    since = words.results.since
    if since is None or not (since.answer or since.effects):
        return None
    movements = [*filter(None, [since.answer]), *since.effects]
    rows: list[tuple[Cell, ...]] = []
    for each in movements:
        tested = "yes" if each.changed else "no" if since.samples == "separate" else "untested"
        name = words.comparison(each.after.change)
        rows.append(
            (
                name,
                words.cell(each.before, like=each.after),
                *words.cells(each.after),
                say(f"since.table.{tested}"),
            )
        )
    names = period_names(words, since)
    header = (
        say("since.table.comparison"),
        capital(names["then"]),
        capital(names["now"]),
        say("groups.table.low"),
        say("groups.table.high"),
        say("since.table.beyond_chance"),
    )
    table = ReportTable("since", say("since.table.title", outcome=words.outcome), header, tuple(rows))
    title = say("since.section.title", changed=sum(each.changed for each in movements), all=len(movements))
    intro = Paragraph(say("since.section.intro", range=words.range_name), "intro")
    return Section("since", say("since.section.name"), title, (intro, table))
