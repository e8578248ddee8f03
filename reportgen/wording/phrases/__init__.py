"""The phrases that fill the blanks of a sentence: a label, a level, a difference, a range."""

from reportgen.wording.phrases.comparisons import Comparisons
from reportgen.wording.phrases.lists import listed, quote
from reportgen.wording.phrases.sizes import Sizes, largest

__all__ = ["Phrases", "largest", "listed", "quote"]


class Phrases(Comparisons, Sizes):
    """All of them, for one set of results."""
