"""From a scene to each method's result. All of it is a cached function of the scene alone."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from clustering.core import Floats, Ints, Keys, Metric, Problem, Solution, checkpoint
from clustering.core.keys import added_keys, content_keys
from clustering.data.scene import Scene
from clustering.engine.cache import NOTES, RESULTS, Cache
from clustering.measures import quality
from clustering.measures.matching import Change, compare
from clustering.methods.interface import Method, Update
from clustering.methods.race import race_seeds

# Every edit makes another copy of the live rows. Kept with the results, they would push those out.
_LIVE = Cache(128 * 2**20, 200)


def key(scene: Scene, *parts: Hashable) -> tuple[Hashable, ...]:
    """A cache key for anything that depends on the data, the edits, k, ℓ and the seed."""
    settings = scene.settings
    return (scene.digest, settings.k, settings.ell, settings.seed, *parts)


def _all_rows(scene: Scene) -> tuple[Floats, Keys, bool]:
    data, grown = scene.data, scene.rows > len(scene.data.raw)

    def compute() -> tuple[Floats, Keys, bool]:
        if grown:
            points, keys, _ = _all_rows(scene.at(0))
            added = scene.added()
            points = np.vstack([points, data.space.forward(added)])
            keys = np.append(keys, added_keys(added, range(len(keys), scene.rows)))
        else:
            points, keys = (
                np.ascontiguousarray(data.space.forward(data.raw)),
                content_keys(data.raw),
            )
        return points, keys, Metric.fit(points).extreme

    last = next(e for e in reversed(scene.edits) if len(e.added)) if grown else data
    return RESULTS.get(("rows", last.digest), compute)


def points(scene: Scene) -> Floats:
    """Every row that there has been, deleted or not, in the clustered units."""
    return _all_rows(scene)[0]


def live(scene: Scene) -> Ints:
    """For each row of the scene's problem, its position among `points`."""
    return _LIVE.get(("positions", scene.digest), lambda: np.flatnonzero(scene.live()))


def ids(scene: Scene, rows: Ints) -> Ints:
    """The ids that people know some rows of the scene's problem by."""
    return scene.ids_of(live(scene)[rows])


def problem(scene: Scene) -> Problem:
    """The scene's live rows, as methods see them."""
    (rows, keys, extreme), settings = _all_rows(scene), scene.settings
    if len(kept := live(scene)) < len(rows):
        rows, keys = _LIVE.get(scene.digest, lambda: (rows.take(kept, axis=0), keys.take(kept)))
    return Problem(rows, keys, Metric(float(settings.ell), extreme), settings.k, settings.seed)


def seeds(scene: Scene) -> Ints:
    """The race's winners among the rows of the scene's problem."""
    return RESULTS.get(key(scene, "seeds"), lambda: race_seeds(problem(scene)))


def last_update(scene: Scene) -> Update:
    """The last edit, as methods see it."""
    before = scene.at(-1)
    kept = scene.live().take(live(before))
    return Update(problem(before), problem(scene), kept, len(scene.edits))


def state(scene: Scene, method: Method) -> Any:
    """A method's state, folded over the edits from the latest one that is still cached."""
    if not method.follows_edits:
        return None
    count = len(scene.edits)
    cached = ((n, RESULTS.peek(key(scene.at(n), "state", method))) for n in range(count, -1, -1))
    known, found = next((pair for pair in cached if pair[1] is not None), (-1, None))
    for step in range(known + 1, count + 1):
        then = scene.at(step)
        found = method.follow(found, last_update(then)) if step else method.start(problem(then))
        RESULTS.put(key(then, "state", method), found)
        checkpoint()
    return found


def fit(scene: Scene, method: Method) -> Solution:
    """One method's result. Raises ValueError if the method refuses the data, or fails."""
    return RESULTS.get(
        key(scene, "fit", method), lambda: method.result(problem(scene), state(scene, method))
    )


def unit(scene: Scene) -> float:
    """The factor that undoes the rescaling of extreme coordinates in a reported distance."""
    return 1.0 if scene.data.standardize else float(scene.data.space.scale[0])


def log_cost(scene: Scene, method: Method) -> float:
    """The log of that result's cost; in the file's units, unless they are standardized."""
    found = NOTES.get(
        key(scene, "cost", method), lambda: quality.log_cost(problem(scene), fit(scene, method))
    )
    return found + scene.settings.ell * math.log(unit(scene))


def before_and_after(scene: Scene, method: Method) -> tuple[Solution, Solution]:
    """The results before and after the last edit, on the rows that it left alone."""
    new, old, kept = fit(scene, method), fit(scene.at(-1), method), last_update(scene).kept
    return old.on(kept), new.on(slice(np.count_nonzero(kept)))


def change(scene: Scene, method: Method) -> Change:
    """What the last edit did."""
    return NOTES.get(
        key(scene, "change", method), lambda: compare(*before_and_after(scene, method))
    )
