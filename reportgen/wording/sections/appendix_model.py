"""For the analyst: every coefficient and fit statistic."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from reportgen.document import Block, Bullets, Cell, Code, Number, Paragraph, Section, Table, TableRows
from reportgen.formatting import capital, fixed
from reportgen.results import Model
from reportgen.wording.phrases import Words, chance, figure, ratio, whole
from reportgen.wording.sections.predictions import METHODS, accuracy_table
from reportgen.wording.sections.scale import four_forms

MODELS_ACROSS = 6
TERMS_DOWN = 16
_ERRORS = {
    "robust": "for each estimate, the larger of HC3 and classical",
    "classical": "classical",
    "cluster": "clustered, with t on one fewer than the clusters",
    "hac": "Newey-West",
}
_STATISTICS: dict[str, Callable[[Model], Cell]] = {
    "Rows": lambda m: whole(m.n),
    "Coefficients": lambda m: whole(len(m.coefficients)),
    "R²": lambda m: ratio(m.r2, 4),
    "Adjusted R²": lambda m: ratio(m.adj_r2, 4),
    "RMSE": lambda m: figure(m.rmse),
    "Residual standard error": lambda m: figure(m.sigma),
    "F, classical": lambda m: figure(m.f.statistic),
    "p-value of F": lambda m: chance(m.f.p_value),
    "F, chosen errors": lambda m: figure(m.wald.statistic),
    "AIC": lambda m: figure(m.aic, 5),
    "BIC": lambda m: figure(m.bic, 5),
}


def section(words: Words) -> Section:
    results, model = words.results, words.results.model
    errors = _ERRORS.get(results.errors, results.errors)
    text = f"Standard errors are {errors}.".replace("are for", "are, for")
    if not model.intercept:
        text += (
            " With no intercept, R² is measured about zero, as in R; "
            f"about the mean it is {fixed(model.r2_centred)}."
        )
    blocks: list[Block] = [
        Code(model.formula),
        Paragraph(text),
        _coefficients(words, model, "coefficients", True),
    ]
    if model.not_estimable:
        lost = [f"{capital(each.label)} is left out: {each.reason}." for each in model.not_estimable]
        blocks.append(
            Bullets(
                tuple(
                    lost[:10]
                    + [f"So are {len(lost) - 10} more, which results.json lists."] * (len(lost) > 10)
                )
            )
        )
    for start in range(0, len(results.models), MODELS_ACROSS):
        blocks.append(_side_by_side(words, results.models[start : start + MODELS_ACROSS], start))
    blocks += [
        _coefficients(words, m, f"coefficients {i + 1}", False)
        for i, m in enumerate(results.models)
        if m is not model
    ]
    blocks += _effects(words)
    if results.validation and not words.exact:
        blocks += [accuracy_table(words, results.validation), *_shrunken(words)]
    if model.log_vs_level and len(model.log_vs_level.forms) == 4:
        blocks.append(four_forms(words, model.log_vs_level.forms))
    return Section("model", "The model", "The model in full", tuple(blocks), appendix=True)


def _coefficients(words: Words, model: Model, name: str, printed: bool) -> Table:
    rows: TableRows = tuple(
        (
            capital(c.label),
            *map(figure, (c.estimate, c.std_error, c.std_error_classical)),
            ratio(c.t, 2),
            chance(c.p_value),
            *map(figure, (c.ci_low, c.ci_high)),
            ratio(c.standardised, 2),
        )
        for c in model.coefficients
    )
    header = (
        "Term",
        "Estimate",
        "Standard error",
        "Classical error",
        "t",
        "p-value",
        "Low",
        "High",
        "Std. size",
    )
    caption = (
        f"Low and high are the {words.range_name}. Std. "
        "size is the estimate in standard deviations of the term and the outcome."
    )
    references = {
        e.change.variable: e.change.reference
        for a in words.results.associations
        for e in a.effects[:1]
        if e.change.reference
    }
    if references and printed and model.intercept:
        caption += (
            " Reference levels: "
            + "; ".join(f"{words.label(c)}, {level}" for c, level in references.items())
            + "."
        )
    title = f"Coefficients for {model.outcome}" + f": {model.name}" * (len(words.results.models) > 1)
    return Table(name, title, header, rows, caption, printed=printed, paper_rows=80)


def _side_by_side(words: Words, models: tuple[Model, ...], start: int) -> Table:
    rows: list[tuple[Cell, ...]] = []
    caption = (
        "RMSE divides by the rows, and the residual standard error by the degrees of freedom. "
        "AIC and BIC are as in R."
    )
    if len(words.results.models) == 1:
        cells = [(name, value(models[0])) for name, value in _STATISTICS.items()]
        half = (len(cells) + 1) // 2
        if len(cells) % 2:
            cells.append(("p-value, chosen errors", chance(models[0].wald.p_value)))
        rows = [(*left, *right) for left, right in zip(cells[:half], cells[half:], strict=True)]
        return Table(
            "fit",
            "Fit statistics",
            ("Statistic", "Value", "Test or criterion", "Result"),
            tuple(rows),
            caption,
        )
    found = [{c.label: c for c in model.coefficients} for model in models]
    labels = list(dict.fromkeys(label for each in found for label in each))
    shared = [
        label for label in labels if len(labels) <= TERMS_DOWN or sum(label in each for each in found) > 1
    ]
    for label in shared[:TERMS_DOWN]:
        cells_of = [each.get(label) for each in found]
        rows.append(
            (
                capital(label),
                *(
                    Number(c.estimate, f"{figure(c.estimate)} ({figure(c.std_error, 3)})") if c else ""
                    for c in cells_of
                ),
            )
        )
    rows += [(name, *map(value, models)) for name, value in _STATISTICS.items()]
    if len(rows) - len(_STATISTICS) < len(labels):
        caption = f"Only terms in several models are shown. {caption}"
    caption = f"Standard errors are in brackets. {caption}"
    if len({model.outcome for model in models}) > 1:
        caption += " The outcomes differ, so R², RMSE, AIC and BIC do not compare across these models."
    name = "fit" + f" {start // MODELS_ACROSS + 1}" * bool(start)
    return Table(
        name, "Estimates and fit, model by model", ("Term", *(m.name for m in models)), tuple(rows), caption
    )


def _effects(words: Words) -> Iterator[Table]:
    found = words.results.associations
    rows: TableRows = tuple(
        (words.short_change(e.change), *words.cells(e), chance(e.p_value))
        for each in found
        for e in (*each.effects, *filter(None, [each.blank]))
    )
    if rows:
        title = f"Every effect on {words.outcome}" + ("" if words.logged else words.in_units())
        # On paper only where the main text could not list them all.
        yield Table(
            "effects",
            title,
            ("Comparison", "Estimate", "Low", "High", "p-value"),
            rows,
            printed=len(found) > 12,
        )


def _shrunken(words: Words) -> Iterator[Table]:
    found = [
        each
        for each in (words.results.validation.benchmarks if words.results.validation else ())
        if each.coefficients
    ]
    if len(found) > 1:
        rows: TableRows = tuple(
            (capital(label), *(figure(each.coefficients.get(label, math.nan)) for each in found))
            for label in found[0].coefficients
        )
        caption = "Ridge and lasso pull coefficients towards zero on purpose, so these have no p-values."
        yield Table(
            "shrunken coefficients",
            "Shrunken coefficients",
            ("Term", *(METHODS[each.name] for each in found)),
            rows,
            caption,
        )
