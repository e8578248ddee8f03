"""The other variables of the model, in one short table."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.document import Block, Cell, Figure, Mark, Plot, ReportTable, Section
from reportgen.results import Association, Effect, Slopes
from reportgen.wording import cells
from reportgen.wording.axes import axis_for, effect_axis, outcome_axis
from reportgen.wording.phrases import Phrases, largest
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import only_the_range_fails

MOST_VARIABLES = 8
MOST_LEVELS = 3  # of one variable
LARGE_SHARE = 0.1  # beside "not clear", it needs explaining
MOST_CHARTS = 2  # which make one row


def section(words: Phrases) -> Section | None:
    others, levels = _others(words), _levels_table(words)
    if levels and not others:
        return Section("effects", say("effects.levels.name"), say("effects.levels.section"), (levels,))
    if not others:
        return None
    about = "others" if words.results.answer else "all"
    title = say(f"effects.title.{about}.none")
    if clear := [each.variable for each in others if _is_linked(words, each)]:
        each_alone = all(each.stands_out for each in others if each.variable in clear)
        form = "some" if each_alone else "alone"
        if len(words.results.associations) == 1:
            form = "only"
        title = say(f"effects.title.{about}.{form}", labels=words.labels(clear, 3))
    blocks: list[Block] = [_table(words, others), *_varying(words, others), *filter(None, [levels])]
    return Section("effects", say(f"effects.name.{about}"), title, tuple(blocks))


def _levels_table(words: Phrases) -> ReportTable | None:
    """Page 1 gives a range for one gap between the focus's levels, and the reader may need another."""
    answer = words.results.answer
    if not answer or len(answer.effects) < 2 or words.exact:
        return None
    rows: list[tuple[Cell, ...]] = []
    plain = getattr(words.results.details, "plain", None)
    for effect in answer.effects:
        if plain and plain.hidden and all(group.level != effect.change.level for group in plain.groups):
            continue  # page 1 says that it has too little data to be shown
        name = capital(words.level(answer.variable, effect.change.level))
        rows.append((name, words.cell(effect), words.span(effect, unit=False)))
    header = (capital(words.label(answer.variable)), effect_axis(words).label, say("effects.column.range"))
    title = say(
        "effects.levels.title",
        focus=words.label(answer.variable),
        reference=words.name(answer.variable, answer.effect.change.reference),
    )
    hidden = len(answer.effects) - len(rows)
    caption = paragraph(
        say("effects.levels.caption"), say("effect.extremes.hidden", count=hidden) if hidden else None
    )
    return ReportTable("levels", title, header, tuple(rows), caption, paper_rows=12)


def _others(words: Phrases) -> list[Association]:
    """All but the question's own: those with a clear link first, by how much they explain."""
    asked = {words.results.by}
    if answer := words.results.answer:
        change = answer.effect.change
        asked |= {answer.variable, *change.together, (change.partner or change).variable}
    others = [each for each in words.results.associations if each.effects and each.variable not in asked]
    return sorted(others, key=lambda each: not each.stands_out)


def _table(words: Phrases, others: list[Association]) -> ReportTable:
    shown = others[:MOST_VARIABLES]
    rows: list[tuple[Cell, ...]] = []
    for association in shown:
        share = _share(words, association.variable)
        for name, effect in _comparisons(words, association):
            estimate = words.cell(effect)
            span = "" if words.exact else words.span(effect, unit=False)
            rows.append((name, estimate, span, _clear(words, association, effect), share))
            share = ""
    header = tuple(
        say(f"effects.column.{key}") for key in ("comparison", "difference", "range", "clear", "share")
    )
    has_borderline = any(say("effects.clear.borderline") in row for row in rows)
    caption = paragraph(
        say("effects.caption.alike", rows=words.rows) if len(words.results.associations) > 1 else None,
        say("effects.caption.chances", rows=words.rows) if words.yes_or_no and not words.in_odds else None,
        say("effects.caption.clear"),
        say("effects.caption.too_narrow") if only_the_range_fails(words) else None,
        say("effects.caption.borderline") if has_borderline else None,
        say("effects.caption.together")
        if any(say("effects.clear.together") in row for row in rows)
        else None,
        say("effects.caption.share", outcome=words.the_outcome if words.yes_or_no else words.column(None)),
        say("effects.caption.unadjusted") if _outdoes_the_model(words) else None,
        say("effects.caption.jointly") if any(_shares_jointly(words, each) for each in shown) else None,
        say("effects.caption.on_average") if any(_varies(each) for each in shown) else None,
        say("effects.caption.shared") if _unclear_explains_much(words, shown) else None,
        say("effects.caption.levels") if any(len(each.effects) > MOST_LEVELS for each in shown) else None,
        say("effects.caption.more", count=len(others) - len(shown)) if len(others) > len(shown) else None,
    )
    return ReportTable("main effects", effect_axis(words).label, header, tuple(rows), caption)


