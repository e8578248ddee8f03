"""For the analyst: the rows, the reader's guesses, and all that it takes to build the report again."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import SafeRepresenter

from reportgen.document import Block, Cell, Code, Heading, Number, Paragraph, ReportTable, Section
from reportgen.results import Results, Variable
from reportgen.wording import numbers as show
from reportgen.wording.cells import headings, whole
from reportgen.wording.first_page.rows import why_left_out
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import capital, paragraph, say


def section(words: Phrases) -> Section:
    results = words.results
    blocks: list[Block] = [_variables(words)]
    if results.data.left_out:
        blocks.append(_rows(words))
    if notes := paragraph(*results.data.notes, *_sampling(words)):
        blocks.append(Paragraph(notes, "note"))
    blocks += [Heading(say("appendix.data.spec")), Code(_spec(results)), Paragraph(_build(results), "note")]
    return Section(
        "data", say("appendix.data.name"), say("appendix.data.title"), tuple(blocks), appendix=True
    )


def _rows(words: Phrases) -> ReportTable:
    data = words.results.data
    rows = [(say("appendix.rows.read"), whole(data.read))]
    for each in data.left_out:
        rows.append((say("appendix.rows.left_out", reason=why_left_out(words, each)), whole(each.rows)))
    rows.append((say("appendix.rows.used"), whole(data.used)))
    caption = say("appendix.rows.first_reason") if len(data.left_out) > 1 else ""
    header = headings("rows", "count")
    return ReportTable("rows", say("appendix.rows.title"), header, tuple(rows), caption, len(rows) - 1)


def _variables(words: Phrases) -> ReportTable:
    results = words.results
    rows = [_summary(words, results.outcome)]
    for each in results.associations:
        rows.append(_summary(words, results.variables[each.variable]))
    title = say("appendix.data.variables", count=results.model.n, rows=words.rows)
    if results.data.treated:
        title = say("rollout.appendix.variables", count=results.model.n, rows=words.rows)
    header = headings("variable", "typical", "mean", "sd", "low", "high")
    return ReportTable("variables", title, header, tuple(rows), say("appendix.data.summary"), paper_rows=20)


def _summary(words: Phrases, variable: Variable) -> tuple[Cell, ...]:
    label = capital(variable.label)
    if variable.kind == "category":
        label = say("appendix.model.levels", label=label, count=len(variable.levels))
        return label, words.level(variable.name, str(variable.typical)), "", "", "", ""
    if "1" in variable.labels and (variable.low, variable.high) == (0, 1):
        label = say("appendix.data.coded", label=label, level=variable.labels["1"])
    if variable.unit:
        label = say("phrases.axis.with_unit", label=label, unit=variable.unit)
    return (
        label,
        _value(float(variable.typical), variable),
        _value(variable.mean, variable, exact=False),
        Number(variable.sd, show.gap(variable.sd, variable, unit=variable.kind == "share", digits=3)),
        _value(variable.inner_low, variable),
        _value(variable.inner_high, variable),
    )


def _value(value: float, variable: Variable, exact: bool = True) -> Cell:
    if math.isnan(value):
        return ""
    return Number(value, show.level(value, variable, unit=False, exact=exact))


def _sampling(words: Phrases) -> Iterator[str]:
    data, n, diagnostics = words.results.data, words.results.model.n, words.results.diagnostics
    if words.sampled:
        yield say("appendix.data.refits", rows=n, sampled=data.sampled)
    if data.searched < n - (diagnostics.unusual_rows if diagnostics else 0):
        yield say("appendix.data.search", rows=data.searched)
    drawn = diagnostics.fitted if diagnostics else None
    if drawn and not drawn.binned and 0 < len(drawn.x) < n:
        yield say("appendix.data.points", points=len(drawn.x))


class _KeepingLines(SafeRepresenter):
    """Writes a text of several lines, such as a query, as those lines."""

    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style, anchor)


def _spec(results: Results) -> str:
    """Without the analyst's notes, which are in the report already."""
    report = {key: value for key, value in results.spec.get("report", {}).items() if key != "notes"}
    spec = {key: value for key, value in (results.spec | {"report": report}).items() if value != {}}
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _KeepingLines
    yaml.default_flow_style = None
    yaml.width = 10_000
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    text = io.StringIO()
    yaml.dump(spec, text)
    return text.getvalue().strip()


def _build(results: Results) -> str:
    versions = [f"{name} {version}" for name, version in results.versions.items()]
    built = say("appendix.data.built", versions=listed(versions, len(versions)))
    if not results.data.sha256:
        return built
    return paragraph(built, say("appendix.data.digest", name=results.data.name, digest=results.data.sha256))
