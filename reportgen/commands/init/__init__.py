"""reportgen init: a first spec, guessed from the data."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from pathlib import Path

from reportgen.commands.init.family import settle_family
from reportgen.commands.init.outcome import choose_outcome
from reportgen.commands.init.predictors import choose_predictors
from reportgen.commands.init.starter import Starter
from reportgen.commands.init.text import spec_text
from reportgen.errors import ReportgenError
from reportgen.tables import Request, Table, read_table

MIN_ROWS = 4
HEADER_ROWS = 6


def write_starter(data: Path, outcome: str | None, out: Path | None) -> Path:
    out = out or Path(f"{data.name.partition('.')[0] or 'report'}.yaml")
    if out.exists():
        raise ReportgenError(
            f"{out} exists already, and init never overwrites. Choose another name with --out."
        )
    request, table = _read(Request(data, used=(outcome,) if outcome else ()))
    if len(table.rows) < MIN_ROWS:
        raise ReportgenError(
            f"{data.name} has fewer than {MIN_ROWS} rows, too few for a model. Check the file."
        )
    explained = choose_outcome(table, outcome)
    chosen, candidates = choose_predictors(table, explained)
    # A bad cell in these would stop the build: say so now.
    read_table(replace(request, used=(explained.column, *chosen)))
    starter = Starter(
        data=data, header_row=request.header_row, outcome=explained, chosen=chosen, candidates=candidates
    )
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
