"""Packing the unused columns of a large file saves memory, and changes nothing else."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.data import sampling
from reportgen.tables import Request, packed, read_table
from reportgen.tables.packed import Packed, end_to_end, pack
from reportgen.tables.readers import delimited


@pytest.mark.parametrize(
    ("numbers", "bytes_each"),
    [
        ([1, -127, 127, np.nan], 1),
        ([-128, 0], 2),
        ([0.07, -327.67, np.nan], 2),
        ([1.0] * 200 + [0.001], 2),
        ([19_999.99, 0.1], 4),
        ([np.nan], 1),
        ([2.0**31], 8),
        ([0.1 + 0.2], 8),
        ([1.0, np.inf], 8),
        ([1e308, 0.5], 8),
    ],
)
def test_numbers_come_back_exactly(numbers, bytes_each):
    held = pack(np.array(numbers, float))
    np.testing.assert_array_equal(np.asarray(held), numbers)
    np.testing.assert_array_equal(held[len(numbers) - 1], numbers[-1])
    assert (held.digits if isinstance(held, Packed) else held).itemsize == bytes_each


def test_pieces_packed_in_different_ways_join():
    pieces = [[1.0, np.nan], [0.25, np.nan], [1 / 3]]
    joined = end_to_end([pack(np.array(piece)) for piece in pieces])
    np.testing.assert_array_equal(joined, np.concatenate(pieces))


@pytest.fixture
def files(tmp_path):
    """Synthetic pupils. The unused columns hold a confounder, a school, a time and blanks."""
    rng, rows = np.random.default_rng(3), 6_000
    school = rng.integers(400, size=rows)
    income = rng.normal(size=rows).round(2)
    hours = (income + rng.normal(size=400)[school] + rng.normal(size=rows)).round(1)
    score = hours + 2 * income + 2 * rng.normal(size=400)[school] + rng.normal(size=rows)
    frame = pd.DataFrame({
        "score": score.round(),
        "hours": np.where(rng.random(rows) < 0.05, np.nan, hours),
        "income": income,
        "school": 1000 + school,
        "year": rng.integers(1990, 2020, rows),
        "gaps": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(-1, 9, rows)),
        "fine": rng.normal(size=rows),
        "sex": rng.choice(["f", "m"], rows),
    })  # fmt: skip
    frame.to_parquet(tmp_path / "data.parquet")
    text = frame.to_csv(index=False, na_rep="NA")
    totals = ",".join(f"{value:.2f}" for value in frame.sum(numeric_only=True))
    (tmp_path / "data.csv").write_text(f"Pupils\n\n{text}{totals},Total\nSource: a simulation\n")
    return tmp_path


@pytest.mark.parametrize("name", ["data.csv", "data.parquet"])
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"derive": {"weight": "1 + abs(income)"}, "weights": {"survey": "weight"}},
        {"by": "sex", "filter": "score > -6"},
        {"consider": ["income", "gaps"], "randomised": True, "report": {"private": True}},
    ],
)
def test_the_results_are_the_same(files, monkeypatch, name, keys):
    monkeypatch.setattr(sampling, "SAMPLE_ROWS", 2_500)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 2**15)
    data = {"path": str(files / name), "missing": [-1]}
    spec = {"data": data, "formula": "score ~ hours", "focus": "hours", **keys}
    plain = reportgen.analyze(spec).to_dict()
    monkeypatch.setattr(packed, "LEAST_ROWS", 0)
    table = read_table(Request(files / name, used=("score",), missing=(-1,), packs_unused=True))
    held = {column for column, values in table.columns.items() if isinstance(values, Packed)}
    assert held == {"hours", "income", "school", "year", "gaps"}
    assert reportgen.analyze(spec).to_dict() == plain


def test_statsmodels_is_given_the_clusters_that_were_found_in_a_packed_column(files, monkeypatch):
    spec = {"data": str(files / "data.parquet"), "formula": "score ~ hours", "focus": "hours"}
    plain = reportgen.to_statsmodels(spec)
    monkeypatch.setattr(packed, "LEAST_ROWS", 0)
    assert plain.cov_type == "cluster"
    np.testing.assert_array_equal(reportgen.to_statsmodels(spec).bse, plain.bse)
