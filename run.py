"""Set kstable up in .venv, beside this file, and run it. It needs only Python 3.11 or later.

python run.py [FILE] [Streamlit options]   open the app
python run.py inspect FILE [options]       inspect a file in the terminal
python run.py test [pytest options]        run the tests, in a real browser too
python run.py lint                         check style, types and the direction of imports
python run.py benchmark [options]          measure, beside the peers
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from scripts.chromium import find_chromium

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def call(*command: str, cwd: Path | None = ROOT) -> None:
    """Run a command, and stop if it fails."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    if code := subprocess.call(command, cwd=cwd, env=os.environ | {"PYTHONPATH": path}):
        sys.exit(code)


def install(*names: str) -> None:
    """Install requirement files, unless that is done: a second start must work offline."""
    if not shutil.which("pip", path=BIN):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    for name in names:
        wanted, done = (ROOT / name).read_bytes(), VENV / f"installed-{Path(name).name}"
        if not done.exists() or done.read_bytes() != wanted:
            print(f"Installing {name}…", file=sys.stderr)
            call(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", name)
            done.write_bytes(wanted)


def install_browser() -> None:
    """Use the machine's Chromium; else Debian's, if we may install it; else Playwright's."""
    if not find_chromium() and shutil.which("apt-get") and os.geteuid() == 0:
        print("Installing Chromium…", file=sys.stderr)
        for words in (["update"], ["install", "-y", "--no-install-recommends", "chromium"]):
            subprocess.call(["apt-get", "-qq", *words], stdout=subprocess.DEVNULL)
    if not find_chromium():
        call(PYTHON, "-m", "playwright", "install", "chromium")


def main(arguments: list[str]) -> None:
    """Do what the arguments ask."""
    task, *options = arguments or [""]
    install("requirements.txt", *["requirements-dev.txt"] * (task in ("test", "lint", "benchmark")))
    if task == "test":
        install_browser()
        call(PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *options)
    elif task == "lint":
        for tool, *words in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]):
            call(str(BIN / tool), *words)
        call(str(BIN / "lint-imports"))
    elif task == "benchmark":
        install("benchmarks/requirements.txt")
        install_browser()
        call(PYTHON, "-m", "benchmarks", *options, cwd=None)
    else:
        call(PYTHON, "-m", "clustering", *arguments, cwd=None)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("kstable needs Python 3.11 or later.")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
