"""The starter spec as commented YAML."""

from __future__ import annotations

import os
from pathlib import Path

from reportgen.commands.init.columns import has_missing_indicator
from reportgen.commands.init.labels import label_and_unit
from reportgen.commands.init.names import name_people
from reportgen.commands.init.question import question_lines
from reportgen.commands.init.starter import Starter
from reportgen.formulas.evaluation import blank, is_category
from reportgen.spec.yaml_text import as_yaml
from reportgen.tables import Table

LISTED_COLUMNS = 12
_FAMILY_LINES = {
    "linear": [],
    "logistic": ["family: logistic  # the outcome is a yes or a no"],
    "poisson": ["family: poisson  # the outcome looks like a count; if it is not one, remove this line"],
}


def spec_text(table: Table, starter: Starter, folder: Path) -> str:
    outcome = starter.outcome
    columns = (outcome.column, *starter.predictors)
    described = {column: label_and_unit(column, table.headers[column]) for column in columns}
    labels = [label for label, _ in described.values()]
    title = f"What goes with {labels[0]}?"
    if starter.focus:
        title = f"What is the link between {labels[1]} and {labels[0]}?"
    lines = [
        "# yaml-language-server: $schema=reportgen.schema.json",
        "# For completion and checks in your editor, run: reportgen schema > reportgen.schema.json",
        f"title: {as_yaml(title)}",
        *_data_lines(starter, folder),
        "",
        "# outcome ~ predictors. These are a guess: keep the ones that belong in your question.",
        f"formula: {as_yaml(starter.formula)}",
        *_other_columns(starter),
        *_FAMILY_LINES[starter.family],
        *_survey_lines(starter),
        "",
        *question_lines(table, starter),
        "",
        "variables:  # how the reader sees each one",
    ]
    for column, (label, unit) in described.items():
        keys = {"label": label if labels.count(label) == 1 else column, "unit": unit}
        if column == outcome.column:
            keys["reference"] = outcome.reference
        else:
            keys |= _predictor_keys(table, starter, column)
        pairs = ", ".join(f"{key}: {as_yaml(value, inline=True)}" for key, value in keys.items() if value)
        lines.append(f"  {as_yaml(column, inline=True)}: {{{pairs}}}")
    lines += ["", "report:", "  rows: rows  # what they are: homes, patients, orders"]
    if name_people(table.columns):
        lines.append(
            "  # private: true  # the rows look like people; this shows no points and no small group"
        )
    return "\n".join([*lines, ""])


def _data_lines(starter: Starter, folder: Path) -> list[str]:
    path = as_yaml(Path(os.path.relpath(starter.data, folder)).as_posix())
    keys = []
    if starter.header_row:
        keys.append(f"  header_row: {starter.header_row}")
    if starter.time:
        keys.append(f"  time: {as_yaml(starter.time)}  # a guess: the column that orders the rows")
    if starter.subject:
        keys.append(f"  subject: {as_yaml(starter.subject)}  # a guess: whom or what the rows repeat")
    return ["data:", f"  path: {path}", *keys] if keys else [f"data: {path}"]


def _survey_lines(starter: Starter) -> list[str]:
    survey, lines = starter.survey, []
    if survey.weight:
        keys = f"survey: {as_yaml(survey.weight, inline=True)}"
        if survey.strata:
            keys += f", strata: {as_yaml(survey.strata, inline=True)}"
        lines.append("# The names suggest a survey. Check its weight, strata and units against its codebook.")
        lines.append(f"weights: {{{keys}}}")
    if survey.unit:
        lines.append(f"errors: {{cluster: {as_yaml(survey.unit, inline=True)}}}  # the sampling unit")
    used = (survey.weight, survey.strata, survey.unit)
    if rest := [as_yaml(column, inline=True) for column in survey.columns if column not in used]:
        lines.append(f"ignore: [{', '.join(rest)}]  # these look like part of a survey's design")
    return ["", *lines] if lines else []


def _other_columns(starter: Starter) -> list[str]:
    others = [column for column in starter.candidates if column not in starter.predictors]
    if len(others) > LISTED_COLUMNS:
        others[LISTED_COLUMNS:] = ["..."]
    return [f"# Other columns: {', '.join(others)}"] if others else []


def _predictor_keys(table: Table, starter: Starter, column: str) -> dict[str, str | None]:
    values, keys = table.columns[column], dict[str, str | None]()
    if is_category(values):
        keys["unit"] = None
        # The other families set aside a level with no events, which then could not be the reference.
        if starter.family == "linear":
            keys["reference"] = values[~blank(starter.outcome.values)].value_counts().idxmax()
    if has_missing_indicator(values):
        keys["missing"] = "indicator"
    return keys
