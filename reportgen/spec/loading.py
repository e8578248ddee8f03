"""Check a spec's keys, and say in the user's terms what is wrong with them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from reportgen.decoding import decode
from reportgen.errors import ReportgenError, suggestion
from reportgen.families import family_named
from reportgen.placeholders import ALWAYS, OF_THE_ANSWER, placeholders_in
from reportgen.spec.expressions import parse_expressions
from reportgen.spec.keys import KeyPath, Keys, Origin, Spec, TableKeys
from reportgen.spec.other_families import advice_for
from reportgen.spec.yaml_text import MAX_DEPTH, read_yaml

MAX_BYTES = 256_000
# By pydantic's type of fault, or the first word of it. The fields are those of the fault's context.
_EXPECTED = {
    "greater_than": "a number above {gt:g}",
    "greater_than_equal": "a number of {ge:g} or more",
    "less_than": "a number below {lt:g}",
    "less_than_equal": "a number of {le:g} or less",
    "int_parsing_size": "a smaller number",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "path": "the path of a file or folder",
    "tuple": "a list, such as [a, b]",
    "list": "a list, such as [a, b]",
    "model": "keys with values, such as {{key: value}}",
    "dict": "keys with values, such as {{key: value}}",
    "invalid_key": "the name of a key",
}


def load_spec(source: str | os.PathLike[str] | Mapping[str, Any]) -> Spec:
    if isinstance(source, Mapping):
        keys, origin = source, Origin()
    else:
        path = Path(source)
        keys, lines = read_yaml(_text_of(path), path.name)
        origin = Origin(path.name, path.parent, lines)
    if not isinstance(keys, Mapping):
        raise ReportgenError(
            f"{origin.name} must be a set of keys, at least:\n  data: homes.csv\n  formula: price ~ area"
        )
    try:
        spec = Spec.model_validate(_without_blanks(keys))
    except ValidationError as error:
        # An unknown key comes first: it is often why a required one is missing.
        faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise ReportgenError(_explain(faults[0], origin)) from None
    spec._origin = origin
    _check_across_keys(spec)
    parse_expressions(spec)
    return spec


def json_schema() -> dict[str, Any]:
    # Before 2.14, pydantic cannot write a default whose own model has not been built yet.
    for keys in Keys.__subclasses__() + TableKeys.__subclasses__():
        keys.model_rebuild()
    return Spec.model_json_schema()


def _check_across_keys(spec: Spec) -> None:
    place, errors = spec.origin.place, spec.errors
    if bool(spec.formula) == bool(spec.models):
        where = place("models") if spec.models else place()
        raise ReportgenError(f"{where}: give either 'formula' or 'models', such as: formula: price ~ area")
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", spec.report.accent):
        raise ReportgenError(f'{place("report", "accent")}: write six hex digits, such as "#0b5cad".')
    if errors.hac is not None and not (errors.time or spec.data.time):
        raise ReportgenError(
            f"{place('errors')}: 'hac' needs the column that orders the rows: {{hac: 4, time: COLUMN}}."
        )
    has_own_kind = errors.kind not in (None, "robust") or errors.hac is not None or len(errors.cluster) > 1
    if spec.weights.survey and has_own_kind:
        raise ReportgenError(
            f"{place('errors')}: a survey's errors follow from its design. "
            "Give only its sampling units, as {cluster: COLUMN}, or remove 'errors'."
        )
    if spec.exposure and not family_named(spec.family).counts:
        raise ReportgenError(
            f"{place('exposure')}: this needs 'family: poisson' or 'negative_binomial'. In other families, "
            "use offset() in the formula, or 'trials' for successes out of trials."
        )
    if spec.asks_for_predictions:
        spec.check_can_predict()
    _check_trials(spec)
    _check_tables(spec)
    if spec.shortlist and spec.report.private:
        raise ReportgenError(
            f"{place('shortlist')}: a shortlist names rows, and a private report names none. "
            "Remove one of them, or build the shortlist from a second spec."
        )
    _check_question(spec)
    _check_outcomes(spec)
    _check_own_words(spec)


def _check_trials(spec: Spec) -> None:
    if not spec.trials:
        return
    place = spec.origin.place
    if not family_named(spec.family).yes_or_no:
        raise ReportgenError(
            f"{place('trials')}: this needs 'family: logistic'. For a count with no upper limit, "
            "use 'exposure' with 'family: poisson'."
        )
    if spec.weights.model_fields_set:
        raise ReportgenError(f"{place('weights')}: each row is weighted by its 'trials'. Remove 'weights'.")


def _check_tables(spec: Spec) -> None:
    data, place = spec.data, spec.origin.place
    if data.query and (data.path or not data.tables):
        raise ReportgenError(
            f"{place('data', 'query')}: a query reads 'tables', in place of 'path'. "
            "Give each file a name, such as: tables: {sales: sales.csv}"
        )
    if data.tables and not data.query:
        raise ReportgenError(
            f"{place('data', 'tables')}: add the query that makes one table of these, such as: "
            "query: select * from sales join shops using (shop)"
        )
    folded = [name.casefold() for name in data.tables]
    for name in data.tables:
        if not name.isidentifier() or folded.count(name.casefold()) > 1:
            raise ReportgenError(
                f"{place('data', 'tables', name)}: give each table a name of its own, in letters, digits "
                "and underscores, that starts with a letter."
            )


def _check_outcomes(spec: Spec) -> None:
    place = spec.origin.place
    if spec.outcomes and spec.by:
        raise ReportgenError(
            f"{place('outcomes')}: with 'by', each group would add tests that the correction does not count. "
            "Remove one of them, or build one group at a time with 'filter'."
        )
    if spec.outcomes and spec.revenue:
        raise ReportgenError(
            f"{place('outcomes')}: 'revenue' is worked out for one quantity. Remove one of them."
        )
    for i, keys in enumerate(spec.outcomes):
        if keys.matters is not None:
            _check_matters(keys.matters, place("outcomes", i, "matters"))


def _check_own_words(spec: Spec) -> None:
    report = spec.report
    texts = [("headline", report.headline), ("summary", report.summary)]
    texts += [("next_steps", step) for step in report.next_steps]
    for key, text in texts:
        place = spec.origin.place("report", key)
        for name in placeholders_in(text or ""):
            if name not in (*ALWAYS, *OF_THE_ANSWER):
                hint = suggestion(name, (*OF_THE_ANSWER, *ALWAYS))
                raise ReportgenError(f"{place}: {{{name}}} is no placeholder. {hint} For a brace, double it.")
            if name in OF_THE_ANSWER and not (spec.focus or spec.change):
                raise ReportgenError(f"{place}: {{{name}}} is part of an answer. Add 'focus: COLUMN'.")
            if name == "date" and not report.date:
                raise ReportgenError(f"{place}: {{date}} needs the key report.date. Add it.")


def _check_question(spec: Spec) -> None:
    place = spec.origin.place
    if spec.change and spec.focus:
        raise ReportgenError(f"{place('change')}: this stands in place of 'focus'. Remove one of them.")
    if spec.change and spec.change.group is None and not (spec.data.subject and spec.data.time):
        raise ReportgenError(
            f"{place('change')}: with no 'group' this is a roll-out, which needs data.subject and data.time. "
            "Add them; or, if one group had the change at one time, add 'group: CONDITION'."
        )
    if spec.randomised and not (spec.focus or spec.change):
        raise ReportgenError(f"{place('randomised')}: name what was assigned by lot, as 'focus: COLUMN'.")
    if spec.revenue and not spec.focus:
        raise ReportgenError(f"{place('revenue')}: name the price, as 'focus: COLUMN'.")
    if spec.matters is None:
        return
    if not (spec.focus or spec.change):
        raise ReportgenError(f"{place('matters')}: name the difference that is meant, as 'focus: COLUMN'.")
    _check_matters(spec.matters, place("matters"))


def _check_matters(matters: str, place: str) -> None:
    size = re.fullmatch(r"(\d*\.?\d+(?:e-?\d+)?) ?%?", matters)
    if not size or not float(size[1]):
        raise ReportgenError(f"{place}: write a number above zero, or a percentage, such as 1500 or 2%.")


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ReportgenError(f"Cannot read the spec {path}: {error.strerror}. Check the path.") from None
    if len(raw) > MAX_BYTES:
        raise ReportgenError(
            f"{path.name} is past the limit of {MAX_BYTES // 1000} kB for a spec. Is it data?"
        )
    # Text pasted from a web page or a word processor is indented with no-break spaces.
    return decode(raw, path.name)[0].replace("\u00a0", " ")


def _without_blanks(value: Any, depth: int = 0) -> Any:
    """A key with nothing after it counts as absent."""
    if depth > MAX_DEPTH:
        raise ReportgenError(f"spec: the nesting is past the limit of {MAX_DEPTH} levels.")
    if isinstance(value, Mapping):
        kept = {key: _without_blanks(item, depth + 1) for key, item in value.items() if item is not None}
        if depth == 0 and isinstance(value.get("ignore"), Mapping):  # a column with no reason is still meant
            kept["ignore"] = dict(value["ignore"])
        return kept
    return [_without_blanks(item, depth + 1) for item in value] if isinstance(value, list) else value


def _explain(fault: Any, origin: Origin) -> str:
    path: KeyPath = tuple(
        key for key in fault["loc"] if not re.match(r"\[key]|literal\[|DaskKeys$", str(key))
    )
    place, given = origin.place(*path), str(fault["input"])[:80]
    kind, limits = fault["type"], fault.get("ctx", {})
    if kind == "extra_forbidden":
        return f"{place}: unknown key '{path[-1]}'. {suggestion(str(path[-1]), _keys_at(path[:-1]))}"
    if kind == "literal_error":
        allowed = re.findall(r"'([^']*)'", limits["expected"])
        advice = advice_for(given) if path[-1] == "family" else None
        return f"{place}: '{given}' is not allowed here. {advice or suggestion(given, allowed)}"
    if kind == "missing":
        return f"{place}: the key '{path[-1]}' is missing. Add it."
    if kind == "value_error":
        return f"{place}: {limits['error']}."
    if kind in ("too_long", "string_too_long"):
        things = "characters" if kind == "string_too_long" else "entries"
        found = limits.get("actual_length") or len(fault["input"])
        return f"{place}: this has {found:,} {things}, and the limit is {limits['max_length']:,}. Use fewer."
    if kind in ("too_short", "string_too_short"):
        return f"{place}: this is empty. Fill it in, or remove it."
    wanted = _EXPECTED.get(kind) or _EXPECTED.get(kind.split("_")[0], "another kind of value")
    hint = " Write 95% as 0.95." if path == ("confidence",) else ""
    return f"{place}: expected {wanted.format(**limits)}, and found {_described(fault['input'])}.{hint}"


def _described(value: Any) -> str:
    if isinstance(value, Mapping):
        return "keys with values"
    if isinstance(value, list | tuple):
        return "a list"
    return "nothing" if value is None else f"'{str(value)[:80]}'"


def _keys_at(path: KeyPath) -> list[str]:
    model: Any = Spec
    for key in path:
        if key in model.model_fields:
            model = _model_in(model.model_fields[key].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
