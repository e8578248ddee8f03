"""The texts that results.json holds on cures and on scale, and the names of a chart's groups."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from reportgen.results import Cure, LogVsLevel, Pattern, Results, RowGroup, Scatter
from reportgen.results.editing import replace_each
from reportgen.wording import numbers as show
from reportgen.wording.cures import describe_steps
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say


def with_diagnosis_texts(results: Results) -> Results:
    words = Phrases(results)

    def described(cure: Cure) -> Cure:
        return replace(cure, description=describe_steps(words, cure.steps))

    def explained(found: LogVsLevel) -> LogVsLevel:
        if found.code is None:
            return found
        labels = words.labels(found.rescaled, 3)
        return replace(found, reason=say(f"scale.reason.{found.code}", rows=words.rows, labels=labels))

    def labelled(scatter: Scatter) -> Scatter:
        outlines = [
            replace(each, label=group_name(words, scatter.by, each.group)) for each in scatter.outlines
        ]
        in_outline = scatter.in_outline and labelled(scatter.in_outline)
        return replace(scatter, outlines=tuple(outlines), in_outline=in_outline)

    def excused(pattern: Pattern) -> Pattern:
        return pattern if pattern.applies else replace(pattern, not_applicable=say("cures.no_fan"))

    models = replace_each(results.models, Cure, described)
    models = replace_each(models, Scatter, labelled)
    models = replace_each(models, Pattern, excused)
    models = replace_each(models, LogVsLevel, explained)
    return replace(results, models=models, suggested=results.suggested and described(results.suggested))


def group_name(words: Phrases, by: Sequence[str], group: RowGroup) -> str:
    """`by` are the columns that make the groups. Earlier formats have none, and hold the name itself."""
    if not by:
        return group.levels[0]
    levels = [words.level(column, level) for column, level in zip(by, group.levels, strict=False)]
    if len(levels) == 2:
        return say("phrases.list.comma", first=levels[0], last=levels[1])
    if levels:
        return levels[0]
    if math.isnan(group.low) and math.isnan(group.high):
        return say("cures.group.rest")
    variable = words.results.variables[by[0]]
    low, high = (show.level(end, variable) for end in (group.low, group.high))
    if math.isnan(group.low):
        return say("phrases.band.up_to", high=high)
    if math.isnan(group.high):
        return say("phrases.band.over", low=low)
    return say("phrases.band.between", low=low, high=high)
