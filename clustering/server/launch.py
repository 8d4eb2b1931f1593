"""`kstable [FILE] [Streamlit options]`: start the app from any directory."""

import sys
from pathlib import Path

lazy from streamlit.web.cli import main

from clustering import limits
from clustering.data.scene import Settings
from clustering.engine import opening


def launch(arguments: list[str]) -> int:
    """Run the server until it is stopped, and return the exit code."""
    options = list(arguments)
    for index, argument in enumerate(arguments):
        # Every Streamlit option takes a value, so FILE is the one word that follows no option.
        before = arguments[index - 1] if index else ""
        if not argument.startswith("-") and (not before.startswith("-") or "=" in before):
            try:
                with (path := Path(options.pop(index))).open("rb") as file:
                    content = file.read(limits.FILE_BYTES + 1)
                opening.given = opening.scene_in(path.name, content, Settings())
            except (ValueError, OSError) as error:
                cause = f"{argument}: {error.strerror}" if isinstance(error, OSError) else error
                print(f"kstable: {cause}", file=sys.stderr)
                return 1
            break
    package = Path(__file__).parents[1]
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    main(["run", str(home / "app.py"), *options], prog_name="kstable")
    return 0
