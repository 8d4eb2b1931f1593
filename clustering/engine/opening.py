"""The scene that visitors start on. Only whoever starts the server can name a file."""

from functools import cache

from clustering.data import storage
from clustering.data.dataset import from_bytes, from_source
from clustering.data.scene import Scene, Settings
from clustering.engine.catalog import checked

given: Scene | None = None  # from the command line


@cache
def example() -> Scene:
    """The airports."""
    return Scene(from_source("airports"))


def opening_scene() -> Scene:
    """What every visitor starts on."""
    return given or example()


def scene_in(name: str, content: bytes, settings: Settings) -> Scene:
    """A saved scene, or a new one on a file of data."""
    if name.lower().endswith(storage.SUFFIX):
        return checked(storage.from_file(content))
    return Scene(from_bytes(name, content), settings)
