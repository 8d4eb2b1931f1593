"""`kstable [FILE] [--method FILE.py] [Streamlit options]`: start the app from any directory."""

import argparse
import sys
from pathlib import Path

lazy from streamlit.web.cli import main

from clustering import limits
from clustering.core import checks
from clustering.data import storage
from clustering.data.scene import Settings
from clustering.engine import catalog, opening


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[str], list[str]]:
    """Our own options, the files, and Streamlit's options."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--method", action="append", default=[])
    parser.add_argument("--time-limit", type=float, default=limits.METHOD_SECONDS)
    own, rest = parser.parse_known_args(arguments)
    files, options = list[str](), list[str]()
    for before, word in zip(["", *rest], rest, strict=False):
        # Every Streamlit option takes a value, so a file is a word that follows no option.
        is_value = before.startswith("-") and "=" not in before
        (options if word.startswith("-") or is_value else files).append(word)
    return own, files, options


def prepare(arguments: list[str]) -> list[str]:
    """Set the methods and the scene that visitors start on. Returns Streamlit's options."""
    own, files, options = _parse(arguments)
    seconds = checks.real("--time-limit", own.time_limit, 0.1)
    methods = [catalog.load(given, seconds) for given in own.method]
    if len(files) > 1:
        raise ValueError(f"give one file to open, not {' and '.join(files)}")
    scene = opening.example()
    for path in map(Path, files):
        with path.open("rb") as file:
            scene = opening.scene_in(path.name, file.read(limits.FILE_BYTES + 1), Settings())
    saved = any(name.lower().endswith(storage.SUFFIX) for name in files)
    if methods and not (saved and {scene.settings.left, scene.settings.right} & set(methods)):
        scene = scene.with_settings(right=methods[0])
    opening.given = scene if files or methods else None
    return options


def launch(arguments: list[str]) -> int:
    """Run the server until it is stopped, and return the exit code."""
    try:
        options = prepare(arguments)
    except (ValueError, OSError, argparse.ArgumentError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
        print(f"kstable: {cause}", file=sys.stderr)
        return 1
    package = Path(__file__).parents[1]
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    main(["run", str(home / "app.py"), *options], prog_name="kstable")
    return 0
