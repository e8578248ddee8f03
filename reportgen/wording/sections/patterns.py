"""Fan, curve and clusters: each with its size, its picture, its harm and its cure."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.document import Block, Code, Figure, Heading, Paragraph, Remarks, Section
from reportgen.phrasing.grammar import listed, sentences
from reportgen.results import PATTERNS, Pattern, PatternName, Scatter
from reportgen.wording.charts.misses import misses_caption, misses_plot, same_scale
from reportgen.wording.patterns import FEW_ROWS, harm, pattern_remark
from reportgen.wording.sections.old_cures import cure_sentence, gain_sentence
from reportgen.wording.words import Words

_NAMES = {"fan": "a fan", "curve": "a curve", "clusters": "clusters"}
_SHAPES = {
    "fan": "The band changes width",
    "curve": "The misses follow a shape",
    "clusters": "The misses fall into groups",
}


def section(words: Words) -> Section | None:
    model, found = words.results.model, words.results.diagnostics
    if found is None or words.exact:
        return None
    shown = [name for name in PATTERNS if model.patterns[name].detected or model.patterns[name].slight]
    opening = (
        f"A miss is the gap between the actual {words.outcome} and the model's prediction. "
        "In a sound model, misses form a level, even band."
    )
    blocks: list[Block] = [Paragraph(opening)]
    title = (
        "The misses show "
        f"{listed([_NAMES[name] if model.patterns[name].detected else 'a slight fan' for name in shown])}"
    )
    if not shown:
        sure = model.n >= FEW_ROWS and all(pattern.judged for pattern in model.patterns.values())
        title = (
            "The misses show no pattern"
            if sure
            else f"No pattern shows, but these are few {words.rows} to judge from"
        )
        plot = misses_plot(words, found.fitted, width="full")
        blocks.append(
            Figure("The misses against the predictions", (plot,), misses_caption(words, found.fitted))
        )
    if rest := tuple(pattern_remark(words, name) for name in PATTERNS if name not in shown):
        blocks.append(Remarks(rest))
    for name in shown:
        blocks += _pattern(words, name, model.patterns[name])
    return Section("patterns", "Fan, curve and clusters", title, (*blocks, *_suggestion(words)))


def _pattern(words: Words, name: PatternName, pattern: Pattern) -> Iterator[Block]:
    found, cure, suggested = pattern_remark(words, name), pattern.cure, words.results.suggested
    yield Heading(found.title, found.status)
    consequences = sentences(harm(words, name), cure_sentence(words, pattern))
    if pattern.chart is None:
        yield Paragraph(sentences(found.text, consequences))
        return
    yield Paragraph(found.text, "intro")
    yield _figure(words, name, pattern, pattern.chart)
    yield Paragraph(consequences)
    if cure and pattern.cured_chart and not (suggested and suggested.formula == cure.formula):
        yield from (Paragraph("For the analyst, this cure alone:", "intro"), Code(cure.spec_lines))


def _figure(words: Words, name: PatternName, pattern: Pattern, chart: Scatter) -> Figure:
    cure, caption = pattern.cure, misses_caption(words, chart)
    if chart.groups or chart.outlines:
        caption += (
            f" The groups are by {words.label(pattern.variable if name == 'clusters' else pattern.partner)}."
        )
    if not (cure and pattern.cured_chart):
        return Figure(_SHAPES[name], (misses_plot(words, chart, width="full"),), caption)
    before = misses_plot(words, chart, "As reported")
    after = misses_plot(
        words,
        pattern.cured_chart,
        f"With {cure.description}" if len(cure.description) < 45 else "With the cure",
    )
    return Figure(f"{_SHAPES[name]}, until the cure is applied", same_scale(before, after), caption)


def _suggestion(words: Words) -> Iterator[Block]:
    if not (cure := words.results.suggested):
        return
    single = any(p.cure and p.cure.formula == cure.formula for p in words.results.model.patterns.values())
    text = sentences(
        f"This is the reported model, refitted with {cure.description}.",
        "It shows none of the three patterns." if cure.clears else "It does not remove every pattern.",
        None if single else gain_sentence(words, cure),
        "It was chosen after seeing the data, so it may look better here than it will on new data.",
        "For the analyst, in the spec:",
    )
    yield from (Heading("A suggested model"), Paragraph(text, "intro"), Code(cure.spec_lines))
