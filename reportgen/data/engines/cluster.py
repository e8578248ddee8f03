"""The Dask engine: each part is read where its task runs, and only small summaries come back."""

from __future__ import annotations

import logging
import os
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from reportgen.data.engines.source import Source
from reportgen.data.parts import Part
from reportgen.data.plan import Plan
from reportgen.data.request import request_for
from reportgen.data.rows import Rows
from reportgen.data.selection import select
from reportgen.errors import ReportgenError, located, missing_extra
from reportgen.progress import Progress
from reportgen.spec import Spec
from reportgen.tables import memory_limit
from reportgen.tables import parts as files

try:
    import psutil
    from distributed import Client, KilledWorker, LocalCluster
except ImportError:
    raise missing_extra("engine: dask", "dask") from None

T = TypeVar("T")
CONNECT_SECONDS = 10
WORKER_SECONDS = 120
WORKER_BYTES = 1_500_000_000  # the least in which a part is comfortable


@contextmanager
def open_on_cluster(spec: Spec, progress: Progress) -> Iterator[Source]:
    request = request_for(spec)
    # Workers have their own working folder.
    request = replace(request, path=request.path and request.path.absolute())
    pieces = files.list_parts(request)
    progress("Starting Dask")
    with _connect(spec, len(pieces)) as client:
        runner = Runner(client, pieces, progress)
        layout, pieces = files.settle(
            list(runner.run("Reading the column types", partial(_survey, request))), request
        )
        runner = replace(runner, pieces=pieces)
        name = request.path.name if request.path else ""
        yield Source(
            name=name,
            sha256=None,
            headers=layout.headers,
            notes=layout.notes,
            set_aside=layout.set_aside,
            conventions=layout.conventions,
            parts=lambda plan: ClusterParts(runner, layout, plan),
        )


@contextmanager
def _connect(spec: Spec, parts: int) -> Iterator[Client]:
    with ExitStack() as stack:
        if isinstance(spec.engine, str):
            address = stack.enter_context(_local_cluster(parts))
        else:
            address = spec.engine.dask
        try:
            client = stack.enter_context(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise ReportgenError(
                f"{spec.origin.place('engine')}: found no Dask scheduler with a worker "
                f"at {address} ({error}). "
                "Check the address, and that both are running."
            ) from None
        yield client


@contextmanager
def _local_cluster(parts: int) -> Iterator[str]:
    """Workers start as commands: multiprocessing would rerun a script that has no main guard."""
    budget = memory_limit() * 0.8
    count = max(1, min(os.cpu_count() or 1, parts, int(budget // WORKER_BYTES)))
    loopback: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=0, silence_logs=logging.CRITICAL, scheduler_kwargs={"dashboard": False}, **loopback
        ) as cluster,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        options = loopback | {"nworkers": count, "nthreads": 1, "memory_limit": int(budget / count)}
        options |= {"local_directory": scratch, "death_timeout": 30}
        command = [
            sys.executable,
            "-P",
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--no-dashboard",
        ]
        command += [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        nanny = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            yield cluster.scheduler_address
        finally:  # they hold nothing of value, and a polite stop takes seconds
            with suppress(psutil.NoSuchProcess):
                for process in (nanny, *nanny.children(recursive=True)):
                    process.kill()
            nanny.wait()


@dataclass(frozen=True)
class Runner:
    client: Client
    pieces: Sequence[files.FilePart]
    progress: Progress

    def run(self, step: str, task: Callable[[int, files.FilePart], T]) -> Iterator[T]:
        """Results come in order, so that sums do not depend on timing. Dask reruns a dead worker's tasks."""
        ahead = 3 * max(sum(self.client.nthreads().values()), 2)
        waiting = enumerate(self.pieces)
        running: deque[Any] = deque()
        for done, piece in enumerate(self.pieces):
            self.progress(f"{step}: part {done + 1:,} of {len(self.pieces):,}")
            while len(running) < ahead and (following := next(waiting, None)):
                running.append(self.client.submit(_Call(task, *following), pure=False))
            try:
                result = running.popleft().result()
            except KilledWorker:
                raise ReportgenError(
                    f"{piece.file}: every worker that read it died. Give each more memory."
                ) from None
            except CancelledError:
                raise ReportgenError(
                    "The Dask scheduler went away during the work. Restart it, and build again."
                ) from None
            if isinstance(result, ReportgenError):
                raise result
            yield result


@dataclass(frozen=True)
class _Call:
    """Opaque to Dask, which would otherwise look through the task's tuples for its own keys."""

    task: Callable[[int, files.FilePart], Any]
    index: int
    piece: files.FilePart

    def __call__(self) -> Any:
        try:
            return self.task(self.index, self.piece)
        except ReportgenError as error:  # the user's fault: returned, so that no worker logs a traceback
            return error


@dataclass(frozen=True)
class ClusterParts:
    runner: Runner
    layout: files.Layout
    plan: Plan

    def map(self, step: str, task: Callable[[Part], T], columns: Collection[str] | None = ()) -> Iterator[T]:
        read = None
        if columns is not None:
            needed = self.plan.named | self.plan.sources(columns)
            read = [column for column in self.layout.headers if column in needed]
        return self.runner.run(step, partial(_on_part, task, self.layout, self.plan, read))


def _survey(request: files.Request, index: int, piece: files.FilePart) -> files.Evidence:
    return files.survey_part(piece, request)


def _on_part(
    task: Callable[[Part], T],
    layout: files.Layout,
    plan: Plan,
    columns: list[str] | None,
    index: int,
    piece: files.FilePart,
) -> T:
    table = files.read_part(piece, layout, columns)
    with located(f"{piece.file}, rows {table.rows.min(initial=1):,} to {table.rows.max(initial=0):,}"):
        return task(replace(select(Rows(table.columns, table.rows), plan), index=index, file=piece.file))
