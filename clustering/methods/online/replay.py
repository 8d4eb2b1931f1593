"""Run a whole stream, and keep its changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import checks
from clustering.core.arrays import Floats, Ints, Progress
from clustering.methods.online import baselines
from clustering.methods.online.stream import FOLLOWERS, Stream
from clustering.methods.transform import Solver

_BASELINES = {
    "refit": baselines.refit,
    "doubling": baselines.doubling,
    "sequential": baselines.sequential,
}


@dataclass(frozen=True, eq=False)
class Trace:
    """One entry for each change of the centers."""

    times: Ints  # the number of rows seen
    centers: list[Floats]
    opened: Ints  # centers that were not there before
    work: Ints  # the operations of that one update
    work_so_far: Ints
    arrivals: int
    operations: int

    @property
    def inconsistency(self) -> int:
        """Centers opened in all, the first k included."""
        return int(self.opened.sum())

    def at(self, seen: int) -> Floats:
        """The centers once `seen` ≥ 1 rows have arrived."""
        return self.centers[int(self.times.searchsorted(seen, "right")) - 1]


def replay(
    X: ArrayLike,
    k: int,
    *,
    algorithm: str = "race",
    ell: float = 2.0,
    seed: int = 0,
    size: int | None = None,
    eps: float = 0.5,
    solver: Solver = "descent",
    keys: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Trace:
    """Let the rows of X arrive in the order given.

    `algorithm` is one of `Stream`'s, or a baseline: "refit", "doubling" or "sequential".
    `progress` is called after each update, with the share of the rows seen.
    """
    points, (k, ell, seed) = checks.as_points(X), checks.settings(k, ell, seed)
    names = [*FOLLOWERS, *_BASELINES]
    if algorithm not in names:
        raise ValueError(f"algorithm must be one of {names}, not {algorithm!r}")
    stream = None
    if algorithm in _BASELINES or len(points) == 0:
        checks.arguments(points, k, ell, seed)
        updates = _BASELINES[algorithm](points, k, seed)
    else:
        stream = Stream(
            k, algorithm=algorithm, ell=ell, seed=seed, size=size, eps=eps, solver=solver
        )
        updates = _updates(stream, points, keys)

    records, shown, standing, operations = [], [], set[object](), 0
    for seen, centers, work in updates:
        operations = operations + work if stream is None else stream.operations
        ids = None if stream is None else stream.center_ids
        now = set[object](map(tuple, centers.tolist()) if ids is None else ids.tolist())
        if now != standing:
            records.append((seen, len(now - standing), work, operations))
            shown.append(centers)
            standing = now
        if progress:
            progress(seen / len(points))
    times, opened, work_each, so_far = np.array(records, np.intp).T
    operations = operations if stream is None else stream.operations
    return Trace(times, shown, opened, work_each, so_far, len(points), operations)


def _updates(
    stream: Stream, points: Floats, keys: ArrayLike | None
) -> Iterator[tuple[int, Floats, int]]:
    for work in stream.feed(points, keys):
        yield len(stream), stream.centers, work
