"""reportgen build: several specs, once or on every save."""

from __future__ import annotations

import contextlib
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reportgen.commands.terminal import FAULT, FINE, WARNED, report_error, working
from reportgen.commands.watch import Inputs, Stamps, changes
from reportgen.errors import ReportgenError, printable, quoted
from reportgen.render.formats import check_formats, warm_up
from reportgen.render.workers import Workers
from reportgen.results import Results
from reportgen.spec import Spec, load_spec

if TYPE_CHECKING:
    from reportgen.pipeline import LastAnalysis


@dataclass(kw_only=True)
class Builder:
    specs: tuple[Path, ...]
    out: Path | None
    data: Path | None
    formats: list[str]
    strict: bool
    watch: bool
    earlier: Results | None = None
    inputs: dict[Path, Inputs] = field(default_factory=dict)  # of each spec, under --watch
    analyses: dict[Path, tuple[list[Stamps], LastAnalysis]] = field(default_factory=dict)  # and of what data

    def run(self, show: bool) -> int:
        check_formats(self.formats)
        if self.watch and not any(spec.parent.is_dir() for spec in self.specs):
            raise ReportgenError(f"There is no folder {self.specs[0].parent} to watch. Check the path.")
        folders = Counter(self._folder(spec) for spec in set(self.specs))
        if clash := [folder for folder, count in folders.items() if count > 1]:
            raise ReportgenError(
                f"Two of the specs would both write to {clash[0]}. Rename one, or build them apart."
            )
        with Workers() as workers:
            status = max(self._build(spec, workers, show) for spec in dict.fromkeys(self.specs))
            if self.watch:
                with contextlib.suppress(KeyboardInterrupt):
                    self._watch(workers)
                return FINE
        return status

    def _folder(self, spec: Path) -> Path:
        return (
            self.out if self.out and len(set(self.specs)) == 1 else (self.out or Path("output")) / spec.stem
        )

    def _build(self, path: Path, workers: Workers, show: bool = False) -> int:
        """A fault in one spec is reported, and does not stop the others."""
        try:
            return self._build_or_raise(path, workers, show)
        except ReportgenError as error:
            report_error(error)
            return FAULT

    def _build_or_raise(self, path: Path, workers: Workers, show: bool) -> int:
        watched = self.inputs[path] = Inputs()
        watched.add([path])
        spec = load_spec(path)
        spec = spec.reading(self.data) if self.data else spec
        if self.watch:
            watched.add(spec.inputs)
        workers.prepare(warm_up, self.formats)
        with working() as progress:
            from reportgen.pipeline import run
            from reportgen.render.output import save
            from reportgen.wording.summary import plain_summary

            results = run(spec, None, progress, self.earlier, self._last_analysis(path, spec))
            saved = save(
                results,
                self._folder(path),
                self.formats,
                templates=spec.templates,
                inputs=(path, *spec.inputs),
                workers=workers,
                progress=progress,
            )
        click.echo(plain_summary(results, min(100, shutil.get_terminal_size().columns)) + "\n")
        click.echo("".join(f"{printable(note)}\n\n" for note in results.data.announcements), nl=False)
        click.echo("".join(f"Wrote {each}\n" for each in saved.written))
        click.echo("Send only the report.* files. results.json and this printout are for the analyst.\n")
        if saved.older:
            click.echo(f"Left as an earlier build wrote them: {quoted(saved.older, 6)}\n")
        if show:
            click.launch(str(saved.written[0].absolute()))
        if self.strict and results.warnings:
            click.echo(printable(f"--strict: these warn: {', '.join(results.warnings)}."), err=True)
            return WARNED
        return FINE

    def _last_analysis(self, path: Path, spec: Spec) -> LastAnalysis | None:
        """An empty one, if the data has been saved since."""
        from reportgen.pipeline import LastAnalysis

        if not self.watch:
            return None
        stamps = self.inputs[path].as_read(spec.data_inputs)
        if path not in self.analyses or self.analyses[path][0] != stamps:
            self.analyses[path] = stamps, LastAnalysis()
        return self.analyses[path][1]

    def _watch(self, workers: Workers) -> None:
        click.echo("Watching for changes. Press Ctrl-C to stop.", err=True)
        for spec in changes(self.inputs):
            self._build(spec, workers)
