"""reportgen predict: the new rows as CSV."""

from __future__ import annotations

import sys
from pathlib import Path

from reportgen.commands.terminal import working
from reportgen.errors import ReportgenError
from reportgen.spec import load_spec

_FORMULA_START = tuple("=+-@\t\r")


def write_predictions(spec_path: Path, new_data: Path, data: Path | None, out: Path | None) -> None:
    spec = load_spec(spec_path)
    if (
        out
        and out.exists()
        and any(
            out.samefile(each)
            for each in (spec_path, new_data, data or spec.origin.folder / (spec.data.path or ""))
            if each.exists()
        )
    ):
        raise ReportgenError(f"{out} is one of the inputs. Choose another name for --out.")
    with working() as progress:
        import pyarrow as pa
        from pyarrow import csv

        from reportgen.forecast import forecast
        from reportgen.render.files import replace_files

        frame = forecast(spec.reading(data) if data else spec, new_data, None, progress)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.rename_categories(_as_text)
    for name in frame.select_dtypes("datetime"):
        frame[name] = frame[name].astype("string")
    csv.write_csv(
        pa.Table.from_pandas(frame.rename(columns=_as_text), preserve_index=False),
        text := pa.BufferOutputStream(),
    )
    if out:
        replace_files(out.parent, [(out.name, text.getvalue().to_pybytes())])
    else:
        sys.stdout.buffer.write(text.getvalue())


def _as_text(cell: str) -> str:
    """So that a spreadsheet shows the cell, and does not run it."""
    return f"'{cell}" if cell.startswith(_FORMULA_START) else cell
