"""With every letter of the catalogue swapped for a Cyrillic one, a report holds no English of its own."""

import json
import re
import string
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.render.formats import render
from reportgen.spec import Spec
from reportgen.wording.sentences import catalogue
from tests.wording.studies import STUDIES, inputs

MARKED = {ord(letter): ord(letter) + ord("\u0430") - ord("a") for letter in string.ascii_letters}
NOTATION = {"log", "log1p", "sqrt", "bs", "df", "lag", "I", "C", "HC1", "CP1252"}
LIBRARIES = {"reportgen", "Python", "numpy", "scipy", "pandas", "pyarrow", "patsy", "statsmodels"}
SPEC_KEY = re.compile(rf"^ +({'|'.join(Spec.model_fields)}):", re.M)  # of a line for the analyst to paste
SPOKEN = ("alt", "title", "aria-label", "placeholder", "data-meaning")


@pytest.fixture(autouse=True)
def pseudo_language(monkeypatch):
    for key, sentence in catalogue().items():
        pieces = re.split(r"(\{\w+\})", sentence)
        pieces[::2] = [piece.translate(MARKED) for piece in pieces[::2]]
        monkeypatch.setitem(catalogue(), key, "".join(pieces))


class Page(HTMLParser):
    """All that a reader sees or hears, but for the spec and the formulas, which are set as code."""

    def __init__(self, html):
        super().__init__()
        self.texts = []
        self.inside = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.texts += [attributes[name] for name in SPOKEN if attributes.get(name)]
        if tag in ("script", "style", "pre"):
            self.inside = attributes.get("id") or tag

    def handle_endtag(self, tag):
        if tag in ("script", "style", "pre"):
            self.inside = None

    def handle_data(self, text):
        if self.inside == "what-if-data":
            panel = json.loads(text)
            self.texts += panel["words"].values()
            self.texts += [option for options in panel["options"] for option in options]
        elif self.inside is None:
            self.texts.append(text)


def words_in(text):
    """Not the blanks that the panel's script fills, nor a digest, nor the e of 1e9."""
    return re.findall(r"[A-Za-z][A-Za-z\d]*", re.sub(r"\{\w+\}|\b[0-9a-f]{64}\b|(?<=\d)e(?=[−\d])", "", text))


def values_in(spec):
    if isinstance(spec, dict):
        spec = list(spec.values())
    return " ".join(map(values_in, spec)) if isinstance(spec, list) else str(spec)


def unmarked(results, spec, table):
    """Each English word that is not the user's own, with a text that holds it."""
    own = f"{values_in(spec)} {table.columns.tolist()}"
    for column in table.select_dtypes(exclude="number"):
        own += f" {table[column].unique().tolist()}"
    allowed = {word.lower() for word in (*words_in(own), *NOTATION, *LIBRARIES)}
    html = render(results, ["html"], None).files["report.html"].decode()
    found = {}
    for text in [*Page(html).texts, *SPEC_KEY.sub("", repr(results)).splitlines()]:
        for word in words_in(text):
            if word.lower() not in allowed:
                found.setdefault(word, text.strip())
    return found


def varied(name, **keys):
    spec, table = inputs(name, 1)
    return spec | keys, table


def panel(formula, **keys):
    _, table = inputs("number", 1)
    table = table.assign(shop=np.arange(len(table)) % 20, week=np.arange(len(table)) // 20)
    table["zone"] = np.where(table.shop < 10, "east", "west")
    return {"formula": formula, "data": {"time": "week", "subject": "shop"}, **keys}, table


def labelled_outcome():
    spec, table = inputs("chance", 1)
    return spec, table.assign(sales=table.sales.map({0: "good", 1: "poor"}))


def with_a_tiny_group():
    spec, table = inputs("two levels", 1)
    return spec | {"by": "zone"}, table.assign(zone=["west", *np.resize(["east", "north"], len(table) - 1)])


def with_gaps_and_a_copy():
    spec, table = inputs("number", 1)
    table = table.assign(twice=2 * table["size"], dose=table.dose.mask(table.index % 9 == 0))
    return spec | {"formula": "sales ~ dose + size + twice"}, table


def with_patterns():
    """A bend, a fan, and a row that is far out."""
    spec, table = inputs("number", 1)
    sales = np.exp(table.dose / 12 + (table.sales - table.dose - 2 * table["size"] - 200) / 20)
    return spec, table.assign(sales=sales.mask(table.index == 3, 5000))


def over_dates():
    spec, table = inputs("number", 1)
    table["sold"] = pd.date_range("2023-01-01", periods=len(table), freq="3D")
    return spec | {"formula": "sales ~ dose + sold + C(month(sold))", "data": {"time": "sold"}}, table


CASES = {name: lambda name=name: inputs(name, 1) for name in STUDIES} | {
    "no difference": lambda: inputs("two levels", 0),
    "by": with_a_tiny_group,
    "two labels": labelled_outcome,
    "gaps and a copy": with_gaps_and_a_copy,
    "dates": over_dates,
    "patterns": with_patterns,
    "lags": lambda: panel("sales ~ dose + lag(dose) + lag(dose, 2) + log(size)", focus="dose"),
    "absorbed": lambda: panel("sales ~ dose + I(size**2) | shop + zone^week", focus="dose"),
    "interaction": lambda: panel("sales ~ dose * zone + bs(size, df=4)", focus="dose"),
    "negative binomial": lambda: varied("rate", family="negative_binomial"),
    "brief": lambda: varied("trial", report={"length": "brief"}),
    "private": lambda: varied("left out", report={"private": True}),
    "scenarios": lambda: varied(
        "prediction",
        scenarios=[{"name": "Large", "values": {"size": 90}}],
        validation={"benchmarks": ["ridge", "knn"]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_no_word_is_unmarked(name):
    spec, table = CASES[name]()
    assert unmarked(reportgen.analyze(spec, table), spec, table) == {}


def test_several_models():
    _, table = inputs("number", 1)
    spec = {"models": ["sales ~ dose", "sales ~ dose + size"], "focus": "dose"}
    assert unmarked(reportgen.analyze(spec, table), spec, table) == {}


def test_against_an_earlier_build():
    spec, table = inputs("number", 1)
    earlier = reportgen.analyze(*inputs("number", -1))
    assert unmarked(reportgen.analyze(spec, table, against=earlier), spec, table) == {}


def test_a_messy_file(tmp_path):
    spec, table = inputs("two levels", 1)
    table.loc[:5, "plan"] = ["Basic", "NA", "BASIC", "basic", "basic", "basic"]
    text = table.to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "sales.csv").write_bytes(f"Café\n\n{text}\nSource: ours\n".encode("cp1252"))
    spec = spec | {"data": str(tmp_path / "sales.csv")}
    results = reportgen.analyze(spec)
    assert len(results.data.notes) >= 5
    assert unmarked(results, spec, table) == {}


def test_english_that_bypasses_the_catalogue_is_found(monkeypatch):
    monkeypatch.setitem(catalogue(), "labels.intercept", "Intercept")
    spec, table = inputs("number alone", 1)
    assert "Intercept" in unmarked(reportgen.analyze(spec, table), spec, table)
