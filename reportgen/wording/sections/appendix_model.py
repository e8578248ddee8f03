"""For the analyst: every coefficient and fit statistic."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from reportgen.document import Block, Bullets, Cell, Code, Number, Paragraph, ReportTable, Section, TableRows
from reportgen.phrasing.grammar import capital, count, listed, sentences
from reportgen.phrasing.numbers import fixed
from reportgen.ratios import ratio_of
from reportgen.results import Coefficient, Model, Validation
from reportgen.wording.cells import chance, figure, ratio, whole
from reportgen.wording.charts.outcome import METHODS, methods
from reportgen.wording.sections.scale import four_forms
from reportgen.wording.words import Words

MODELS_ACROSS = 6
TERMS_DOWN = 16
MOST_LOST = 10
_RATIOS = {"logistic": "Odds ratio", "poisson": "Rate ratio"}
_STATISTICS: dict[str, Callable[[Model], Number]] = {
    "Rows": lambda m: whole(m.n),
    "Coefficients": lambda m: whole(len(m.coefficients)),
    "R²": lambda m: ratio(m.r2, 4),
    "Adjusted R²": lambda m: ratio(m.adj_r2, 4),
    "Within R²": lambda m: ratio(m.within_r2, 4),
    "RMSE": lambda m: figure(m.rmse),
    "Residual standard error": lambda m: figure(m.sigma),
    "Deviance": lambda m: figure(m.deviance, 6),
    "Null deviance": lambda m: figure(m.null_deviance, 6),
    "Pseudo-R² (of the deviance)": lambda m: ratio(m.deviance_explained, 4),
    "Dispersion (Pearson)": lambda m: figure(m.dispersion),
    "F, classical": lambda m: figure(m.f.statistic),
    "p-value of F": lambda m: chance(m.f.p_value),
    "F, chosen errors": lambda m: figure(m.wald.statistic),
    "p-value, chosen errors": lambda m: chance(m.wald.p_value),
    "AIC": lambda m: figure(m.aic, 5),
    "BIC": lambda m: figure(m.bic, 5),
}


def section(words: Words) -> Section:
    results, model = words.results, words.results.model
    absorbed = listed(
        [f"{words.label(each.variable)} ({count(each.levels, 'levels')})" for each in model.absorbed]
    )
    text = sentences(
        None
        if words.linear
        else f"This is a {'logistic' if model.family == 'logistic' else 'Poisson'} model.",
        errors_sentence(words),
        f"Absorbed, and so held constant but not listed: {absorbed}." if absorbed else None,
        "With no intercept, R² is measured about zero, as in R; "
        f"about the mean it is {fixed(model.r2_centred)}."
        if words.linear and not model.intercept
        else None,
    )
    blocks: list[Block] = [Code(model.formula), Paragraph(text), _coefficients(words, model, "coefficients")]
    if lost := [f"{capital(each.label)} is left out: {each.reason}." for each in model.not_estimable]:
        more = (
            [f"So are {len(lost) - MOST_LOST} more, which results.json lists."]
            if len(lost) > MOST_LOST
            else []
        )
        blocks.append(Bullets((*lost[:MOST_LOST], *more)))
    if len(results.models) == 1:
        blocks.append(_statistics(model))
    else:
        blocks += [
            _side_by_side(results.models[i : i + MODELS_ACROSS], i)
            for i in range(0, len(results.models), MODELS_ACROSS)
        ]
    blocks += [
        _coefficients(words, m, f"coefficients {i + 1}")
        for i, m in enumerate(results.models)
        if m is not model
    ]
    blocks += _effects(words)
    if results.validation and not words.exact:
        blocks += [_accuracy(words, results.validation), *_penalised(results.validation)]
    if model.log_vs_level and len(model.log_vs_level.forms) == 4:
        blocks.append(four_forms(words, model.log_vs_level.forms))
    return Section("model", "The model", "The model in full", tuple(blocks), appendix=True)


def errors_sentence(words: Words) -> str:
    return f"Standard errors: {words.results.errors_method}."


def _coefficients(words: Words, model: Model, name: str) -> ReportTable:
    reported, last = model is words.results.model, _RATIOS.get(model.family, "Std. size")

    def row(c: Coefficient) -> tuple[Cell, ...]:
        size = figure(ratio_of(c.estimate)) if model.family in _RATIOS else ratio(c.standardised, 2)
        errors = map(figure, (c.estimate, c.std_error, c.std_error_classical))
        return (
            capital(c.label),
            *errors,
            ratio(c.t, 2),
            chance(c.p_value),
            figure(c.ci_low),
            figure(c.ci_high),
            size,
        )

    references = {
        e.change.variable: e.change.reference
        for a in words.results.associations
        for e in a.effects[:1]
        if e.change.reference
    }
    levels = "; ".join(f"{words.label(c)}, {words.value(c, level)}" for c, level in references.items())
    caption = sentences(
        f"Low and high are the {words.range_name}.",
        f"The {last.lower()} is e to the power of the estimate."
        if model.family in _RATIOS
        else "Std. size is the estimate in standard deviations of the term and the outcome.",
        f"Reference levels: {levels}." if levels and reported and model.intercept else None,
    )
    header = (
        "Term",
        "Estimate",
        "Standard error",
        "Classical error",
        "t" if model.errors_df else "z",
        "p-value",
        "Low",
        "High",
        last,
    )
    title = f"Coefficients for {model.outcome}" + (f": {model.name}" if len(words.results.models) > 1 else "")
    return ReportTable(
        name, title, header, tuple(map(row, model.coefficients)), caption, printed=reported, paper_rows=80
    )


def _known(models: tuple[Model, ...]) -> list[tuple[Cell, ...]]:
    """The statistics that these models' family has."""
    rows = [(name, [value(model) for model in models]) for name, value in _STATISTICS.items()]
    return [(name, *cells) for name, cells in rows if not all(math.isnan(cell.value) for cell in cells)]


