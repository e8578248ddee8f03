"""How many decimal places a number needs."""

import math


def places_for(size: float, digits: int) -> int:
    """The decimal places that give a number of this size so many significant digits."""
    if not size or not math.isfinite(size):
        return 0
    return digits - 1 - int(f"{size:.{digits - 1}e}".partition("e")[2])
