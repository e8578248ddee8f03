"""A check's facts, put into the sentences of findings.toml."""

from __future__ import annotations

from dataclasses import replace

from reportgen.results import Alternative, Check, DriversDetails, Effect, PriceDetails, Range
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases, largest, listed, quote
from reportgen.wording.revenue import revenue_change, revenue_with
from reportgen.wording.sentences import catalogue, paragraph, say

# How each fact is shown, by its name. Any other is a whole number.
SHARES = ("share", "overlap", "impossible", "covered", "meant", "most_lost", "least_lost")
RATIOS = ("widening", "each", "copies", "autocorrelation")
MISSES = ("miss", "fitted_miss", "guess")
MEANS = ("lost_mean", "kept_mean")
CHANGES = ("revenue_low", "revenue_high")

ONLY_BLUR = ("few_subjects", "few_clusters", "pile_up", "misfit")  # a size, and not its direction
NEAR_ZERO = 0.15  # the near end of the range, as a share of the estimate
SURE = 0.001  # a p-value
MOSTLY_KEPT = 2 / 3  # of an estimate; a refit that keeps so much has only lost precision
FAR = 2  # times; two estimates further apart than this are not approximately the same


def worded(words: Phrases, check: Check) -> Check:
    blanks = blanks_of(words, check)
    # The average miss of a chance means nothing to a reader.
    for_chances = _part(words, check, "text_for_chances", blanks) if words.yes_or_no else None
    text = paragraph(for_chances or _part(words, check, "text", blanks), move_sentence(words, check.cured))
    return replace(
        check,
        title=_part(words, check, "title", blanks) or "",
        text=text,
        advice=_for_this_answer(words, check, _advice(words, check, blanks)),
        note=_part(words, check, "note", blanks),
        cured=check.cured and described(words, check.cured),
    )


def described(words: Phrases, refit: Alternative) -> Alternative:
    names = {"rows": words.rows, "variable": words.column(refit.variable) if refit.variable else ""}
    return replace(refit, description=say(f"refits.way.{refit.kind}.{refit.variant or 'any'}", **names))


def move_sentence(words: Phrases, refit: Alternative | None) -> str:
    question = words.results.details.question
    if not refit or not refit.before or question == "prediction":  # its reader has been given no slopes
        return ""
    form = "range" if refit.kind == "errors" else "figure"
    which = "the_answer" if is_the_answer(words, refit.effect) and question != "price" else "another"
    if form == "figure" and words.size(refit.before) == words.size(refit.effect):
        form = "same"
    moved = say(
        f"refits.{form}.{which}",
        way=described(words, refit).description,
        estimate=say("refits.of_two_gaps" if question == "gap" else "refits.estimate"),
        before=words.size(refit.before),
        after=words.size(refit.effect),
        span=words.span(refit.effect),
        difference="" if refit.effect.change.partner else words.difference_in(refit.effect.change),
    )
    if words.sampled:
        return paragraph(moved, say("refits.on_sample", count=words.results.data.sampled, rows=words.rows))
    return moved


def is_the_answer(words: Phrases, effect: Effect) -> bool:
    """Whether "the figure" can mean only this one."""
    answer = words.results.answer
    return bool(answer and len(answer.effects) == 1 and answer.effect.change == effect.change)


def _for_this_answer(words: Phrases, check: Check, advice: str | None) -> str | None:
    """To call a figure a rough guide invites its use if it could be chance, and its neglect if not."""
    answer, refit = words.results.answer, check.cured
    details = words.results.details
    if advice == say("verdict.advice.rough") and isinstance(details, DriversDetails) and not details.clear:
        return say("verdict.advice.solid.no_drivers")
    if advice != say("verdict.advice.rough") or not answer or answer.conclusion == "negligible":
        return advice
    question = details.question
    if not answer.clear:
        return say("verdict.advice.solid.gaps_alike" if question == "gap" else "verdict.advice.unshown")
    holds = check.name in ONLY_BLUR
    if refit and refit.before:
        holds = refit.before.direction == refit.effect.direction != 0
    if not holds or len(words.results.verdict.reasons) > 1 or question == "price" or is_barely_clear(words):
        return advice
    if len(answer.effects) > 1:
        return say("verdict.advice.rough_gaps")
    return say("verdict.advice.gaps_differ" if question == "gap" else "verdict.advice.solid.outside")


