"""For the analyst: the rows, the reader's guesses, and all that it takes to build the report again."""

from __future__ import annotations

import io
import math

from ruamel.yaml import YAML

from reportgen.document import Block, Bullets, Cell, Code, Heading, Number, Paragraph, ReportTable, Section
from reportgen.phrasing.grammar import capital, count, listed
from reportgen.phrasing.numbers import gap, level
from reportgen.results import Variable
from reportgen.wording.cells import whole
from reportgen.wording.first_page.rows import why_left_out
from reportgen.wording.phrases import Phrases
from reportgen.wording.words import Words


def section(words: Words) -> Section:
    results, data = words.results, words.results.data
    blocks: list[Block] = []
    if data.left_out:
        rows = [
            (f"Left out {why_left_out(Phrases(words.results), each)}", whole(each.rows))
            for each in data.left_out
        ]
        rows = [("Read", whole(data.read)), *rows, ("Used", whole(data.used))]
        caption = "A row with several reasons is counted under the first."
        blocks.append(
            ReportTable(
                "rows", "Every row accounted for", ("Rows", "Count"), tuple(rows), caption, len(rows) - 1
            )
        )
    variables = [results.outcome, *(results.variables[each.variable] for each in results.associations)]
    header = ("Variable", "Typical", "Mean", "Standard deviation", "Low", "High")
    caption = (
        "The typical value is the rounded median, or the commonest level. Low and high are rounded too, "
        "with at least ten rows at or beyond each. The extremes are single rows, and so are not given."
    )
    blocks.append(
        ReportTable(
            "variables",
            f"The variables, in the {count(results.model.n, words.rows)} used",
            header,
            tuple(map(_summary, variables)),
            caption,
        )
    )
    notes = [*data.notes, *_sampling(words)]
    blocks += [Bullets(tuple(notes))] if notes else []
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width, yaml.sort_base_mapping_type_on_output = None, 10_000, False  # type: ignore[assignment]
    yaml.dump(_without_notes(results.spec), text := io.StringIO())
    built = listed([f"{name} {version}" for name, version in results.versions.items()], 20)
    digest = f" SHA-256 of {data.name}: {data.sha256}." if data.sha256 else ""
    blocks += [
        Heading("The spec"),
        Code(text.getvalue().strip()),
        Paragraph(f"Built with {built}.{digest}", "note"),
    ]
    return Section("data", "The data", "The data and the spec", tuple(blocks), appendix=True)


def _without_notes(spec: dict) -> dict:
    """The analyst's notes are in the report already."""
    report = {key: value for key, value in spec.get("report", {}).items() if key != "notes"}
    return {key: value for key, value in (spec | {"report": report}).items() if value != {}}


def _summary(variable: Variable) -> tuple[Cell, ...]:
    unit = f" ({variable.unit})" if variable.unit else ""
    if variable.kind == "category":
        return (
            capital(f"{variable.label} ({count(len(variable.levels), 'levels')})"),
            variable.labels.get(str(variable.typical), str(variable.typical)),
            "",
            "",
            "",
            "",
        )
    typical, mean, low, high = (
        Number(float(value), level(value, variable, unit=False, exact=exact))
        if not math.isnan(float(value))
        else ""
        for value, exact in (
            (variable.typical, True),
            (variable.mean, False),
            (variable.inner_low, True),
            (variable.inner_high, True),
        )
    )
    return (
        capital(variable.label) + unit,
        typical,
        mean,
        Number(variable.sd, gap(variable.sd, variable, unit=False, digits=3)),
        low,
        high,
    )


def _sampling(words: Words) -> list[str]:
    data, n = words.results.data, words.results.model.n
    notes = []
    if words.on_sample:
        notes.append(
            f"Coefficients, errors, R², VIF and influence use all {n:,} rows. "
            "Held-out accuracy, level against log, the "
            "alternatives, the textbook tests and the averaging of effects use a seeded random sample of "
            f"{data.sampled:,}."
        )
    if data.searched < n - (words.results.diagnostics.unusual_rows if words.results.diagnostics else 0):
        notes.append(
            f"The search for patterns and their cures uses a seeded random sample of {data.searched:,} rows."
        )
    drawn = words.results.diagnostics and words.results.diagnostics.fitted
    if drawn and not drawn.binned and 0 < len(drawn.x) < n:
        notes.append(f"Charts show up to {len(drawn.x):,} points, chosen at random; their bands use more.")
    return notes
