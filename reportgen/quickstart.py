"""Set up a fresh clone with nothing but Python, then build the example or run the tests.

python3 -m reportgen.quickstart example
python3 -m reportgen.quickstart test [pytest's options]
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from reportgen.render.pango import install_line, look_in_homebrew

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TASKS = {
    "example": (".", ["reportgen", "build", "specs/bathroom.yaml"]),
    "test": (".[dev]", ["pytest", "--numprocesses=auto", "--maxprocesses=4"]),
}


def run(*command: str | Path, quiet: bool = False) -> int:
    return subprocess.run(command, cwd=ROOT, capture_output=quiet, check=False).returncode


def install_system_package(line: str) -> None:
    command = line.split()
    if command[0] == "sudo" and os.geteuid() == 0:
        command = command[1:]
    if sys.platform == "win32" or not shutil.which(command[0]):
        print(f"A system package is missing. To install it: {line}")
        return
    print(f"Running: {' '.join(command)}", flush=True)
    if "apt-get" in command:
        run(*command[: command.index("apt-get") + 1], "update")
    run(*command)


def install(what: str) -> None:
    """Once for each version of pyproject.toml."""
    stamp, wanted = VENV / f"installed{what}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing reportgen into {VENV.name}, which takes a minute or two the first time.", flush=True)
    if not importlib.util.find_spec("ensurepip") and shutil.which("apt-get"):  # Debian ships it apart
        install_system_package(f"sudo apt-get install -y python3.{sys.version_info.minor}-venv")
    if run(sys.executable, "-m", "venv", VENV) or run(PYTHON, "-m", "pip", "install", "--quiet", "-e", what):
        sys.exit("The installation failed; the reason is above.")
    stamp.write_bytes(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("reportgen needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    what, command = TASKS[sys.argv[1]]
    install(what)
    look_in_homebrew()
    if run(PYTHON, "-c", "import weasyprint", quiet=True):
        install_system_package(install_line())
    return run(PYTHON, "-m", *command, *sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
