"""What to do next: first for the reader, then for the analyst."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.wording.associations import strongest
from reportgen.wording.card import SEVERITY, all_verdicts
from reportgen.wording.cures import answer_under
from reportgen.wording.phrases import Words

STEPS = 3
SHORT = 70  # letters of a cure's description


def next_steps(words: Words) -> list[str]:
    checks = sorted(words.results.checks, key=lambda check: SEVERITY[check.status])
    advice = {status: [c.advice for c in checks if c.status == status and c.advice] for status in SEVERITY}
    steps = [_for_the_reader(words), *advice["problem"], *_for_the_model(words), *advice["caution"]]
    return (steps if steps[1:] else [*steps, "The checks call for no change to the model."])[:STEPS]


def _for_the_reader(words: Words) -> str:
    answer = words.results.answer
    if any(verdict.status == "problem" for verdict in all_verdicts(words).values()):
        return "Do not decide on these figures until each line marked as a problem has been dealt with."
    if answer and not answer.effect.amount.direction:
        return f"Plan on the whole range, {words.span(answer.effect)}, and not on the single estimate."
    if not (answer or strongest(words)):
        return "Read nothing into any single figure here, since none stands clear of chance."
    figure = f"the range, {words.span(answer.effect)}," if answer else "these figures"
    return f"Use {figure} to compare {words.rows}, and not as proof of what a change would do."


def _for_the_model(words: Words) -> Iterator[str]:
    results = words.results
    scale, clusters = results.model.log_vs_level, results.model.patterns["clusters"]
    if cure := results.suggested:
        effect = answer_under(words, cure)
        refit = (
            f"refit with {cure.description}"
            if len(cure.description) < SHORT
            else "use this report's suggested model"
        )
        gives = (
            f", which gives {words.size(effect)} ({words.span(effect)}){words.on_sample}" if effect else ""
        )
        yield f"Ask the analyst to {refit}{gives}."
    elif scale and scale.recommendation == ("level" if words.logged else "log"):
        yield (
            f"Ask the analyst to refit in {'amounts' if words.logged else 'percentages'}, which describe "
            f"{words.outcome} better."
        )
    elif results.model.patterns["curve"].detected:
        yield "Do not rely on predictions at the extremes, where the model's shape fits worst."
    if clusters.detected and clusters.variable is None:
        yield f"Find out what divides the {words.rows} into groups, and record it."
    elif clusters.detected and not (cure and clusters.variable and clusters.variable in cure.formula):
        yield f"Ask the analyst to allow for {words.label(clusters.variable)}."
