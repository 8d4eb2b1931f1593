"""Where the browsers are. `run.py` asks before anything is installed."""

import os
import shutil

_NAMES = ("chromium", "chromium-browser", "google-chrome")


def find_chromium() -> "str | None":
    """The program that KSTABLE_CHROMIUM names, or one on the PATH."""
    return os.environ.get("KSTABLE_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def find_firefox() -> "str | None":
    """The program that KSTABLE_FIREFOX names, or one on the PATH."""
    named = os.environ.get("KSTABLE_FIREFOX")
    return named or shutil.which("firefox-esr") or shutil.which("firefox")
