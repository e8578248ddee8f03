"""Whether a report's inputs have changed since they were read.

It compares sizes and times, because the system's notifications miss what happens before they are asked for,
in a folder that is made again, and on a network drive.
"""

from __future__ import annotations

import contextlib
import glob
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from reportgen.render.formats import output_names

PAUSE = 0.3  # seconds between looks
Stamps = dict[Path, tuple[int, int, int]]


class Inputs:
    """Files, folders and patterns, each as it was when it was added."""

    def __init__(self) -> None:
        self._read: dict[Path, Stamps] = {}
        self._last_seen: dict[Path, Stamps] = {}

    def add(self, paths: Iterable[Path]) -> None:
        """Before they are read, so that a save during the build counts as a change."""
        self._read |= {path: _stamps(path) for path in paths}

    def as_read(self, paths: Iterable[Path]) -> list[Stamps]:
        return [self._read[path] for path in paths]

    def changed(self) -> bool:
        """And then held still between two looks, as a file that is half written does not."""
        before, self._last_seen = self._last_seen, {path: _stamps(path) for path in self._read}
        return self._last_seen != self._read and self._last_seen == before


def changes(inputs: dict[Path, Inputs]) -> Iterator[Path]:
    """For ever, each spec whose inputs have changed. The caller then gives it new ones."""
    while True:
        time.sleep(PAUSE)
        yield from [spec for spec, own in inputs.items() if own.changed()]


def _stamps(path: Path) -> Stamps:
    stamps = {}
    for file in _files(path):
        with contextlib.suppress(OSError):  # an editor may save by deleting and renaming
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    root = next((folder for folder in (path, *path.parents) if folder.is_dir()), path)
    pattern = "**" if root == path else str(path.relative_to(root))
    # Path.glob would go into hidden folders too, such as .git and .venv.
    found = (root / name for name in glob.iglob(pattern, root_dir=root, recursive=True))  # noqa: PTH207
    # The output folder may lie within, and a build must not set off the next.
    outputs = output_names()
    return [file for file in found if file.name not in outputs and file.is_file()]
