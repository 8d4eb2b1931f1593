"""The TV distances of a scene's rows and edits, as estimates that sharpen while they are read."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from clustering.core.arrays import Floats, Ints
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.measures.coreset_tv import row_bounds, set_bound
from clustering.measures.estimate import Estimate
from clustering.measures.tv import row_tvs, set_tv
from clustering.methods.interface import Guarantee, Problem
from clustering.methods.table import ALGORITHMS
from clustering.ui.runtime.jobs import refine

# What it is that changes, when the TV distance is the chance of a change.
SUBJECTS = {
    Guarantee.CENTERS: "the centers",
    Guarantee.SEEDS: "the race's seeds",
    Guarantee.CORESET: "the coreset",
}
# By whether they are for the coreset, and by the number of point sets that they take.
_ESTIMATORS: dict[tuple[bool, int], Callable[..., Estimate]] = {
    (False, 1): row_tvs,
    (False, 2): set_tv,
    (True, 1): row_bounds,
    (True, 2): set_bound,
}


def lead(scene: Scene) -> Guarantee:
    """Whose TV a page shows: the first of its algorithms to have one, or else the race's."""
    known = (ALGORITHMS[name].guarantee for name in (scene.settings.left, scene.settings.right))
    return next((each for each in known if each is not Guarantee.NONE), Guarantee.SEEDS)


def _refine(
    scene: Scene, asked: Problem, guarantee: Guarantee, what: Hashable, runs: int, *sets: Floats
) -> Iterator[Estimate]:
    coreset = (asked.size, asked.eps) if guarantee is Guarantee.CORESET else ()
    estimator = _ESTIMATORS[bool(coreset), len(sets)]
    batch = partial(estimator, *sets, asked.k, *coreset, asked.metric, asked.seed)
    work = (len(sets[0]) + 2_000) * asked.k
    runs = runs or (64 if work <= 3_000_000 else 16)
    return refine(results.key(scene, "tv", what, runs, coreset), batch, work, runs)


def of_rows(scene: Scene, guarantee: Guarantee, runs: int = 0) -> Iterator[Estimate]:
    """The TV of deleting each live row; nothing if there is none."""
    asked = results.problem(scene)
    if asked.live.any():
        yield from _refine(scene, asked, guarantee, "rows", runs, asked.live_points)


def _of_set(scene: Scene, guarantee: Guarantee, lost: Ints, added: int = 0) -> Estimate:
    """Between the live rows, less the last `added`, with and without the rows `lost`."""
    asked = results.problem(scene)
    kept = asked.live_points[: len(asked.rows) - added]
    what = (added, len(lost), int(lost[0]) if len(lost) else -1)
    *_, found = _refine(scene, asked, guarantee, what, 0, kept, asked.points[lost])
    return found


def of_edit(scene: Scene, guarantee: Guarantee) -> Estimate:
    """The TV of the last edit. For a drag, the triangle inequality bounds it."""
    edit = scene.edits[-1]
    new = np.arange(scene.rows - len(edit.added), scene.rows)
    parts = [_of_set(scene, guarantee, rows, len(new)) for rows in (edit.deleted, new) if len(rows)]
    if len(parts) == 1:
        return parts[0]
    value, stderr = min(1.0, sum(p.value for p in parts)), sum(p.stderr for p in parts)
    return replace(parts[0], value=value, stderr=stderr, kind="bound")


def deleted_since_insertion(scene: Scene) -> Ints:
    """The rows of the running TV."""
    count = next((i for i, e in enumerate(reversed(scene.edits)) if len(e.added)), len(scene.edits))
    recent = scene.edits[len(scene.edits) - count :]
    return np.concatenate([np.empty(0, np.intp), *(edit.deleted for edit in recent)])


def so_far(scene: Scene, guarantee: Guarantee) -> Estimate:
    """The TV of all deletions since the last insertion."""
    return _of_set(scene, guarantee, deleted_since_insertion(scene))
