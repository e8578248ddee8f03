"""Can we trust it? Each finding with its size, its picture, its harm and its cure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from reportgen.document import (
    Block,
    Card,
    Cell,
    Code,
    Figure,
    Heading,
    Number,
    Paragraph,
    Section,
    Table,
    Verdict,
)
from reportgen.formatting import capital, count, level, listed
from reportgen.results import PATTERNS, Answer, Cure, Diagnostics, Effect, NamedRow, Pattern, PatternName
from reportgen.wording.answer import dissenters, holds_sentence
from reportgen.wording.card import all_verdicts, report_card
from reportgen.wording.patterns import harm, pattern_verdicts
from reportgen.wording.phrases import Words
from reportgen.wording.plots import ENVELOPE, bars_caption, effect_bars, residual_plot, same_scale


def section(words: Words) -> Section | None:
    results = words.results
    if results.diagnostics is None:
        return None
    verdicts, patterns = all_verdicts(words), results.model.patterns
    blocks: list[Block] = [
        Paragraph(
            f"A miss is the gap between the actual {words.outcome} and the model's prediction. "
            "In a sound model, "
            "misses form a level, even band. Any other shape is something that the model has overlooked."
        )
    ]
    detected = [name for name in reversed(PATTERNS) if patterns[name].detected]
    for name in detected:
        blocks += _pattern(words, name, patterns[name], pattern_verdicts(words)[name])
    if not detected:
        judged = any(pattern.judged for pattern in patterns.values())
        title = (
            "No fan, curve or clusters: this is what fine looks like"
            if judged
            else verdicts["patterns"].title
        )
        plot = residual_plot(words, results.diagnostics.fitted, width="full")
        blocks.append(
            Figure(title, (plot,), f"Each dot is one {words.row}. " + ENVELOPE * (len(plot.marks) > 1))
        )
    blocks += _suggestion(words)
    if results.answer and len(results.answer.alternatives) > 1:
        blocks += _alternatives(words, results.answer)
    unusual = verdicts.get("unusual_rows")
    shown = {*report_card(words), *detected}
    if unusual and results.diagnostics.without_unusual and unusual.status != "fine":
        blocks += [
            Heading(unusual.title, unusual.status),
            Paragraph(f"{unusual.text} They stay in the model."),
        ]
        blocks += unusual_tables(words, results.diagnostics)
        shown.add("unusual_rows")
    if rest := tuple(verdict for name, verdict in verdicts.items() if name not in shown):
        blocks += [Heading("Further checks"), Card(rest)]
    return Section("trust", "Can we trust it?", _title(list(verdicts.values())), tuple(blocks))


def _title(verdicts: list[Verdict]) -> str:
    problems, cautions = (
        sum(verdict.status == status for verdict in verdicts) for status in ("problem", "caution")
    )
    found = [count(problems, "problems")] * bool(problems) + [
        count(cautions, "reasons") + " for caution"
    ] * bool(cautions)
    if found:
        return f"The checks found {listed(found)}"
    return (
        "The checks that could be run found nothing wrong"
        if any(v.status == "unknown" for v in verdicts)
        else "The model passes every check"
    )


def _pattern(words: Words, name: PatternName, pattern: Pattern, verdict: Verdict) -> Iterator[Block]:
    yield Heading(verdict.title, verdict.status)
    yield Paragraph(f"{verdict.text} {harm(words, name)} {_cure(words, pattern)}")
    if pattern.chart is None:
        return
    shape = {
        "fan": "The band changes width",
        "curve": "The misses follow a shape",
        "clusters": "The misses fall into groups",
    }[name]
    caption = ENVELOPE
    if pattern.chart.groups:
        caption = (
            "Colours and shapes show "
            f"{words.label(pattern.variable if name == 'clusters' else pattern.partner)}."
        )
    elif name == "clusters":
        caption = f"Each dot is one {words.row}."
    if pattern.cure and pattern.cured_chart:
        before = residual_plot(words, pattern.chart, "As reported")
        title = f"With {pattern.cure.description}" if len(pattern.cure.description) < 50 else "With the cure"
        after = residual_plot(words, pattern.cured_chart, title)
        yield Figure(f"{shape}, until the cure is applied", same_scale(before, after), caption)
        if not words.results.suggested or words.results.suggested.formula != pattern.cure.formula:
            yield Code(pattern.cure.spec_lines)
    else:
        yield Figure(shape, (residual_plot(words, pattern.chart, width="full"),), caption)


def _cure(words: Words, pattern: Pattern) -> str:
    if cure := pattern.cure:
        return f"Refitting with {cure.description} removes it. {_gain(words, cure)}"
    if pattern.cures:
        tried = listed([cure.description for cure in pattern.cures], 3, last="or")
        cleared = any(cure.clears for cure in pattern.cures)
        return f"No cure worked: refitting with {tried} " + (
            "leaves it, or makes predictions worse." if cleared else "leaves it in place."
        )
    return "There is no cure to try with the columns at hand."


def _gain(words: Words, cure: Cure) -> str:
    if not (cure.before and cure.after):
        return ""
    old, new = words.amount(cure.before.mean_miss), words.amount(cure.after.mean_miss)
    change = (
        f"stays at {old}"
        if old.text == new.text
        else f"{'falls' if new.value < old.value else 'rises'} from {old} to {new}"
    )
    text = f"The average miss on unseen {words.rows} {change}."
    answer = words.results.answer
    for alternative in answer.alternatives if answer else ():
        if alternative.formula == cure.formula:
            return (
                f"{text} The answer becomes {words.size(alternative.effect)} "
                f"({words.span(alternative.effect)})."
            )
    return text


def _suggestion(words: Words) -> Iterator[Block]:
    if not (cure := words.results.suggested):
        return
    single = any(p.cure and p.cure.formula == cure.formula for p in words.results.model.patterns.values())
    left = "It shows none of the three patterns." if cure.clears else "It does not remove every pattern."
    yield Heading("A suggested model")
    yield Paragraph(
        f"This is the reported model, refitted with {cure.description}. "
        f"{left} {'' if single else _gain(words, cure)} It was chosen after "
        "seeing the data, so it may look better here than it will on new data. "
        "To report it, put this in the spec:"
    )
    yield Code(cure.spec_lines)


def _alternatives(words: Words, answer: Answer) -> Iterator[Block]:
    differing = dissenters(answer)
    title = "The conclusion depends on choices in the analysis" if differing else "The conclusion holds up"
    yield Heading(
        "The conclusion could not be put to the test" if 0 in differing else title,
        "unknown" if 0 in differing else "caution" if differing else "fine",
    )
    text = holds_sentence(words, answer)
    if any(each.kind == "column" for each in answer.alternatives):
        text += (
            " The extra variables tried are those that move the answer most. Take care with them: "
            "one that is a "
            f"consequence of {words.label(answer.variable)} or of {words.outcome} should not "
            "be held constant."
        )
    yield Paragraph(text)
    data = words.results.data
    sample = f" All are fitted on a random sample of {data.sampled:,} {words.rows}." * (
        data.sampled < words.results.model.n
    )
    bars = effect_bars(
        words, [(capital(each.description), each.effect) for each in answer.alternatives], strong=0
    )
    yield Figure(
        f"The figure for {words.change(answer.effect.change)} under each alternative",
        (bars,),
        bars_caption(words) + sample,
    )


def row_name(row: NamedRow) -> str:
    place = f"{row.file}, row {row.row:,}" if row.file else f"Row {row.row}"
    return f"{place} ({row.label})" if row.label else place


def _as_precise(effect: Effect, like: Effect) -> Effect:
    """An estimate that has no range of its own, to be rounded as the other is."""
    return replace(effect, amount=replace(like.amount, estimate=effect.amount.estimate))


def unusual_tables(words: Words, diagnostics: Diagnostics) -> Iterator[Table]:
    outcome = words.results.outcome
    rows: list[tuple[Cell, ...]] = [
        (row_name(row), *(Number(value, level(value, outcome)) for value in (row.actual, row.expected)))
        for row in diagnostics.influential
        if row.unusual
    ]
    header = (capital(words.row), f"Actual {words.outcome}", "Predicted")
    yield Table(
        "unusual rows",
        f"The unusual {words.rows}, the most influential first",
        header,
        tuple(rows[:3]),
        "The appendix lists more." * (len(rows) > 3),
    )
    focus = words.results.answer and words.results.answer.variable

    def rank(pair: tuple[Effect, Effect]) -> tuple[bool, float]:
        before, after = pair
        return before.change.variable != focus, -abs(after.estimate - before.estimate) / (
            before.std_error or 1
        )

    moved = [
        (words.short_change(before.change), *words.cells(before), words.cells(_as_precise(after, before))[0])
        for before, after in sorted(diagnostics.without_unusual, key=rank)[:3]
    ]
    columns = ("Comparison", "As reported", "Low", "High", "Without them")
    yield Table(
        "without unusual rows",
        "The estimates without them" + ("" if words.logged else words.in_units()),
        columns,
        tuple(moved),
    )
