"""A clustering that takes points one at a time or in blocks, and lets them go again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import checks
from clustering.core.arrays import Floats, Ints
from clustering.core.distances import Metric
from clustering.methods.online.coreset import CoresetFollower
from clustering.methods.online.lazy import LazyFollower
from clustering.methods.online.race import RaceFollower
from clustering.methods.online.rows import Follower, Rows
from clustering.methods.transform import Solver

FOLLOWERS = ("race", "lazy", "coreset")


class Stream:
    """k centers for the rows added and not yet deleted.

    `algorithm` is "race", whose centers always equal `dl_sampling` of the live rows; "lazy", the
    paper's coupling; or "coreset", which runs `solver` on a coupled coreset of `size` draws (by
    default 20·k). In random order, an update takes amortized time that does not grow with n.
    """

    def __init__(
        self,
        k: int,
        *,
        algorithm: str = "race",
        ell: float = 2.0,
        seed: int = 0,
        size: int | None = None,
        eps: float = 0.5,
        solver: Solver = "descent",
    ) -> None:
        k, ell, seed = checks.settings(k, ell, seed)
        if algorithm not in FOLLOWERS:
            raise ValueError(f"algorithm must be one of {list(FOLLOWERS)}, not {algorithm!r}")
        self._rows = rows = Rows(0, Metric(ell), seed)
        self._follower: Follower
        # About how many times the rate of events exceeds 1/t; it sets how far to look ahead.
        self._event_rate, self._longest = float(k), 32_768
        if algorithm == "race":
            self._follower = RaceFollower(rows, k)
        elif algorithm == "lazy":
            self._follower, self._longest = LazyFollower(rows, k), 16 + 65_536 // k
        else:
            size = 20 * k if size is None else size
            self._follower = CoresetFollower(rows, k, size, eps, solver)
            self._event_rate += size * (1 + 2 / eps) / 2

    def __len__(self) -> int:
        return self._rows.seen - self._rows.dead

    @property
    def centers(self) -> Floats:
        """The (≤k, d) centers."""
        return self._follower.centers.copy()

    @property
    def center_ids(self) -> Ints | None:
        """The ids of the rows that are centers, in pick order; None for "coreset"."""
        positions = self._follower.center_rows
        return None if positions is None else self._rows.ids[positions]

    @property
    def operations(self) -> int:
        """Distances and chances computed so far, apart from a coreset's solver."""
        return self._follower.work

    @property
    def rebuilds(self) -> int:
        """How often the solution had to be worked out again."""
        return self._follower.rebuilds

    def add(self, point: Any, key: int | None = None) -> int:
        """Add one point (d,), and return its id: the number of points added before it."""
        rows, follower = self._rows, self._follower
        position = rows.stored
        if key is None and isinstance(follower, RaceFollower) and position < len(rows.ids):
            values = point.tolist() if isinstance(point, np.ndarray) else point
            try:
                quiet = Metric.ordinary(values) and follower.passes(values, position)
            except TypeError, ValueError:
                quiet = False  # `extend` names the cause
            if quiet:
                rows.points[position] = point
                rows.stored = rows.seen = position + 1
                return rows.ids.item(position)
        return int(self.extend([point], None if key is None else [key])[0])

    def extend(self, X: ArrayLike, keys: ArrayLike | None = None) -> Ints:
        """Add the rows of X (n, d) in order, and return their ids. A key defaults to the id."""
        start = self._rows.stored
        for _ in self.feed(X, keys):
            pass
        return self._rows.ids[start : self._rows.stored].copy()

    def feed(self, X: ArrayLike, keys: ArrayLike | None = None) -> Iterator[int]:
        """`extend` in steps: pause after each arrival that was not quiet, and yield its work."""
        rows, follower = self._rows, self._follower
        self._store(checks.as_points(X), keys)
        while (start := rows.seen) < rows.stored:
            ahead = min(8 + int(1.5 * len(self) / self._event_rate), self._longest)
            stop = min(start + ahead, rows.stored)
            rows.seen = hit = follower.scan(start, stop)
            follower.absorb(start, hit)
            if hit < stop:
                rows.seen, before = hit + 1, follower.work
                follower.arrive(hit)
                yield follower.work - before

    def delete(self, ids: Any) -> None:
        """Delete one row or several, by id."""
        rows = self._rows
        wanted = checks.as_ids("ids", [ids] if np.isscalar(ids) else ids, 2**62).tolist()
        for position in dict.fromkeys([rows.find(row_id) for row_id in wanted]):
            rows.remove(position)
            self._follower.leave(position)
        if rows.dead > max(len(self), 64):
            self._follower.restate(rows.compact())

    def _store(self, points: Floats, keys: ArrayLike | None) -> None:
        rows, d = self._rows, points.shape[1]
        if rows.points.shape[1] not in (0, d):
            raise ValueError(f"the stream has {rows.points.shape[1]} coordinates, but got {d}")
        extreme = Metric.fit(points).extreme
        checked = None if keys is None else checks.as_keys(keys, len(points))
        if rows.points.shape[1] == 0:
            rows.points = np.empty((0, d))
        if extreme and not rows.metric.extreme:
            rows.metric = replace(rows.metric, extreme=True)
            self._follower.restate(np.arange(rows.seen))
        rows.append(points, checked)
