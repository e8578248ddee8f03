"""So few rows that passing the other checks says little."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.formatting import count
from reportgen.results import Check, Results

ENOUGH = 30


def check(study: Study, results: Results) -> Check | None:
    if study.model.n >= ENOUGH or study.model.exact:
        return None
    text = "The ranges allow for this, but the other checks can catch only glaring faults."
    title = f"There are only {count(study.model.n, study.noun)}"
    return Check("few_rows", "caution", title, text, f"Gather more {study.noun}.")
