"""Results -> the files of a report and of its groups, in a folder."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from reportgen.errors import NoPangoError
from reportgen.progress import Progress, silent
from reportgen.render.files import replace_files
from reportgen.render.formats import Rendered, check_formats, render
from reportgen.render.workers import Workers
from reportgen.results import Results


def save(
    results: Results,
    folder: Path,
    formats: Sequence[str],
    templates: Path | None,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> list[Path]:
    """Without Pango the other formats are written, and then the error is raised."""
    check_formats(formats)
    reports = {"": results} | {f"groups/{g.folder}/": g.results for g in results.groups if g.results}
    templates = templates and templates.absolute()
    jobs = [(report, formats, templates) for report in reports.values()]
    missing: list[str] = []

    def files(rendered: Iterator[Rendered]) -> Iterator[tuple[str, bytes]]:
        for i, prefix in enumerate(reports):
            progress("Writing the report" + f" {i + 1} of {len(reports)}" * (len(reports) > 1))
            each = next(rendered)
            for message in each.warnings:
                warnings.warn(message, stacklevel=1)
            missing.extend(filter(None, [each.no_pango]))
            yield from ((prefix + name, content) for name, content in each.files.items())

    with nullcontext(workers) if workers or len(jobs) < 3 else Workers() as pool:
        written = replace_files(
            folder, files(pool.map(render, jobs) if pool else (render(*job) for job in jobs))
        )
    if missing:
        stale = " The report.pdf there is from an earlier build." * (folder / "report.pdf").exists()
        raise NoPangoError(f"Wrote {', '.join(map(str, written))}, but no PDF.{stale} {missing[0]}")
    return written
