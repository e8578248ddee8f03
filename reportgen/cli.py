"""The command line. Everything heavy is imported late, so that help and spec errors come at once."""

from __future__ import annotations

import codecs
import errno
import gc
import io
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from reportgen.commands.terminal import FAULT, report_error
from reportgen.errors import ReportgenError
from reportgen.render.formats import FORMATS
from reportgen.runtime import few_collections
from reportgen.version import __version__

FILE = click.Path(path_type=Path)
_ASCII = dict(zip("−–×²“”’●○◆▲■", '--x2""\'*o+!#', strict=True))


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ReportgenError as error:
            report_error(error)
            ctx.exit(FAULT)
        except KeyboardInterrupt:
            click.echo("Stopped. Any earlier report is untouched.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="reportgen")
def commands() -> None:
    """Turn a YAML spec into a regression report. New here? Try: reportgen init YOUR_DATA.csv"""


@commands.command()
@click.argument("specs", nargs=-1, required=True, type=FILE, metavar="SPEC...")
@click.option("--out", type=FILE, metavar="DIR", help="Where to write; by default output/<spec name>/.")
@click.option("--data", type=FILE, metavar="FILE", help="Use this data in place of the spec's own.")
@click.option(
    "--format", "formats", default="html,pdf", show_default=True, help=f"Any of {', '.join(FORMATS)}."
)
@click.option("--against", type=FILE, metavar="FILE", help="Say what has changed since this results.json.")
@click.option("--watch", is_flag=True, help="Build again whenever the spec or its data is saved.")
@click.option("--open", "show", is_flag=True, help="Open the report when it is built.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if any check warns, and name it.")
def build(
    specs: tuple[Path, ...],
    out: Path | None,
    data: Path | None,
    formats: str,
    against: Path | None,
    watch: bool,
    show: bool,
    strict: bool,
) -> None:
    """Write the report and results.json for each SPEC."""
    from reportgen.api import load
    from reportgen.commands.build import Builder

    if against and len(specs) > 1:
        raise ReportgenError("--against names one earlier build, so it goes with one spec. Build them apart.")
    builder = Builder(
        specs=specs,
        out=out,
        data=data,
        formats=[name.strip().lower() for name in formats.split(",")],
        strict=strict,
        watch=watch,
        earlier=load(against) if against else None,
    )
    sys.exit(builder.run(show))


@commands.command()
@click.argument("data", type=FILE)
@click.option("--outcome", metavar="COLUMN", help="The column to explain; by default a guess.")
@click.option("--focus", metavar="COLUMN", help="The column that the question is about.")
@click.option("--out", type=FILE, metavar="SPEC", help="Where to write; by default <data name>.yaml here.")
def init(data: Path, outcome: str | None, focus: str | None, out: Path | None) -> None:
    """Write a commented spec for DATA that builds as it stands. At a terminal, it asks two questions."""
    from reportgen.commands.init import write_starter

    path = write_starter(data, outcome, out, focus, asks=bool(sys.stdin and sys.stdin.isatty()))
    click.echo(f"Wrote {path}. Read it over, then run: reportgen build {path}")


@commands.command()
@click.argument("spec", type=FILE)
@click.argument("new_data", type=FILE)
@click.option("--data", type=FILE, metavar="FILE", help="Fit on this data in place of the spec's own.")
@click.option("--out", type=FILE, metavar="FILE", help="Write to this CSV file, not the terminal.")
def predict(spec: Path, new_data: Path, data: Path | None, out: Path | None) -> None:
    """Print the rows of NEW_DATA as CSV, each with a prediction and its range."""
    from reportgen.commands.predict import write_predictions

    sys.exit(write_predictions(spec, new_data, data, out))


@commands.command()
def schema() -> None:
    """Print the JSON Schema of a spec, for editors."""
    from reportgen.spec.loading import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    """For a console that lacks a sign. A minus that became '?' would turn a loss into a gain."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_ASCII.get(sign, "?") for sign in lacking), error.end


@contextmanager
def _full_disk_explained() -> Iterator[None]:
    """For standard output. Whatever writes a file has its own message."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE):
            raise
        # Python would otherwise try the same write again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno != errno.EPIPE:  # a reader such as `head` has had enough, which is no news
            advice = "Free some space, or send it elsewhere."
            report_error(ReportgenError(f"Cannot write the command's output: {error.strerror}. {advice}"))
        sys.exit(FAULT)


@few_collections()
def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # so that idle threads are never even started
    codecs.register_error("reportgen", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="reportgen")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, as after Ctrl-C
    try:
        with _full_disk_explained():
            commands(prog_name="reportgen")
    finally:
        gc.freeze()  # spares Python a last sweep of every object on the way out
