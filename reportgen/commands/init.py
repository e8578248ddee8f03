"""reportgen init: a first spec, guessed from the data."""

from __future__ import annotations

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen.analysis.columns.unused import UnusedColumns
from reportgen.data.names import names_outcome, words_in
from reportgen.data.planning import make_plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, suggestion
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import name
from reportgen.spec import load_spec
from reportgen.spec.yaml_text import as_yaml
from reportgen.tables import Request, Table, as_flag, find_column, read_table

MIN_ROWS = 4
MOST_PREDICTORS = 8
SCREENED_ROWS = 5_000
_OUTCOMES = (
    "price sales revenue profit cost value wage salary earnings charges spend rent score target outcome y"
)
_UNIT_WORDS = {"usd": "$", "eur": "€", "gbp": "£", "pct": "%", "percent": "%", "sqft": "sq ft", "m2": "m²"}
_UNIT_WORDS |= {unit: unit for unit in ("mm", "cm", "km", "kg", "g", "mg", "ml", "lb", "lbs", "ft", "kwh")}


def write_starter(data: Path, outcome: str | None, out: Path | None) -> Path:
    out = out or Path(f"{data.name.partition('.')[0] or 'report'}.yaml")
    if out.exists():
        raise ReportgenError(
            f"{out} exists already, and init never overwrites. Choose another name with --out."
        )
    table = read_table(Request(data, used=(outcome,) if outcome else ()))
    if len(table.rows) < MIN_ROWS:
        raise ReportgenError(
            f"{data.name} has fewer than {MIN_ROWS} rows, too few for a model. Check the file."
        )
    outcome = _outcome(table, outcome)
    chosen, others = _predictors(table, outcome)
    read_table(Request(data, used=(outcome, *chosen)))  # a bad cell in these would stop the build: say so now
    text = _spec_text(table, data, outcome, chosen, others, out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise ReportgenError(
            f"Cannot write {out}: {error.strerror}. Choose another place with --out."
        ) from None
    return out


def _usable(table: Table, column: str) -> bool:
    """It varies, is mostly there, and is not free text."""
    values = table.columns[column]
    known = values[~blank(values)]
    distinct = len(pd.unique(known[:50_000]))
    if distinct < 2 or len(known) < 0.7 * len(values):
        return False
    return not is_category(values) or distinct <= max(2, min(30, len(known) / 5))


def _outcome(table: Table, asked: str | None) -> str:
    numbers = [c for c, header in table.headers.items() if header.kind == "number"]
    if asked:
        column = find_column(asked, table.columns) or asked
        values = table.columns[column]
        if is_category(values) and as_flag(list(values.categories)) is None:
            raise ReportgenError(
                f"The outcome '{column}' holds text, and must be a number. {suggestion('', numbers)}"
            )
        if len(pd.unique(values[~blank(values)])) < 2:
            raise ReportgenError(f"The outcome '{column}' is blank or never varies. Name another.")
        return column
    if not (numbers := [column for column in numbers if _usable(table, column)]):
        raise ReportgenError("No column of numbers could be the outcome. Name one with --outcome.")

    def rank(column: str) -> tuple[bool, int, int]:
        """A measurement, with a name that outcomes often have, and else the last column."""
        words = words_in(column)
        telling = min(
            (_OUTCOMES.split().index(word) + len(words) for word in words if word in _OUTCOMES.split()),
            default=999,
        )
        values = table.columns[column][:SCREENED_ROWS]
        label_like = len(pd.unique(values)) < min(8, len(values) / 2) or bool(
            {"year", "month", "day"} & set(words)
        )
        return label_like, telling, -numbers.index(column)

    ranked = (c for c in sorted(numbers, key=rank) if not _spare(table, c).is_identifier(c))
    return next(ranked, numbers[-1])


def _spare(table: Table, outcome: str) -> UnusedColumns:
    """An even spread of the rows that have the outcome."""
    known = np.flatnonzero(~blank(table.columns[outcome]))
    rows = Rows(table.columns, table.rows).take(known[:: max(1, len(known) // SCREENED_ROWS)])
    return UnusedColumns(
        rows, make_plan(load_spec({"formula": f"{name(outcome)} ~ 1"}), table.headers), len(rows)
    )


def _predictors(table: Table, outcome: str) -> tuple[list[str], list[str]]:
    """Those chosen, one at a time by what each adds, and the other candidates."""
    spare = _spare(table, outcome)
    rows, left = spare.rows, spare.outcome - spare.outcome.mean()
    candidates = [c for c in table.columns if c != outcome and _usable(table, c) and not blank(rows[c]).all()]
    candidates = [c for c in candidates if is_category(rows[c]) or not spare.is_identifier(c)]
    blocks = {}
    for column in candidates:
        cells = rows[column]
        block = pd.get_dummies(cells, dtype=float).to_numpy() if is_category(cells) else cells[:, None]
        block = np.nan_to_num(block - np.nanmean(block, axis=0))
        blocks[column] = block / np.maximum(np.linalg.norm(block, axis=0), 1e-300)
    chosen, width = list[str](), 1
    while blocks and len(chosen) < MOST_PREDICTORS:
        # A column that is mostly a repeat of those chosen has no direction left.
        bases = {
            c: (svd := np.linalg.svd(block, full_matrices=False))[0][:, svd[1] > 0.3]
            for c, block in blocks.items()
        }
        noise = 2 * (left @ left) / len(rows)
        best = max(bases, key=lambda c: np.sum((left @ bases[c]) ** 2) - noise * bases[c].shape[1])
        basis = bases[best]
        del blocks[best]
        too_wide = chosen and width + basis.shape[1] > len(rows) / 8
        if basis.shape[1] and not too_wide and not _gives_outcome_away(spare, best, chosen, outcome):
            chosen.append(best)
            width, left = width + basis.shape[1], left - basis @ (left @ basis)
            blocks = {c: block - basis @ (basis.T @ block) for c, block in blocks.items()}
    if not chosen:
        raise ReportgenError(
            f"No other column could explain '{outcome}': all are identifiers, free text or constant."
        )
    return [c for c in candidates if c in chosen], [c for c in candidates if c not in chosen]


def _gives_outcome_away(spare: UnusedColumns, column: str, chosen: list[str], outcome: str) -> bool:
    other = spare.identity(column)
    return (
        spare.is_band(column)
        or other in ("", *chosen)
        or (other is not None and names_outcome(column, outcome))
    )


def _label_and_unit(table: Table, column: str) -> tuple[str, str | None]:
    header = table.headers[column]
    text, unit = header.label or column, header.unit
    if match := re.fullmatch(r"(.+?)\s*[(\[]\s*([^()\[\]]{1,15}?)\s*[)\]]", text):
        text, unit = match[1], unit or _UNIT_WORDS.get(match[2].lower(), match[2])
    elif (match := re.fullmatch(r"(.{2,})[_. ](\w+)", text)) and match[2].lower() in _UNIT_WORDS:
        text, unit = match[1], unit or _UNIT_WORDS[match[2].lower()]
    words = re.sub(r"_+|(?<=[A-Za-z])\.(?=[A-Za-z])|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text).split()
    return " ".join(
        word.lower() if word.istitle() and word.isalpha() and len(word) > 1 else word for word in words
    ) or column, unit


def _spec_text(
    table: Table, data: Path, outcome: str, chosen: list[str], others: list[str], out: Path
) -> str:
    described = {column: _label_and_unit(table, column) for column in (outcome, *chosen)}
    labels = [label for label, _ in described.values()]
    lines = [
        "# yaml-language-server: $schema=reportgen.schema.json",
        "# For completion and checks in your editor, run: reportgen schema > reportgen.schema.json",
        f"title: {as_yaml(f'What goes with {labels[0]}?')}",
        f"data: {as_yaml(Path(os.path.relpath(data, out.parent)).as_posix())}",
        "",
        "# outcome ~ predictors. These are a guess: keep the ones that belong in your question.",
        f"formula: {as_yaml(f'{name(outcome)} ~ ' + ' + '.join(str(name(column)) for column in chosen))}",
        *([f"# Other columns: {', '.join(others[:12])}{', ...' * (len(others) > 12)}"] if others else []),
        "",
        "# Name the variable that your question is about, and page 1 will answer it.",
        f"# focus: {as_yaml(chosen[0])}",
        "",
        "variables:  # how the reader sees each one",
    ]
    for column, (label, unit) in described.items():
        values = table.columns[column]
        keys = {"label": label if labels.count(label) == 1 else column, "unit": unit}
        if column != outcome and is_category(values):
            keys |= {
                "unit": None,
                "reference": values[~blank(table.columns[outcome])].value_counts().idxmax(),
            }
        if column != outcome and blank(values).mean() > 0.05:
            keys["missing"] = "indicator"
        pairs = ", ".join(f"{key}: {as_yaml(value, inline=True)}" for key, value in keys.items() if value)
        lines.append(f"  {as_yaml(column, inline=True)}: {{{pairs}}}")
    return "\n".join([*lines, "", "report:", "  rows: rows  # what they are: homes, patients, orders", ""])