def _comparisons(words: Phrases, association: Association) -> Iterator[tuple[str, Effect]]:
    effects = association.effects
    if len(effects) > MOST_LEVELS:
        surest = max(effects, key=lambda effect: effect.sureness)
        effects = (surest, largest(effect for effect in effects if effect is not surest))
    varies = _varies(association)
    for effect in effects:
        name = words.comparison(effect.change)
        yield (say("effects.row.on_average", comparison=name) if varies else name), effect
    if total := association.total:
        yield say("effects.row.with_lags", comparison=words.comparison(total.change)), total
    if blank := association.blank:
        yield words.comparison(blank.change), blank


def _clear(words: Phrases, association: Association, effect: Effect) -> str:
    if _is_in_a_theme(words, association):
        return say("effects.clear.together")
    if any(
        {-1, 1} <= {each.direction for each in slopes.effects}
        for slopes in association.slopes
        if slopes.clear
    ):
        return say("effects.clear.varies")  # an average of a rise and a fall is no clear link
    if effect.direction and (association.stands_out or effect is association.blank):
        return say("effects.clear.yes")
    if _varies(association):
        return say("effects.clear.varies")
    if association.stands_out and not any(each.direction for each in association.effects):
        return say("effects.clear.as_a_set" if len(association.effects) > 1 else "effects.clear.borderline")
    return say("effects.clear.borderline" if effect.direction else "effects.clear.no")


def _varies(association: Association) -> bool:
    return any(slopes.clear for slopes in association.slopes)


def _shares_jointly(words: Phrases, association: Association) -> bool:
    return any(association.variable in each.variables and each.variables[1:] for each in words.results.shares)


def _outdoes_the_model(words: Phrases) -> bool:
    """Whether one share prints as more than the whole model's on page 2."""
    most = max((share.r2 for share in words.results.shares), default=0)
    return round(most, 2) > round(words.results.model.adj_r2, 2) > 0


def _unclear_explains_much(words: Phrases, shown: list[Association]) -> bool:
    shares = {column: share.r2 for share in words.results.shares for column in share.variables}
    unclear = [shares.get(each.variable, 0) for each in shown if not _is_linked(words, each)]
    clear = [shares.get(each.variable, 0) for each in shown if _is_linked(words, each)]
    return len(words.results.associations) > 1 and max(unclear, default=0) > min([LARGE_SHARE, *clear])


def _is_linked(words: Phrases, association: Association) -> bool:
    return association.stands_out or _is_in_a_theme(words, association)


def _is_in_a_theme(words: Phrases, association: Association) -> bool:
    drivers = getattr(words.results.details, "drivers", ())
    return any(driver.theme and association.variable in driver.variables for driver in drivers)


def _share(words: Phrases, column: str) -> Cell:
    """Variables that interact have one share between them."""
    share = next((each for each in words.results.shares if column in each.variables), None)
    if share is None:
        return ""
    cell = cells.share(share.r2)
    if len(share.variables) > 1:
        return cell._replace(text=say("effects.row.jointly", share=cell.text))
    return cell


def _varying(words: Phrases, others: list[Association]) -> Iterator[Figure]:
    """Where one figure is only an average, the model's own line."""
    varying = [slopes for each in others for slopes in each.slopes if slopes.clear and slopes.lines]
    if varying:
        charts = tuple(_lines(words, slopes) for slopes in varying[:MOST_CHARTS])
        yield Figure(say("effects.varying.title"), charts, subtitle=say("effects.varying.subtitle"))


def _lines(words: Phrases, slopes: Slopes) -> Plot:
    column = slopes.effects[0].change.variable
    places = {}
    title = say("effects.varying.curve", label=words.label(column))
    if slopes.by != column:
        places = {str(effect.at): words.level(slopes.by, effect.at) for effect in slopes.effects}
        title = say("effects.varying.by", label=words.label(column), by=words.label(slopes.by))
    marks = []
    for i, line in enumerate(slopes.lines):
        marks.append(Mark("line", line.x, line.y, series=i, label=places.get(line.name, "")))
    x = axis_for(words.results.variables[column])
    return Plot(x, outcome_axis(words), tuple(marks), title, zero=False, height=120)


def slopes_tables(words: Phrases) -> Iterator[ReportTable]:
    """For the appendix: each link that the model lets vary, at each place."""
    every = [slopes for each in words.results.associations for slopes in each.slopes]
    for number, slopes in enumerate(every, start=1):
        rows = tuple((words.level(slopes.by, effect.at), *words.cells(effect)) for effect in slopes.effects)
        by = words.label(slopes.by)
        header = (capital(by), *(say(f"effects.column.{key}") for key in ("difference", "low", "high")))
        title = say("effects.slopes.title", comparison=words.comparison(slopes.effects[0].change), by=by)
        test = say("effects.slopes.test", p=cells.chance(slopes.p_value)) if slopes.p_value >= 0 else ""
        yield ReportTable(f"slopes {number}", title, header, rows, test, printed=False)
