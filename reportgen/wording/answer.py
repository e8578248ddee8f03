"""The sentences that answer the question."""

from __future__ import annotations

from reportgen.formatting import capital, count, listed
from reportgen.results import Answer, Association, Effect, Results, Shift, Slopes
from reportgen.wording.card import all_verdicts
from reportgen.wording.phrases import Words

SIGNIFICANT = 0.05


def answer_text(results: Results) -> str:
    return " ".join(answer_paragraphs(Words(results)))


def headline(words: Words) -> str:
    results = words.results
    if results.answer:
        effect = results.answer.effect
    elif clear := strongest(results):
        effect = lead_effect(clear[0])
    elif len(results.associations) == 1 and results.associations[0].effects:
        return (
            f"We find no clear link between {words.label(results.associations[0].variable)} and "
            f"{words.outcome}"
        )
    else:
        return f"We find no variable with a clear link of its own to {words.outcome}"
    association = next(each for each in results.associations if each.variable == effect.change.variable)
    if (
        not effect.amount.direction
        and association.p_value < SIGNIFICANT
        and (association.slopes or len(association.effects) > 1)
    ):
        label = words.label(association.variable)
        return capital(f"{words.outcome} varies with {label}, but no single figure sums it up")
    opening = "comparing like with like, " if len(results.associations) > 1 else ""
    average = " on average" if association.slopes else ""
    finding = f"{opening}{words.change(effect.change)} goes with {words.difference(effect)}{average}"
    return capital(finding + _caveat(words, effect))


def _caveat(words: Words, effect: Effect) -> str:
    """Many readers stop at the headline, so it must not stand alone where the checks undo it."""
    answer, patterns = words.results.answer, words.results.model.patterns
    groups = patterns["clusters"]
    for other in answer.alternatives if answer else ():
        if other.kind == "cure" and other.effect.amount.direction * effect.amount.direction < 0:
            if groups.variable and groups.cure and groups.cure.formula == other.formula:
                return f", but the link reverses once {words.label(groups.variable)} is allowed for"
            return ", but the link reverses in a better-fitting model"
    if patterns["curve"].variable == effect.change.variable:
        return ", but one figure does not fit all cases"
    problems = sum(verdict.status == "problem" for verdict in all_verdicts(words).values())
    return f", but the checks found {'a problem' if problems == 1 else 'problems'}" if problems else ""


def strongest(results: Results) -> list[Association]:
    """The variables with a clear effect, by their share of what the model explains."""
    exact = results.model.sigma == 0
    clear = [
        each for each in results.associations if any(e.amount.direction for e in each.effects) or each.slopes
    ]
    return [each for each in clear if each.effects and (exact or not each.p_value >= 1 - results.confidence)]


def lead_effect(association: Association) -> Effect:
    """For a category, the level that differs most surely from the reference."""
    return max(association.effects, key=lambda effect: abs(effect.estimate) / (effect.std_error or 1e-300))


def answer_paragraphs(words: Words) -> list[str]:
    answer, results = words.results.answer, words.results
    if answer is None:
        return _without_focus(words)
    effect, change = answer.effect, words.change(answer.effect.change)
    found = words.with_range(effect)
    if answer.held_constant:
        alike = f"{words.rows} alike in {words.labels(answer.held_constant)}"
        if answer.alone:
            first = [
                f"At face value, {change} goes with {words.difference(answer.alone)}.",
                f"Among {alike}, we find {found}.",
            ]
            first.append(gap_sentence(words, answer.alone, effect, answer.shifts))
        else:
            first = [f"Among {alike}, {change} goes with {found}."]
    else:
        first = [capital(f"{change} goes with {found}, with nothing else held constant.")]
    if words.logged and effect.amount.direction:
        first.insert(
            min(2, len(first)),
            f"That is about {words.size(effect, False).lstrip('+−')} for an average {words.row}.",
        )
    focus = results.associations[0]
    first += [varies_sentence(words, slopes) for slopes in focus.slopes[:2]]
    if len(focus.effects) > 1:
        first.append(levels_sentence(words, focus))
    label = words.label(answer.variable)
    second = [
        holds_sentence(words, answer),
        f"This is an association: it does not prove what a change in {label} would do.",
    ]
    return [" ".join(filter(None, first)), " ".join(filter(None, second))]


def _without_focus(words: Words) -> list[str]:
    results, clear = words.results, strongest(words.results)
    sentences = [association_sentence(words, each, brief=True) for each in clear[:3]]
    if not clear:
        sentences = [
            f"With {count(results.model.n, words.rows)}, a link could exist and still be too weak to show."
        ]
    held = "Each figure holds the model's other variables constant. " if len(results.associations) > 1 else ""
    return [" ".join(sentences), f"{held}These are associations: they do not prove what a change would do."]


def association_sentence(words: Words, association: Association, brief: bool = False) -> str:
    if not association.effects:
        return capital(f"{words.label(association.variable)} cannot be told apart from the other variables.")
    if len(association.effects) > 1:
        sentence = levels_sentence(words, association)
    else:
        effect = association.effects[0]
        average = "on average, " if association.slopes else ""
        found = words.with_range(effect)
        sentence = capital(f"{average}{words.change(effect.change)} goes with {found}.")
    if len(association.effects) > 1 and association.slopes:
        others = words.labels([slopes.by for slopes in association.slopes])
        return f"{sentence} These are averages, since the model lets the gaps vary with {others}."
    return " ".join(
        [sentence, *(varies_sentence(words, each) for each in association.slopes[: 1 if brief else 3])]
    )


