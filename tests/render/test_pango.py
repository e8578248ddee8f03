"""Stand-ins for the systems on which Pango is not where a library is usually sought."""

import os
import subprocess
import sys
from ctypes.macholib.dyld import dyld_find

import pytest

from reportgen.render import pango


@pytest.mark.parametrize("already", [None, "/my/own"])
def test_homebrews_pango_is_found_on_a_mac(tmp_path, monkeypatch, already):
    (library := tmp_path / "lib" / "libpango-1.0.dylib").parent.mkdir()
    library.touch()
    settings = {"HOMEBREW_PREFIX": str(tmp_path)} | (
        {"DYLD_FALLBACK_LIBRARY_PATH": already} if already else {}
    )
    monkeypatch.setattr(os, "environ", settings)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(ValueError, match="could not be found"):
        dyld_find(library.name)  # the search that ctypes makes on a Mac
    pango.look_in_homebrew()
    assert dyld_find(library.name) == str(library)
    assert (already or "/usr/local/lib") in settings["DYLD_FALLBACK_LIBRARY_PATH"].split(":")


def test_weasyprint_searches_the_folder_that_windows_users_are_told_to_install_into(monkeypatch):
    code = "import os; os.add_dll_directory = print; import weasyprint"
    searched = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    monkeypatch.setattr(sys, "platform", "win32")
    assert "UCRT64" in pango.install_line()
    assert r"C:\msys64\ucrt64\bin" in searched
