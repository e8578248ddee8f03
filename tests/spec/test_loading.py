import json
import re

import pytest

from reportgen import ReportgenError
from reportgen.spec import load_spec
from reportgen.spec.loading import json_schema
from reportgen.spec.yaml_text import as_yaml, read_yaml

START = "data: homes.csv\nformula: price ~ area\n"


def load(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "spec.yaml").write_bytes(text.encode(encoding))
    return load_spec(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (START + "titel: Homes", ["line 3", "titel", "'title'"]),
        (START + "variables:\n  area:\n    lable: size", ["line 5", "'label'"]),
        (START + "scenarios:\n  - name: a\n    value: {}", ["line 5", "'values'"]),
        (START + "errors: HC4", ["line 3", "HC4", "Did you mean"]),
        (START + "errors: {clutser: firm}", ["line 3", "'cluster'"]),
        (START + "errors: {hac: 3}", ["line 3", "time"]),
        (START + "engine: spark", ["line 3", "dask"]),
        (START + "confidence: 95", ["line 3", "0.95"]),
        (START + "validation: {folds: many}", ["line 3", "whole number"]),
        (START + "formula: price ~ rooms", ["line 3", "twice", "line 2"]),
        (START + "report:\n  accent: #0b5cad", ["line 4", "comment"]),
        (START + "report: {accent: 'red; background: url(x)'}", ["line 3", "hex"]),
        (START + "title: Homes: a study", ["line 3", "quotes"]),
        (START + "variables:\n\tarea: {}", ["line 4", "tabs"]),
        (START + "primary: other", ["line 3", "other"]),
        (START + "filter: area = 3", ["line 3", "=="]),
        (START + "models: [price ~ area]", ["either"]),
        (START + "---\n" + START, ["several documents"]),
        ("data: homes.csv\nmodels:\n  - add: area", ["line 3", "nothing to add to"]),
        ('formula: price ~ Q("Apt #")', ["line 1", "comment"]),
        ("just words", ["set of keys"]),
        ("", ["set of keys"]),
    ],
)
def test_a_fault_is_located_and_explained(tmp_path, text, words):
    with pytest.raises(ReportgenError) as caught:
        load(tmp_path, text)
    assert [word for word in words if word not in str(caught.value)] == []


@pytest.mark.parametrize(
    "text",
    [
        "# " + "x" * 300_000,
        "title: " + "[" * 5000,
        "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(40)),
        "a: &a " + "x" * 100_000 + "\nb: [" + "*a, " * 100 + "]",
    ],
    ids=["size", "nesting", "aliases", "long aliases"],
)
def test_limits(tmp_path, text):
    with pytest.raises(ReportgenError, match="limit"):
        load(tmp_path, text)


def test_values_keep_their_spelling(tmp_path):
    spec = load(tmp_path, START + "variables: {a: {reference: no}, b: {reference: 010}, 2020: {step: 1e-3}}")
    assert (spec.variables["a"].reference, spec.variables["b"].reference) == ("no", "010")
    assert spec.variables["2020"].step == 0.001


def test_tags_do_nothing(tmp_path):
    assert load(tmp_path, START + "title: !!python/name:os.getcwd x").title == "x"


def test_aliases_and_merges(tmp_path):
    spec = load(tmp_path, START + "variables:\n  a: &m {unit: $}\n  b: {<<: *m, label: B}")
    assert (spec.variables["b"].unit, spec.variables["b"].label) == ("$", "B")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_windows_line_ends(tmp_path, encoding):
    text = (START + "title: Café prices in £\n").replace("\n", "\r\n")
    assert load(tmp_path, text, encoding).title == "Café prices in £"


@pytest.mark.parametrize("text", ["plain", "a: b", "`a b` ~ c", "50% #1", "null", "%", "a, {b}", "é "])
def test_any_text_can_be_written_as_yaml(text):
    assert read_yaml(f"a: {as_yaml(text)}\nb: {{c: {as_yaml(text, inline=True)}}}", "")[0] == {
        "a": text,
        "b": {"c": text},
    }


def test_a_shared_spec_holds_no_folder_or_address_and_loads_again():
    keys = {
        "data": "/home/me/homes.csv",
        "formula": "a ~ b",
        "engine": {"dask": "tcp://private:8786"},
        "errors": "HC1",
    }
    shared = load_spec(keys).shareable()
    assert shared == {"data": {"path": "homes.csv"}, "formula": "a ~ b", "engine": "dask", "errors": "HC1"}
    assert load_spec(shared).errors.kind == "HC1"


def test_the_schema_allows_the_short_forms():
    schema = json_schema()
    assert {"type": "string"} in schema["properties"]["data"]["anyOf"]
    assert "HC3" in json.dumps(schema["properties"]["errors"])
    assert schema["additionalProperties"] is False


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"models": ["y ~ x"] * 31}, "31 entries, and the limit is 30"),
        ({"scenarios": [{"name": "a"}] * 150}, "150 entries, and the limit is 100"),
        ({"derive": {f"c{i}": "x" for i in range(501)}}, "501 entries, and the limit is 500"),
        ({"errors": {"cluster": ["a", "b", "c"]}}, "3 entries, and the limit is 2"),
        ({"report": {"headline": "x" * 301}}, "301 characters, and the limit is 300"),
        ({"focus": ""}, "is empty"),
        ({"validation": {"folds": 51}}, "50 or less"),
        ({"variables": {"x": {"step": 0}}}, "above 0"),
        ({"randomised": "perhaps"}, "true or false"),
    ],
)
def test_a_limit_is_given_with_what_passed_it(keys, words):
    with pytest.raises(ReportgenError, match=words):
        load_spec({"formula": "y ~ x", **keys})


def test_no_key_of_any_wrong_type_gets_pydantics_words():
    schema, faults = json_schema(), []
    sections = {
        "DataKeys": "data",
        "ErrorsKeys": "errors",
        "ValidationKeys": "validation",
        "ReportKeys": "report",
    }
    paths = [(key,) for key in schema["properties"]]
    paths += [(home, key) for name, home in sections.items() for key in schema["$defs"][name]["properties"]]
    for *parents, key in paths:
        for value in ("", "x", -1, 0.5, 1e400, 10**30, True, [], [None], [["a"]], {"a": ["b"]}, {1: 2}):
            try:
                load_spec({"formula": "y ~ x"} | ({parents[0]: {key: value}} if parents else {key: value}))
            except ReportgenError as error:
                faults.append(str(error))
    assert len(faults) > 300
    theirs = (
        r"[Ss]hould|valid|[Tt]uple|[Dd]ictionary|integer|[Ss]tring|boolean|pathlib|another kind|function-"
    )
    assert [fault for fault in faults if re.search(theirs, fault.replace("validation", ""))] == []
