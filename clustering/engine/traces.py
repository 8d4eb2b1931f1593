"""A scene's rows as a stream, and each method's trace on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clustering.core import Ints, Problem, Progress, unwatched
from clustering.data.scene import Scene
from clustering.engine import catalog, results
from clustering.engine.cache import RESULTS
from clustering.measures.streams import arrival_order
from clustering.methods.interface import Method
from clustering.methods.online.replay import Trace, replay


def title(method: Method, ell: float) -> str:
    """A method's name on a stream."""
    return method.title(ell) + ", at every arrival" * (not method.streams)


def run(method: Method, stream: Problem, progress: Progress) -> Trace:
    """One method on a problem's rows in their order, up to its limit."""
    rows = stream.take(slice(method.stream_limit(stream)))
    options: dict[str, Any] = {"ell": rows.metric.ell, "seed": rows.seed, "keys": rows.keys}
    return replay(
        rows.points, rows.k, algorithm=method, progress=progress, keep_solutions=True, **options
    )


def arrivals(scene: Scene, order: str) -> Ints:
    """The rows of the scene's problem, in the order in which they arrive."""
    key = results.key(scene, "arrivals", order)
    return RESULTS.get(key, lambda: arrival_order(order, results.problem(scene)))


def stream(scene: Scene, order: str) -> Problem:
    """The scene's problem, with its rows in that order."""
    return results.problem(scene).take(arrivals(scene, order))


def trace(scene: Scene, order: str, method: Method, progress: Progress = unwatched) -> Trace:
    """The cached trace."""
    key = results.key(scene, "trace", order, method)
    return RESULTS.get(key, lambda: run(method, stream(scene, order), progress))


def table(scene: Scene, order: str, names: Sequence[str]) -> dict[str, Any]:
    """A line for each center that a change closed or opened, in the file's units."""
    ids = results.ids(scene, arrivals(scene, order))
    lines, places = list[tuple[object, ...]](), []
    for name in dict.fromkeys(names):
        found = trace(scene, order, catalog.method(scene, name))
        for change, seen in enumerate(found.times):
            common = (name, order, scene.settings.seed, seen, ids[seen - 1], found.opened[change])
            for event, centers in zip(("closed", "opened"), found.turnover(change), strict=True):
                places.append(centers)
                lines += [(*common, found.work[change], event)] * len(centers)
    heads = ["algorithm", "order", "seed", "rows seen", "arriving row", "centers opened"]
    heads += ["operations", "event", *(f"center {column}" for column in scene.data.columns)]
    cells = [[line[column] for line in lines] for column in range(8)]
    return dict(zip(heads, [*cells, *scene.data.space.back(np.vstack(places)).T], strict=True))
