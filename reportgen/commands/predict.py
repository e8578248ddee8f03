"""reportgen predict: the new rows as CSV."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any

from reportgen.commands.terminal import working
from reportgen.errors import ReportgenError
from reportgen.spec import load_spec


def write_predictions(spec_path: Path, new_data: Path, data: Path | None, out: Path | None) -> None:
    spec = load_spec(spec_path)
    spec = spec.reading(data) if data else spec
    inputs = (spec_path, new_data, spec.origin.folder / (spec.data.path or ""))
    if out and (out.is_dir() or out.resolve() in [path.resolve() for path in inputs]):
        raise ReportgenError(f"{out} is a folder, or one of the inputs. Choose another name for --out.")
    with working() as progress:
        import pyarrow as pa
        from pyarrow import csv

        from reportgen.forecast import forecast
        from reportgen.render.files import replace_files

        frame = forecast(spec, new_data, None, progress).frame
    columns = [pa.array(_for_csv(column), from_pandas=True) for _, column in frame.items()]
    csv.write_csv(
        pa.table(columns, [_as_text(name) for name in frame.columns]), text := pa.BufferOutputStream()
    )
    if out:
        replace_files({out: text.getvalue().to_pybytes()})
    else:
        sys.stdout.buffer.write(text.getvalue())


def _for_csv(column: Any) -> Any:
    if column.dtype == "category":
        return column.map(_as_text, na_action="ignore")
    return column.astype("string") if column.dtype.kind == "M" else column


def _as_text(cell: str) -> str:
    """So that a spreadsheet shows the cell, and does not run it. A signed number is left alone."""
    return f"'{cell}" if re.match(r"[=@]|[-+](?![\d\s.,%$€£]*$)", cell) else cell
