"""reportgen predict: the new rows as CSV."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from reportgen.commands.terminal import FINE, WARNED, working
from reportgen.errors import ReportgenError
from reportgen.render.files import replace_files
from reportgen.render.seals import fits_seal_beside, sealed_beside
from reportgen.spec import load_spec

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".json")


def write_predictions(spec_path: Path, new_data: Path, data: Path | None, out: Path | None) -> int:
    """Gives the exit status."""
    spec = load_spec(spec_path)
    spec = spec.reading(data) if data else spec
    if out:
        _check_destination(out, (spec_path, new_data, *spec.inputs))
    with working() as progress:
        from reportgen.commands.forecast_csv import as_csv
        from reportgen.forecast import forecast

        made = forecast(spec, new_data, None, progress)
        text = as_csv(made)
    if out:
        # Without a byte order mark, Excel reads a CSV file in the system's own code page.
        files = sealed_beside(out.name, b"\xef\xbb\xbf" + text)
        replace_files({out.with_name(name): content for name, content in files.items()})
    else:
        sys.stdout.buffer.write(text)
    if made.failed:
        click.echo(
            f"No prediction for {made.failed:,} of {len(made.frame):,} rows. Each one's note names the "
            "value at fault: correct it, or blank it for the typical one.",
            err=True,
        )
        return WARNED
    return FINE


def _check_destination(out: Path, inputs: tuple[Path, ...]) -> None:
    if out.is_dir() or out.resolve() in [path.resolve() for path in inputs]:
        raise ReportgenError(f"{out} is a folder, or one of the inputs. Choose another name for --out.")
    if out.suffix.lower() in _OTHER_FORMATS:
        raise ReportgenError(f"predict writes CSV, not {out.suffix}. Use --out {out.with_suffix('.csv')}.")
    try:
        is_free = not out.exists() or (out.is_file() and not out.stat().st_size) or fits_seal_beside(out)
    except OSError as error:
        raise ReportgenError(f"Cannot read {out}: {error.strerror}. Choose another name for --out.") from None
    if not is_free:
        raise ReportgenError(
            f"{out} is not as predict left it, so it may hold your own work. Nothing was replaced. "
            "Move or delete it, or choose another name for --out."
        )
