"""How to install Pango, which WeasyPrint needs and pip cannot supply."""

from __future__ import annotations

import contextlib
import platform
import sys

_LINUX = {
    "fedora": "dnf install -y pango",
    "suse": "zypper install -y pango-tools",
    "arch": "pacman -S --noconfirm pango",
    "alpine": "apk add pango",
}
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
