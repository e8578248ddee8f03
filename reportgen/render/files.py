"""Put a set of files in a folder: all of them, or none."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from reportgen.errors import ReportgenError


def replace_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> list[Path]:
    """Each name is relative to the folder. A name's first part, file or folder, is replaced whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=".building-", dir=folder, ignore_cleanup_errors=True
        ) as temporary:
            new, old = Path(temporary, "new"), Path(temporary, "old")
            old.mkdir()
            entries: dict[str, None] = {}
            for name, content in files:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                with (new / name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())  # a full disk shows now, not after the old report is gone
                entries[Path(name).parts[0]] = None
            _swap(list(entries), new, folder, old)
    except OSError as error:
        raise ReportgenError(
            f"Cannot write the report in {folder}: {error.strerror}. Any earlier report is untouched. "
            "Close it if it is open, free some space, or choose another folder with --out."
        ) from None
    return [folder / entry for entry in entries]


def _swap(entries: list[str], new: Path, folder: Path, old: Path) -> None:
    try:
        for entry in entries:
            if (folder / entry).is_dir():
                _refuse_if_not_ours(folder / entry)
            if (folder / entry).exists():
                (folder / entry).replace(old / entry)
            (new / entry).replace(folder / entry)
    except BaseException:  # Ctrl-C too
        for entry in entries:
            if not (new / entry).exists():
                shutil.move(folder / entry, new / entry)
            if (old / entry).exists():
                (old / entry).replace(folder / entry)
        raise


def _refuse_if_not_ours(folder: Path) -> None:
    ours = {
        "results.json",
        "report.html",
        "report.pdf",
        "report.docx",
        "report.xlsx",
        "Thumbs.db",
        "desktop.ini",
    }
    for path in folder.rglob("*"):
        if path.is_file() and path.name not in ours and not path.name.startswith("."):
            raise ReportgenError(
                f"{folder} would be replaced, but holds your own {path.name}. Move that file elsewhere."
            )