def _method(model: Model) -> str:
    rmse = "RMSE divides by the rows, and the residual standard error by the degrees of freedom."
    return sentences(rmse if model.family == "linear" else None, "AIC and BIC are as in R.")


def _statistics(model: Model) -> ReportTable:
    cells = [*_known((model,)), ("", "")]
    half = len(cells) // 2
    rows = tuple((*left, *right) for left, right in zip(cells[:half], cells[half : 2 * half], strict=True))
    return ReportTable(
        "fit", "Fit statistics", ("Statistic", "Value", "Test or criterion", "Result"), rows, _method(model)
    )


def _side_by_side(models: tuple[Model, ...], start: int) -> ReportTable:
    found = [{c.term: c for c in model.coefficients} for model in models]
    labels = {term: c.label for each in found for term, c in each.items()}
    shown = [term for term in labels if len(labels) <= TERMS_DOWN or sum(term in each for each in found) > 1][
        :TERMS_DOWN
    ]

    def cell(c: Coefficient | None) -> Cell:
        return Number(c.estimate, f"{figure(c.estimate)} ({figure(c.std_error, 3)})") if c else ""

    rows: list[tuple[Cell, ...]] = [
        (capital(labels[term]), *(cell(each.get(term)) for each in found)) for term in shown
    ]
    caption = sentences(
        "Standard errors are in brackets.",
        "Only terms in several models are shown." if len(shown) < len(labels) else None,
        _method(models[0]),
        "The outcomes differ, so R², RMSE, AIC and BIC do not compare across these models."
        if len({m.outcome for m in models}) > 1
        else None,
    )
    name = f"fit {start // MODELS_ACROSS + 1}" if start else "fit"
    return ReportTable(
        name,
        "Estimates and fit, model by model",
        ("Term", *(m.name for m in models)),
        (*rows, *_known(models)),
        caption,
    )


def _effects(words: Words) -> Iterator[ReportTable]:
    rows: TableRows = tuple(
        (words.short_change(e.change), *words.cells(e), chance(e.p_value))
        for each in words.ranked
        for e in (*each.effects, *filter(None, [each.total, each.blank]))
    )
    if rows:
        title, header = (
            f"Every effect on {words.outcome}{words.effects_in_units()}",
            ("Comparison", "Estimate", "Low", "High", "p-value"),
        )
        # On paper only where the main text could not list them all.
        yield ReportTable("effects", title, header, rows, printed=len(words.ranked) > 12)


def _accuracy(words: Words, found: Validation) -> ReportTable:
    named = methods(found)
    named.insert(1, (f"This model, on its own {words.rows}", found.fitted))
    rows: TableRows
    if found.held_out.auc > 0:
        header, units = ("Method", "AUC", "Brier score", "R²"), ""
        rows = tuple((name, ratio(a.auc), ratio(a.brier, 4), ratio(a.r2)) for name, a in named)
        caption = "The Brier score is the average squared miss of the chances. Lower is better."
    else:
        header, units = ("Method", "Typical miss", "Average miss", "RMSE", "R²"), words.in_units()  # type: ignore[assignment]
        rows = tuple(
            (name, *(words.amount(v, False) for v in (a.typical_miss, a.mean_miss, a.rmse)), ratio(a.r2))
            for name, a in named
        )
        caption = "Half of all misses are smaller than the typical one."
    if found.benchmarks and found.benchmark_rows < words.results.model.n:
        caption += f" The methods are compared on a random sample of {found.benchmark_rows:,}."
    return ReportTable("accuracy", f"Accuracy on unseen {words.rows}{units}", header, rows, caption, strong=0)


def _penalised(validation: Validation) -> Iterator[ReportTable]:
    found = [each for each in validation.benchmarks if each.coefficients]
    if len(found) > 1:
        rows: TableRows = tuple(
            (capital(label), *(figure(each.coefficients.get(label, math.nan)) for each in found))
            for label in found[0].coefficients
        )
        caption = "Ridge and lasso pull coefficients towards zero on purpose, so these have no p-values."
        yield ReportTable(
            "shrunken coefficients",
            "Shrunken coefficients",
            ("Term", *(METHODS[each.name] for each in found)),
            rows,
            caption,
        )
