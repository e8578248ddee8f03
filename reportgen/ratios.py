"""From a log to a ratio that can be stated."""

import math

LARGEST_RATIO = 1e12  # a fall by more is -100% to every digit, and a rise by more means nothing


def ratio_of(log: float) -> float:
    """The ratio that has this natural log, or NaN where it is too extreme to be a figure."""
    return math.exp(log) if abs(log) <= math.log(LARGEST_RATIO) else math.nan
