"""For the analyst: overlap, the standard residual plots and the named tests."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import Axis, Block, Figure, Heatmap, Mark, Paragraph, Plot, Section, Table, TableRows
from reportgen.formatting import capital, fixed
from reportgen.results import Diagnostics
from reportgen.wording.phrases import Words, chance, figure, ratio, whole
from reportgen.wording.plots import ENVELOPE, residual_plot
from reportgen.wording.unusual_rows import row_cells, without_table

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
        blocks += [*_plots(words, found), *_tests(found), *_influential(words, found), *_cures(words)]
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
        yield Table(
            "vif",
            "Overlap between predictors",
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
        caption += f" The {len(labels)} variables that explain most are shown." * (len(labels) < len(vif))
        if len(labels) > 2:
            yield Figure(title, (Heatmap(labels, found.values),), caption)
        else:
            yield Paragraph(
                f"The correlation of {words.labels(found.variables)} is {fixed(found.values[1][0], 2)}."
            )


def _plots(words: Words, found: Diagnostics) -> Iterator[Figure]:
    ends = found.quantiles.x[0], found.quantiles.x[-1]
    standardised = Axis("Standardised residual", signed=True)
    marks = Mark("points", found.quantiles.x, found.quantiles.y), Mark("guide", ends, ends)
    normal = Plot(Axis("Normal quantile", signed=True), standardised, marks, "Q-Q plot", "third", zero=False)
    leverage, rank = found.leverage, len(words.results.model.coefficients)
    top, reach = max(leverage.x), max(map(abs, leverage.y)) * 1.05
    grid = [min(top, 0.999) * step / 40 for step in range(1, 41)]
    contour = (
        [(h, size) for h in grid if (size := math.sqrt(0.5 * rank * (1 - h) / h)) <= reach] if top else []
    )
    guides = [
        Mark("guide", [h for h, _ in contour], [side * size for _, size in contour])
        for side in (1, -1)
        if contour
    ]
    pull = Plot(
        Axis("Leverage"),
        standardised,
        (Mark("points", leverage.x, leverage.y), *guides),
        "Influence",
        "third",
    )
    fitted = residual_plot(words, found.fitted, "Against the fit", "third")
    caption = f"{ENVELOPE} In the Q-Q plot, normal residuals follow the dashed line. "
    caption += (
        "Beyond the dashed curve, Cook's distance is over 0.5."
        if guides
        else "No Cook's distance comes near 0.5."
    )
    yield Figure("Residuals: their spread, their shape and their pull", (fitted, normal, pull), caption)
    panels = [residual_plot(words, each, width="third") for each in found.predictors if each.x]
    partial = len(panels) < len(words.results.associations)
    for start in range(0, len(panels), 3) if len(panels) > 1 else ():
        title = (
            f"Residuals against {f'the {len(panels)} strongest predictors' if partial else 'each predictor'}"
        )
        yield Figure(title, tuple(panels[start : start + 3]), continued=bool(start))


def _tests(found: Diagnostics) -> Iterator[Table]:
    rows: TableRows = tuple(
        (t.name, _ASKS[t.name], figure(t.statistic), ", ".join(map(str, t.df)), chance(t.p_value))
        for t in found.tests
    )
    caption = (
        "With many rows these tests flag faults too small to matter, so the report's verdicts "
        "also weigh size."
    )
    if rows:
        yield Table(
            "tests", "Textbook tests", ("Test", "Question", "Statistic", "df", "p-value"), rows, caption
        )


def _influential(words: Words, found: Diagnostics) -> Iterator[Table]:
    unusual = sum(row.unusual for row in found.influential)
    rows: TableRows = tuple(
        (
            *row_cells(words, row, " *" * row.unusual),
            ratio(row.standardised, 2),
            figure(row.leverage, 2),
            figure(row.cooks_distance, 2),
        )
        for i, row in enumerate(found.influential)
        if i < 3 or row.unusual
    )
    header = (
        capital(words.row),
        "Actual",
        "Predicted",
        "Standardised residual",
        "Leverage",
        "Cook's distance",
    )
    yield Table(
        "influential rows",
        f"The most influential {words.rows}",
        header,
        rows,
        "* marks an unusual one. None was removed." * bool(unusual),
    )
    if (
        unusual
        and any(check.name == "unusual_rows" and check.status == "fine" for check in words.results.checks)
        and found.without_unusual
    ):
        yield without_table(words, found)


def _cures(words: Words) -> Iterator[Table]:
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
        yield Table("cures", f"Cures tried, with held-out errors{words.in_units()}", header, rows, caption)
