"""Files that release 0.2.0 wrote open whole, render, and serve as the earlier build."""

import gzip
import json

import pytest
from pytest import approx

import reportgen
from tests.format_2 import STUDIES, inputs
from tests.samples import ROOT


@pytest.fixture(params=STUDIES)
def name(request):
    return request.param


@pytest.fixture
def path(name, tmp_path):
    packed = ROOT / "tests" / "reference" / "format-2" / f"{name}.json.gz"
    path = tmp_path / "earlier.json"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def leaves(part, place=""):
    """Each figure and text, with its place in the file."""
    if isinstance(part, dict):
        for key, value in part.items():
            yield from leaves(value, f"{place}.{key}")
    elif isinstance(part, list):
        for i, value in enumerate(part):
            yield from leaves(value, f"{place}[{i}]")
    elif part not in (None, "") and not isinstance(part, bool):
        yield place, part


def test_every_figure_and_sentence_is_kept(path):
    stored = dict(leaves(json.loads(path.read_bytes())))
    opened = dict(leaves(reportgen.load(path).to_dict()))
    assert stored[".format"] == 2
    # Format 3 holds some records in other places. What is still in its place must be unchanged.
    values = set(opened.values())
    lost = []
    for place, value in stored.items():
        if place.endswith((".format", ".lead")):
            continue
        if place.endswith(".outcome.label"):  # "chance of" is now the report's to add
            value = value.removeprefix("chance of ")
        if opened.get(place, value) != value or value not in values:
            lost.append((place, value))
    assert lost == []


def test_it_renders_and_what_is_saved_opens_again(path, tmp_path):
    results = reportgen.load(path)
    results.save(tmp_path / "out", ["html", "xlsx"])
    assert results.title in (tmp_path / "out" / "report.html").read_text("utf-8")
    assert results.title in repr(results)
    assert reportgen.load(tmp_path / "out" / "results.json").to_dict() == results.to_dict()


def test_the_same_data_against_it_shows_no_change(name, path):
    results = reportgen.analyze(*inputs(name), against=path)
    since = results.since
    # Format 2 holds no checksum of the rows, so it can show only that they are shared.
    assert (since.samples, since.same_model) == ("overlapping", True)
    assert (since.answer is None) == (name == "logistic")
    movements = [*filter(None, [since.answer]), *since.effects]
    assert movements
    for movement in movements:
        assert movement.after.estimate == approx(movement.before.estimate)
    assert "since" in results.tables
