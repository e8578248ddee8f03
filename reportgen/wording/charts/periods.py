"""The periods around a change, in order."""

from __future__ import annotations

from collections.abc import Sequence

from reportgen.document import Axis, Mark, Plot
from reportgen.results import PeriodEffect
from reportgen.wording.axes import effect_axis
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say

BEFORE, AFTER = 4, 0  # series: grey, and the accent


def periods_plot(words: Phrases, periods: Sequence[PeriodEffect], height: float) -> Plot:
    marks = []
    for series in (BEFORE, AFTER):
        own = [period for period in periods if (period.offset >= 0) == (series == AFTER)]
        if not own:
            continue
        x = [period.offset for period in own]
        lows = [period.size.low for period in own]
        highs = [period.size.high for period in own]
        marks.append(Mark("ranges", x, lows, highs, series=series))
        marks.append(Mark("dots", x, [period.size.estimate for period in own], series=series))
    lowest = min(0, *(period.size.low for period in periods))
    highest = max(0, *(period.size.high for period in periods))
    marks.append(Mark("guide", (-0.5, -0.5), (lowest, highest), label=say("rollout.chart.start")))
    # Ticked as years are: whole numbers only.
    x_axis = Axis(say("rollout.chart.periods", time=words.column(words.results.data.time)), "year")
    return Plot(x_axis, effect_axis(words), tuple(marks), width="full", height=height)