def _advice(words: Phrases, check: Check, blanks: dict[str, object]) -> str | None:
    """Under an unsafe verdict no figure is offered in the answer's place."""
    if check.harm == "unsafe":
        return _part(words, check, "stop", blanks) or say("verdict.advice.wait")
    if check.harm == "open":
        # Under a price, the size of the fall in sales decides which way revenue goes.
        only_size = _all_answers_agree(words, check) and words.results.details.question != "price"
        return say(
            "verdict.advice.settle_size" if only_size else "verdict.advice.settle",
            variable=words.column(check.variable),
        )
    if check.harm != "care":
        return None
    if own := _part(words, check, "advice", blanks):
        return own
    refit = check.cured
    if words.results.details.question == "gap":  # page 1 gives the two gaps, and not their difference
        return say("verdict.advice.rough")
    if refit and makes_it_clear(words, refit):
        return say(
            "verdict.advice.clear_otherwise",
            way=described(words, refit).description,
            difference=words.difference(refit.effect),
            contrast=words.contrast(refit.effect.change),
            average=words.average,
        )
    if refit and (quoted := words.quoted_gaps) and refit.effect.change != quoted.chief.change:
        pairs = {"chief": words.both(quoted.chief.change), "other": _pair(words, check)}
        return say("verdict.advice.other_gap", **pairs)
    if not refit or not refit.before or not is_the_answer(words, refit.effect) or words.sampled:
        return say("verdict.advice.rough")
    if words.in_percent and not refit.effect.percent:  # an amount cannot be set against a percentage
        return say("verdict.advice.rough")
    if refit.kind == "errors":
        if revenue := revenue_change(words, refit.effect):
            low, high = (show.share_within(end, revenue) for end in (revenue.low, revenue.high))
            return say("verdict.advice.wider_revenue", span=say("phrases.range.span", low=low, high=high))
        return say("verdict.advice.wider", span=words.span(refit.effect))
    before, after = (
        revenue_with(words, each) or words.difference(each) for each in (refit.before, refit.effect)
    )
    way = say("refits.second") if check.name == "other_models" else described(words, refit).description
    old, new = (revenue_change(words, each) or words.measure(each) for each in (refit.before, refit.effect))
    estimate = say(
        "verdict.advice.revenue" if revenue_with(words, refit.effect) else "verdict.advice.estimate"
    )
    return say(
        f"verdict.advice.two.{_how_far(old, new)}", way=way, estimate=estimate, before=before, after=after
    )


def is_barely_clear(words: Phrases) -> bool:
    answer, details = words.results.answer, words.results.details
    if not answer or answer.conclusion == "negligible" or len(answer.effects) > 1:
        return False
    found = words.measure(answer.effect)
    if isinstance(details, PriceDetails) and details.revenue:
        found = details.revenue
    return min(abs(found.low), abs(found.high)) < NEAR_ZERO * abs(found.estimate)


def only_the_size_is_open(words: Phrases) -> bool:
    answer, check = words.results.answer, words.check("left_out")
    is_open = words.results.verdict.grade == "open"
    return bool(
        answer and is_open and len(answer.effects) == 1 and check and _all_answers_agree(words, check)
    )


def _all_answers_agree(words: Phrases, check: Check) -> bool:
    """On a clear direction, however the open questions are settled."""
    answer, before = words.results.answer, check.cured and check.cured.before
    ends = [end for each in words.results.verdict.questions for end in (each.ci_low, each.ci_high)]
    return bool(
        answer and answer.clear and before and ends and all(end * before.direction > 0 for end in ends)
    )


def makes_it_clear(words: Phrases, refit: Alternative) -> bool:
    """Where the page itself finds nothing clear."""
    answer, change = words.results.answer, refit.effect.change
    if not answer or answer.clear or change.is_one_result or words.sampled:
        return False
    if answer.p_holm >= 0:  # a refit has not faced the correction for several outcomes
        return False
    return (
        refit.kind != "errors" and words.results.details.question != "price" and bool(refit.effect.direction)
    )


def _how_far(before: Range, after: Range) -> str:
    if before.direction and not after.direction:
        return "likely" if after.estimate / before.estimate > MOSTLY_KEPT else "unclear"
    if before.estimate * after.estimate < 0:
        return "opposite"
    smaller, larger = sorted([abs(before.estimate), abs(after.estimate)])
    return "far" if larger > FAR * smaller else "both"


def _part(words: Phrases, check: Check, part: str, blanks: dict[str, object]) -> str | None:
    """The kind's own sentence, or else the one that all the check's kinds share."""
    answer = words.results.answer
    unclear = [f"{part}_if_unclear"] if answer and not answer.clear else []
    sure = [f"{part}_if_sure"] if answer and answer.clear and answer.effect.p_value < SURE else []
    levels = [f"{part}_for_levels"] if answer and len(answer.effects) > 1 else []
    details = words.results.details
    nothing = [f"{part}_for_no_drivers"] if isinstance(details, DriversDetails) and not details.clear else []
    for form in (*nothing, f"{part}_for_{details.question}", *levels, *unclear, *sure, part):
        for key in (f"{check.name}.{check.kind}.{form}", f"{check.name}.{form}"):
            if f"findings.{key}" in catalogue() or f"findings.{key}.one" in catalogue():
                return say(f"findings.{key}", **blanks)
    return None


