"""A stand-in for Linux and Windows on ARM, where diptest is not installed."""

import sys

import numpy as np

from tests.samples import homes, run


def test_unrecorded_groups_are_still_found(monkeypatch):
    monkeypatch.setitem(sys.modules, "diptest", None)
    hidden = np.random.default_rng(1).integers(2, size=200)
    results = run("price ~ area + rooms + zone", homes().assign(price=lambda d: d.price + 90 * hidden))
    assert results.model.patterns["clusters"].detected
    assert "dip" not in results.tables["tests"].to_csv()
