"""What the model's health suggests to the analyst: a sentence, and the spec lines that would act on it."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.results import Cure
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def health_notes(words: Phrases) -> Iterator[tuple[str, str]]:
    """The suggested model first."""
    results = words.results
    given = set()
    if suggested := results.suggested:
        given.add(suggested.formula)
        text = say(
            "cures.note.clears" if suggested.clears else "cures.note.helps", description=suggested.description
        )
        text = paragraph(text, _gain(words, suggested), say("cures.note.chosen_after"), _caution(suggested))
        yield text, suggested.spec_lines
    for name, pattern in results.model.patterns.items():
        if (cure := pattern.cure) and cure.formula not in given:
            given.add(cure.formula)
            text = say("cures.note.alone", pattern=say(f"health.name.{name}"), description=cure.description)
            yield paragraph(text, _caution(cure)), cure.spec_lines
    scale = results.model.log_vs_level
    if scale and scale.spec_lines and not any(form.formula in given for form in scale.forms):
        better = (
            "poisson" if scale.code == "poisson" and scale.recommendation == "log" else scale.recommendation
        )
        yield say(f"cures.note.scale.{better}"), scale.spec_lines


def _caution(cure: Cure) -> str | None:
    adds = any(step.kind in ("add", "slopes") for step in cure.steps)
    return say("cures.note.only_causes") if adds else None


def _gain(words: Phrases, cure: Cure) -> str | None:
    if not (cure.before and cure.after):
        return None
    before, after = words.amount(cure.before.mean_miss), words.amount(cure.after.mean_miss)
    form = "same_miss" if before.text == after.text else "miss"
    return say(f"cures.note.{form}", rows=words.rows, before=before, after=after)
