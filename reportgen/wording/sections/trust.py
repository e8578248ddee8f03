"""Can we trust it? Each finding with its size, its picture, its harm and its cure."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.document import Block, Card, Code, Figure, Heading, Paragraph, Section, Verdict
from reportgen.formatting import capital, count, listed
from reportgen.results import PATTERNS, Answer, Diagnostics, Pattern, PatternName
from reportgen.wording.card import all_verdicts, report_card
from reportgen.wording.conclusion import conclusion
from reportgen.wording.cures import cure_sentence, gain_sentence
from reportgen.wording.patterns import FEW_ROWS, harm
from reportgen.wording.phrases import Words
from reportgen.wording.plots import band_caption, bars_caption, effect_bars, residual_plot, same_scale
from reportgen.wording.unusual_rows import unusual_table, without_table

_SHAPES = {
    "fan": "The band changes width",
    "curve": "The misses follow a shape",
    "clusters": "The misses fall into groups",
}


def section(words: Words) -> Section | None:
    results, found = words.results, words.results.diagnostics
    if found is None:
        return None
    verdicts, patterns, held = all_verdicts(words), results.model.patterns, conclusion(words)
    detailed: list[str] = [name for name in reversed(PATTERNS) if patterns[name].detected]
    blocks: list[Block] = []
    # The misses of a yes/no outcome lie on two lines, however sound the model.
    if results.outcome.kind != "share":
        text = f"A miss is the gap between the actual {words.outcome} and the model's prediction."
        blocks.append(Paragraph(f"{text} In a sound model, misses form a level, even band.", "intro"))
        blocks += [] if detailed else [_no_pattern(words, found)]
    for name in reversed(PATTERNS):
        blocks += _pattern(words, name, patterns[name], verdicts[name]) if name in detailed else ()
    blocks += _suggestion(words)
    if results.answer and held:
        blocks += _alternatives(words, results.answer, held)
    if (unusual := verdicts.get("unusual_rows")) and unusual.status != "fine":
        blocks += [
            Heading(unusual.title, unusual.status),
            Paragraph(f"{unusual.text} They stay in the model.", "intro"),
        ]
        blocks += [unusual_table(words, found), without_table(words, found)]
        detailed.append("unusual_rows")
    card = report_card(words)
    rest = [
        v for name, v in verdicts.items() if name not in detailed and (v.status != "fine" or name not in card)
    ]
    if rest := rest or ([] if blocks else list(verdicts.values())):
        blocks += [Heading("Further checks")] * bool(blocks) + [Card(tuple(rest))]
    return Section(
        "trust", "Can we trust it?", _title([*verdicts.values(), *filter(None, [held])]), tuple(blocks)
    )


def _title(verdicts: list[Verdict]) -> str:
    statuses = [verdict.status for verdict in verdicts]
    found = [
        count(statuses.count("problem"), "problems"),
        count(statuses.count("caution"), "reasons") + " for caution",
    ]
    if found := [text for text in found if not text.startswith("0")]:
        return f"The checks found {listed(found)}"
    return (
        ("The checks that could be run found nothing wrong")
        if "unknown" in statuses
        else "The model passes every check"
    )


def _no_pattern(words: Words, found: Diagnostics) -> Figure:
    title = "No fan, curve or clusters: this is what fine looks like"
    if words.results.model.n < FEW_ROWS or not all(p.judged for p in words.results.model.patterns.values()):
        title = f"No pattern is proven, but these are few {words.rows} to judge from"
    plot = residual_plot(words, found.fitted, width="full")
    return Figure(title, (plot,), band_caption(words, plot))


def _pattern(words: Words, name: PatternName, pattern: Pattern, verdict: Verdict) -> Iterator[Block]:
    yield Heading(verdict.title, verdict.status)
    yield Paragraph(f"{verdict.text} {harm(words, name)} {cure_sentence(words, pattern)}")
    if pattern.chart is None:
        return
    cure, suggested = pattern.cure, words.results.suggested
    before = residual_plot(words, pattern.chart, *(("As reported", "half") if cure else ("", "full")))
    caption = band_caption(words, before)
    if pattern.chart.groups:
        caption = (
            "Colours and shapes show "
            f"{words.label(pattern.variable if name == 'clusters' else pattern.partner)}."
        )
    if not (cure and pattern.cured_chart):
        yield Figure(_SHAPES[name], (before,), caption)
        return
    title = f"With {cure.description}" if len(cure.description) < 45 else "With the cure"
    after = residual_plot(words, pattern.cured_chart, title)
    yield Figure(f"{_SHAPES[name]}, until the cure is applied", same_scale(before, after), caption)
    if not suggested or suggested.formula != cure.formula:
        yield from (Paragraph("For this cure alone, put this in the spec:", "intro"), Code(cure.spec_lines))


def _suggestion(words: Words) -> Iterator[Block]:
    if not (cure := words.results.suggested):
        return
    single = any(p.cure and p.cure.formula == cure.formula for p in words.results.model.patterns.values())
    sentences = [
        f"This is the reported model, refitted with {cure.description}.",
        "It shows none of the three patterns." if cure.clears else "It does not remove every pattern.",
        "" if single else gain_sentence(words, cure),
        "It was chosen after seeing the data, so it may look better here than it will on new data.",
        "To report it, put this in the spec:",
    ]
    yield Heading("A suggested model")
    yield Paragraph(" ".join(filter(None, sentences)), "intro")
    yield Code(cure.spec_lines)


def _alternatives(words: Words, answer: Answer, held: Verdict) -> Iterator[Block]:
    care = (
        " The extra variables tried are those that move the answer most. One that is a consequence of "
        f"{words.label(answer.variable)} or of {words.outcome} should not be held constant."
    )
    yield Heading(held.title, held.status)
    yield Paragraph(held.text + care * any(each.kind == "column" for each in answer.alternatives))
    caption = bars_caption(words)
    rows = [(capital(each.description), each.effect) for each in answer.alternatives]
    if words.on_sample:
        caption += f" All are fitted on a random sample of {words.results.data.sampled:,} {words.rows}."
        rows[0] = ("The same model, on the sample", rows[0][1])
    bars = effect_bars(words, rows, strong=0)
    yield Figure(
        (f"The figure for {words.change(answer.effect.change)} under each alternative"), (bars,), caption
    )
