"""For the analyst: overlap, the standard residual plots and the named tests."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import (
    Axis,
    Block,
    Figure,
    Heatmap,
    Mark,
    Paragraph,
    Plot,
    ReportTable,
    Section,
    TableRows,
)
from reportgen.phrasing.grammar import capital, sentences
from reportgen.phrasing.numbers import fixed
from reportgen.results import Diagnostics, Series
from reportgen.wording.cells import chance, figure, ratio, whole
from reportgen.wording.charts.misses import misses_caption, misses_plot
from reportgen.wording.sections.trust import in_full
from reportgen.wording.unusual_rows import without_table
from reportgen.wording.words import Words

_ASKS = {
    "Breusch-Pagan": "Is the spread constant? (Koenker's form)",
    "RESET": "Is the shape right? (square and cube of the fit)",
    "RESET, chosen errors": "The same, under the report's errors",
    "Jarque-Bera": "Are the residuals normal?",
    "Hartigan's dip": "Do the residuals have one peak?",
    "Durbin-Watson": "Are neighbours in time unrelated? (2 if so)",
}


def section(words: Words) -> Section | None:
    blocks: list[Block] = [*_overlap(words)]
    if found := words.results.diagnostics:
        blocks += [
            *_residuals(words, found),
            *_by_predictor(words, found),
            *_tests(found),
            *_without_unusual(words, found),
            *_cures(words),
        ]
    return (
        Section("diagnostics", "Diagnostics", "Diagnostics", tuple(blocks), appendix=True) if blocks else None
    )


def _overlap(words: Words) -> Iterator[Block]:
    vif, found = words.results.model.vif, words.results.correlations
    if len(vif) > 1:
        rows = tuple(
            (capital(words.label(v.term)), whole(v.df), ratio(v.vif, 2), ratio(v.vif**0.5, 2))
            for v in sorted(vif, key=lambda v: -v.vif)
        )
        caption = (
            "VIF is GVIF^(1/df), taking a variable's dummies, powers and interactions together; "
            "its square root is the figure "
            "that R's car::vif prints for a category. Over 5 deserves a look. "
            "Overlap harms interpretation, not prediction."
        )
        yield ReportTable(
            "vif",
            "Overlap between predictors (VIF)",
            ("Variable", "Columns", "VIF", "Widens its range by"),
            rows,
            caption,
        )
    if found:
        labels = tuple(capital(words.label(column)) for column in found.variables)
        pairs = [(abs(found.values[i][j]), i, j) for i in range(len(labels)) for j in range(i)]
        _, i, j = max(pairs)
        title = capital(
            f"{words.labels([found.variables[j], found.variables[i]])} are the most correlated "
            f"({fixed(found.values[i][j], 2)})"
        )
        caption = "A category or a curve shows its strongest correlation, which has no sign."
        if len(labels) < len(vif):
            caption += f" The {len(labels)} variables that explain most are shown."
        if len(labels) > 2:
            yield Figure(title, (Heatmap(labels, found.values),), caption)
        else:
            yield Paragraph(
                f"The correlation of {words.labels(found.variables)} is {fixed(found.values[1][0], 2)}."
            )


def _residuals(words: Words, found: Diagnostics) -> Iterator[Figure]:
    """A yes/no outcome has no Q-Q plot."""
    charts, notes = (
        [misses_plot(words, found.fitted, "Against the fit", "third")],
        [misses_caption(words, found.fitted)],
    )
    standardised = Axis("Standardised residual", signed=True)
    if found.quantiles.x:
        ends = found.quantiles.x[0], found.quantiles.x[-1]
        marks = Mark("points", found.quantiles.x, found.quantiles.y), Mark("guide", ends, ends)
        charts.append(
            Plot(Axis("Normal quantile", signed=True), standardised, marks, "Q-Q plot", "third", zero=False)
        )
        notes.append("In the Q-Q plot, normal residuals follow the dashed line.")
    if found.leverage.x:
        guides = _cooks_contour(found.leverage, len(words.results.model.coefficients))
        points = Mark("points", found.leverage.x, found.leverage.y)
        charts.append(Plot(Axis("Leverage"), standardised, (points, *guides), "Influence", "third"))
        notes.append(
            "Beyond the dashed curve, Cook's distance is over 0.5."
            if guides
            else "No Cook's distance comes near 0.5."
        )
    if len(charts) == 1:
        charts = [misses_plot(words, found.fitted, width="full")]
    yield Figure("The residuals", tuple(charts), sentences(*notes))


def _cooks_contour(leverage: Series, rank: int) -> list[Mark]:
    top, reach = min(max(leverage.x), 0.999), max(map(abs, leverage.y)) * 1.05
    grid = [top * step / 40 for step in range(1, 41) if top > 0]
    contour = {h: size for h in grid if (size := math.sqrt(0.5 * rank * (1 - h) / h)) <= reach}
    return [
        Mark("guide", list(contour), [side * size for size in contour.values()])
        for side in (1, -1)
        if contour
    ]


def _by_predictor(words: Words, found: Diagnostics) -> Iterator[Figure]:
    panels = [misses_plot(words, each, width="third") for each in found.predictors if each.x or each.band_x]
    which = "the main predictors" if len(panels) < len(words.results.associations) else "each predictor"
    for start in range(0, len(panels), 3) if len(words.results.associations) > 1 else ():
        yield Figure(f"Residuals against {which}", tuple(panels[start : start + 3]), continued=bool(start))


def _tests(found: Diagnostics) -> Iterator[ReportTable]:
    rows: TableRows = tuple(
        (t.name, _ASKS[t.name], figure(t.statistic), ", ".join(map(str, t.df)), chance(t.p_value))
        for t in found.tests
    )
    caption = (
        "With many rows these tests flag faults too small to matter, so the report's verdicts "
        "also weigh size."
    )
    if rows:
        yield ReportTable(
            "tests", "Textbook tests", ("Test", "Question", "Statistic", "df", "p-value"), rows, caption
        )


def _without_unusual(words: Words, found: Diagnostics) -> Iterator[ReportTable]:
    if found.without_unusual and words.check("unusual_rows") not in in_full(words):
        yield without_table(words, found)


def _cures(words: Words) -> Iterator[ReportTable]:
    rows: TableRows = tuple(
        (
            capital(name),
            capital(cure.description),
            "yes" if cure.clears else "no",
            *(
                (words.amount(cure.after.mean_miss, False), words.amount(cure.after.rmse, False))
                if cure.after
                else ("", "")
            ),
        )
        for name, pattern in words.results.model.patterns.items()
        for cure in pattern.cures
    )
    before = next(
        (c.before for p in words.results.model.patterns.values() for c in p.cures if c.before), None
    )
    if rows:
        caption = (
            f"As reported, the average miss is {words.amount(before.mean_miss)} and the RMSE "
            f"{words.amount(before.rmse)}."
            if before
            else ""
        )
        header = ("Pattern", "Refitted with", "Removes it", "Average miss", "RMSE")
        yield ReportTable(
            "cures", f"Cures tried, with held-out errors{words.in_units()}", header, rows, caption
        )
