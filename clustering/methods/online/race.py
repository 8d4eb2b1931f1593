"""The race as a stream: after every update it equals the offline race on the live rows."""

import math
from collections.abc import Sequence

import numpy as np

from clustering.core import Ints, Mask, blocks
from clustering.methods.online.rows import Online, Rows
from clustering.methods.race import race

_SLACK = 3.0  # the horizon, in durations of the present race


class OnlineRace(Online):
    """Keeps a pool of the rows that could win before a horizon, and reruns the race on those.

    Only a new first center, or a race that outlasts the horizon, takes a pass over all rows.
    """

    _pool: list[Ints]
    _horizon: float

    def __init__(self, rows: Rows, k: int) -> None:
        super().__init__(rows, k)
        self.event_rate = k
        self._race_all()

    @property
    def center_rows(self) -> Ints:
        return self._winners

    def passes(self, point: Sequence[float], position: int) -> bool:
        """Take in one point if it is clearly beyond the horizon: `scan` without its overhead."""
        rows = self.rows
        if self._horizon == math.inf or rows.metric.relative:
            return False
        reach = self._horizon * math.dist(point, self._first) ** rows.metric.ell
        quiet = rows.clocks.item(position) > reach and rows.hashes.item(position) > self._least
        self.work += quiet
        return quiet

    def scan(self, start: int, stop: int) -> int:
        rows = self.rows
        if len(self._winners) == 0:
            return start
        leader = int(rows.hashes[start:stop].argmin()) + start
        if rows.hashes.item(leader) < self._least:
            stop = int((rows.hashes[start:stop] < self._least).argmax()) + start
        self._near = near = np.flatnonzero(self._within(slice(start, stop))) + start
        centers = self.centers
        for block in blocks(len(near) if self.k > 1 else 0, 1 + 32_768 // self.k):
            points = rows.points.take(near[block], axis=0)
            used = self._race.run_down(points, centers, rows.metric)
            wins = (used[-1:] >= rows.clocks[near[block]]).any(axis=0)
            if len(centers) < self.k:
                wins |= rows.metric.table(points, centers).all(axis=0)
            if wins.any():
                return int(near[block][wins.argmax()])
        return stop

    def absorb(self, start: int, stop: int) -> None:
        near = self._near[self._near < stop]
        if len(near):
            self._pool.append(near)
        self.work += stop - start + len(near) * len(self._winners)

    def arrive(self, position: int) -> None:
        self._pool.append(np.array([position]))
        self._rebuild(len(self._winners) > 0 and self.rows.hashes.item(position) > self._least)

    def leave(self, position: int) -> None:
        if position in self._winners:
            self._rebuild(position != self._winners[0])

    def restate(self, moved: Ints) -> None:
        self._race_all()

    def _rebuild(self, first_stands: bool) -> None:
        self.rebuilds += 1
        if first_stands:
            pool = np.concatenate(self._pool)
            pool = pool[self.rows.live[pool]]
            duration = self._race_among(pool)
            if duration <= self._horizon:
                self._pool = [pool]
                if 2 * _SLACK * duration < self._horizon:
                    self._horizon = _SLACK * duration
                    self._pool = [pool[self._within(pool) | (pool == self._winners[0])]]
                return
        self._race_all()

    def _race_all(self) -> None:
        rows = self.rows
        self._unit, self._near = 1.0, np.empty(0, np.intp)
        self._race_among(rows.members())
        self._unit = float(self._race.units[0]) if len(self._race.units) else 1.0
        self._horizon = _SLACK * self._duration()
        self._pool = [self._winners[:1]]
        for block in blocks(rows.seen if len(self._winners) else 0):
            near = np.flatnonzero(self._within(block) & rows.live[block]) + block.start
            self._pool.append(near)
        self.work += rows.seen

    def _race_among(self, members: Ints | slice) -> float:
        rows = self.rows
        self._race = race(rows.points[members], rows.hashes[members], self.k, rows.metric)
        self._winners = self._race.rows if isinstance(members, slice) else members[self._race.rows]
        self.work += self._race.work
        if len(self._winners):
            self._first = rows.points[self._winners[0]].tolist()
            self._least = rows.hashes.item(self._winners[0])
        return self._duration()

    def _duration(self) -> float:
        """A race with a place still open never ends."""
        if len(self._winners) < self.k:
            return math.inf
        return self._race.duration(self.rows.metric, self._unit)

    @np.errstate(over="ignore", invalid="ignore")
    def _within(self, members: Ints | slice) -> Mask:
        rows = self.rows
        rdist = rows.metric.rdist(rows.points[members], rows.points[self._winners[0]])
        if self._horizon == math.inf:
            return rdist > 0
        return rows.clocks[members] <= self._horizon * rows.metric.costs(rdist, self._unit)
