"""Stata and SPSS files, whose variables and values carry labels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import missing_extra
from reportgen.tables.cells import Cells, Raw
from reportgen.tables.memory import require_memory
from reportgen.tables.names import declared_kinds, tidy
from reportgen.tables.readers.frames import read_frame
from reportgen.tables.table import Kind, Request
from reportgen.tables.types.labels import label_of
from reportgen.tables.types.missing import without_markers


def read_labelled(path: Path, request: Request, stata: bool) -> Raw:
    try:
        import pyreadstat
    except ImportError:
        raise missing_extra("Reading Stata and SPSS files", "stata-spss") from None

    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    _, about = read(str(path), metadataonly=True, encoding=request.encoding)
    require_memory((about.number_rows or 0) * len(about.column_names) * 32, path.name)
    frame, about = read(str(path), encoding=request.encoding)
    raw = read_frame(frame, path.name)
    declared = declared_kinds(request, raw.names)
    columns = []
    for own, name, cells in zip(frame.columns, raw.names, raw.columns, strict=True):
        if cells is not None:
            if labels := about.variable_value_labels.get(own):
                cells = _with_labels(without_markers(cells, request.missing), labels, declared.get(name))
            cells = replace(cells, label=tidy(about.column_names_to_labels.get(own) or "") or None)
        columns.append(cells)
    return replace(raw, columns=columns)


def _with_labels(cells: Cells, labels: Mapping[Any, str], declared: Kind | None) -> Cells:
    """A category in the order of its codes, if every value has a label or the spec asks for one."""
    if declared not in (None, "category") or cells.dated:
        return cells
    coded = cells.labelled()
    codes = coded.texts.to_pylist()
    named = {tidy(label_of(code)): label for code, label in labels.items()}
    if not declared and not named.keys() >= set(codes):
        return cells
    order = np.argsort(codes if cells.numbers is None else np.array(codes, float))
    texts = pa.array([named.get(codes[position]) or codes[position] for position in order], pa.large_string())
    return Cells(codes=coded.spread(np.argsort(order), -1), texts=texts, ordered=True).tidied()
