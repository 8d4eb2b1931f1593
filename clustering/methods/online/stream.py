"""A clustering that takes points one at a time or in blocks, and lets them go again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Keys, Metric, Solution, checks
from clustering.methods.online.race import OnlineRace
from clustering.methods.online.rows import Rows
from clustering.methods.table import AnyMethod, resolve
from clustering.methods.transform import SolverFunction


class Stream:
    """k centers for the rows added and not yet deleted.

    `algorithm` is "race", whose centers always equal `dl_sampling` of the live rows; "lazy", the
    paper's coupling; or "coreset", which runs `solver` on a coupled coreset of `size` draws (by
    default 20·k). In random order, their updates take amortized time that does not grow with n.
    Any other method is refitted. A stream must not be used from two threads at once.
    """

    def __init__(
        self,
        k: int,
        *,
        algorithm: AnyMethod = "race",
        ell: float = 2.0,
        seed: int = 0,
        size: int | None = None,
        eps: float = 0.5,
        solver: str | SolverFunction = "descent",
    ) -> None:
        k, ell, seed = checks.settings(k, ell, seed)
        size = 20 * k if size is None else size
        self._rows = Rows(0, Metric(ell), seed)
        self._keys: set[int] | None = None  # of the live rows; kept once a key could clash
        self._keyed = False
        self._online = resolve(algorithm, size=size, eps=eps, solver=solver).online(self._rows, k)

    def __len__(self) -> int:
        return self._rows.seen - self._rows.dead

    @property
    def centers(self) -> Floats:
        """The (≤k, d) centers."""
        return self._online.centers.copy()

    @property
    def center_ids(self) -> Ints | None:
        """The ids of the rows that are centers, in pick order; None if they are no rows."""
        positions = self._online.center_rows
        return None if positions is None else self._rows.ids[positions]

    @property
    def solution(self) -> Solution | None:
        """The live rows' clustering, for a method that labels them other than by nearest center."""
        return self._online.solution

    @property
    def operations(self) -> int:
        """Distances and chances computed so far, apart from a coreset's solver."""
        return self._online.work

    @property
    def rebuilds(self) -> int:
        """How often the solution had to be worked out again."""
        return self._online.rebuilds

    def add(self, point: Any, key: int | None = None) -> int:
        """Add one point (d,), and return its id: the number of points added before it."""
        rows, online = self._rows, self._online
        position = rows.stored
        quick = key is None and not self._keyed and position < len(rows.ids)
        if quick and isinstance(online, OnlineRace):
            values = point.tolist() if isinstance(point, np.ndarray) else point
            try:
                quiet = Metric.ordinary(values) and online.passes(values, position)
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
        """`extend` in steps: pause after each arrival that was not quiet, and yield the
        `operations` before it."""
        rows, online = self._rows, self._online
        self._store(checks.as_points(X), keys)
        while (start := rows.seen) < rows.stored:
            ahead = min(8 + int(1.5 * len(self) / online.event_rate), online.longest_scan)
            stop = min(start + ahead, rows.stored)
            rows.seen = hit = online.scan(start, stop)
            online.absorb(start, hit)
            if hit < stop:
                rows.seen, before = hit + 1, online.work
                online.arrive(hit)
                yield before

    def delete(self, ids: Any) -> None:
        """Delete one row or several, by id."""
        rows = self._rows
        wanted = checks.as_ids("ids", [ids] if np.isscalar(ids) else ids, 2**62).tolist()
        for position in dict.fromkeys([rows.find(row_id) for row_id in wanted]):
            if self._keys is not None:
                self._keys.remove(rows.keys.item(position))
            rows.remove(position)
            self._online.leave(position)
        if rows.dead > max(len(self), 64):
            self._online.restate(rows.compact())

    def _store(self, points: Floats, keys: ArrayLike | None) -> None:
        rows, d = self._rows, points.shape[1]
        if rows.points.shape[1] not in (0, d):
            raise ValueError(f"the stream has {rows.points.shape[1]} coordinates, but got {d}")
        extreme = Metric.fit(points).extreme
        checked = None if keys is None else checks.as_keys(keys, len(points))
        if rows.points.shape[1] == 0:
            rows.points = np.empty((0, d))
        self._claim(len(points), checked)
        if extreme and not rows.metric.extreme:
            rows.metric = replace(rows.metric, extreme=True)
            self._online.restate(np.arange(rows.seen))
        rows.append(points, checked)

    def _claim(self, count: int, keys: Keys | None) -> None:
        """Refuse a key that a live row has. Ids cannot clash, nor can the first call's keys."""
        rows = self._rows
        if self._keys is not None or (rows.stored and (self._keyed or keys is not None)):
            if self._keys is None:
                self._keys = set(rows.keys[: rows.stored][rows.live[: rows.stored]].tolist())
            rows.reserve(count)
            new = (rows.keys[rows.stored : rows.stored + count] if keys is None else keys).tolist()
            if taken := self._keys.intersection(new):
                raise ValueError(f"keys must be distinct, but a live row has the key {min(taken)}")
            self._keys.update(new)
        self._keyed = self._keyed or keys is not None or self._keys is not None
