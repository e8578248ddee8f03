"""Every key of a spec. The descriptions are what an editor shows from the JSON Schema."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator

from reportgen.errors import ReportgenError, quoted
from reportgen.families import FamilyName, family_named

KeyPath: TypeAlias = tuple[str | int, ...]
ErrorKind = Literal["robust", "classical", "HC0", "HC1", "HC2", "HC3", "CR1", "CR2"]
SectionKey = Literal["answer", "effects", "ladder", "trust", "scale", "predictions", "shortlist", "appendix"]
MOST_LISTED = 10_000
BenchmarkName = Literal["ridge", "lasso", "knn"]

# A value keeps its spelling until the column's type says how to read it: 010 may be a code.
Value = Annotated[
    str, BeforeValidator(lambda v: v if isinstance(v, list | dict) else str(v), str | float | bool)
]
Text = Annotated[str, Field(min_length=1)]


def short_for(key: str, spelled: Any) -> BeforeValidator:
    """Let one value stand for the mapping {key: value}."""
    return BeforeValidator(lambda v: v if isinstance(v, dict) else {key: v}, spelled)


def one_or_many(spelled: Any) -> BeforeValidator:
    return BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v], spelled)


def _with_reasons(value: Any) -> Any:
    """A list of columns gives no reasons."""
    if isinstance(value, dict):
        return value
    columns = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(column, dict | list) for column in columns):
        raise ValueError("write a list of columns, or a mapping such as {benefit: it is the policy}")
    return dict.fromkeys(columns)


_WITH_REASONS = BeforeValidator(_with_reasons, list[str] | str | dict[str, str | None])


def _typed(value: str) -> str | float:
    """As a number, if that would be spelled the same."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if str(kind(value)) == value and value[-1].isdigit():
                return kind(value)
    return value


