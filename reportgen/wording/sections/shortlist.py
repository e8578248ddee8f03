"""The shortlist: the one place where a report names rows."""

from __future__ import annotations

from reportgen.document import Block, Cell, Number, Paragraph, ReportTable, Section
from reportgen.results import ListedRow, Shortlist, Variable
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import capital, paragraph, say

PAPER_ROWS = 20


def section(words: Phrases) -> Section | None:
    found, grade = words.results.shortlist, words.results.verdict.grade
    if found is None:
        return None
    doubt = say(f"shortlist.doubt.{grade}") if grade in ("open", "unsafe") else None
    intro = paragraph(doubt, _among(words, found), _reference(words, found), _finding(words, found))
    blocks: list[Block] = [Paragraph(intro, "intro")]
    if found.rows:
        blocks.append(_table(words, found))
    if closing := paragraph(_chance(words, found), _unjudged(found)):
        blocks.append(Paragraph(closing))
    title = say(f"shortlist.title.{kind_of(found)}", rows=words.rows, outcome=outcome_of(words))
    return Section("shortlist", say("shortlist.name"), title, tuple(blocks))


def kind_of(found: Shortlist) -> str:
    """Its pick, unless it gives a figure for every new row and so picks none out."""
    if found.source and not found.compares and len(found.rows) == found.considered:
        return "all_new"
    return found.pick


def outcome_of(words: Phrases) -> str:
    """Under an exposure a row's figure is a count, and no rate."""
    return words.outcome if words.yes_or_no else words.measured_label


def _among(words: Phrases, found: Shortlist) -> str:
    kind = "new" if found.source else "fitted"
    counts = say(
        f"shortlist.among.{kind}", rows=words.rows, listed=len(found.rows), considered=found.considered
    )
    where = say("shortlist.among.where", columns=listed(found.where)) if found.where else None
    return paragraph(where, counts)


def _finding(words: Phrases, found: Shortlist) -> str | None:
    if not found.rows:
        return say(f"shortlist.among.none.{found.pick}") if found.compares and found.considered else None
    is_counted = words.results.data.weight_kind == "counts" and not found.source
    counted = say("shortlist.gap.counted") if is_counted else None
    if found.beyond is None:
        return paragraph(_predicted(words, found), counted)
    total = words.amount(found.total_gap)
    gap = say(f"shortlist.gap.{found.pick}", outcome=outcome_of(words), total=total)
    beyond = None
    if found.total_beyond > 0:
        beyond = say(f"shortlist.gap.beyond.{found.pick}", total=words.amount(found.total_beyond))
    return paragraph(gap, beyond, counted)


def _predicted(words: Phrases, found: Shortlist) -> str:
    form = "alone" if len(found.rows) == found.considered else "against_all"
    average = say(
        f"shortlist.predicted.{form}",
        outcome=outcome_of(words),
        listed=words.figure(found.listed_mean),
        overall=words.figure(found.mean_prediction),
    )
    unit = words.measured.unit
    if show.is_attached(unit) and unit != "%" and len(found.rows) > 1:  # money adds up, as ratings do not
        return paragraph(
            average, say("shortlist.predicted.total", total=words.amount(found.total_prediction))
        )
    return average


def _chance(words: Phrases, found: Shortlist) -> str | None:
    if not found.compares or not found.rows:
        return None
    known = [each.variable for each in words.results.associations]
    known += [each.variable for each in words.results.model.absorbed]
    caution = say("shortlist.beyond.caution", names=words.labels(known)) if known else None
    if found.beyond is None:
        return caution
    by_chance = round(found.by_chance)
    return paragraph(
        say(f"shortlist.beyond.{found.pick}", count=found.beyond),
        say("shortlist.beyond.by_chance", count=by_chance) if by_chance and found.beyond else None,
        caution,
    )


def _unjudged(found: Shortlist) -> str | None:
    if not found.unjudged:
        return None
    if not found.source:
        return say("shortlist.unjudged.fitted", count=found.unjudged)
    names = [
        name if found.id else say("shortlist.table.row_number", row=name) for name in found.unjudged_names
    ]
    if more := found.unjudged - len(names):
        names.append(say("notes.more", count=more))
    return say("shortlist.unjudged.new", names=listed(names, len(names)))


