"""Whether two builds use the same rows, some of the same, or others. What cannot be told is 'unknown'."""

from __future__ import annotations

import math
import operator
from functools import partial, reduce
from typing import Literal

from reportgen.analysis.study import Study
from reportgen.data.engines.source import Source
from reportgen.data.fingerprint import Fingerprint, share_in_common
from reportgen.data.parts import Part
from reportgen.results import Data, Results, RowMarks

Samples = Literal["same", "overlapping", "separate", "unknown"]

SEPARATE = 0.03  # a share of rows in common; one byte of a hash agrees by chance once in 255
MOST_UNEVEN = 10  # a sample that is smaller by more could lie wholly within the other and hardly show


def row_marks(fingerprint: Fingerprint) -> RowMarks:
    return RowMarks(
        columns=fingerprint.columns, numbers=str(fingerprint.numbers), checksum=fingerprint.short_checksum
    )


def shared_rows(earlier: Results, study: Study, data: Data, source: Source) -> Samples:
    before, spec = earlier.data, study.plan.spec.shareable()
    same_sheet = earlier.spec.get("data", {}).get("sheet") == spec.get("data", {}).get("sheet")
    if not (data.sha256 and data.sha256 == before.sha256 and same_sheet):
        return _by_values(earlier, study, data, source)
    if before.row_marks:  # in one file, a row's number says which row it is
        share = share_in_common(before.row_marks.numbers, str(study.fit.profile.fingerprint.numbers))
        if share == 1 and before.used == data.used:
            return "same"
        return "overlapping" if share >= SEPARATE else _separate_if_seen(before, data)
    same_filter = all(earlier.spec.get(key) == spec.get(key) for key in ("filter", "derive"))
    if same_filter and (before.used, before.left_out) == (data.used, data.left_out):
        return "same"
    if before.used + data.used > max(before.read, data.read):  # the file has no room for both
        return "overlapping"
    return _by_values(earlier, study, data, source)


def _by_values(earlier: Results, study: Study, data: Data, source: Source) -> Samples:
    before, now = earlier.data, _on_earlier_columns(earlier, study, source)
    if not before.fingerprint or now is None:
        return "unknown"
    if before.row_marks and (before.row_marks.checksum, before.used) == (now.short_checksum, data.used):
        return "same"
    share = share_in_common(before.fingerprint, str(now.values))
    if share < SEPARATE:
        return "unknown" if _recoded(earlier, study, now.columns) else _separate_if_seen(before, data)
    # Rows with few different values coincide between samples, up to twice as often as within one.
    by_chance = 3 * now.values.repeated
    return "overlapping" if share >= SEPARATE + by_chance else "unknown"


def _separate_if_seen(before: Data, after: Data) -> Samples:
    smaller, larger = sorted((before.used, after.used))
    return "separate" if larger <= MOST_UNEVEN * smaller else "unknown"


def _on_earlier_columns(earlier: Results, study: Study, source: Source) -> Fingerprint | None:
    """This build's rows, sketched as the earlier build sketched its own."""
    plan, own = study.plan, study.fit.profile.fingerprint
    if earlier.data.row_marks is None:  # format 2 did not record the columns, which follow from the formula
        return own if earlier.model.formula == str(plan.formula) else None
    columns = earlier.data.row_marks.columns
    if columns == own.columns:
        return own
    if not set(columns) <= plan.headers.keys() - plan.ignored:
        return None
    sketches = source.parts(plan).map("Comparing the rows", partial(_sketch, columns), columns)
    return reduce(operator.add, sketches)


def _sketch(columns: tuple[str, ...], part: Part) -> Fingerprint:
    return Fingerprint.of(part.every_row, columns)


def _recoded(earlier: Results, study: Study, columns: tuple[str, ...]) -> bool:
    """Whether the rows may look new only because a column is now made, read or written differently."""
    plan, spec = study.plan, study.plan.spec.shareable()
    for column in plan.sources(columns):
        if earlier.spec.get("derive", {}).get(column) != spec.get("derive", {}).get(column):
            return True
        then, now = (each.get("variables", {}).get(column, {}) for each in (earlier.spec, spec))
        if any(then.get(key) != now.get(key) for key in ("type", "order")):
            return True
    old, new = earlier.outcome, study.variables.outcome
    same_outcomes = math.isclose(old.mean, new.mean) and math.isclose(old.sd, new.sd)
    return same_outcomes and new.kind != "share"  # two samples can well have as many of yes
