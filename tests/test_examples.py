"""Each example spec, from the data to the pages of its PDF."""

import json
import re

import pdfplumber
import pytest

import reportgen
from reportgen.wording.report import compose
from tests.samples import EXAMPLES, ROOT, example, prose, text_off_the_page


@pytest.mark.parametrize("name", [path.stem for path in EXAMPLES])
def test_example(name, tmp_path):
    results = example(name)
    results.save(tmp_path)
    assert reportgen.load(tmp_path / "results.json").to_dict() == json.loads(
        (tmp_path / "results.json").read_bytes()
    )
    assert not re.search(r"\bnan\b|\[T\.|\b0\.000\b|\bcauses\b|no effect|\{|\.\.", prose(results))
    for file in ("report.html", "results.json"):
        assert str(ROOT) not in (tmp_path / file).read_text("utf-8")
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", (tmp_path / "report.html").read_text("utf-8"))
    with pdfplumber.open(tmp_path / "report.pdf") as pdf:
        assert text_off_the_page(pdf) == []
        first, pages = pdf.pages[0].extract_text(), [page.extract_text() for page in pdf.pages]
        verdict = (
            "fault for any outcome" if results.outcomes else compose(results).sections[0].blocks[-2].grade
        )
        assert all(words in " ".join(first.split()) for words in (results.title, verdict, " were used"))
        assert all(f"Page {i + 1} of {len(pages)}" in page for i, page in enumerate(pages))
        assert len(pages) <= 8
        assert pages[1].startswith("The model's health")
        assert "Adjusted R²" in pages[1] or "pseudo-R²" in pages[1]
        for page in pdf.pages[1:-1]:  # none a third empty; page 1 is short by design
            assert (
                max(char["bottom"] for char in page.chars if char["bottom"] < page.height - 48)
                > 0.65 * page.height
            )
        assert {char["fontname"].partition("+")[2] for char in pdf.pages[0].chars} == {
            "Report-Sans",
            "Report-Sans-Bold",
        }


@pytest.mark.parametrize(
    ("name", "pattern", "culprit"),
    [
        ("food_spending", "fan", "income"),
        ("fuel_economy", "curve", "engine_size"),
        ("penguins", "clusters", "species"),
    ],
)
def test_each_pattern_has_an_example(name, pattern, culprit):
    assert example(name).model.patterns[pattern].variable == culprit


def test_one_example_is_sound():
    assert not any(pattern.detected for pattern in example("heights").model.patterns.values())