class Keys(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


class TableKeys(Keys):
    path: Path | None = Field(None, description="The data file, relative to the spec.")
    sheet: str | None = Field(None, description="The workbook's sheet, or the R file's data frame.")
    separator: Text | None = Field(None, description="The character between cells.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    encoding: Text | None = Field(None, description="The text encoding, such as cp1250.")
    header_row: int | None = Field(None, ge=1, description="The row that holds the column names.")
    dates: Literal["day-first", "month-first"] | None = Field(None, description="How to read 01/02/2024.")
    missing: Annotated[tuple[Value, ...], one_or_many(list[str | float] | str | float)] = Field(
        (), description="Further markers of a missing value."
    )


class DataKeys(TableKeys):
    tables: dict[str, Annotated[TableKeys, short_for("path", TableKeys | str)]] = Field(
        {}, max_length=100, description="In place of path: the files that the query reads, by name."
    )
    query: Text | None = Field(None, description="One SELECT over the tables, in DuckDB's SQL.")
    id: Text | None = Field(None, description="The column that names the rows the report points to.")
    time: Text | None = Field(None, description="The column that orders the rows.")
    subject: Text | None = Field(None, description="The column that says whom or what the rows repeat.")


class VariableKeys(Keys):
    label: Text | None = Field(None, description="The name that the reader sees.")
    unit: Text | None = Field(None, description="Such as $, sq ft or years.")
    step: float | None = Field(None, gt=0, description="Effects are stated per this much.")
    type: Literal["number", "category", "date"] | None = Field(None, description="Overrides the guess.")
    reference: Value | None = Field(None, description="The level that the others are compared with.")
    compare: Value | None = Field(None, description="For the focus: the level that the answer is about.")
    missing: Literal["drop", "indicator"] = Field("drop", description="What to do with blank cells.")
    labels: dict[Value, Text] = Field({}, description="What the reader sees for each value.")
    order: tuple[Value, ...] = Field(
        (), description="The levels in order; with type: number, scored 1, 2, 3."
    )

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if len(set(self.order)) < len(self.order) or len(set(self.labels.values())) < len(self.labels):
            raise ValueError("give each level its own label, and one place in the order")
        return self


class ModelKeys(Keys):
    name: Text | None = None
    formula: Text | None = Field(None, description="outcome ~ predictors")
    add: Text | None = Field(None, description="Terms to add to the model above.")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.formula is None) == (self.add is None):
            raise ValueError("a model needs either 'formula' or 'add', and not both")
        return self


class ErrorsKeys(Keys):
    kind: ErrorKind | None = None
    cluster: Annotated[tuple[Text, ...], one_or_many(list[str] | str)] = Field(
        (), max_length=2, description="Rows that share a value of this column, or of these two, are linked."
    )
    hac: int | None = Field(None, ge=0, le=1000, description="Newey-West errors with this many lags.")
    time: Text | None = Field(None, description="The column that orders the rows, if not data.time.")

    @property
    def stated(self) -> bool:
        return bool(self.kind or self.cluster or self.hac is not None)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        by_row = self.kind not in (None, "robust", "CR1", "CR2")
        if by_row + bool(self.cluster) + (self.hac is not None) > 1:
            raise ValueError("choose one of 'kind', 'cluster' and 'hac'")
        if self.kind in ("CR1", "CR2") and not self.cluster:
            raise ValueError(f"{self.kind} needs the clusters: {{cluster: COLUMN, kind: {self.kind}}}")
        if self.kind == "CR2" and len(self.cluster) == 2:
            raise ValueError("clustering by two columns takes CR1. Remove 'kind'")
        return self


class WeightsKeys(Keys):
    precision: Text | None = Field(None, description="A row's weight is the inverse of its variance.")
    counts: Text | None = Field(None, description="A row stands for this many identical rows.")
    survey: Text | None = Field(None, description="A row stands for this many of the population.")
    strata: Text | None = Field(None, description="With survey: the groups that were sampled apart.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.precision, self.counts, self.survey))) > 1:
            raise ValueError("choose one of 'precision', 'counts' and 'survey'")
        if self.strata and not self.survey:
            raise ValueError("'strata' needs the sampling weights: {survey: COLUMN, strata: COLUMN}")
        return self


class ChangeKeys(Keys):
    group: Text | None = Field(
        None,
        description="The condition that holds for those who had the change. Leave it out for a roll-out.",
    )
    after: Text = Field(description="The condition that holds for the rows from after it.")
    label: Text | None = Field(None, description="What the reader sees for it, such as 'the new tariff'.")


class OutcomeKeys(Keys):
    name: Text = Field(description="A column, or an expression such as log(cost).")
    family: FamilyName | None = Field(None, description="By default, the spec's own.")
    matters: Value | None = Field(None, description="The smallest difference in it that matters.")


class ScenarioKeys(Keys):
    name: Text
    values: dict[str, Value] = Field({}, description="Variables left out take a typical value.")


class ValidationKeys(Keys):
    folds: int = Field(5, ge=2, le=50)
    group: Text | None = Field(None, description="Rows that share this column's value stay in one fold.")
    time: Text | None = Field(None, description="Each fold is predicted from earlier rows only.")
    benchmarks: Annotated[tuple[BenchmarkName, ...], one_or_many(list[BenchmarkName] | BenchmarkName)] = ()

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.group and self.time:
            raise ValueError("choose one of 'group' and 'time'")
        return self


class ShortlistKeys(Keys):
    pick: Literal["highest", "lowest", "below", "above"] = Field(
        "highest", description="By the prediction; or by how far the actual value is below or above it."
    )
    rows: int | None = Field(
        None, ge=1, le=MOST_LISTED, description="How many to list: by default 50, or all the new rows."
    )
    show: Annotated[tuple[Text, ...], one_or_many(list[str] | str)] = Field(
        (), max_length=8, description="Columns to print beside each row."
    )
    where: Text | None = Field(None, description="List only rows where this holds. The fit uses them all.")
    data: Path | None = Field(None, description="A file of new rows to pick from, relative to the spec.")

    @property
    def compares(self) -> bool:
        return self.pick in ("below", "above")

    @property
    def most(self) -> int:
        return self.rows or (MOST_LISTED if self.data and not self.compares else 50)


class DaskKeys(Keys):
    dask: Text = Field(description="The address of a running scheduler.")


class ReportKeys(Keys):
    author: str | None = None
    rows: Text = Field("rows", description="What the rows are, in the plural: homes, patients.")
    paper: Literal["A4", "Letter"] = "A4"
    logo: Path | None = Field(None, description="A PNG or JPEG file, relative to the spec.")
    accent: str = Field("#0b5cad", description='A colour in quotes, such as "#0b5cad".')
    templates: Path | None = Field(None, description="A folder of templates that replace the built-in ones.")
    notes: dict[SectionKey, str] = Field({}, description="Your own Markdown under a section.")
    length: Literal["full", "brief"] = Field("full", description="Brief is at most three pages.")
    private: bool = Field(False, description="Show no points, no named rows and no group under ten.")
    headline: Text | None = Field(None, max_length=300, description="Your own words for page 1's finding.")
    summary: Text | None = Field(None, max_length=1000, description="Your own words for the lines under it.")
    next_steps: Annotated[
        tuple[Annotated[Text, Field(max_length=300)], ...], one_or_many(list[str] | str)
    ] = Field((), max_length=8, description="What the reader should do.")
    date: Value | None = Field(None, description="The period that the report covers, such as March 2027.")


@dataclass(frozen=True)
class Origin:
    """Where a spec came from, for messages and relative paths."""

    name: str = "spec"
    folder: Path = Path()
    lines: dict[KeyPath, int] = field(default_factory=dict)
    moved: dict[KeyPath, KeyPath] = field(default_factory=dict)  # keys whose value another key gives

    def place(self, *keys: str | int) -> str:
        """'homes.yaml, line 4 (errors.cluster)', with the nearest line that is known."""
        keys = self.moved.get(keys, keys)
        known = next((keys[:end] for end in range(len(keys), 0, -1) if keys[:end] in self.lines), None)
        line = f", line {self.lines[known]}" if known else ""
        dotted = ".".join(str(key + 1) if isinstance(key, int) else key for key in keys)
        return f"{self.name}{line}" + (f" ({dotted})" if dotted else "")


class Spec(Keys):
    """A reportgen spec: the data, the model and the question."""

    title: str | None = None
    data: Annotated[DataKeys, short_for("path", DataKeys | str)] = DataKeys.model_construct()
    filter: Text | None = Field(None, description="Keep only the rows where this holds.")
    derive: dict[str, Text] = Field({}, max_length=500, description="New columns, each from an expression.")
    variables: dict[str, VariableKeys] = {}
    ignore: Annotated[dict[Text, Text | None], _WITH_REASONS] = Field(
        {}, description="Columns that are never tried as a control or blamed: a list, or each with a reason."
    )
    consider: Annotated[tuple[Text, ...], one_or_many(list[str] | str)] | None = Field(
        None, description="The only unused columns to try as controls, all settled before the focus."
    )
    focus: Text | None = Field(None, description="The variable that the question is about, or a:b.")
    randomised: bool = Field(False, description="The focus was assigned by lot.")
    change: ChangeKeys | None = Field(None, description="In place of focus: before and after a change.")
    revenue: bool = Field(False, description="The focus is a price and the outcome a quantity.")
    matters: Value | None = Field(None, description="The smallest difference that matters: 500, or 2%.")
    family: FamilyName = Field(
        "linear", description="Yes or no: logistic, case_control. Counts: poisson, negative_binomial."
    )
    exposure: Text | None = Field(None, description="With a family for counts: what each count is out of.")
    trials: Text | None = Field(None, description="With logistic: the outcome is successes out of this many.")
    formula: Text | None = Field(None, description="outcome ~ predictors")
    models: tuple[Annotated[ModelKeys, short_for("formula", ModelKeys | str)], ...] = Field(
        (), max_length=30, description="In place of formula: a ladder of models on the same rows."
    )
    outcomes: Annotated[
        tuple[Annotated[OutcomeKeys, short_for("name", OutcomeKeys | str)], ...],
        one_or_many(list[OutcomeKeys | str] | str),
    ] = Field((), max_length=11, description="More outcomes, with the same predictors.")
    primary: Text | None = Field(None, description="The name of the model to report; by default the last.")
    errors: Annotated[ErrorsKeys, short_for("kind", ErrorsKeys | ErrorKind)] = ErrorsKeys.model_construct()
    weights: Annotated[WeightsKeys, short_for("precision", WeightsKeys | str)] = WeightsKeys.model_construct()
    confidence: float = Field(0.95, ge=0.5, lt=1, description="The level of every range.")
    scenarios: tuple[ScenarioKeys, ...] = Field((), max_length=100)
    validation: ValidationKeys = ValidationKeys.model_construct()
    shortlist: ShortlistKeys | None = Field(None, description="Name the rows that the model picks out.")
    by: Text | None = Field(None, description="One more report for each value of this column.")
    engine: Literal["memory", "dask"] | DaskKeys = "memory"
    report: ReportKeys = ReportKeys.model_construct()

    _origin: Origin = PrivateAttr(default_factory=Origin)

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def asks_for_predictions(self) -> bool:
        return bool(self.scenarios or self.shortlist) or "validation" in self.model_fields_set

    def check_can_predict(self) -> None:
        if not family_named(self.family).predicts:
            raise ReportgenError(
                f"{self.origin.place('family')}: rows that were picked by their outcome cannot show how "
                "common it is, so this model makes no predictions. Remove 'scenarios', 'shortlist' and "
                "'validation', or write 'family: logistic' for chances within such a sample."
            )

    @property
    def reasons_for_ignoring(self) -> dict[str, str]:
        return {column: reason for column, reason in self.ignore.items() if reason}

    @property
    def templates(self) -> Path | None:
        return self.report.templates and self.origin.folder / self.report.templates

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files and folders that the spec names."""
        return (*self.data_inputs, *self._resolved(self.report.logo, self.report.templates))

    @property
    def data_inputs(self) -> tuple[Path, ...]:
        new_rows = self.shortlist.data if self.shortlist else None
        return self._resolved(self.data.path, *(table.path for table in self.data.tables.values()), new_rows)

    def _resolved(self, *named: Path | None) -> tuple[Path, ...]:
        return tuple((self.origin.folder / path.expanduser()).resolve() for path in named if path)

    def reading(self, path: Path) -> Spec:
        """The same spec on another data file."""
        tables = self.data.tables
        if len(tables) > 1:
            raise ReportgenError(
                f"{self.origin.place('data', 'tables')}: one file cannot stand for the tables "
                f"{quoted(tables)}. Change its path in the spec."
            )
        update: dict[str, Any] = {"path": path.absolute()}
        if tables:
            update = {"tables": {name: keys.model_copy(update=update) for name, keys in tables.items()}}
        return self.model_copy(update={"data": self.data.model_copy(update=update)})

    def for_outcome(self, index: int) -> Spec:
        """What holds for one of `outcomes`. The title and any predictions are for the formula's own."""
        keys = self.outcomes[index]
        family = keys.family or self.family
        update: dict[str, Any] = {
            "family": family,
            "matters": keys.matters,
            "exposure": self.exposure if family_named(family).counts else None,
            "trials": self.trials if family == self.family else None,
        }
        update |= {"title": None, "outcomes": (), "scenarios": (), "shortlist": None}
        spec = self.model_copy(update=update)
        own: KeyPath = ("outcomes", index)
        spec._origin = replace(self.origin, moved={("family",): own, ("matters",): (*own, "matters")})
        return spec

    def shareable(self) -> dict[str, Any]:
        """The keys that were set, without the folders and addresses of the analyst's machine."""
        keys = self.model_dump(mode="json", exclude_defaults=True)
        for section, key in (
            ("data", "path"),
            ("report", "logo"),
            ("report", "templates"),
            ("shortlist", "data"),
        ):
            if key in keys.get(section, {}):
                keys[section][key] = Path(keys[section][key]).name
        if self.ignore and not self.reasons_for_ignoring:
            keys["ignore"] = list(self.ignore)
        for name, table in self.data.tables.items():
            if table.path:
                own = keys["data"]["tables"][name] | {"path": table.path.name}
                keys["data"]["tables"][name] = own if len(own) > 1 else table.path.name
        if len(self.errors.cluster) == 1:
            keys["errors"]["cluster"] = self.errors.cluster[0]
        for section, key in (("errors", "kind"), ("weights", "precision")):
            if list(keys.get(section, {})) == [key]:
                keys[section] = keys[section][key]
        for scenario in keys.get("scenarios", ()):
            scenario["values"] = {
                column: _typed(value) for column, value in scenario.get("values", {}).items()
            }
        return keys | ({"engine": "dask"} if "engine" in keys else {})
