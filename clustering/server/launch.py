"""`kstable [FILE] [Streamlit options]`: start the app from any directory."""

import os
import sys
from functools import cache
from pathlib import Path

lazy from streamlit.web.cli import main

from clustering import limits
from clustering.data import storage
from clustering.data.dataset import from_bytes, from_source
from clustering.data.scene import Scene, Settings
from clustering.engine.names import checked

_VARIABLE = "KSTABLE_FILE"


@cache
def opening_scene() -> Scene:
    """What every visitor starts on. Only whoever starts the server can name a file."""
    if not (name := os.environ.get(_VARIABLE)):
        return Scene(from_source("airports"))
    path = Path(name)
    with path.open("rb") as file:
        return scene_in(path.name, file.read(limits.FILE_BYTES + 1), Settings())


def scene_in(name: str, content: bytes, settings: Settings) -> Scene:
    """A saved scene, or a new one on a file of data."""
    if name.lower().endswith(storage.SUFFIX):
        return checked(storage.from_file(content))
    return Scene(from_bytes(name, content), settings)


def launch(arguments: list[str]) -> int:
    """Run the server until it is stopped, and return the exit code."""
    options = list(arguments)
    for index, argument in enumerate(arguments):
        # Every Streamlit option takes a value, so FILE is the one word that follows no option.
        before = arguments[index - 1] if index else ""
        if not argument.startswith("-") and (not before.startswith("-") or "=" in before):
            os.environ[_VARIABLE] = options.pop(index)
            try:
                opening_scene()
            except (ValueError, OSError) as error:
                cause = f"{argument}: {error.strerror}" if isinstance(error, OSError) else error
                print(f"kstable: {cause}", file=sys.stderr)
                return 1
            break
    package = Path(__file__).parents[1]
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    main(["run", str(home / "app.py"), *options], prog_name="kstable")
    return 0
