"""Synthetic data and small shortcuts for the tests."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.document import Remarks
from reportgen.wording.plain_text import plain_lines
from reportgen.wording.report import compose

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = sorted((ROOT / "specs").glob("*.yaml"))
PANEL = ROOT / "tests" / "reference" / "synthetic-panel.csv"
SYNTHETIC = ROOT / "tests" / "reference" / "synthetic.csv"
FROM_R = json.loads((ROOT / "tests" / "reference" / "expected.json").read_text())


def homes(n=200, seed=0):
    """price = 50 + 0.1 area + 8 rooms + 20 in the south + noise, and nothing else."""
    rng = np.random.default_rng(seed)
    area = rng.uniform(600, 2400, n).round()
    rooms = (area / 500 + rng.normal(0, 0.8, n)).round().clip(1)
    zone = rng.choice(["east", "north", "south"], n)
    price = 50 + 0.1 * area + 8 * rooms + 20 * (zone == "south") + rng.normal(0, 12, n)
    return pd.DataFrame({"price": price.round(2), "area": area, "rooms": rooms, "zone": zone})


def run(formula, data=None, **keys):
    return reportgen.analyze({"formula": formula, **keys}, homes() if data is None else data)


def refusal(formula, data=None, **keys):
    with pytest.raises(reportgen.ReportgenError) as caught:
        run(formula, data, **keys)
    return str(caught.value)


def estimates(results):
    return {row.term: row.estimate for row in results.model.coefficients}


def check(results, name):
    return next((each for each in results.checks if each.name == name), None)


@cache
def example(name):
    return reportgen.analyze(ROOT / "specs" / f"{name}.yaml")


def prose(results, key=None):
    """The sentences of a section, or of all that come before the appendix."""
    texts = []
    for section in compose(results).sections:
        if section.key == key or (key is None and not section.appendix):
            texts.append(section.title_line)
            for block in section.blocks:
                texts += [line.strip() for line in plain_lines(block)]
                if isinstance(block, Remarks):
                    texts += [f"{each.title}. {each.text}" for each in block.remarks]
                else:
                    texts += [getattr(block, "title", ""), getattr(block, "caption", "")]
    return "\n".join(texts).replace("\u00a0", " ")


def differences(first, second, tolerance, path=""):
    """Where two results.json structures differ."""
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return [d for key in first for d in differences(first[key], second[key], tolerance, f"{path}.{key}")]
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        pairs = enumerate(zip(first, second, strict=True))
        return [d for i, (a, b) in pairs for d in differences(a, b, tolerance, f"{path}[{i}]")]
    if isinstance(first, float) and isinstance(second, float):
        return (
            [] if first == pytest.approx(second, rel=tolerance, abs=1e-10) else [f"{path}: {first} {second}"]
        )
    return [] if first == second else [f"{path}: {str(first)[:80]} {str(second)[:80]}"]


def text_off_the_page(pdf, margin=45):
    """The letters that lie in, or past, a side margin."""
    return [
        (page.page_number, char["text"])
        for page in pdf.pages
        for char in page.chars
        if char["text"].strip()
        and not (
            margin < char["x0"] <= char["x1"] < page.width - margin and 0 < char["top"] < page.height - 10
        )
    ]


def command(*args, cwd=None, before="", **options):
    """Run reportgen as a user would. `before` is Python to run first, in the same process."""
    code = f"{before}\nfrom reportgen.cli import main; main()"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *options.pop("path", [])])}
    line = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(
        line, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=300, **options
    )
