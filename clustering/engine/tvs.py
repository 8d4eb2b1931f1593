"""The TV distances of a scene's rows and edits, as estimates that sharpen while they are read."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from clustering.core import Floats, Ints
from clustering.data.scene import Scene
from clustering.engine import catalog, results
from clustering.engine.cache import RESULTS
from clustering.engine.jobs import refine
from clustering.measures.coreset_tv import row_bounds, set_bound
from clustering.measures.estimate import Estimate
from clustering.measures.tv import capped, row_tvs, set_tv, sharpened, uniform_tv
from clustering.methods.interface import Guarantee, Method
from clustering.methods.transform import OnCoreset

# What it is that changes, when the TV distance is the chance of a change.
SUBJECTS = {
    Guarantee.CENTERS: "the centers",
    Guarantee.UNIFORM: "the centers",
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


def lead(scene: Scene) -> Method | None:
    """Whose TV a page shows: the first of its methods to have one."""
    return next((m for m in catalog.shown(scene) if m.guarantee is not Guarantee.NONE), None)


def usual_runs(scene: Scene) -> int:
    """The same on every page, so that they all show the same figures."""
    return 64 if (scene.rows + 2_000) * scene.settings.k <= 3_000_000 else 16


def _refine(
    scene: Scene, method: Method, what: Hashable, runs: int, *sets: Floats
) -> Iterator[Estimate]:
    asked = results.problem(scene)
    if method.guarantee is Guarantee.UNIFORM:
        n, lost = sum(map(len, sets)), len(sets[1]) if sets[1:] else 1
        tv = uniform_tv(n, lost, asked.k)
        return iter([Estimate.exact(tv if sets[1:] else np.full(n, tv))])
    coreset = (method.size, method.eps) if isinstance(method, OnCoreset) else ()
    estimator = _ESTIMATORS[bool(coreset), len(sets)]
    batch = partial(estimator, *sets, asked.k, *coreset, asked.metric, asked.seed)
    work = (len(sets[0]) + 2_000) * asked.k
    runs = runs or usual_runs(scene)
    return refine(results.key(scene, "tv", what, runs, coreset), batch, work, runs)


def of_rows(scene: Scene, method: Method | None, runs: int = 0) -> Iterator[Estimate]:
    """The TV of deleting each live row; nothing if there is no row, or no method."""
    if not (method and (asked := results.problem(scene)).n):
        return
    runs = runs or usual_runs(scene)
    for found in _refine(scene, method, "rows", runs, asked.points):
        if found.runs < runs or found.kind != "estimate":
            yield capped(found)
        else:
            work = partial(sharpened, found, asked.points, asked.k, asked.metric, asked.seed)
            yield RESULTS.get(results.key(scene, "sharpened", runs), work)


def _of_row(scene: Scene, method: Method, position: int) -> Estimate:
    """The figure that the row's tooltip and the table of rows show."""
    *_, found = of_rows(scene, method)
    return found[int(results.live(scene).searchsorted(position))]


def _of_set(scene: Scene, method: Method, lost: Ints, added: int = 0) -> Estimate:
    """Between the live rows, less the last `added`, with and without the rows `lost`."""
    asked = results.problem(scene)
    kept = asked.points[: asked.n - added]
    what = (added, len(lost), int(lost[0]) if len(lost) else -1)
    *_, found = _refine(scene, method, what, 0, kept, results.points(scene)[lost])
    return found


def of_edit(scene: Scene, method: Method) -> Estimate:
    """The TV of the last edit. For a drag, the triangle inequality bounds it."""
    edit = scene.edits[-1]
    if len(edit.deleted) + len(edit.added) == 1:
        if len(edit.added):
            return _of_row(scene, method, scene.rows - 1)
        return _of_row(scene.at(-1), method, edit.deleted[0])
    new = np.arange(scene.rows - len(edit.added), scene.rows)
    parts = [_of_set(scene, method, rows, len(new)) for rows in (edit.deleted, new) if len(rows)]
    if len(parts) == 1:
        return parts[0]
    value, stderr = min(1.0, sum(p.value for p in parts)), sum(p.stderr for p in parts)
    return replace(parts[0], value=value, stderr=stderr, kind="bound")


def deleted_since_insertion(scene: Scene) -> Ints:
    """The rows of the running TV."""
    count = next((i for i, e in enumerate(reversed(scene.edits)) if len(e.added)), len(scene.edits))
    recent = scene.edits[len(scene.edits) - count :]
    return np.concatenate([np.empty(0, np.intp), *(edit.deleted for edit in recent)])


def so_far(scene: Scene, method: Method) -> Estimate:
    """The TV of all deletions since the last insertion."""
    lost = deleted_since_insertion(scene)
    if len(lost) and len(lost) == len(scene.edits[-1].deleted):
        return of_edit(scene, method)
    return _of_set(scene, method, lost)
