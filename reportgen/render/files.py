"""Replace and delete a set of files: all of them, or none."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

from reportgen.errors import ReportgenError


def replace_files(files: Mapping[Path, bytes], delete: Collection[Path] = ()) -> None:
    """Each is first written beside its place. It takes the permissions of the file that it replaces."""
    new = {path: _beside(path, "new") for path in files}
    old = {path: _beside(path, "old") for path in (*files, *delete)}
    path = Path()
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with new[path].open("wb") as file:
                _copy_permissions(path, new[path])  # while it is still empty
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # a full disk shows now, not after the old report is gone
        _swap(new, old)
    except OSError as error:
        raise ReportgenError(
            f"Cannot write in {path.parent}: {error.strerror}. Any earlier report is untouched. "
            "Close it if it is open, free some space, or choose another folder with --out."
        ) from None
    finally:
        _remove(new.values())
    _remove(old.values())


def _copy_permissions(old: Path, new: Path) -> None:
    if not old.exists():
        return
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # only a member of the group may give it a file
            os.chown(new, -1, old.stat().st_gid)
    with contextlib.suppress(OSError):  # some file systems have no modes
        shutil.copymode(old, new)


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{role}")


def _swap(new: Mapping[Path, Path], old: Mapping[Path, Path]) -> None:
    try:
        for path, kept in old.items():
            if path.exists():
                path.replace(kept)
            if path in new:
                new[path].replace(path)
    except BaseException:  # Ctrl-C too
        for path, kept in old.items():
            if kept.exists():
                kept.replace(path)
            elif path in new and not new[path].exists():
                path.unlink()
        raise


def _remove(paths: Collection[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            path.unlink()


def no_temporary_files(error: OSError) -> ReportgenError:
    return ReportgenError(
        f"Cannot write the temporary files that drawing the report needs: {error.strerror}. Any earlier "
        "report is untouched. Free some space, or set TMPDIR to a folder that has some."
    )
