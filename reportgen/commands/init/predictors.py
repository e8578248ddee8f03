"""Which columns to explain the outcome by."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.columns.unused import UnusedColumns
from reportgen.commands.init.columns import is_counter, is_named_id, is_usable
from reportgen.commands.init.names import names_outcome, share_a_stem
from reportgen.commands.init.starter import Outcome
from reportgen.data.planning import make_plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import name
from reportgen.spec import load_spec
from reportgen.tables import Column, Header, Table

MOST_PREDICTORS = 8
SCREENED_ROWS = 5_000


def choose_predictors(table: Table, outcome: Outcome, barred: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Those chosen, the most telling first, and all the candidates."""
    known = np.flatnonzero(~blank(outcome.values))
    rows = Rows({**table.columns, outcome.column: outcome.values}, table.rows)
    rows = rows.take(known[:: max(1, len(known) // SCREENED_ROWS)])
    headers = {**table.headers, outcome.column: Header("number")}
    plan = make_plan(load_spec({"formula": f"{name(outcome.column)} ~ 1"}), headers)
    unused = UnusedColumns(rows, plan, len(rows))
    usable = [c for c in table.columns if c not in (outcome.column, *barred) and is_usable(table.columns[c])]
    usable = [c for c in usable if not blank(rows[c]).all() and not is_named_id(table, c)]
    # Where there is nothing else, 1, 2, 3 and so on is likelier a dose or a period than a row number.
    for candidates in ([c for c in usable if not is_counter(table, c)], usable):
        if chosen := _one_at_a_time(unused, candidates, outcome.column):
            return chosen, candidates
    raise ReportgenError(
        f"No other column could explain '{outcome.column}': each is an identifier, free text, constant, "
        "mostly blank, or made from the outcome. Try another --outcome, or write the spec yourself."
    )


def _one_at_a_time(unused: UnusedColumns, candidates: list[str], outcome: str) -> list[str]:
    """Each by what it adds to those before it."""
    rows, left = unused.rows, unused.outcome - unused.outcome.mean()
    blocks = {column: _block(rows[column]) for column in candidates}
    chosen, width = list[str](), 1
    while blocks and len(chosen) < MOST_PREDICTORS:
        bases = {column: _basis(block) for column, block in blocks.items()}
        noise = 2 * (left @ left) / len(rows)
        gains = {c: np.sum((left @ basis) ** 2) - noise * basis.shape[1] for c, basis in bases.items()}
        for best in sorted(gains, key=lambda column: -gains[column]):
            basis = bases[best]
            del blocks[best]
            too_wide = chosen and width + basis.shape[1] > len(rows) / 8
            if basis.shape[1] and not too_wide and not _gives_outcome_away(unused, best, chosen, outcome):
                chosen.append(best)
                width, left = width + basis.shape[1], left - basis @ (left @ basis)
                blocks = {c: block - basis @ (basis.T @ block) for c, block in blocks.items()}
                break
    return chosen


def _block(cells: Column) -> np.ndarray:
    block = pd.get_dummies(cells, dtype=float).to_numpy() if is_category(cells) else cells[:, None]
    block = np.nan_to_num(block - np.nanmean(block, axis=0))
    return block / np.maximum(np.linalg.norm(block, axis=0), 1e-300)


def _basis(block: np.ndarray) -> np.ndarray:
    """A column that is mostly a repeat of those chosen has no direction left."""
    directions, sizes, _ = np.linalg.svd(block, full_matrices=False)
    return directions[:, sizes > 0.3]


def _gives_outcome_away(unused: UnusedColumns, column: str, chosen: list[str], outcome: str) -> bool:
    other = unused.identity(column)
    if other in ("", *chosen) or (other is not None and names_outcome(column, outcome)):
        return True
    return unused.is_band(column) or _is_rescaled(unused, column, outcome)


def _is_rescaled(unused: UnusedColumns, column: str, outcome: str) -> bool:
    """The outcome on another scale, where rounding has spoilt the exact match: as Iron is beside LogIron."""
    if is_category(unused.rows[column]) or not share_a_stem(column, outcome):
        return False
    pair = pd.DataFrame({"own": unused.rows[column], "outcome": unused.outcome})
    return bool(abs(pair.corr("spearman").iloc[0, 1]) > 0.99)
