"""Files as their publishers saved them. They cannot be shipped, so these tests skip without them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from reportgen.tables import Request, read_table

CASES = Path(__file__).parents[2].parent / "shared" / "cases" / "as_saved.json"


@pytest.mark.parametrize(
    "case",
    json.loads(CASES.read_text()) if CASES.exists() else [],
    ids=lambda case: case["name"].split(":")[0],
)
def test_the_columns_give_rs_estimates(case):
    data, formula = case["spec"]["data"], case["spec"]["formula"]
    used = tuple(quoted or bare for quoted, bare in re.findall(r'Q\("(.*?)"\)|(\w+)', formula))
    table = read_table(
        Request(CASES.parent / data["path"], missing=tuple(data.get("missing", ())), used=used)
    )
    values = np.column_stack([np.ones(len(table.rows)), *(table.columns[name] for name in used)])
    values = values[~np.isnan(values).any(axis=1)]
    assert len(values) == case["expect"]["n"]
    estimates = np.linalg.lstsq(np.delete(values, 1, axis=1), values[:, 1])[0]
    assert estimates == pytest.approx(case["expect"]["estimate"])
