"""Page 1 of every question, sign and grade: as a reader sees it, and that its words follow the sign.

After a change of wording, rewrite the snapshots with UPDATE_SNAPSHOTS=1 and read the difference.
"""

import os
import re
from pathlib import Path

import pytest

import reportgen
from reportgen.wording.summary import first_page_text
from tests.wording.studies import STUDIES, inputs, study

SNAPSHOTS = Path(__file__).parent / "first_pages"
SIGNS = {1: "higher", -1: "lower", 0: "no effect"}
OPPOSITES = {"higher": "lower", "lower": "higher", "up": "down"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
AMOUNTS = [
    "number",
    "number alone",
    "two levels",
    "coded levels",
    "trial",
    "gap",
    "gap in time",
    "change",
    "roll-out",
    "drivers",
]


@pytest.mark.parametrize("name", STUDIES)
def test_page_one_reads_as_it_did(name):
    pages = [
        f"======== planted: {word}\n\n{first_page_text(study(name, sign))}\n" for sign, word in SIGNS.items()
    ]
    path = SNAPSHOTS / f"{name.replace(' ', '_')}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text("\n".join(pages), encoding="utf-8")
    assert "\n".join(pages) == path.read_text(encoding="utf-8")


def directions(results):
    text = first_page_text(results, 1000).lower()
    text = re.sub("at higher values|up to|up by", "", text)  # these are about the predictor
    text = re.sub(r"rose more|fell less", "higher", text)
    text = re.sub(r"rose less|fell more", "lower", text)
    text = re.sub(r"between \S+ lower and \S+ higher", "", text)  # which runs upwards either way
    return re.findall(rf"\b({'|'.join(OPPOSITES)})\b", text)


@pytest.mark.parametrize("name", [*AMOUNTS, "percent", "rate", "price"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_first_word_of_direction_is_the_planted_one(name, sign):
    """Of two gaps, the second has the planted sign."""
    assert directions(study(name, sign))[1 if name == "gap" else 0] == SIGNS[sign]


@pytest.mark.parametrize("sign", [1, -1])
def test_two_gaps_differ_by_as_much_on_either_side_of_zero(sign):
    spec, table = inputs("gap", 1)
    results = reportgen.analyze(spec, table.assign(sales=sign * table.sales))
    ends = re.search(r"two gaps is probably between (\S+) and (\S+)\. ", first_page_text(results, 1000))
    expected = sorted(abs(end) for end in (results.answer.ci_low, results.answer.ci_high))
    assert [float(end) for end in ends.groups()] == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(("sign", "printed"), [(1, "higher"), (-1, "lower")])
def test_a_theme_has_the_planted_direction(sign, printed):
    assert (
        re.search(r"tends to be (\w+) at higher values", first_page_text(study("theme", sign), 1000))[1]
        == printed
    )


@pytest.mark.parametrize("name", [*AMOUNTS, "left out"])
def test_negating_the_outcome_flips_every_word_of_direction(name):
    spec, table = inputs(name, 1)
    found = directions(study(name, 1))
    negated = directions(reportgen.analyze(spec, table.assign(sales=-table.sales)))
    assert found
    assert negated == [OPPOSITES[word] for word in found]


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.parametrize("sign", SIGNS)
def test_page_one_has_at_most_250_words(name, sign):
    assert len(re.findall(r"\S*\w\S*", first_page_text(study(name, sign)))) <= 250
