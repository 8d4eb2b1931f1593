"""A scene names its algorithms, but only this layer sees both the scene and their table."""

from clustering.data.scene import Scene, Settings
from clustering.methods.solvers import SOLVERS
from clustering.methods.table import ALGORITHMS, title


def checked(scene: Scene) -> Scene:
    """The scene, if all that it names exists."""
    settings = scene.settings
    unknown = ({settings.left, settings.right} - set(ALGORITHMS)) | (
        {settings.solver} - set(SOLVERS)
    )
    if unknown:
        raise ValueError(f"the scene asks for an unknown algorithm, {unknown.pop()!r:.40}")
    return scene


def label(name: str, settings: Settings) -> str:
    """An algorithm's name in words."""
    words = title(name, settings.solver, settings.ell)
    return (
        f"{words}, best of {settings.n_init}" if name == "kmeans" and settings.n_init > 1 else words
    )
