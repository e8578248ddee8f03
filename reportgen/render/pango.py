"""How to install and find Pango, which WeasyPrint needs and pip cannot supply."""

from __future__ import annotations

import contextlib
import os
import platform
import sys

_LINUX = {
    "fedora": "dnf install -y pango",
    "suse": "zypper install -y pango-tools",
    "arch": "pacman -S --noconfirm pango",
    "alpine": "apk add pango",
}
_FALLBACK = "DYLD_FALLBACK_LIBRARY_PATH"
_DEBIAN = "apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"


def install_line() -> str:
    if sys.platform == "darwin":
        return "brew install pango"
    if sys.platform == "win32":
        return "install MSYS2, and in its UCRT64 shell run: pacman -S mingw-w64-ucrt-x86_64-pango"
    family = ""
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        family = f"{release['ID']} {release.get('ID_LIKE', '')}"
    return "sudo " + next((line for name, line in _LINUX.items() if name in family), _DEBIAN)


def look_in_homebrew() -> None:
    """On Apple Silicon, Homebrew's libraries lie outside the folders that macOS searches.

    The system's loader has read the variable already, but WeasyPrint falls back on ctypes, which has not.
    """
    if sys.platform != "darwin":
        return
    from ctypes.macholib.dyld import DEFAULT_LIBRARY_FALLBACK  # type: ignore[attr-defined]

    # Once the variable is set, the default folders are searched only if it names them.
    searched = os.environ.get(_FALLBACK, ":".join(DEFAULT_LIBRARY_FALLBACK)).split(":")
    homebrew = f"{os.environ.get('HOMEBREW_PREFIX', '/opt/homebrew')}/lib"
    os.environ[_FALLBACK] = ":".join(dict.fromkeys([*searched, homebrew]))
