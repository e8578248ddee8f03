"""Rendering in other processes, which load its libraries while this one loads and runs the analysis.

They are plain subprocesses. multiprocessing would fork a threaded process, or else run the user's
script again if it has no main guard. loky does neither, but is a little slower to a finished PDF, and cannot
add workers while the first is still loading.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from reportgen.errors import ReportgenError
from reportgen.render.files import no_temporary_files

T = TypeVar("T")
MOST = 4


class Workers:
    def __init__(self) -> None:
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(min(MOST, os.cpu_count() or 1))
        # A worker is killed, so its libraries never delete their temporary files themselves.
        try:
            self._scratch = tempfile.TemporaryDirectory(prefix="reportgen-", ignore_cleanup_errors=True)
        except OSError as error:
            raise no_temporary_files(error) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._all:
            process.kill()
            process.wait()
        self._scratch.cleanup()

    def prepare(self, task: Callable[..., object], *args: Any) -> None:
        """Start a worker on a task whose result does not matter, unless one is running already."""
        if not self._all:
            self._idle.put(process := self._start())
            _send(process.stdin, (task, args, False))

    def map(self, task: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> Iterator[T]:
        return self._threads.map(lambda args: self._call(task, args), jobs)

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", __name__]
        settings = {
            "PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path))),
            "OPENBLAS_NUM_THREADS": "1",
            "TMPDIR": self._scratch.name,
        }
        self._all.append(
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | settings
            )
        )
        return self._all[-1]

    def _call(self, task: Callable[..., T], args: tuple[Any, ...]) -> T:
        try:
            process = self._idle.get_nowait()
        except queue.Empty:
            process = self._start()
        try:
            _send(process.stdin, (task, args, True))
            result, error = pickle.load(process.stdout)  # type: ignore[arg-type]
        except (EOFError, OSError):
            raise ReportgenError(
                "The process that draws the report stopped, perhaps for lack of memory."
            ) from None
        self._idle.put(process)
        if error:
            raise error
        return result


def _send(pipe: Any, message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not corrupt a reply
    gc.disable()
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            task, args, wanted = pickle.load(sys.stdin.buffer)
            try:
                reply: tuple[Any, Exception | None] = task(*args), None
            except ReportgenError as error:
                reply = None, error
            except Exception:
                reply = None, RuntimeError(traceback.format_exc())
            if wanted:
                _send(replies, reply)
                gc.collect()  # between jobs, when nobody waits
            else:
                gc.freeze()


if __name__ == "__main__":
    _serve()
