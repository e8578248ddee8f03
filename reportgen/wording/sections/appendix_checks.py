"""For the analyst: residual plots, the named tests, the cures tried, level against log, and overlap."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from reportgen.document import Axis, Block, Cell, Figure, Heatmap, Mark, Plot, ReportTable, Section
from reportgen.results import Correlations, Diagnostics, Series
from reportgen.results.health import overlap_degree, widening
from reportgen.wording.axes import outcome_axis, time_axis
from reportgen.wording.cells import chance, figure, ratio, whole
from reportgen.wording.charts.misses import misses_caption, misses_plot
from reportgen.wording.health.panel import is_a_reason
from reportgen.wording.phrases import Phrases
from reportgen.wording.sections.appendix_scale import scale_tables
from reportgen.wording.sections.effects import slopes_tables
from reportgen.wording.sentences import capital, paragraph, say

IN_A_ROW = 3  # of charts


def section(words: Phrases) -> Section | None:
    results = words.results
    blocks: list[Block] = []
    if found := results.diagnostics:
        blocks += [*_residuals(words, found), *_by_predictor(words, found), *_tests(found)]
        blocks += _without_unusual(words, found)
    if results.over_time:
        blocks.append(_over_time(words, *results.over_time))
    blocks += [*_cures(words), *_cured(words), *scale_tables(words), *_overlap(words), *slopes_tables(words)]
    if not blocks:
        return None
    title = say("diagnostics.title")
    return Section("diagnostics", title, title, tuple(blocks), appendix=True)


def _residuals(words: Phrases, found: Diagnostics) -> Iterator[Figure]:
    """A yes/no outcome has only the first chart, which page 2 has shown."""
    charts = [misses_plot(words, found.fitted, say("diagnostics.residuals.fitted"), "third")]
    notes = [misses_caption(words, found.fitted)]
    standardised = Axis(say("diagnostics.residuals.standardised"), signed=True)
    if found.quantiles.x:
        ends = found.quantiles.x[0], found.quantiles.x[-1]
        marks = Mark("points", found.quantiles.x, found.quantiles.y), Mark("guide", ends, ends)
        normal = Axis(say("diagnostics.residuals.normal"), signed=True)
        charts.append(Plot(normal, standardised, marks, say("diagnostics.residuals.qq"), "third", zero=False))
        notes.append(say("diagnostics.residuals.qq_note"))
    if found.leverage.x:
        model = words.results.model
        guides = _cooks_contour(found.leverage, model.n - model.df_residual)  # absorbed levels count too
        points = Mark("points", found.leverage.x, found.leverage.y)
        leverage = Axis(say("diagnostics.residuals.leverage"))
        title = say("diagnostics.residuals.influence")
        charts.append(Plot(leverage, standardised, (points, *guides), title, "third"))
        notes.append(say("diagnostics.residuals.cooks" if guides else "diagnostics.residuals.no_cooks"))
    if drawn := tuple(filter(None, charts)):
        yield Figure(
            say("diagnostics.residuals.title"),
            drawn,
            paragraph(*notes, _crosses(drawn)),
            printed=len(drawn) > 1,
        )


def _crosses(plots: tuple[Plot, ...]) -> str:
    is_used = any(mark.kind == "edge" for plot in plots for mark in plot.marks)
    return say("diagnostics.residuals.crosses") if is_used else ""


def _cooks_contour(leverage: Series, rank: int) -> list[Mark]:
    """Where Cook's distance is 0.5, as far as that lies within the chart."""
    right = min(max(leverage.x), 0.999)
    top = max(map(abs, leverage.y)) * 1.05
    grid = [right * step / 40 for step in range(1, 41) if right > 0]
    contour = {h: size for h in grid if (size := math.sqrt(0.5 * rank * (1 - h) / h)) <= top}
    if not contour:
        return []
    return [Mark("guide", list(contour), [side * size for size in contour.values()]) for side in (1, -1)]


def _by_predictor(words: Phrases, found: Diagnostics) -> Iterator[Figure]:
    """Paper has the first row."""
    if len(words.results.associations) < 2:
        return
    plots = list(filter(None, (misses_plot(words, each, width="third") for each in found.predictors)))
    for start in range(0, len(plots), IN_A_ROW):
        row = tuple(plots[start : start + IN_A_ROW])
        yield Figure(
            say("diagnostics.residuals.predictors"),
            row,
            _crosses(row),
            continued=start > 0,
            printed=start == 0,
        )


def _over_time(words: Phrases, actual: Series, fitted: Series) -> Figure:
    marks = (
        Mark("line", actual.x, actual.y, series=0, label=say("diagnostics.time.actual")),
        Mark("line", fitted.x, fitted.y, series=1, label=say("diagnostics.time.model")),
    )
    time = time_axis(words, str(words.results.data.time), actual.x)
    plot = Plot(time, outcome_axis(words), marks, width="full", zero=False, height=110)
    return Figure(say("diagnostics.time.title"), (plot,))


