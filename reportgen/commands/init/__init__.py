"""reportgen init: a first spec, guessed from the data."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from functools import partial
from pathlib import Path

from reportgen.commands.init.asking import ask, show_columns
from reportgen.commands.init.family import settle_family
from reportgen.commands.init.focus import with_focus
from reportgen.commands.init.outcome import choose_outcome
from reportgen.commands.init.predictors import choose_predictors
from reportgen.commands.init.question import likely_focus
from reportgen.commands.init.roles import survey_of, time_and_subject
from reportgen.commands.init.starter import Starter
from reportgen.commands.init.text import spec_text
from reportgen.commands.init.trial import settle_survey
from reportgen.errors import ReportgenError
from reportgen.tables import Request, Table, read_table

MIN_ROWS = 4
HEADER_ROWS = 6
NO_FOCUS = "-"


def write_starter(
    data: Path, outcome: str | None, out: Path | None, focus: str | None = None, *, asks: bool = False
) -> Path:
    """`asks` says that someone is there to be asked for whichever of the two is not given."""
    out = out or Path(f"{data.name.partition('.')[0] or 'report'}.yaml")
    if out.exists():
        raise ReportgenError(
            f"{out} exists already, and init never overwrites. Choose another name with --out."
        )
    table, starter = _ask_for_outcome(data) if asks and not outcome else _start(data, outcome)
    if focus:
        starter = with_focus(table, starter, focus)
    elif asks:
        starter = _ask_for_focus(table, starter)
    text = spec_text(table, settle_family(table, starter), out.parent)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise ReportgenError(
            f"Cannot write {out}: {error.strerror}. Choose another place with --out."
        ) from None
    return out


def _start(data: Path, outcome: str | None) -> tuple[Table, Starter]:
    request, table = _read(Request(data, used=(outcome,) if outcome else ()))
    _check_size(data, table)
    explained = choose_outcome(table, outcome)
    survey = survey_of(table, explained.column)
    chosen, candidates = choose_predictors(table, explained, survey.columns)
    # A bad cell in these would stop the build: say so now.
    read_table(replace(request, used=(explained.column, *chosen)))
    time, subject = time_and_subject(table, (explained.column, *survey.columns))
    starter = Starter(
        data=data,
        header_row=request.header_row,
        outcome=explained,
        chosen=chosen,
        candidates=candidates,
        time=time,
        subject=subject,
        survey=survey,
    )
    return table, settle_survey(table, starter)


def _check_size(data: Path, table: Table) -> None:
    if len(table.rows) < MIN_ROWS:
        raise ReportgenError(
            f"{data.name} has fewer than {MIN_ROWS} rows, too few for a model. Check the file."
        )


def _ask_for_outcome(data: Path) -> tuple[Table, Starter]:
    table, guess = read_table(Request(data)), None
    _check_size(data, table)
    with contextlib.suppress(ReportgenError):  # the analyst may know of one all the same
        guess = choose_outcome(table, None).column
    show_columns(table.columns)
    return ask("Which column is to be explained?", guess, partial(_start, data))


def _ask_for_focus(table: Table, starter: Starter) -> Starter:
    def attempt(answer: str) -> Starter:
        return starter if answer == NO_FOCUS else with_focus(table, starter, answer)

    question = f"Which column is your question about? For none, type {NO_FOCUS}"
    return ask(question, likely_focus(table, starter), attempt)


def _read(request: Request) -> tuple[Request, Table]:
    """A build finds a header's tier by all the names in its formula. The outcome alone is too few."""
    try:
        return request, read_table(request)
    except ReportgenError:
        for row in range(1, HEADER_ROWS + 1) if request.used else ():
            with contextlib.suppress(ReportgenError):
                tier = replace(request, header_row=row)
                return tier, read_table(tier)
        raise
