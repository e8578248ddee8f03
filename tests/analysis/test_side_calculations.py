"""Nothing that is worked out beside the fit may stop a build."""

import importlib

import numpy as np
import pandas as pd
import pytest

import reportgen

SPEC = {"formula": "y ~ x + z", "focus": "x"}


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(4)
    x, z = random.normal(size=(2, 200))
    return pd.DataFrame(
        {"x": x, "z": z, "w": random.normal(size=200), "y": 20 + x + z + random.normal(size=200)}
    )


@pytest.mark.parametrize(
    ("module", "function"),
    [
        ("reportgen.pipeline", "allow_for_dependence"),
        ("reportgen.assemble", "find_unusual_rows"),
        ("reportgen.assemble", "diagnose"),
        ("reportgen.assemble", "log_vs_level"),
        ("reportgen.checks.left_out", "_screened"),
        ("reportgen.assemble", "validate"),
        ("reportgen.assemble", "what_if"),
        ("reportgen.assemble", "diagnostics"),
        ("reportgen.checks.lost_rows", "_lost"),
    ],
)
def test_one_that_fails_is_reported_as_not_judged(module, function, table, monkeypatch, tmp_path):
    def fail(*args, **keywords):
        raise np.linalg.LinAlgError("singular")

    whole = reportgen.analyze(SPEC, data=table)
    monkeypatch.setattr(importlib.import_module(module), function, fail)
    with pytest.warns(RuntimeWarning, match="singular"):
        results = reportgen.analyze(SPEC, data=table)
    results.save(tmp_path, ["html"])
    assert results.answer.estimate == whole.answer.estimate
    assert whole.verdict.grade == "solid"
    assert "Not judged:" in repr(results)
    assert "Not judged:" not in repr(whole)
