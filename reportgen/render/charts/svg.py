"""A drawing as SVG that is quick for WeasyPrint and safe to put inside a page.

matplotlib's own SVG takes ten times as long to make, since it lays out every text. It also has ids, which
clash in a page, and styles, which WeasyPrint parses slowly.
"""

from __future__ import annotations

import base64
import math
import re
from functools import cache
from html import escape

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from reportgen.render.assets import FAMILY
from reportgen.render.charts.fonts import family_with, font_for
from reportgen.render.charts.raster import clouds_as_jpeg, marker_path
from reportgen.render.charts.shapes import Area, Dots, Drawing, Label, Stroke

# Hebrew and Arabic run from the right, and the scripts of India and South-East Asia join and reorder letters.
_SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}  # of a text's width, before its anchor
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_MANY_POINTS = 128


def svg(drawing: Drawing) -> bytes:
    width, height = f"{drawing.width:g}", f"{drawing.height:g}"
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="{FAMILY}, sans-serif" stroke-linejoin="round">'
    ]
    if drawing.clouds:
        address = f"data:image/jpeg;base64,{base64.b64encode(clouds_as_jpeg(drawing)).decode()}"
        elements.append(
            f'<image width="{width}" height="{height}" preserveAspectRatio="none" href="{address}" />'
        )
    for shape in drawing.shapes:
        if isinstance(shape, Label):
            elements.append(_label(shape))
        elif isinstance(shape, Stroke):
            elements.append(_stroke(shape))
        elif isinstance(shape, Area):
            elements.append(_area(shape))
        else:
            elements.append(_dots(shape))
    return "".join([*elements, "</svg>"]).encode()


def _label(label: Label) -> str:
    if not label.text or not math.isfinite(label.x + label.y):
        return ""
    if _SHAPED.search(label.text) and all(map(family_with, label.text)):
        return _outlines(label)
    x, y = f"{label.x:.9g}", f"{label.y:.9g}"
    attributes = f'x="{x}" y="{y}"'
    if label.upright:
        attributes += f' transform="rotate(-90 {x} {y})"'
    if label.bold:
        attributes += ' font-weight="700"'
    attributes += f' font-size="{label.size:g}px" text-anchor="{_ANCHORS[label.align]}"'
    return f'<text {attributes} fill="{to_hex(label.colour)}">{escape(label.text, quote=False)}</text>'


def _outlines(label: Label) -> str:
    """WeasyPrint sets SVG text a letter at a time, left to right. Outlines keep matplotlib's layout."""
    font = font_for(label)
    width = text_to_path.get_text_width_height_descent(label.text, font, ismath=False)[0]
    scale = label.size / text_to_path.FONT_SCALE
    place = Affine2D().scale(scale, -scale).translate(-width * _SHARE_BEFORE[label.align], 0)
    place.rotate_deg(-90 if label.upright else 0).translate(label.x, label.y)
    vertices, codes = text_to_path.get_text_path(font, label.text)
    glyphs = Path(vertices, codes).transformed(place)
    return f'<path d="{_curves(glyphs)}" fill="{to_hex(label.colour)}" />'


def _stroke(stroke: Stroke) -> str:
    attributes = f'fill="none" stroke="{to_hex(stroke.colour)}" stroke-width="{stroke.width:g}"'
    if stroke.alpha < 1:
        attributes += f' stroke-opacity="{stroke.alpha:g}"'
    if stroke.dashes:
        lengths = ",".join(f"{length * stroke.width:g}" for length in stroke.dashes)
        attributes += f' stroke-dasharray="{lengths}"'
    return f'<path d="{_lines(stroke.points)}" {attributes} />'


def _area(area: Area) -> str:
    if not (outline := _lines(area.points)):
        return ""
    opacity = f' opacity="{area.alpha:g}"' if area.alpha < 1 else ""
    return f'<path d="{outline} z" fill="{to_hex(area.colour)}"{opacity} />'


def _dots(dots: Dots) -> str:
    start = f'<path fill="{to_hex(dots.colour)}" d="{_marker(dots.marker, dots.size)}"'
    points = dots.points[np.isfinite(dots.points).all(axis=1)]
    return "".join(f'{start} transform="translate({x:.9g} {y:.9g})" />' for x, y in points.tolist())


@cache
def _marker(marker: str, size: float) -> str:
    return _curves(marker_path(marker).transformed(Affine2D().scale(size, -size)))


def _lines(points: np.ndarray) -> str:
    if len(points) >= _MANY_POINTS:  # leave out the points that the eye would not miss
        path = Path(points)
        path.simplify_threshold = 1 / 9
        return _curves(path, simplify=True)
    steps, command = [], "M"
    for x, y in points.tolist():
        if math.isfinite(x + y):
            steps.append(f"{command} {x:.9g} {y:.9g}")
            command = "L"
        else:
            command = "M"
    return " ".join(steps)


def _curves(path: Path, simplify: bool = False) -> str:
    steps = []
    for coordinates, code in path.iter_segments(simplify=simplify):
        if code == Path.CLOSEPOLY:
            steps.append("z")
        else:
            steps += [_COMMANDS[code], *(f"{value:.3f}" for value in coordinates)]
    return " ".join(steps)
