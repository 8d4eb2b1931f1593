"""The methods that a scene can name."""

from dataclasses import asdict

from clustering import limits
from clustering.data.scene import Scene
from clustering.methods.interface import Method
from clustering.methods.table import METHODS, SOLVERS, resolve
from clustering.methods.transform import OnCoreset


def checked(scene: Scene) -> Scene:
    """The scene, if its solver exists."""
    if scene.settings.solver not in SOLVERS:
        raise ValueError(f"the scene asks for an unknown solver, {scene.settings.solver!r:.40}")
    return scene


def names(streaming: bool = False) -> list[str]:
    """The methods on offer."""
    return [name for name, each in METHODS.items() if streaming or not each.streams_only]


def method(scene: Scene, name: str) -> Method:
    """A method with the scene's settings. The exact search shrinks a coreset to what it takes."""
    settings = asdict(scene.settings)
    if settings["solver"] == "exact":
        settings["size"] = min(settings["size"], limits.EXACT_ROWS)
    return resolve(name, **settings)


def coreset(scene: Scene, solver: str = "descent") -> OnCoreset:
    """The coreset of the scene's own size and jitter, whatever its solver is."""
    return OnCoreset(SOLVERS[solver], scene.settings.size, scene.settings.eps)


def shown(scene: Scene) -> tuple[Method, Method]:
    """The methods of the left board and the right."""
    return method(scene, scene.settings.left), method(scene, scene.settings.right)
