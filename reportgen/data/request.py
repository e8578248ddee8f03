"""What a spec asks of the reader."""

from __future__ import annotations

from dataclasses import replace

from reportgen.data.roles import roles_of
from reportgen.formulas.nodes import DATE_PARTS, LAGS
from reportgen.formulas.terms import variables_of
from reportgen.spec.expressions import parse_expressions
from reportgen.spec.keys import Spec, VariableKeys
from reportgen.tables import Kind, Request, find_column


def request_for(spec: Spec) -> Request:
    parsed = parse_expressions(spec)
    used: list[str] = []
    derived: list[str] = []
    for column, node in parsed.derive.items():
        used += [source for source in node.names() if not find_column(source, derived)]
        derived.append(column)
    nodes = [node for model in parsed.models for node in (model.outcome, model.terms, *model.absorbed)]
    nodes += [*parsed.change.values(), *parsed.outcomes]
    derived += [str(part) for node in nodes for part in node.walk() if part.calls(*DATE_PARTS, *LAGS)]
    wanted = [*variables_of([*nodes, *filter(None, [parsed.filter])]), *filter(None, [spec.exposure])]
    wanted += roles_of(spec, lambda keys, spelled, numeric: spelled).columns
    if spec.shortlist and not spec.shortlist.data:
        wanted += shortlist_columns(spec)
    used += [column for column in wanted if not find_column(column, derived)]
    kinds = {c: stored_kind(keys) for c, keys in spec.variables.items() if c in used or c not in derived}
    return Request(
        **spec.data.model_dump(exclude={"path", "id", "time", "subject", "missing", "tables", "query"}),
        missing=spec.data.missing,
        path=spec.data.path and spec.origin.folder / spec.data.path.expanduser(),
        used=tuple(dict.fromkeys(used)),
        uses_all=any(node.kind == "dot" for model in parsed.models for node in model.terms.walk()),
        ignored=tuple(column for column in spec.ignore if not find_column(column, derived)),
        types={column: kind for column, kind in kinds.items() if kind},
    )


def table_request(spec: Spec, name: str) -> Request:
    """For one table under a query. The keys under `data` hold where it has none of its own."""
    keys = spec.data.tables[name]
    return replace(
        request_for(spec),
        **keys.model_dump(exclude={"path", "missing"}, exclude_none=True),
        path=keys.path and spec.origin.folder / keys.path.expanduser(),
        table=name,
        missing=(*spec.data.missing, *keys.missing),
    )


def shortlist_columns(spec: Spec) -> list[str]:
    """Those of `show` and `where`, as the spec spells them."""
    where = parse_expressions(spec).shortlist
    return [*(spec.shortlist.show if spec.shortlist else ()), *(where.names() if where else ())]


def stored_kind(keys: VariableKeys) -> Kind | None:
    """What a column holds before any scoring. Codes with an order, or with over two labels, are levels."""
    if keys.order or (len(keys.labels) > 2 and not keys.type):
        return "category"
    return keys.type
