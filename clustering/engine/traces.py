"""The online algorithms that pages offer, and their traces on a scene."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.core.arrays import Ints, Progress
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.engine.cache import RESULTS
from clustering.measures.streams import arrival_order
from clustering.methods.interface import Problem
from clustering.methods.online.replay import Trace, replay


@dataclass(frozen=True)
class Online:
    """An online algorithm, and the longest stream that it is given."""

    label: str
    about: str
    cap: int = 10**9


ONLINE = {
    "race": Online("The race", "After every arrival, the offline race's seeds on the rows so far."),
    "lazy": Online("The paper's coupling", "After a change, all later centers are redrawn."),
    "coreset": Online("A coreset, then a solver", "Solved again whenever a draw changes.", 20_000),
    "doubling": Online("KMeans at each doubling", "Refitted from scratch at k, 2k, 4k, … rows."),
    "sequential": Online("Sequential k-means", "Each arrival pulls its nearest center.", 20_000),
    "refit": Online("KMeans at every arrival", "Refitted from scratch, with the same seed.", 1_000),
}
_SLOW_SOLVES = 400  # arrivals for a coreset with a solver other than the quick one


def cap(name: str, asked: Problem) -> int:
    """The most arrivals that an algorithm is given."""
    if name == "coreset":
        quick = (
            asked.solver == "descent" and asked.metric.ell == 2 and asked.size * asked.k <= 5_000
        )
        return ONLINE[name].cap if quick else _SLOW_SOLVES
    return ONLINE[name].cap if name != "lazy" else max(20_000, 400_000_000 // asked.k**2)


def run(name: str, asked: Problem, rows: Ints, progress: Progress) -> Trace:
    """One algorithm on those rows in that order, up to its cap."""
    rows = rows[: cap(name, asked)]
    options: dict[str, Any] = {"size": asked.size, "eps": asked.eps, "solver": asked.solver}
    options |= {"ell": asked.metric.ell, "seed": asked.seed, "keys": asked.keys[rows]}
    points = asked.points.take(rows, axis=0)
    return replay(points, asked.k, algorithm=name, progress=progress, **options)


def arrivals(scene: Scene, order: str) -> Ints:
    """The live rows in the order in which they arrive."""
    asked = results.problem(scene)

    def compute() -> Ints:
        return asked.rows[arrival_order(order, asked.live_points, asked.k, asked.seed)]

    return RESULTS.get(results.key(scene, "arrivals", order), compute)


def stream_key(scene: Scene, order: str, name: str) -> Hashable:
    """A cache key for one algorithm on one stream."""
    return (order, name, results.algorithm_key(scene, "coreset" if name == "coreset" else "race"))


def trace(scene: Scene, order: str, name: str, progress: Progress = lambda _: None) -> Trace:
    """The cached trace."""
    rows, key = arrivals(scene, order), ("trace", stream_key(scene, order, name))
    return RESULTS.get(key, lambda: run(name, results.problem(scene), rows, progress))


def table(scene: Scene, order: str, names: Sequence[str]) -> dict[str, Any]:
    """A line for each center that a change closed or opened, in the file's units."""
    ids = scene.data.ids_of(arrivals(scene, order))
    lines, places = list[tuple[object, ...]](), list[tuple[float, ...]]()
    for name in dict.fromkeys(names):
        found, standing = trace(scene, order, name), set[tuple[float, ...]]()
        changes = zip(found.times, found.centers, found.opened, found.work, strict=True)
        for seen, centers, opened, work in changes:
            now = set(map(tuple, centers.tolist()))
            common = (name, order, scene.settings.seed, seen, ids[seen - 1], opened, work)
            for event, changed in (("closed", standing - now), ("opened", now - standing)):
                places += sorted(changed)
                lines += [(*common, event)] * len(changed)
            standing = now
    heads = ["algorithm", "order", "seed", "rows seen", "arriving row", "centers opened"]
    heads += ["operations", "event", *(f"center {column}" for column in scene.data.columns)]
    raw = scene.data.space.back(np.array(places))
    return dict(zip(heads, [*map(list, zip(*lines, strict=True)), *raw.T], strict=True))
