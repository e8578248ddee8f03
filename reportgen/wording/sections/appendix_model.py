"""For the analyst: every coefficient and fit statistic."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reportgen.document import Block, Cell, Code, Number, Paragraph, ReportTable, Section
from reportgen.ratios import ratio_of
from reportgen.results import Coefficient, Model, Validation
from reportgen.wording import numbers as show
from reportgen.wording.cells import chance, figure, headings, ratio, whole
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sections import periods
from reportgen.wording.sentences import capital, paragraph, say

MODELS_ACROSS = 6
TERMS_DOWN = 16
MOST_REASONS = 5


def section(words: Phrases) -> Section:
    results, model = words.results, words.results.model
    blocks: list[Block] = [*periods.blocks(words), Code(model.formula), Paragraph(_method(words), "intro")]
    blocks.append(_coefficients(words, model, "coefficients"))
    if model.not_estimable:
        blocks.append(Paragraph(_not_estimable(model), "note"))
    if len(results.models) == 1:
        blocks.append(_fit(model))
    else:
        for start in range(0, len(results.models), MODELS_ACROSS):
            blocks.append(_side_by_side(results.models[start : start + MODELS_ACROSS], start))
    for number, other in enumerate(results.models, start=1):
        if other is not model:
            blocks.append(_coefficients(words, other, f"coefficients {number}"))
    blocks += _effects(words)
    if results.validation and not words.exact:
        blocks.append(_accuracy(words, results.validation))
        blocks += _shrunken(results.validation)
    return Section(
        "model", say("appendix.model.name"), say("appendix.model.title"), tuple(blocks), appendix=True
    )


def _method(words: Phrases) -> str:
    model = words.results.model
    sentences = [say(f"appendix.family.{model.family}")]
    if model.theta:
        sentences.append(say("appendix.model.theta"))
    elif model.fits_theta:
        sentences.append(say("appendix.model.infinite_theta"))
    sentences.append(say("appendix.model.errors", method=words.results.errors_method))
    absorbed = []
    for each in model.absorbed:
        absorbed.append(say("appendix.model.levels", label=words.label(each.variable), count=each.levels))
    if absorbed:
        sentences.append(say("appendix.model.absorbed", columns=listed(absorbed)))
    if model.least_squares and not model.intercept:
        sentences.append(say("appendix.model.no_intercept", r2=show.fixed(model.r2_centred)))
    return paragraph(*sentences)


def _not_estimable(model: Model) -> str:
    """Terms with the same reason share a sentence."""
    by_reason = defaultdict(list)
    for each in model.not_estimable:
        by_reason[each.reason].append(each.label)
    reasons = list(by_reason.items())
    sentences = []
    for reason, labels in reasons[:MOST_REASONS]:
        sentences.append(say("appendix.model.lost", terms=listed(labels), reason=reason))
    if rest := sum(len(labels) for _, labels in reasons[MOST_REASONS:]):
        sentences.append(say("appendix.model.more_lost", count=rest))
    return paragraph(*sentences)


def _in_order(model: Model) -> list[Coefficient]:
    return sorted(model.coefficients, key=lambda coefficient: coefficient.place)


def _coefficients(words: Phrases, model: Model, name: str) -> ReportTable:
    reported = model is words.results.model
    last = {"logit": "odds", "log link": "rate"}.get(model.scale, "size")
    rows: list[tuple[Cell, ...]] = []
    for each in _in_order(model):
        size = ratio(each.standardised, 2) if last == "size" else figure(ratio_of(each.estimate))
        estimate = map(figure, (each.estimate, each.std_error, each.std_error_classical))
        test = ratio(each.t, 2), chance(each.p_value)
        rows.append((capital(each.label), *estimate, *test, figure(each.ci_low), figure(each.ci_high), size))
    statistic = "t" if model.errors_df else "z"
    header = headings("term", "estimate", "error", "classical", statistic, "p", "low", "high")
    header += (say(f"appendix.last_column.{last}.name"),)
    caption = paragraph(
        say("appendix.coefficients.range", range=words.range_name),
        say("appendix.coefficients.as_in_r") if model.ranges_widened else None,
        say(f"appendix.last_column.{last}.meaning"),
        _references(words) if reported and model.intercept else None,
    )
    title = say("appendix.coefficients.title", outcome=model.outcome)
    if len(words.results.models) > 1:
        title = say("appendix.coefficients.title_of_one", outcome=model.outcome, model=model.name)
    return ReportTable(name, title, header, tuple(rows), caption, printed=reported and bool(rows))


def _references(words: Phrases) -> str | None:
    levels = []
    for each in words.results.associations:
        if not each.effects or not (change := each.effects[0].change).reference:
            continue
        label = change.subject or words.label(change.variable)
        level = words.level(change.variable, change.reference)
        levels.append(say("appendix.coefficients.reference", label=label, level=level))
    if not levels:
        return None
    return say("appendix.coefficients.references", levels=listed(levels, 20), count=len(levels))


def _theta(model: Model) -> Number:
    if model.fits_theta and model.theta is None:
        return Number(math.inf, "∞")
    return figure(model.theta or math.nan)


def _statistics_of(model: Model) -> dict[str, Number]:
    return {
        "rows": whole(model.n),
        "coefficients": whole(len(model.coefficients)),
        "df": whole(model.df_residual),
        "r2": ratio(model.r2, 4),
        "adj_r2": ratio(model.adj_r2, 4),
        "within_r2": ratio(model.within_r2, 4),
        "rmse": figure(model.rmse),
        "sigma": figure(model.sigma),
        "deviance": figure(model.deviance, 6),
        "null_deviance": figure(model.null_deviance, 6),
        "pseudo_r2": ratio(model.deviance_explained, 4),
        "dispersion": figure(model.dispersion),
        "theta": _theta(model),
        "f": figure(model.f.statistic),
        "f_p": chance(model.f.p_value),
        "wald": figure(model.wald.statistic),
        "wald_p": chance(model.wald.p_value),
        "log_likelihood": figure(model.log_likelihood, 5),
        "aic": figure(model.aic, 5),
        "bic": figure(model.bic, 5),
    }


def _statistics(models: Sequence[Model]) -> list[tuple[Cell, ...]]:
    """A row for each statistic that these models' family has."""
    columns = [_statistics_of(model) for model in models]
    rows: list[tuple[Cell, ...]] = []
    for name in columns[0]:
        cells = [column[name] for column in columns]
        if not all(math.isnan(cell.value) for cell in cells):
            rows.append((say(f"appendix.statistic.{name}"), *cells))
    return rows


