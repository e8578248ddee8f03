"""What changed since an earlier build."""

from __future__ import annotations

import math
from typing import Literal

from scipy import special

from reportgen.data.fingerprint import share_in_common
from reportgen.errors import ReportgenError
from reportgen.results import (
    Answer,
    Association,
    Change,
    Data,
    Effect,
    Model,
    Movement,
    Results,
    SinceLast,
    Variable,
)

SEPARATE = 0.03  # a share of rows in common; one byte of a hash agrees by chance once in 255
MOST_EFFECTS = 12


def earlier_changes(earlier: Results) -> tuple[Change, ...]:
    return tuple(effect.change for each in earlier.associations for effect in each.effects[:1])


def since_last(
    earlier: Results,
    outcome: Variable,
    model: Model,
    answer: Answer | None,
    found: tuple[Association, ...],
    data: Data,
    confidence: float,
) -> SinceLast:
    if (earlier.outcome.name, earlier.model.scale) != (outcome.name, model.scale):
        raise ReportgenError(
            f"--against: the earlier build is of {earlier.model.outcome} "
            f"({earlier.model.family}), and this one of "
            f"{model.outcome} ({model.family}), so their figures do not compare. "
            "Name a build of the same spec."
        )
    before = {effect.change: effect for each in earlier.associations for effect in each.effects}
    before |= {effect.change: effect for effect in (earlier.answer.arms if earlier.answer else ())}

    def movement(effect: Effect) -> Movement | None:
        if (old := before.get(effect.change)) is None:
            return None
        margin = special.ndtri((1 + confidence) / 2) * math.hypot(old.std_error, effect.std_error)
        return Movement(before=old, after=effect, changed=bool(abs(effect.estimate - old.estimate) > margin))

    main = [
        each.lead
        for each in found
        if each.effects and not (answer and each.lead.change == answer.effect.change)
    ]
    return SinceLast(
        samples=_samples(earlier.data, data),
        rows=earlier.model.n,
        grade=earlier.verdict.grade,
        formula=earlier.model.formula,
        same_model=earlier.model.formula == model.formula,
        answer=movement(answer.effect) if answer else None,
        effects=tuple(filter(None, map(movement, main)))[:MOST_EFFECTS],
    )


def _samples(before: Data, after: Data) -> Literal["same", "overlapping", "separate", "unknown"]:
    same_count = before.used == after.used
    if not (before.fingerprint and after.fingerprint):
        return "same" if same_count and before.sha256 and before.sha256 == after.sha256 else "unknown"
    share = share_in_common(before.fingerprint, after.fingerprint)
    if share == 1 and same_count and (before.sha256 == after.sha256 or not before.sha256):
        return "same"
    # Rows with few different values coincide without being the same rows.
    return "separate" if share < SEPARATE else "overlapping"
