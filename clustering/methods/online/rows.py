"""The rows of a stream, and what an algorithm must offer in order to follow them."""

import numpy as np

from clustering.core import Floats, Ints, Keys, Metric, Problem, Solution, key_hashes
from clustering.core.keys import clocks

_COLUMNS = ("points", "ids", "keys", "hashes", "clocks", "live")


class Rows:
    """Growing arrays, by position. Of the rows `stored`, the algorithm has `seen` the first few.

    Spare places already hold their id, key, hash and clock, so that one arrival is one assignment.
    """

    def __init__(self, d: int, metric: Metric, seed: int) -> None:
        self.metric, self.seed = metric, seed
        self.points = np.empty((0, d))
        self.ids = np.empty(0, np.intp)
        self.keys = self.hashes = np.empty(0, np.uint64)
        self.clocks = np.empty(0)
        self.live = np.empty(0, bool)
        self.stored = self.seen = self.dead = 0
        self._issued = 0

    def reserve(self, count: int) -> None:
        """Make room for more rows."""
        if self.stored + count <= len(self.ids):
            return
        extra = max(count, self.stored, 256)
        ids = np.arange(self._issued, self._issued + extra)
        self._issued += extra
        keys, spare = ids.astype(np.uint64), np.empty((extra, self.points.shape[1]))
        hashes = key_hashes(keys, self.seed)
        fresh = (spare, ids, keys, hashes, clocks(hashes), np.ones(extra, bool))
        for name, tail in zip(_COLUMNS, fresh, strict=True):
            head = getattr(self, name)
            setattr(self, name, np.concatenate([head, tail]) if len(head) else tail)

    def append(self, points: Floats, keys: Keys | None = None) -> Ints:
        """Store rows, and return their ids."""
        self.reserve(len(points))
        span = slice(self.stored, self.stored + len(points))
        self.points[span] = points
        if keys is not None:
            self.keys[span], self.hashes[span] = keys, key_hashes(keys, self.seed)
            self.clocks[span] = clocks(self.hashes[span])
        self.stored = span.stop
        return self.ids[span].copy()

    def find(self, row_id: int) -> int:
        """The position of a live row."""
        position = int(self.ids[: self.stored].searchsorted(row_id))
        if position == self.stored or self.ids[position] != row_id or not self.live[position]:
            raise ValueError(f"there is no live row with the id {row_id}")
        return position

    def remove(self, position: int) -> None:
        """Mark a row as deleted."""
        self.live[position] = False
        self.dead += 1

    def members(self) -> Ints | slice:
        """An index for the live rows seen so far."""
        return np.flatnonzero(self.live[: self.seen]) if self.dead else slice(0, self.seen)

    def problem(self, k: int, rows: Ints | slice) -> Problem:
        """Some of the rows, as an offline method sees them."""
        return Problem(self.points[rows], self.keys[rows], self.metric, k, self.seed)

    def compact(self) -> Ints:
        """Drop the deleted rows, and return each old position's new one."""
        kept = self.live
        for name in _COLUMNS:
            setattr(self, name, getattr(self, name)[kept])
        self.stored = self.seen = self.seen - self.dead
        self.dead = 0
        return np.cumsum(kept) - 1


class Online:
    """A method on a stream. Most arrivals may be quiet, and a block of those passes at once."""

    event_rate = 1.0  # about how many of t arrivals at time t are not quiet
    longest_scan = 32_768  # arrivals; a scan's arrays should stay within the processor's cache
    work = rebuilds = 0  # distances computed, and how often the solution was worked out again

    def __init__(self, rows: Rows, k: int) -> None:
        self.rows, self.k = rows, k

    @property
    def centers(self) -> Floats:
        """The (≤k, d) centers."""
        return self.rows.points[self.center_rows]

    @property
    def center_rows(self) -> Ints | None:
        """The centers' positions, if they are rows."""
        return None

    @property
    def solution(self) -> Solution | None:
        """The solution, if its labels are not those of the nearest center."""
        return None

    def scan(self, start: int, stop: int) -> int:
        """The first of these arrivals that needs `arrive`, or `stop`."""
        return start

    def absorb(self, start: int, stop: int) -> None:
        """Take in arrivals that the last scan found quiet."""

    def arrive(self, position: int) -> None:
        """React to the arrival that the last scan stopped at, which now counts as seen."""
        raise NotImplementedError

    def leave(self, position: int) -> None:
        """React to the removal of a row."""
        raise NotImplementedError

    def restate(self, moved: Ints) -> None:
        """Keep the solution, but work all else out anew: positions moved, or the metric changed."""
