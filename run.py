"""Set kstable up in .venv, beside this file, and run it. It needs only Python 3.15 or later.

python run.py [FILE] [options]         open the app
python run.py inspect FILE [options]   inspect a file in the terminal
python run.py test [pytest options]    run the tests, in a real browser too
python run.py lint                     check style, types and imports; this needs Node.js 26
python run.py benchmark [options]      measure, beside the peers
"""

# An older Python must get as far as saying which version is needed: use no newer syntax here.
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from scripts.chromium import find_chromium, find_firefox

NEEDED = (3, 15)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def call(*command: str, cwd: "Path | None" = ROOT) -> None:
    """Run a command, and stop if it fails."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    code = subprocess.call(command, cwd=cwd, env=os.environ | {"PYTHONPATH": path})
    if code:
        sys.exit(code)


def venv_is_usable() -> bool:
    """Whether .venv is whole, and was made by this version of Python."""
    config = VENV / "pyvenv.cfg"
    if not (config.exists() and shutil.which("pip", path=BIN) and shutil.which("python", path=BIN)):
        return False
    version = f"version = {sys.version_info.major}.{sys.version_info.minor}."
    return any(line.startswith(version) for line in config.read_text("utf-8").splitlines())


def once(name: str, folder: Path, *command: str) -> None:
    """Install what a file lists into a folder, unless that is done: a restart must work offline."""
    wanted, done = (ROOT / name).read_bytes(), folder / f"installed-{name.replace('/', '-')}"
    if not done.exists() or done.read_bytes() != wanted:
        print(f"Installing {name}…", file=sys.stderr)
        call(*command)
        done.write_bytes(wanted)


def install(name: str) -> None:
    """Install a file of requirements into .venv, which is made anew if it cannot be used."""
    if not venv_is_usable():
        print("Making .venv…", file=sys.stderr)
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    once(
        name, VENV, PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", name
    )


def install_browser() -> None:
    """Use the machine's Chromium and Firefox; else Debian's, if we may install them.

    Failing that, Chromium is Playwright's, and the tests in Firefox are skipped.
    """
    found = {"chromium": find_chromium(), "firefox-esr": find_firefox()}
    missing = [package for package, program in found.items() if not program]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        print(f"Installing {' and '.join(missing)}…", file=sys.stderr)
        # One at a time: a system that lacks one package can still have the other.
        installs = [["install", "-y", "--no-install-recommends", package] for package in missing]
        for words in [["update"], *installs]:
            subprocess.call(["apt-get", "-qq", *words], stdout=subprocess.DEVNULL)
    if not find_chromium():
        call(PYTHON, "-m", "playwright", "install", "chromium")


def lint() -> None:
    """Check the Python, and then the board's JavaScript."""
    for tool, *words in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]):
        call(str(BIN / tool), *words)
    call(str(BIN / "lint-imports"))
    npm = shutil.which("npm")
    if not npm:
        sys.exit("Checking the JavaScript needs Node.js 26 or later, and npm is not on the PATH.")
    once("package-lock.json", ROOT / "node_modules", npm, "ci", "--no-audit", "--no-fund")
    call(npm, "run", "--silent", "lint")


def main(arguments: "list[str]") -> None:
    """Do what the arguments ask."""
    task, *options = arguments or [""]
    install("requirements.txt")
    if task in ("test", "lint", "benchmark"):
        install("requirements-dev.txt")
    if task == "test":
        install_browser()
        call(PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *options)
    elif task == "lint":
        lint()
    elif task == "benchmark":
        install("benchmarks/requirements.txt")
        install_browser()
        call(PYTHON, "-m", "benchmarks", *options, cwd=None)
    else:
        call(PYTHON, "-m", "clustering", *arguments, cwd=None)


if __name__ == "__main__":
    if sys.version_info < NEEDED:
        needed, found = ".".join(map(str, NEEDED)), sys.version.split()[0]
        sys.exit(f"kstable needs Python {needed} or later, and this is Python {found}.")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