def _conventions(model: Model) -> str:
    rmse = say("appendix.fit.rmse") if model.least_squares else None
    return paragraph(rmse, say("appendix.fit.criteria"))


def _fit(model: Model) -> ReportTable:
    """In two columns, to save paper."""
    cells = _statistics([model])
    if len(cells) % 2:
        cells.append(("", ""))
    half = len(cells) // 2
    rows = tuple(left + right for left, right in zip(cells[:half], cells[half:], strict=True))
    header = headings("statistic", "value", "test", "result")
    return ReportTable("fit", say("appendix.fit.title"), header, rows, _conventions(model))


def _side_by_side(models: Sequence[Model], start: int) -> ReportTable:
    by_term = [{each.term: each for each in _in_order(model)} for model in models]
    labels = {term: each.label for column in by_term for term, each in column.items()}
    terms = list(labels)
    if len(terms) > TERMS_DOWN:
        shared = [term for term in terms if sum(term in column for column in by_term) > 1]
        terms = shared[:TERMS_DOWN]
    rows: list[tuple[Cell, ...]] = []
    for term in terms:
        rows.append((capital(labels[term]), *(_with_error(column.get(term)) for column in by_term)))
    sentences = [say("appendix.fit.brackets"), _conventions(models[0])]
    if len(terms) < len(labels):
        sentences.insert(1, say("appendix.fit.shared_terms"))
    if len({model.outcome for model in models}) > 1:
        sentences.append(say("appendix.fit.outcomes_differ"))
    name = f"fit {start // MODELS_ACROSS + 1}" if start else "fit"
    header = (*headings("term"), *(model.name for model in models))
    rows += _statistics(models)
    return ReportTable(name, say("appendix.fit.models"), header, tuple(rows), paragraph(*sentences))


