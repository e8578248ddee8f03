"""The analyst's notes. Raw HTML stays text, and images are off, so a note loads nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token


def parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).disable("image")


def parse(text: str) -> list[Token]:
    tokens = parser().parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # below the section's own
    return tokens


def to_html(text: str) -> str:
    reader = parser()
    return reader.renderer.render(parse(text), reader.options, {})


def paragraphs(text: str) -> Iterator[tuple[str, list[tuple[str, bool, bool]]]]:
    """For formats without HTML: each paragraph's kind, and its runs as (text, bold, italic)."""
    inside: list[str] = []
    for token in parse(text):
        if token.nesting:
            inside = [*inside, token.type.partition("_")[0]] if token.nesting > 0 else inside[:-1]
        elif token.type in ("fence", "code_block"):
            yield "code", [(token.content.rstrip(), False, False)]
        elif token.type == "inline":
            kind = next(
                (each for each in reversed(inside) if each in ("heading", "bullet", "ordered")), "text"
            )
            yield kind, list(_runs(token.children or []))


def _runs(tokens: list[Token]) -> Iterator[tuple[str, bool, bool]]:
    depth, address = Counter[str](), ""
    for token in tokens:
        depth[token.tag] += token.nesting
        address = str(token.attrs.get("href", address))
        text = {"softbreak": " ", "hardbreak": "\n", "link_close": f" ({address})"}.get(
            token.type, token.content
        )
        yield text, depth["strong"] > 0, depth["em"] > 0
