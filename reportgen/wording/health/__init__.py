"""Page 2, the model's health: always the same six panels, under a headline on what it is good enough for."""

from __future__ import annotations

from reportgen.document import Health, HealthPanel, Paragraph, Section
from reportgen.results import PATTERNS
from reportgen.results.health import has_few_rows
from reportgen.wording.charts.misses import misses_caption
from reportgen.wording.conditions import in_words
from reportgen.wording.first_page import is_about_groups
from reportgen.wording.health.fit import fit_panel, only_predictions_are_weak
from reportgen.wording.health.overlap import overlap_panel
from reportgen.wording.health.panel import Panel, subject
from reportgen.wording.health.patterns import pattern_panel
from reportgen.wording.health.scale import scale_panel
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import single_turn


def section(words: Phrases) -> Section:
    panels = _panels(words)
    found = words.results.diagnostics
    about = say("rollout.health", rows=words.rows) if words.results.data.treated else None
    lead = paragraph(
        say("groups.all_together", by=words.column(words.results.by)) if words.results.by else None,
        about,
        say("health.lead"),
        say("health.band.even" if words.results.model.patterns["fan"].applies else "health.band.level"),
        misses_caption(words, found.fitted) if found else None,
        say("health.unseen", rows=words.rows) if words.results.validation else None,
        _the_two_groups(words, panels),
    )
    blocks = (Paragraph(lead), Health(tuple(panel.drawn(words) for panel in panels)))
    return Section("health", say("health.title"), _headline(words, panels), blocks)


def _the_two_groups(words: Phrases, panels: list[Panel]) -> str | None:
    """Page 1 may have called them by their levels."""
    changed = getattr(words.results.details, "changed", None)
    if not (changed and any(say("labels.change.affected") in panel.text for panel in panels)):
        return None
    return say("change.means.both", rows=words.rows, condition=in_words(words, changed))


def panels(words: Phrases) -> tuple[HealthPanel, ...]:
    return tuple(panel.drawn(words) for panel in _panels(words))


def _panels(words: Phrases) -> list[Panel]:
    patterns = [pattern_panel(words, name) for name in PATTERNS]
    return [*patterns, scale_panel(words), overlap_panel(words), fit_panel(words)]


def _fault(words: Phrases, panel: Panel) -> str:
    if panel.anchor == "fit" and words.exact:
        return say("health.fault.exact")
    if panel.anchor == "fit" and words.results.validation is None:
        return say("health.fault.untested", rows=words.rows)
    accuracy = words.check("accuracy")
    if panel.anchor == "fit" and accuracy and accuracy.kind.startswith("worse_by"):
        return say("health.fault.falls", rows=words.rows)
    return say(f"health.fault.{panel.anchor}", rows=words.rows)


def _headline(words: Phrases, panels: list[Panel]) -> str:
    results, about = words.results, subject(words)
    harms = {panel.harm for panel in panels}
    faults = [_fault(words, panel) for panel in panels if panel.harm == "answer"]
    if is_about_groups(words):  # page 1 then rests on each group's own model
        return say(f"health.headline.combined.{'faulty' if faults else 'sound'}", faults=listed(faults))
    if single_turn(words):
        return say("health.headline.turns")
    if faults:
        degree = "care" if results.verdict.grade == "care" else "doubt"
        extent = "partly" if len(results.verdict.reasons) > len(faults) else "wholly"
        return say(f"health.headline.{extent}.{degree}.{about}", faults=listed(faults))
    if words.exact:
        return say("health.headline.exact")
    if not all(pattern.judged for pattern in results.model.patterns.values()):
        return say("health.headline.unjudged", rows=words.rows)
    if results.verdict.grade != "solid" and not only_predictions_are_weak(words):
        if about == "predictions" and harms & {"predictions", "no_predictions"}:
            return say("health.headline.other_doubts.flawed_predictions")
        return say(f"health.headline.other_doubts.{about}")
    if words.in_odds:
        return say(f"health.headline.in_odds.{about}")
    if "no_predictions" in harms:
        return say(f"health.headline.no_predictions.{about}")
    if "predictions" in harms:
        return say(f"health.headline.flawed.{about}")
    if has_few_rows(results.model):
        return say("health.headline.few_rows", rows=words.rows)
    if "rough" in harms:
        return say(f"health.headline.rough.{about}")
    return say(f"health.headline.sound.{about}")
