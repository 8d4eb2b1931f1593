"""From a scene to each algorithm's result. All of it is a cached function of the scene alone."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustering.core.arrays import Floats, Ints, Keys
from clustering.core.distances import Metric
from clustering.core.keys import added_keys, content_keys
from clustering.data.scene import Scene
from clustering.engine.cache import RESULTS
from clustering.measures.matching import Change, compare
from clustering.methods.interface import Problem
from clustering.methods.solvers import EXACT_ROWS
from clustering.methods.table import ALGORITHMS
from clustering.ui.runtime.jobs import checkpoint


def key(scene: Scene, *parts: Hashable) -> tuple[Hashable, ...]:
    """A cache key for anything that depends on the data, the edits, k, ℓ and the seed."""
    settings = scene.settings
    return (scene.digest, settings.k, settings.ell, settings.seed, *parts)


def algorithm_key(scene: Scene, name: str) -> tuple[Hashable, ...]:
    """A cache key for one algorithm's result."""
    return key(scene, name, *(getattr(scene.settings, o) for o in ALGORITHMS[name].options))


def _rows(scene: Scene) -> tuple[Floats, Keys, bool]:
    data, grown = scene.data, scene.rows > len(scene.data.raw)

    def compute() -> tuple[Floats, Keys, bool]:
        if grown:
            points, keys, _ = _rows(scene.at(0))
            added = scene.added()
            points = np.vstack([points, data.space.forward(added)])
            keys = np.append(keys, added_keys(added, range(len(keys), scene.rows)))
        else:
            points, keys = data.space.forward(data.raw), content_keys(data.raw)
        return points, keys, Metric.fit(points).extreme

    last = next(e for e in reversed(scene.edits) if len(e.added)) if grown else data
    return RESULTS.get(("rows", last.digest), compute)


def problem(scene: Scene) -> Problem:
    """The scene as the algorithms see it."""
    (points, keys, extreme), s = _rows(scene), scene.settings
    size = min(s.size, EXACT_ROWS) if s.solver == "exact" else s.size
    metric = Metric(float(s.ell), extreme)
    settings = (s.k, s.seed, s.solver, size, s.eps, s.n_init)
    return Problem(points, keys, scene.live(), metric, *settings, checkpoint)


def state(scene: Scene, name: str, **changes: Any) -> Any:
    """An algorithm's state, folded over the edits from the latest one that is still cached.

    `changes` are fields of the problem that shall differ from the scene's.
    """
    algorithm, count = ALGORITHMS[name], len(scene.edits)
    if algorithm.follow is None:
        return None

    def key_at(step: int) -> Hashable:
        return ("state", algorithm_key(scene.at(step), name), *changes.items())

    cached = ((step, RESULTS.peek(key_at(step))) for step in range(count, -1, -1))
    known, found = next((pair for pair in cached if pair[1] is not None), (-1, None))
    for step in range(known + 1, count + 1):
        asked, before = replace(problem(scene.at(step)), **changes), scene.at(max(step - 1, 0))
        found = RESULTS.put(key_at(step), algorithm.after(found, before.live(), asked, step))
        checkpoint()
    return found


@dataclass(frozen=True, eq=False)
class Fit:
    """A solution, with a label for every row, deleted or not."""

    centers: Floats
    seeds: Ints
    labels: np.ndarray
    log_cost: float  # of the live rows; in the file's units unless they are standardized


def fit(scene: Scene, name: str) -> Fit:
    """One algorithm's result. Raises ValueError if the data is past the solver's limit."""

    def compute() -> Fit:
        asked = problem(scene)
        found = ALGORITHMS[name].result(asked, state(scene, name))
        if len(found.centers) == 0:
            return Fit(found.centers, found.seeds, np.zeros(scene.rows, np.uint8), -math.inf)
        labels, rdist = asked.metric.nearest(asked.points, found.centers)
        cost = asked.metric.log_cost(rdist[asked.live]) + log_unit(scene)
        return Fit(found.centers, found.seeds, labels.astype(np.uint8), cost)

    return RESULTS.get(("fit", algorithm_key(scene, name)), compute)


def unit(scene: Scene) -> float:
    """The factor that undoes the rescaling of extreme coordinates in a reported distance."""
    return 1.0 if scene.data.standardize else float(scene.data.space.scale[0])


def log_unit(scene: Scene) -> float:
    """The same for a log cost, to be added."""
    return scene.settings.ell * math.log(unit(scene))


def change(scene: Scene, name: str) -> Change:
    """What the last edit did, on the rows that it left alone."""
    old, new = fit(scene.at(-1), name), fit(scene, name)
    both = scene.live()[: len(old.labels)]
    return compare(old.centers, new.centers, old.labels[both], new.labels[: len(both)][both])
