import errno
import os
from pathlib import Path

import pytest

from reportgen import ReportgenError
from reportgen.render.files import replace_files

OLD = {"report.html": b"old", "groups/01-a/report.html": b"old", "results.json": b"old"}
NEW = {"report.html": b"new", "report.pdf": b"new", "groups/01-b/report.html": b"new", "results.json": b"new"}


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def folder(tmp_path):
    replace_files(tmp_path, OLD.items())
    return tmp_path


def test_the_report_is_replaced_and_other_files_stay(folder):
    (folder / "mine.txt").write_bytes(b"mine")
    replace_files(folder, NEW.items())
    assert contents(folder) == NEW | {"mine.txt": b"mine"}


def test_a_users_file_among_the_groups_is_never_deleted(folder):
    (folder / "groups" / "mine.txt").write_bytes(b"mine")
    with pytest.raises(ReportgenError, match=r"mine\.txt"):
        replace_files(folder, NEW.items())
    assert contents(folder) == OLD | {"groups/mine.txt": b"mine"}


def test_a_full_disk(folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ReportgenError, match="No space left"):
        replace_files(folder, NEW.items())
    assert contents(folder) == OLD


@pytest.mark.parametrize("step", range(7))
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), PermissionError(errno.EACCES, "In use")])
def test_an_interruption_at_any_step_of_the_swap(folder, monkeypatch, step, fault):
    steps, real = iter(range(99)), Path.replace

    def replace(source, target):
        if next(steps) == step:
            raise fault
        return real(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises((KeyboardInterrupt, ReportgenError)):
        replace_files(folder, NEW.items())
    assert contents(folder) == OLD


def test_a_folder_that_cannot_be_made(folder):
    with pytest.raises(ReportgenError, match="--out"):
        replace_files(folder / "report.html" / "inside", NEW.items())
