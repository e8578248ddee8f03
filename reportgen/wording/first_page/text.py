"""The paragraph that answers the question, and the line on how to read it."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.phrasing import numbers as show
from reportgen.phrasing.answer import answer_sentences
from reportgen.phrasing.associations import association_sentence
from reportgen.phrasing.grammar import capital, listed, sentences
from reportgen.results import Validation
from reportgen.wording.first_page.headline import subject
from reportgen.wording.sections.since import since_sentence
from reportgen.wording.words import Words

NAMED = 3  # variables, scenarios or groups


def answer_text(words: Words) -> str:
    results = words.results
    if results.answer:
        absorbed = [each.variable for each in results.model.absorbed]
        found = answer_sentences(words, results.answer, words.ranked[0], absorbed)
    elif results.lead == "accuracy" and results.validation and not words.exact:
        found = list(_accuracy(words, results.validation))
    else:
        shown = results.associations if subject(words) else words.strongest[:NAMED]
        found = [association_sentence(words, each, most_slopes=1) for each in shown]
        found = found or [
            f"With {words.count(results.model.n)}, a link could exist and still be too weak to show."
        ]
    if words.unsafe:
        found.insert(0, "This is what the model says, and it is in doubt.")
    return sentences(*found, *_groups(words), since_sentence(words, results.since) if results.since else None)


def how_to_read(words: Words) -> str:
    results, answer = words.results, words.results.answer
    if results.lead == "accuracy" or words.unsafe:
        return ""
    if answer and answer.randomised:
        cause = f"Since {words.label(answer.variable)} was assigned by lot, this measures cause and effect."
    elif answer and answer.effect.change.partner:
        cause = "This is the effect of the change if the two groups would otherwise have moved alike."
    elif subject(words):
        cause = "This is an association: it does not prove cause and effect."
    else:
        cause = (
            "Each figure holds the other variables constant. These are associations: "
            "they do not prove cause and effect."
        )
    typical = f"Percentages are for a typical {words.row}." if results.model.logged else None
    return sentences(cause, typical)


def _accuracy(words: Words, found: Validation) -> Iterator[str]:
    held, outcome = found.held_out, words.measured
    unseen = {
        "random": f"{words.rows} that it had not seen",
        "time": f"later {words.rows} than it was built on",
    }
    tested = (
        "The model was tested on "
        f"{unseen.get(found.split) or f'values of {words.label(found.column)} that it had not seen'}."
    )
    if words.yes_or_no:
        yield tested
    else:
        yield (
            f"{tested} Half of its predictions came within {show.gap(held.typical_miss, outcome)}, "
            f"and the average miss was {show.gap(held.mean_miss, outcome)}."
        )
    if found.coverage > 0:
        yield f"Its {words.range_name}s held {show.percent(found.coverage)} of them."
    if words.strongest:
        yield f"It leans most on {words.labels([each.variable for each in words.strongest[:NAMED]])}."
    expected = [
        f"{show.level(s.prediction, outcome)} for “{s.name}” ({show.level(s.low, outcome, unit=False)} "
        f"to {show.level(s.high, outcome, unit=False)})"
        for s in words.results.scenarios[:NAMED]
    ]
    if expected:
        yield f"It puts {words.outcome if words.is_rate else words.the_outcome} at {listed(expected)}."


def _groups(words: Words) -> Iterator[str]:
    results = words.results
    answers = {g.label: g.results.answer.effect for g in results.groups if g.results and g.results.answer}
    if results.by and (failed := [words.level(results.by, g.label) for g in results.groups if not g.results]):
        yield f"The model could not be fitted to {listed(failed, NAMED)} alone."
    if not results.by or len(answers) < 2:
        return
    label = words.label(results.by)
    yield (
        "Fitted group by group, the figure "
        f"{'truly differs' if results.groups_differ else 'does not clearly differ'} by {label}."
    )
    whole = results.answer.effect.direction if results.answer else 0
    apart = sorted(
        (name for name, e in answers.items() if e.direction not in (0, whole)),
        key=lambda name: answers[name].p_value,
    )
    if apart and results.answer:
        named = listed(
            [f"{words.level(results.by, name)} ({words.size(answers[name])})" for name in apart], NAMED
        )
        luck = "" if results.groups_differ else f", though among {len(answers)} groups that may be chance"
        yield capital(f"it {'runs the other way' if whole else 'is clear'} for {named}{luck}.")
