"""Results -> the files of a report and of its groups. A build replaces or deletes only what a build wrote."""

from __future__ import annotations

import contextlib
import sys
import warnings
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from reportgen.errors import NoPangoError, ReportgenError
from reportgen.progress import Progress, silent
from reportgen.render.files import replace_files
from reportgen.render.formats import check_formats, draw_charts, output_names, render, warm_up
from reportgen.render.job import Pictures
from reportgen.render.seals import seal_beside, written_by_a_build
from reportgen.render.workers import Workers
from reportgen.results import Results

GROUPS = "groups"


@dataclass(frozen=True)
class Saved:
    written: list[Path]  # the report's files, and the folder of its groups
    older: list[Path]  # of other formats, from an earlier build, and left as they were


def save(
    results: Results,
    folder: Path,
    formats: Sequence[str],
    *,
    templates: Path | None = None,
    inputs: Collection[Path] = (),
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Saved:
    """Without Pango the other formats are written, and then the error is raised."""
    check_formats(formats)
    reports = {folder: results} | {folder / GROUPS / g.folder: g.results for g in results.groups if g.results}
    templates = templates and templates.absolute()
    jobs = [(report, formats, templates, place != folder) for place, report in reports.items()]
    files: dict[Path, bytes] = {}
    no_pango = None
    with nullcontext(workers) if workers or len(jobs) < 3 else Workers() as pool:
        rendered = (
            pool.map(render, jobs) if pool else (render(*job, _drawn_apart(job[0], formats)) for job in jobs)
        )
        for i, place in enumerate(reports, start=1):
            progress(f"Writing report {i} of {len(reports)}")
            each = next(rendered)
            for message in each.warnings:
                warnings.warn(message, stacklevel=1)
            no_pango = no_pango or each.no_pango
            files |= {place / name: content for name, content in each.files.items()}
    saved = _put(files, folder, inputs)
    if no_pango:
        text = f"Wrote {', '.join(map(str, saved.written))}, but no PDF."
        if folder / "report.pdf" in saved.older:
            text += " The report.pdf there is from an earlier build."
        raise NoPangoError(f"{text} {no_pango}")
    return saved


def _drawn_apart(results: Results, formats: Sequence[str]) -> Pictures | None:
    """In a new script, another process loads matplotlib and draws while this one loads WeasyPrint."""
    if "pdf" not in formats or {"matplotlib", "weasyprint"} & sys.modules.keys():
        return None
    with Workers() as workers:
        drawing = workers.map(draw_charts, [(results,)])
        with contextlib.suppress(NoPangoError):  # rendering says so
            warm_up(["pdf"], charts=False)
        return next(drawing)


def _put(files: dict[Path, bytes], folder: Path, inputs: Collection[Path]) -> Saved:
    try:
        for path in filter(Path.exists, files):
            _refuse_unless_ours(path, inputs)
        earlier = [path for path in _outputs_in(folder) if path not in files and not _is_input(path, inputs)]
        earlier = list(filter(written_by_a_build, earlier))
    except OSError as error:
        raise ReportgenError(
            f"Cannot read {error.filename}: {error.strerror}. Close it, or move it."
        ) from None
    # In the formats being built, a group that no longer exists would pass for part of this report.
    names = {path.name for path in files}
    stale = [path for path in earlier if path.name in names]
    replace_files(files, [*stale, *map(seal_beside, stale)])
    for emptied in (*(path.parent for path in stale), *(path.parent.parent for path in stale)):
        with contextlib.suppress(OSError):
            emptied.rmdir()
    reports = [path for path in files if path.name in output_names()]
    written = dict.fromkeys(folder / path.relative_to(folder).parts[0] for path in reports)
    return Saved(list(written), [path for path in earlier if path not in stale])


def _outputs_in(folder: Path) -> list[Path]:
    places = [folder, *sorted(folder.glob(f"{GROUPS}/[0-9][0-9]*"))]
    return [place / name for place in places for name in output_names()]


def _is_input(path: Path, inputs: Collection[Path]) -> bool:
    return path.exists() and any(each.exists() and path.samefile(each) for each in inputs)


def _refuse_unless_ours(path: Path, inputs: Collection[Path]) -> None:
    if _is_input(path, inputs):
        raise ReportgenError(f"{path} is an input of this report. Choose another folder with --out.")
    if not written_by_a_build(path):
        raise ReportgenError(
            f"{path} is not as a build left it, so it may hold your own work. Nothing was replaced. "
            "Move or delete it, or choose another folder with --out."
        )
