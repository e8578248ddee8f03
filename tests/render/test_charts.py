"""Where a chart's words and marks land, read from its SVG."""

import base64
import io
import itertools
import math
import re
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

import numpy as np
import pdfplumber
import pytest
from PIL import Image

from reportgen import document as d
from reportgen.render.charts import draw
from reportgen.render.charts.canvas import width_of
from reportgen.render.pdf import engine
from reportgen.results import Range
from tests.render import pages

ACCENT = "#0b5cad"
LONG = "North of the river and east of the old town, beyond the ring road and the airport"


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float


def words_of(chart):
    """Each line of text, none of which may leave the chart or touch another."""
    root = fromstring(draw(chart, ACCENT))
    *_, width, height = map(float, root.get("viewBox").split())
    words = []
    for text in root.findall("{*}text"):
        size = float(text.get("font-size").removesuffix("px"))
        length = width_of(text.text, size, text.get("font-weight") == "700")
        before = {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor", "start")]
        left = float(text.get("x")) - before * length
        words.append(Word(text.text, left, left + length, float(text.get("y"))))
    assert [w for w in words if not (-0.1 <= w.left <= w.right <= width + 0.1 and 6 < w.y < height)] == []
    pairs = itertools.combinations(words, 2)
    assert [(a, b) for a, b in pairs if a.left < b.right and b.left < a.right and abs(a.y - b.y) < 8] == []
    return words


def strokes(chart, colour):
    """The x at which each stroke of a colour starts and ends."""
    paths = fromstring(draw(chart, ACCENT)).findall(f"{{*}}path[@stroke='{colour}']")
    found = re.findall(r"M (\S+) \S+ L (\S+)", " ".join(path.get("d") for path in paths))
    return [(float(start), float(end)) for start, end in found]


def lines(ends, label="Line"):
    marks = (d.Mark("line", (0, 1), (i, end), series=i, label=f"{label} {i}") for i, end in enumerate(ends))
    return d.Plot(d.Axis(LONG), d.Axis(LONG), tuple(marks), width="full")


@pytest.mark.parametrize("width", ["full", "phone", "half"])
@pytest.mark.parametrize(
    "chart",
    [
        d.Bars(d.Axis(LONG), (pages.solid(LONG, -2, "−2", heading=LONG), pages.solid("b", 5, LONG)), LONG),
        replace(pages.waterfall(), first=pages.solid(LONG, 79_000, "+$79,000")),
        replace(pages.waterfall(-1), first=pages.solid(LONG, -79_000, "−$79,000")),
        lines([1, 1, 1], LONG),
        d.Plot(d.Axis(names=(LONG, "b", "c")), d.Axis(), (d.Mark("dots", (0, 1, 2), (1, 2, 3)),)),
        d.Heatmap((LONG, "b"), ((1, 0.5), (0.5, 1))),
    ],
    ids=["bars", "waterfall", "negative waterfall", "lines", "names", "heatmap"],
)
def test_a_long_label_wraps_whole_and_touches_nothing(chart, width):
    assert LONG in " ".join(word.text for word in words_of(replace(chart, width=width)))


def test_bars_are_to_scale_and_each_figure_is_at_its_bars_end():
    chart = d.Bars(d.Axis(), (pages.solid("a", 30, "+30", True), pages.solid("b", -10, "−10", True)))
    (zero, up), (same_zero, down) = strokes(chart, ACCENT)
    words = {word.text: word for word in words_of(chart)}
    assert zero == same_zero
    assert (up - zero) / (down - zero) == pytest.approx(-3)
    assert 0 < words["+30"].left - up < 10
    assert 0 < down - words["−10"].right < 10


def test_headings_and_asides_line_up_with_their_rows():
    words = {word.text: word for word in words_of(pages.drivers())}
    assert words["Contract"].y < words["Month-to-month"].y < words["Months as a customer"].y
    assert words["Month-to-month"].y == words["31%"].y == words["43%"].y
    assert words["43%"].right == pytest.approx(words["At face value"].right)


def test_lines_that_end_together_keep_their_names_apart_and_in_order():
    names = [word for word in words_of(lines([9.0, 9.02, 9.01, 2])) if word.text.startswith("Line")]
    assert [word.text[-1] for word in sorted(names, key=lambda word: word.y)] == list("1203")
    assert min(word.left for word in names) > 400


def test_too_many_lines_get_a_legend():
    names = [word for word in words_of(lines(range(14))) if word.text.startswith("Line")]
    assert len(names) == 14
    assert max(word.y for word in names) < 50


@pytest.mark.parametrize("kind", ["svg", "png"])
@pytest.mark.parametrize(
    "value",
    [Range(0, math.nan, math.nan), Range(math.nan, math.nan, math.nan), Range(1, -math.inf, math.inf)],
)
def test_a_value_with_no_length_or_no_end_still_draws(value, kind):
    bar = d.Bar("a", value, "–")
    assert draw(d.Bars(d.Axis(), (bar,)), ACCENT, kind)
    assert draw(d.Waterfall(d.Axis(), bar, (d.Step("b", 0, 0, "0"),), bar), ACCENT, kind)


@pytest.mark.parametrize("label", ["Price <b> & $5 $6", "שלום עולם"])
def test_the_svg_looks_as_matplotlib_draws_the_same_chart(label):
    rng = np.random.default_rng(0)
    wave = np.linspace(0, 10, 300)
    marks = (
        d.Mark("points", tuple(rng.uniform(0, 10, 50)), tuple(rng.uniform(-1, 1, 50))),
        d.Mark("band", (0, 5, 10), (-1, -0.8, -1), y2=(-0.5, -0.6, -0.5)),
        d.Mark("line", tuple(wave), tuple(np.where(abs(wave - 5) < 1, np.nan, np.sin(wave))), label=label),
        d.Mark("guide", (0, 10), (0.5, 0.5)),
        d.Mark("dots", (2, 8), (0.9, -0.2), series=1),
    )
    chart = d.Plot(d.Axis(label), d.Axis(label), marks, label, "full")
    theirs = Image.open(io.BytesIO(draw(chart, ACCENT, "png")))
    theirs = Image.alpha_composite(Image.new("RGBA", theirs.size, "white"), theirs)
    weasyprint, fonts = engine()
    paper = f"@page {{size: {theirs.width / 3}pt {theirs.height / 3}pt; margin: 0}}"
    source = f"data:image/svg+xml;base64,{base64.b64encode(draw(chart, ACCENT)).decode()}"
    page = f'<style>{paper}</style><img style="position: fixed; top: 0; left: 0" src="{source}">'
    with pdfplumber.open(io.BytesIO(weasyprint.HTML(string=page).write_pdf(font_config=fonts))) as pdf:
        ours = pdf.pages[0].to_image(resolution=216, antialias=True).original
    coarse = theirs.width // 12, theirs.height // 12
    one, other = (np.asarray(each.convert("L").resize(coarse), float) for each in (ours, theirs))
    assert np.abs(one - other).max() < 0.25 * (255 - other.min())
