"""Absorbed effects equal least squares on dummies, however the levels are linked."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from reportgen.design import level_equations
from reportgen.design.absorb import AbsorbedLevels, Projection, at_levels


def careers(rows, firms, kind):
    """Synthetic people with four rows each, and their firms."""
    rng = np.random.default_rng(1)
    person = np.arange(rows) // 4
    home = rng.integers(firms, size=rows // 4)[person]
    moves = rng.random(rows) < 0.15
    near = np.where(moves, (home + rng.integers(-2, 3, rows)) % firms, home)
    far = np.where(moves, rng.integers(firms, size=rows), home)
    year = np.arange(rows) % 4 + rng.integers(6, size=rows // 4)[person]
    return {
        "alone": [person],
        "chain": [person, near],
        "well linked": [far, person],
        "nested": [home, person],
        "years": [year, person, near],
        "nested, with years": [person, home, year],
    }[kind]


def projection_on(columns, weights):
    codes = [np.unique(column, return_inverse=True)[1] for column in columns]
    widths = [own.max() + 1 for own in codes]
    levels = AbsorbedLevels(tuple("abc"[: len(widths)]), tuple(map(pd.RangeIndex, widths)))
    return Projection(levels, np.column_stack(codes) + np.cumsum([0, *widths[:-1]]), weights)


@pytest.mark.parametrize("limit", ["", "MOST_PRODUCTS", "MOST_FACTORING"])
@pytest.mark.parametrize("kind", ["alone", "chain", "well linked", "nested", "years", "nested, with years"])
def test_effects_are_the_shortest_least_squares_solution(kind, limit, monkeypatch):
    if limit:
        monkeypatch.setattr(level_equations, limit, 0)
    rng = np.random.default_rng(2)
    weights, values = rng.lognormal(size=1_200), rng.normal(size=(1_200, 2))
    projection = projection_on(careers(1_200, 70, kind), weights)
    roots, lengths = np.sqrt(weights)[:, None], np.sqrt(projection.sizes)
    unit = projection.dummies.toarray() * roots / lengths
    expected = np.linalg.lstsq(unit, values * roots, rcond=1e-10)[0] / lengths[:, None]
    found = projection.solve(projection.dummies.T @ (values * weights[:, None]))
    np.testing.assert_allclose(found, expected, atol=1e-8)


@pytest.mark.parametrize("kind", ["chain", "years"])
def test_a_long_chain_of_firms_takes_few_steps(kind, monkeypatch):
    monkeypatch.setattr(level_equations, "MAX_STEPS", 40)
    projection = projection_on(careers(100_000, 1_000, kind), np.ones(100_000))
    truth = np.random.default_rng(3).normal(size=(projection.levels.count, 1))
    values = at_levels(truth, projection.codes)
    np.testing.assert_allclose(projection.without(values), values.mean(), atol=1e-6)


def test_well_linked_levels_are_not_factorised():
    links = sparse.random_array((3_000, 3_000), density=0.002, random_state=np.random.default_rng(4))
    assert level_equations._factorised((links + links.T + 50 * sparse.eye_array(3_000)).tocsr()) is None
