"""A Document -> HTML through the templates, for the screen or for the PDF step."""

from __future__ import annotations

import re
import traceback
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from reportgen.currency import CURRENCY_SIGN
from reportgen.document import STATUS_SIGNS, alt_text
from reportgen.errors import ReportgenError
from reportgen.render import assets
from reportgen.render.columns import columns_of, ems
from reportgen.render.job import Job
from reportgen.render.links import links_in
from reportgen.render.text import before_stop, blanks_apart, closed, on_paper
from reportgen.results import plain
from reportgen.wording.sentences import say


def _environment(overrides: Path | None) -> Environment:
    """A template that a spec names runs in a sandbox. It can extend ours as "reportgen/NAME"."""
    ours = FileSystemLoader(assets.TEMPLATES)
    loaders = [*([FileSystemLoader(overrides)] if overrides else []), PrefixLoader({"reportgen": ours}), ours]
    kind = ImmutableSandboxedEnvironment if overrides else Environment
    environment = kind(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__.lower(),
        "markdown": _markdown,
        "plain": plain,
        "css_string": _css_string,
        "columns": columns_of,
        "ems": ems,
        "closed": closed,
        "before_stop": before_stop,
        "on_paper": on_paper,
    }
    environment.globals |= {"say": say, "alt_text": alt_text, "css_content": _css_content}
    return environment


def render_page(job: Job, screen: bool, **context: Any) -> str:
    document, overrides = job.document, job.templates
    context |= {"accent": job.accent, "colours": assets.STATUS_COLOURS, "signs": STATUS_SIGNS}
    context["links"] = links_in(document)
    explain = _Explainer(document.glossary if screen else {})
    try:
        template = (_environment(overrides) if overrides else _BUILT_IN).get_template("report.html.j2")
        return template.render(document=document, screen=screen, explain=explain, **context)
    except Exception as error:
        if overrides is None:
            raise
        raise ReportgenError(f"report.templates: {_place(error)}: {error}. Mend the template.") from None


def _place(error: Exception) -> str:
    if isinstance(error, TemplateSyntaxError):
        return f"{error.name}, line {error.lineno}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith((".j2", ".css"))]
    return f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else "in a template"


class _Explainer:
    """Gives a glossary term its meaning, once a section, and keeps a sign on the line of its number."""

    def __init__(self, glossary: dict[str, str]) -> None:
        self.meanings = {term.lower(): meaning for term, meaning in glossary.items()}
        terms = "|".join(map(re.escape, self.meanings)) or "(?!)"
        self.pattern = re.compile(rf"( ?[+−]{CURRENCY_SIGN}\S+|(?<!\w)(?ai:{terms})(?!\w))")
        self.explained: set[tuple[str, str]] = set()

    def __call__(self, text: str, section: str) -> Markup:
        pieces = self.pattern.split(text)
        for i, found in list(enumerate(pieces))[1::2]:
            if (term := found.lower()) not in self.meanings:
                # The space gets a box of its own: WeasyPrint strands a word if only a last space overflows.
                _, space, amount = found.rpartition(" ")
                pieces[i] = Markup('<span>{}<span class="whole">{}</span></span>').format(space, amount)
            elif (section, term) not in self.explained:
                self.explained.add((section, term))
                pieces[i] = Markup('<span class="term" tabindex="0" data-meaning="{}">{}</span>').format(
                    self.meanings[term], found
                )
        return Markup().join(pieces)


def _css_string(text: str) -> Markup:
    spaced = re.sub(r"\s+", " ", text)
    return Markup('"' + "".join(c if c.isalnum() or c == " " else f"\\{ord(c):06x} " for c in spaced) + '"')


def _css_content(key: str, **counters: str) -> Markup:
    """A sentence whose blanks are filled by the page's own counters."""
    pieces = blanks_apart(key, counters)
    return Markup(" ".join(counters[piece] if is_blank else _css_string(piece) for piece, is_blank in pieces))


def _markdown(text: str) -> Markup:
    from reportgen.render.markdown import to_html

    return Markup(to_html(text))


# Compiled once. The user's own templates are read afresh, since they may be added or edited under --watch.
_BUILT_IN = _environment(None)