def blanks_of(words: Phrases, check: Check) -> dict[str, object]:
    answer, tested, column = words.results.answer, words.results.validation, check.variable
    columns = [*filter(None, [column]), *check.others]
    blanks: dict[str, object] = {
        "outcome": words.column(None),
        "average": words.average_outcome,
        "rows": words.rows,
        "focus": words.column(answer.variable) if answer else "",
        "variable": words.column(column),
        "moved": words.column(check.cured.effect.change.variable) if check.cured else "",
        "pair": _pair(words, check),
        "others": words.columns(check.others, 3),
        "closest": words.columns(check.others[:1]),
        "variables": words.columns(columns, 3),
        "sides": _sides(words),
        "cases": words.cases,
        "baseline": words.baseline,
        "constant": say(
            f"findings.no_information.constant.{_constant(words, check)}", outcome=words.column(None)
        ),
        "rarer": say(
            "findings.few_rows.rarer_no" if words.measured.mean > 0.5 else "findings.few_rows.rarer_yes"
        ),
        "split": words.column(tested.column) if tested else "",
    }
    levels = _levels(words, check)
    blanks |= {"levels": listed(levels, 3), "any_level": listed(levels, 3, "either")}
    blanks |= dict(zip(("first_level", "second_level"), levels, strict=False))
    blanks |= {name: _shown(words, name, value) for name, value in check.figures.items()}
    if check.effects:
        blanks |= _effect_blanks(words, check)
    return blanks


def _pair(words: Phrases, check: Check) -> str:
    """The two levels whose gap a refit moves."""
    change = check.cured.effect.change if check.cured else None
    return (
        words.both(change) if change and change.kind == "level" else say("findings.comparable.two_of_several")
    )


def _sides(words: Phrases) -> str:
    """Of several levels, the checks compare those that page 1 quotes."""
    answer, quoted = words.results.answer, getattr(words.results.details, "quoted", None)
    widest = quoted and quoted.kind == "widest"
    if answer and len(answer.effects) == 1:
        return say("findings.comparable.both")
    return say("findings.comparable.widest" if widest else "findings.comparable.two_of_several")


def _constant(words: Phrases, check: Check) -> str:
    """What the outcome is at the levels where it never varies."""
    if not words.yes_or_no:
        return "zero"
    return {0: "never", len(check.levels): "always"}.get(int(check.figures.get("always", -1)), "either")


def _levels(words: Phrases, check: Check) -> list[str]:
    if check.name == "not_judged":
        return list(dict.fromkeys(_calculation(name) for name in check.levels))
    if check.variable:
        return [words.quoted(check.variable, level) for level in check.levels]
    return [quote(name) for name in check.levels]


def _calculation(name: str) -> str:
    known = f"findings.not_judged.names.{name}" in catalogue()
    return say(f"findings.not_judged.names.{name}") if known else name.replace("_", " ")


def _effect_blanks(words: Phrases, check: Check) -> dict[str, str]:
    """The lowest and the highest, in the order that they come. Another scale's is read on that scale."""
    as_percent = {"clear_in_log": True, "clear_in_level": False}.get(check.kind)
    lowest = min(check.effects, key=lambda effect: effect.estimate)
    highest = max(check.effects, key=lambda effect: effect.estimate)
    first, last = sorted([lowest, highest], key=check.effects.index)
    like = largest(check.effects) if check.name == "bend" else None  # as in its chart
    blanks = {"first": words.sized(first, as_percent, like), "last": words.sized(last, as_percent, like)}
    blanks |= {
        "contrast": words.contrast(first.change),
        "first_way": words.difference(first, as_percent, like),
        "last_way": words.difference(last, as_percent, like),
    }
    if check.variable and first.at is not None:
        blanks |= {
            "here": words.level(check.variable, first.at),
            "there": words.level(check.variable, last.at),
        }
    return blanks


def _shown(words: Phrases, name: str, value: float) -> str | int:
    if name in SHARES or name in CHANGES:
        return show.percent(value, signed=name in CHANGES)
    if name in RATIOS or not abs(value) < float("inf"):
        return show.number(value, 2)
    if name in MISSES:
        return words.amount(value).text
    if name in MEANS:
        return words.figure(value).text
    if name == "value":
        return show.level(value, words.measured, exact=True)
    if name == "code":
        return f"{value:.15g}".replace("-", "−")
    return round(value)
