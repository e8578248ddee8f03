"""A drawing as pixels, by matplotlib: all of it as a PNG, or its clouds of dots as a JPEG."""

from __future__ import annotations

import io
from functools import cache

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from reportgen.render.charts.fonts import font_for
from reportgen.render.charts.shapes import Area, Dots, Drawing, Label, Stroke

DPI = 216
_PIXELS = DPI / 72  # to a point


def png(drawing: Drawing) -> bytes:
    from matplotlib.figure import Figure  # slow to load, and only Word and slides need it

    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # the user's own matplotlibrc is for their charts, not ours
        figure = Figure((drawing.width / 72, drawing.height / 72), dpi=DPI, frameon=False)
        figure.set_layout_engine("none")
        transform = _to_pixels(drawing)
        for shape in (*drawing.clouds, *drawing.shapes):
            artist = _artist(shape)
            artist.set_transform(transform)
            figure.add_artist(artist).set_zorder(1)  # in the order of drawing
        FigureCanvasAgg(figure).print_png(out := io.BytesIO(), pil_kwargs={"compress_level": 3})
    return out.getvalue()


def clouds_as_jpeg(drawing: Drawing) -> bytes:
    """Thousands of vector dots are slow to draw, and WeasyPrint would encode a PNG twice over."""
    size = int(drawing.width * _PIXELS), int(drawing.height * _PIXELS)
    renderer = RendererAgg(*size, DPI)
    pixels = np.asarray(renderer.buffer_rgba())
    pixels.fill(255)
    for cloud in drawing.clouds:
        style = renderer.new_gc()
        style.set_linewidth(0)
        style.set_snap(False)
        marker, scale = marker_path(cloud.marker), Affine2D().scale(cloud.size * _PIXELS)
        colour = to_rgba(cloud.colour, cloud.alpha)
        renderer.draw_markers(style, marker, scale, Path(cloud.points), _to_pixels(drawing), colour)
    image = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)
    image.save(out := io.BytesIO(), "JPEG", quality=82, subsampling=0)
    return out.getvalue()


@cache
def marker_path(marker: str) -> Path:
    """One unit wide, about the origin, with y upwards."""
    style = MarkerStyle(marker, fillstyle="full")
    return style.get_path().transformed(style.get_transform())


def _to_pixels(drawing: Drawing) -> Affine2D:
    return Affine2D().scale(1, -1).translate(0, drawing.height).scale(_PIXELS)


def _artist(shape: Stroke | Area | Dots | Label) -> Line2D | Polygon | Text:
    if isinstance(shape, Label):
        text = Text(shape.x, shape.y, shape.text, color=shape.colour, fontproperties=font_for(shape))
        text.set(horizontalalignment=shape.align, parse_math=False)
        if shape.upright:
            text.set(rotation=90, rotation_mode="anchor")
        return text
    if isinstance(shape, Area):
        return Polygon(shape.points, facecolor=shape.colour, linewidth=0, alpha=shape.alpha)
    x, y = shape.points.T
    line = Line2D(x, y, color=shape.colour, alpha=shape.alpha)
    if isinstance(shape, Dots):
        line.set(linestyle="none", marker=shape.marker, markersize=shape.size, markeredgewidth=0)
    else:
        line.set(linewidth=shape.width, solid_capstyle="butt", dashes=shape.dashes)
    return line
