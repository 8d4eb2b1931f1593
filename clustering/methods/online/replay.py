"""Run a whole stream, and keep its changes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Progress, Solution, checks
from clustering.methods.online.stream import Stream


@dataclass(frozen=True, eq=False)
class Trace:
    """One entry for each change of the centers."""

    times: Ints  # the number of rows seen
    centers: list[Floats]
    center_ids: list[Ints | None]  # where the centers are rows
    solutions: list[Solution | None]  # if asked for, where the labels do not follow the centers
    opened: Ints  # centers that were not there before
    work: Ints  # the operations of that one update
    work_so_far: Ints
    arrivals: int
    operations: int

    @property
    def inconsistency(self) -> int:
        """Centers opened in all, the first k included."""
        return int(self.opened.sum())

    def change_at(self, seen: int) -> int:
        """The last change by the time that `seen` ≥ 1 rows have arrived."""
        return int(self.times.searchsorted(seen, "right")) - 1

    def at(self, seen: int) -> Floats:
        """The centers once `seen` ≥ 1 rows have arrived."""
        return self.centers[self.change_at(seen)]

    def opened_by(self, seen: int) -> int:
        """Centers opened by the time that `seen` ≥ 1 rows have arrived."""
        return int(self.opened[: self.change_at(seen) + 1].sum())

    def turnover(self, change: int) -> tuple[Floats, Floats]:
        """The centers that a change closed, and those that it opened."""
        before = _named(self.centers[change - 1], self.center_ids[change - 1]) if change else {}
        now, d = _named(self.centers[change], self.center_ids[change]), self.centers[-1].shape[1]
        closed = [place for name, place in before.items() if name not in now]
        opened = [place for name, place in now.items() if name not in before]
        return np.reshape(closed, (-1, d)), np.reshape(opened, (-1, d))


def _named(centers: Floats, ids: Ints | None) -> dict[object, list[float]]:
    """A center that is a row is known by its id, as in the paper, and any other by its place."""
    places = centers.tolist()
    return dict(zip(map(tuple, places) if ids is None else ids.tolist(), places, strict=True))


def replay(
    X: ArrayLike,
    k: int,
    *,
    keys: ArrayLike | None = None,
    progress: Progress | None = None,
    keep_solutions: bool = False,
    **options: Any,
) -> Trace:
    """Let the rows of X arrive in the order given.

    The options are `Stream`'s: `algorithm`, which is any method, `ell`, `seed`, and a coreset's.
    `progress` is called after each update, with the share of the rows seen.
    """
    points = checks.as_points(X)
    stream = Stream(k, **options)
    if len(points) == 0:
        raise ValueError("X has no rows")
    counts, centers, center_ids, solutions, standing = [], [], [], [], set[object]()
    for before in stream.feed(points, keys):
        places, ids, solution = stream.centers, stream.center_ids, stream.solution
        now = _named(places, ids).keys()
        if now != standing or solution:
            work = stream.operations
            counts.append((len(stream), len(now - standing), work - before, work))
            centers.append(places)
            center_ids.append(ids)
            solutions.append(solution if keep_solutions else None)
            standing = set(now)
        if progress:
            progress(len(stream) / len(points))
    times, opened, work_each, so_far = np.array(counts, np.intp).T
    totals = len(points), stream.operations
    return Trace(times, centers, center_ids, solutions, opened, work_each, so_far, *totals)