def _tests(found: Diagnostics) -> Iterator[ReportTable]:
    rows = []
    for test in found.tests:
        name, asks = say(f"diagnostics.test.{test.name}.name"), say(f"diagnostics.test.{test.name}.asks")
        df = [f"{each:.10g}" for each in test.df]
        if test.name.startswith("RESET") and len(df) == 1:  # an F, and no chi-squared
            df.append("∞")
        rows.append((name, asks, figure(test.statistic), ", ".join(df), chance(test.p_value)))
    if rows:
        header = tuple(
            say(f"diagnostics.tests.{key}") for key in ("test", "question", "statistic", "df", "p")
        )
        yield ReportTable(
            "tests", say("diagnostics.tests.title"), header, tuple(rows), say("diagnostics.tests.caption")
        )


def _without_unusual(words: Phrases, found: Diagnostics) -> Iterator[ReportTable]:
    """On paper only where those rows are a reason of the verdict."""
    if not found.without_unusual:
        return
    rows = []
    for old, new in found.without_unusual:
        rows.append((words.comparison(old.change), *words.cells(old), words.cell(new, like=old)))
    keys = "comparison", "reported", "low", "high", "without"
    header = tuple(say(f"diagnostics.unusual.{key}") for key in keys)
    title = say("diagnostics.unusual.title", rows=words.rows)
    yield ReportTable(
        "without unusual", title, header, tuple(rows), printed=is_a_reason(words, "unusual_rows")
    )


def _cures(words: Phrases) -> Iterator[ReportTable]:
    rows: list[tuple[Cell, ...]] = []
    caption = ""
    for name, pattern in words.results.model.patterns.items():
        for cure in pattern.cures:
            result = "works" if cure.works else "harms" if cure.clears else "eases" if cure.eases else "fails"
            miss = words.amount(cure.after.mean_miss) if cure.after else ""
            outcome = say(f"cures.result.{result}")
            rows.append((say(f"health.name.{name}"), capital(cure.description), outcome, miss))
            if cure.before:
                caption = say(
                    "cures.table.caption", miss=words.amount(cure.before.mean_miss), rows=words.rows
                )
    if caption and (searched := words.results.data.searched) < words.results.model.n:
        caption = paragraph(caption, say("cures.table.some", count=searched, rows=words.rows))
    if rows:
        header = tuple(say(f"cures.table.{key}") for key in ("pattern", "cure", "result", "miss"))
        yield ReportTable("cures", say("cures.table.title"), header, tuple(rows), caption)


def _cured(words: Phrases) -> Iterator[Figure]:
    """Each picture of page 2 again, with the cure that works."""
    plots = []
    for name, pattern in words.results.model.patterns.items():
        if pattern.cured_chart:
            plots.append(misses_plot(words, pattern.cured_chart, say(f"health.name.{name}"), "third"))
    if drawn := tuple(filter(None, plots)):
        yield Figure(say("cures.chart"), drawn, printed=False)


def _overlap(words: Phrases) -> Iterator[Block]:
    vifs = sorted(words.results.model.vif, key=lambda each: -each.vif)
    if len(vifs) < 2:
        return
    rows = []
    for each in vifs:
        label = capital(words.label(each.term))
        rows.append((label, whole(each.df), ratio(each.vif, 2), ratio(widening(each), 2)))
    header = tuple(say(f"diagnostics.vif.{key}") for key in ("variable", "columns", "vif", "widens"))
    title, caption = say("diagnostics.vif.title"), say("diagnostics.vif.caption")
    yield ReportTable("vif", title, header, tuple(rows), caption, paper_rows=12)
    if found := words.results.correlations:
        # On paper only where there is overlap to trace.
        yield _correlations(words, found, printed=overlap_degree(vifs[0]) != "low" and len(vifs) > 2)


def _correlations(words: Phrases, found: Correlations, printed: bool) -> Figure:
    labels = tuple(capital(words.label(column)) for column in found.variables)
    pairs = itertools.combinations(range(len(labels)), 2)
    i, j = max(pairs, key=lambda pair: abs(found.values[pair[0]][pair[1]]))
    strongest = words.labels([found.variables[i], found.variables[j]])
    title = say("diagnostics.correlations.title", labels=strongest, size=ratio(found.values[i][j], 2))
    caption = say("diagnostics.correlations.caption")
    if len(labels) < len(words.results.model.vif):
        caption = paragraph(caption, say("diagnostics.correlations.some", count=len(labels)))
    return Figure(title, (Heatmap(labels, found.values),), caption, printed=printed)