def levels_sentence(words: Words, association: Association) -> str:
    label, reference = words.label(association.variable), association.effects[0].change.reference
    if association.p_value >= 1 - words.results.confidence:
        return f"There is no clear difference in {words.outcome} by {label}."
    ordered = sorted(association.effects, key=lambda effect: effect.estimate)
    # Of many levels, the extremes are often tiny groups whose figures are mostly noise.
    clear = [effect for effect in ordered if effect.amount.direction]
    ordered, subject = (
        (clear, "the clear gaps run") if len(ordered) > len(clear) > 1 else (ordered, "it runs")
    )
    low, high = (f"{words.size(e)} for {e.change.level}" for e in (ordered[0], ordered[-1]))
    span = f"it is {low} and {high}" if len(association.effects) == 2 else f"{subject} from {low} to {high}"
    if len(clear) == 1:
        span = f"the one clear gap is {words.size(clear[0])} for {clear[0].change.level}"
    return capital(f"{words.outcome} differs by {label}: compared with {reference}, {span}.")


def varies_sentence(words: Words, slopes: Slopes) -> str:
    label, effects = words.label(slopes.by), slopes.effects
    curve = slopes.by == effects[0].change.variable
    if slopes.p_value >= 1 - words.results.confidence:
        return (
            "There is no clear sign of a bend."
            if curve
            else f"The figure does not clearly vary with {label}."
        )
    if isinstance(effects[0].at, str):
        effects = tuple(sorted(effects, key=lambda effect: effect.estimate))
        low, high = (f"{words.size(e)} for {e.at}" for e in (effects[0], effects[-1]))
    else:
        low, high = (f"{words.size(e)} at {words.value(slopes.by, e.at)}" for e in (effects[0], effects[-1]))
    return f"The figure depends on {'the starting point' if curve else label}, from {low} to {high}."


def moved(before: Effect, after: Effect) -> bool:
    gap = abs(before.estimate - after.estimate)
    return gap > max(after.std_error, 0.15 * max(abs(before.estimate), abs(after.estimate)))


def main_shifts(shifts: tuple[Shift, ...]) -> list[Shift]:
    """The few that together account for most of a change."""
    chosen: list[Shift] = []
    for shift in shifts[:3]:
        if shift.share > 0.1 and sum(each.share for each in chosen) < 0.7:
            chosen.append(shift)
    return chosen


def gap_sentence(words: Words, before: Effect, after: Effect, shifts: tuple[Shift, ...]) -> str:
    if not (before.amount.direction or after.amount.direction):
        return ""
    if not moved(before, after):
        return "Holding these constant changes the estimate little."
    if not (chosen := main_shifts(shifts)):
        return ""
    names, several = words.labels([shift.variable for shift in chosen]), len(chosen) > 1
    total = sum(shift.share for shift in chosen)
    part = "the" if total > 0.95 else "most of the" if total > 0.5 else "part of the"
    travels = f"{'they vary' if several else 'it varies'} together with {words.label(after.change.variable)}"
    return capital(f"{names} account{'s' * (not several)} for {part} gap between the two, because {travels}.")


def dissenters(answer: Answer) -> list[int]:
    """The positions of the alternatives that reach another conclusion."""
    return [
        i
        for i, each in enumerate(answer.alternatives)
        if each.effect.amount.direction != answer.effect.amount.direction
    ]


def holds_sentence(words: Words, answer: Answer) -> str:
    others, differing = answer.alternatives[1:], dissenters(answer)
    if not others:
        return ""
    if 0 in differing:
        return "The sample on which alternatives are tried is too small to test this conclusion."
    tried = f"{len(others)} alternative analyses" if len(others) > 1 else "one alternative analysis"
    if not differing:
        ordered = sorted((each.effect for each in others), key=lambda effect: words.measure(effect).estimate)
        low, high = words.size(ordered[0]), words.size(ordered[-1])
        span = f"with estimates from {low} to {high}" if low != high else f"with an estimate of {low}"
        return (
            f"The conclusion survived {'both' if len(others) == 2 else 'all' * (len(others) > 2) or 'the'} "
            f"{tried.removeprefix('2 ')} we tried, {span}."
        )
    ranked = (answer.alternatives[i] for i in differing)
    # A reversal before a mere loss of clarity, and then the simplest.
    first = min(
        ranked, key=lambda a: (a.effect.amount.direction * answer.effect.amount.direction, len(a.description))
    )
    opening = (
        f"The conclusion changed in {len(differing)} of {tried}"
        if len(others) > 1
        else "The conclusion did not survive"
    )
    return f"{opening}: {first.description}, we find {words.difference(first.effect)}."


def rows_sentence(words: Words) -> str:
    data = words.results.data
    stands = (
        f", which stand for {words.results.model.n:,} cases" if words.results.model.n != data.used else ""
    )
    if not data.left_out:
        return f"All {count(data.used, words.rows)} in {data.name} were used{stands}."
    reasons = [f"{each.rows:,} {reason(words, each.reason, each.column)}" for each in data.left_out[:3]]
    rest = sum(each.rows for each in data.left_out[3:])
    reasons += [f"{rest:,} for other reasons"] * bool(rest)
    return (
        f"{data.used:,} of the {data.read:,} {words.rows} in {data.name} were used{stands}. Left out: "
        f"{listed(reasons)}."
    )


def reason(words: Words, kind: str, column: str | None) -> str:
    if column is None:
        return "by the filter" if kind == "filter" else "for a blank that the filter needs"
    return f"for a {'blank' if kind == 'blank' else 'weight of zero'} in {words.label(column)}"