def _with_error(coefficient: Coefficient | None) -> Cell:
    if coefficient is None:
        return ""
    estimate, error = coefficient.estimate, coefficient.std_error
    return Number(estimate, f"{show.figure(estimate)} ({show.figure(error, 3)})")


def _with_unit(title: str, unit: str | None) -> str:
    if not unit or show.is_attached(unit):
        return title
    return say("phrases.axis.with_unit", label=title, unit=unit)


def _effects(words: Phrases) -> Iterator[ReportTable]:
    rows = []
    for association in words.results.associations:
        for effect in filter(None, [*association.effects, association.total, association.blank]):
            name = words.comparison(effect.change)
            if effect.change.together:
                name = say("appendix.effects.with_lags", comparison=name)
            rows.append((name, *words.cells(effect), chance(effect.p_value)))
    if not rows:
        return
    title = say("appendix.effects.title", outcome=words.outcome)
    if not words.in_percent:
        title = _with_unit(title, show.gap_unit(words.measured))
    header = headings("comparison", "estimate", "low", "high", "p")
    yield ReportTable("effects", title, header, tuple(rows), printed=False)


def _accuracy(words: Phrases, validation: Validation) -> ReportTable:
    """On paper only where the spec asks for other methods: the body gives the model's own average miss."""
    methods = {say("appendix.method.linear"): validation.held_out}
    methods[say("appendix.accuracy.own_rows", rows=words.rows)] = validation.fitted
    for benchmark in validation.benchmarks:
        methods[say(f"appendix.method.{benchmark.name}")] = benchmark.accuracy
    methods[capital(words.baseline)] = validation.guessing
    title = say("appendix.accuracy.title", rows=words.rows)
    rows: list[tuple[Cell, ...]] = []
    if validation.held_out.auc > 0:
        header = headings("method", "auc", "brier", "r2")
        caption = say("appendix.accuracy.brier")
        for name, each in methods.items():
            rows.append((name, ratio(each.auc), ratio(each.brier, 4), ratio(each.r2)))
    else:
        title = _with_unit(title, show.gap_unit(words.measured))
        header = headings("method", "typical_miss", "mean_miss", "rmse", "r2")
        caption = say("appendix.accuracy.typical")
        for name, each in methods.items():
            misses = (words.amount(miss, False) for miss in (each.typical_miss, each.mean_miss, each.rmse))
            rows.append((name, *misses, ratio(each.r2)))
    compared = bool(validation.benchmarks)
    if compared and validation.benchmark_rows < words.results.model.n:
        caption = paragraph(caption, say("appendix.accuracy.sample", count=validation.benchmark_rows))
    return ReportTable("accuracy", title, header, tuple(rows), caption, strong=0, printed=compared)


def _shrunken(validation: Validation) -> Iterator[ReportTable]:
    methods = [each for each in validation.benchmarks if each.coefficients]
    if len(methods) < 2:
        return
    rows: list[tuple[Cell, ...]] = []
    for label in methods[0].coefficients:
        rows.append((capital(label), *(figure(each.coefficients.get(label, math.nan)) for each in methods)))
    header = (*headings("term"), *(say(f"appendix.method.{each.name}") for each in methods))
    title, caption = say("appendix.accuracy.shrunken"), say("appendix.accuracy.no_tests")
    yield ReportTable("shrunken coefficients", title, header, tuple(rows), caption, printed=False)
