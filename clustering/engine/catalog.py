"""The methods that a scene can name: the table's, and files named on the command line.

A scene's name for a method is only ever looked up here. It is never a path, and never runs code.
"""

from dataclasses import dataclass
from pathlib import Path

from clustering import limits
from clustering.core import Problem, Solution
from clustering.data.scene import Scene
from clustering.methods.interface import Method
from clustering.methods.table import METHODS, SOLVERS, resolve
from clustering.methods.transform import OnCoreset
lazy from clustering.methods.method_file import MethodFile

_files: dict[str, tuple[Path, str, float]] = {}  # by name: the path, the function, the time limit


@dataclass(frozen=True)
class _Absent(Method):
    name: str
    cause: str

    about = "The scene names this method, but it cannot be run."
    options = ()

    def title(self, ell: float) -> str:
        return self.name if len(self.name) < 40 else f"{self.name[:38]}…"

    def solve(self, problem: Problem, state: None) -> Solution:
        raise ValueError(f"the method {self.title(2)} {self.cause}")


def load(given: str, seconds: float = limits.METHOD_SECONDS) -> str:
    """Offer a method from the command line: NAME, FILE.py or FILE.py:NAME. Returns its name."""
    if given in METHODS:
        return given
    file, _, wanted = given.rpartition(".py:") if ".py:" in given else (given, "", "")
    path = Path(file + ".py" * (file != given)).expanduser().absolute()
    if not path.is_file():
        raise ValueError(f"{given} is neither a file nor one of the methods {', '.join(names())}")
    name = path.name + f":{wanted}" * bool(wanted)
    if name in METHODS or _files.setdefault(name, (path, wanted, seconds))[0] != path:
        raise ValueError(f"two methods are called {name}; rename one of the files")
    return name


def own() -> list[str]:
    """The names of the user's own methods."""
    return list(_files)


def names(streaming: bool = False) -> list[str]:
    """The methods on offer, with the user's own first."""
    return own() + [name for name, each in METHODS.items() if streaming or not each.streams_only]


def method(scene: Scene, name: str) -> Method:
    """A method with the scene's settings. The exact search shrinks a coreset to what it takes."""
    if name in _files:
        path, wanted, seconds = _files[name]
        try:
            return MethodFile(path, wanted, path.read_bytes(), seconds)
        except OSError as error:
            return _Absent(name, f"cannot be read: {error.strerror}")
    if name not in METHODS:
        return _Absent(name, "is not loaded. Start kstable with --method and its file")
    given = scene.settings
    size = min(given.size, limits.EXACT_ROWS) if given.solver == "exact" else given.size
    return resolve(name, solver=given.solver, size=size, eps=given.eps, n_init=given.n_init)


def coreset(scene: Scene, solver: str = "descent") -> OnCoreset:
    """The coreset of the scene's own size and jitter, whatever its solver is."""
    return OnCoreset(SOLVERS[solver], scene.settings.size, scene.settings.eps)


def shown(scene: Scene) -> tuple[Method, Method]:
    """The methods of the left board and the right."""
    return method(scene, scene.settings.left), method(scene, scene.settings.right)


def checked(scene: Scene) -> Scene:
    """The scene, if its solver exists."""
    if scene.settings.solver not in SOLVERS:
        raise ValueError(f"the scene asks for an unknown solver, {scene.settings.solver!r:.40}")
    return scene