def _table(words: Phrases, found: Shortlist) -> ReportTable:
    figures = ["prediction", "low", "high"]
    if not found.source or found.compares:
        figures.insert(0, "actual")
    if found.beyond is not None:
        figures.append("gap")
    notes = [_note(words, row) for row in found.rows]
    header = [capital(found.id) if found.id else say("shortlist.table.row")]
    header += map(_heading, found.columns)
    header += [say(f"shortlist.table.{name}") for name in figures]
    lines = []
    for row, note in zip(found.rows, notes, strict=True):
        cells = [_name(found, row), *map(_shown, row.values, found.columns)]
        cells += [_figure(words, row, name) for name in figures]
        lines.append((*cells, note))
    if any(notes):
        header.append(say("shortlist.table.note"))
    return ReportTable(
        "shortlist",
        say(f"shortlist.table.title.{found.pick}"),
        tuple(header),
        tuple(line[: len(header)] for line in lines),
        _caption(words, found),
        paper_rows=PAPER_ROWS,
    )


def _reference(words: Phrases, found: Shortlist) -> str | None:
    answer = words.results.answer
    if found.reference is None or answer is None:
        return None
    where = words.where(answer.variable, found.reference)
    return say("shortlist.reference", where=where, focus=words.label(answer.variable))


def _caption(words: Phrases, found: Shortlist) -> str:
    """A brief report has the table alone, so there it carries the level that the figures are for."""
    outcome = outcome_of(words)
    if words.measured.unit and not show.is_attached(words.measured.unit):
        outcome = _with_unit(outcome, words.measured)
    reference = _reference(words, found) if words.results.style.length == "brief" else None
    range_is = "range_of_chance" if words.yes_or_no else "range"
    return paragraph(
        say("shortlist.caption.figures", outcome=outcome),
        reference,
        None if found.source else say("shortlist.caption.left_out"),
        say(f"shortlist.caption.{range_is}", range=words.range_name),
        None if found.beyond is None else say("shortlist.caption.order"),
        _order_of_shares(words, found),
    )


def _order_of_shares(words: Phrases, found: Shortlist) -> str | None:
    trials = words.measured.trials
    if not trials or not found.compares:
        return None
    return say("shortlist.caption.order_of_shares", trials=words.label(trials.variable))


def _with_unit(label: str, variable: Variable) -> str:
    return say("shortlist.table.with_unit", label=label, unit=variable.unit)


def _heading(variable: Variable) -> str:
    if variable.unit and not show.is_attached(variable.unit):
        return capital(_with_unit(variable.label, variable))
    return capital(variable.label)


def _name(found: Shortlist, row: ListedRow) -> str:
    if row.label is not None:
        return row.label
    if row.file:
        return say("shortlist.table.row_in_file", file=row.file, row=str(row.row))
    return say("shortlist.table.row_number", row=str(row.row)) if found.id else str(row.row)


def _shown(value: float | str | None, variable: Variable) -> Cell:
    """As the file has it. A number with no unit may be a year or a code, and so gets no commas."""
    if value is None:
        return ""
    if isinstance(value, str):
        return variable.labels.get(value, value)
    if variable.kind == "date":
        return show.date(value)
    if label := variable.labels.get(f"{value:g}"):
        return label
    places = 0 if value.is_integer() else None
    if variable.unit or places is None:
        return Number(value, show.level(value, variable, unit=False, exact=True), places)
    return Number(value, f"{value:.0f}".replace("-", "−"), places)


def _figure(words: Phrases, row: ListedRow, name: str) -> Cell:
    outcome = words.measured
    if name == "gap":
        gap = row.actual - row.prediction
        return Number(gap, show.gap(gap, outcome, signed=True, unit=False, digits=3))
    value = getattr(row, name)
    if outcome.kind == "date":
        return show.date(value)
    if name == "actual" and words.yes_or_no and not outcome.trials:
        return say("shortlist.table.yes" if value else "shortlist.table.no")
    text = show.level(value, outcome, unit=False, exact=name == "actual")
    return Number(value, text, percent=words.yes_or_no)


def _note(words: Phrases, row: ListedRow) -> str:
    return paragraph(
        say("shortlist.table.unlike") if row.unlike else None,
        say("shortlist.table.assumed", names=words.labels(row.assumed, 3)) if row.assumed else None,
    )
