"""What a shortlist reads of new rows, beside the predictors."""

from __future__ import annotations

from dataclasses import replace

from reportgen.data.derivation import with_derived, with_order
from reportgen.data.engines.source import Source
from reportgen.data.plan import Plan
from reportgen.data.request import shortlist_columns
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, suggestion
from reportgen.prediction.new_rows import NewRows, stated_columns
from reportgen.tables import Header, find_column, read_table


def further_columns(plan: Plan, source: Source, new: NewRows) -> tuple[Rows, dict[str, Header]]:
    """The rows' names, the columns of `show` and `where`, and the outcome if it is to be compared.

    One that the fitted file has too goes by its name there.
    """
    assert plan.spec.shortlist
    present = list(new.stored.columns)
    outcome = plan.formula.level.names() if plan.spec.shortlist.compares else ()
    asked = [find_column(spelled, plan.headers) or spelled for spelled in shortlist_columns(plan.spec)]
    wanted = plan.sources([*asked, *outcome, *filter(None, [plan.roles.id])])
    found = {column: spelled for column in sorted(wanted) if (spelled := find_column(column, present))}
    # The fitted file's kinds hold for what is computed with. Its ids may be numbers where the new are not.
    typed = (found.keys() & source.headers.keys()) - {plan.roles.id}
    types = {found[column]: source.headers[column].kind for column in typed}
    table = read_table(replace(new.request, used=tuple(found.values()), types=types))
    rows = Rows({column: table.columns[spelled] for column, spelled in found.items()}, table.rows)
    stated = stated_columns(plan, found)
    derive = {column: node for column, node in plan.derive.items() if column in wanted - set(stated)}
    rows = with_derived(with_order(rows, plan), replace(plan, derive=derive), strict=())
    for column in (*asked, *outcome):
        if column not in rows.columns:
            hint = suggestion(column, present)
            if column in outcome:
                hint = "Add the actual values, or pick 'highest' or 'lowest'."
            raise ReportgenError(f"{plan.spec.shortlist.data} has no column '{column}'. {hint}")
    headers = {column: table.headers[spelled] for column, spelled in found.items()}
    headers |= {column: plan.headers[column] for column in rows.columns.keys() & (typed | derive.keys())}
    return rows, headers
