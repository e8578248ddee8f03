"""matplotlib's SVG, made quick for WeasyPrint and safe to put inside a page."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, tostring

from reportgen.render.assets import FAMILY

_LINK = "{http://www.w3.org/1999/xlink}href"


def lean(svg: bytes, jpeg: bytes | None) -> bytes:
    """Attributes in place of styles, which WeasyPrint parses slowly; no groups, ids or style sheet."""
    source = fromstring(svg)
    size = {key: source.attrib[key] for key in ("width", "height", "viewBox")}
    shared = {"font-family": f"{FAMILY}, sans-serif", "stroke-linejoin": "round"}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **shared})
    if jpeg:
        *_, width, height = size["viewBox"].split()
        address = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        root.append(Element("image", width=width, height=height, preserveAspectRatio="none", href=address))
    root.extend(_drawn(source, {f"#{each.get('id')}": each for each in source.iter()}))
    return tostring(root, "unicode").encode()


def _drawn(parent: Element, by_id: dict[str, Element]) -> Iterator[Element]:
    for child in parent:
        tag = child.tag.rpartition("}")[2]
        if tag == "g":
            yield from _drawn(child, by_id)
        elif tag in ("path", "text", "use"):
            attributes = dict(child.attrib)
            attributes |= dict(re.findall(r"([\w-]+): *([^;]+)", child.get("style", "")))
            if tag == "use":  # a marker
                place = f"translate({attributes.pop('x')} {attributes.pop('y')})"
                tag, attributes = (
                    "path",
                    attributes | {"d": by_id[attributes[_LINK]].attrib["d"], "transform": place},
                )
            if tag == "path":
                attributes["d"] = " ".join(attributes.get("d", "").split())
            if attributes.get("transform", "").startswith("rotate(-0 "):
                del attributes["transform"]
            for unwanted in ("id", "style", "font-family", _LINK):
                attributes.pop(unwanted, None)
            element = Element(tag, attributes)
            element.text = child.text if tag == "text" else None
            yield element
