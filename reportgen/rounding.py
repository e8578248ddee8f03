"""How many decimal places a number needs."""

import math


def places_for(size: float, digits: int) -> int:
    """The decimal places that give a number of this size so many significant digits."""
    if not size or not math.isfinite(size):
        return 0
    return digits - 1 - int(f"{size:.{digits - 1}e}".partition("e")[2])


def rounded_to_add_up(start: float, steps: list[float], places: int) -> list[float]:
    """Steps from the rounded start to the rounded end. Rounding by largest remainder keeps their order."""
    scale = 10.0**places
    whole = [math.floor(step * scale) for step in steps]
    total = round((round(start + sum(steps), places) - round(start, places)) * scale)
    by_remainder = sorted(range(len(steps)), key=lambda i: whole[i] - steps[i] * scale)
    for i in by_remainder[: max(total - sum(whole), 0)]:
        whole[i] += 1
    return [each / scale for each in whole]
