"""The stand-in for a method that cannot stream: it is run again after every update."""

import numpy as np

from clustering.core import NOISE, Floats, Solution
from clustering.methods.interface import Method, MethodError, Update
from clustering.methods.online.rows import Online, Rows
from clustering.methods.solvers.moves import centers_of

# Many methods need some rows before they work at all. Up to so many, and while more are on their
# way, one that has yet to succeed holds no clusters.
_WARM_UP = 200


class Refitting(Online):
    """A method with no history is fitted only when its result is asked for."""

    def __init__(self, method: Method, rows: Rows, k: int) -> None:
        super().__init__(rows, k)
        self._method, self._state = method, None
        self._problem = rows.problem(k, slice(0, 0))
        self._found: Solution | None = None
        self._started = False

    @property
    def centers(self) -> Floats:
        found = self._fit()
        return centers_of(self._problem, found) if found.clusters else self._problem.points[:0]

    @property
    def solution(self) -> Solution | None:
        return None if self._fit().voronoi else self._fit()

    def arrive(self, position: int) -> None:
        self._update()

    def leave(self, position: int) -> None:
        self._update()

    def _update(self) -> None:
        before, method = self._problem, self._method
        after = self.rows.problem(self.k, self.rows.members())
        if method.follows_edits and before.n:
            self.rebuilds += 1
            kept = np.isin(before.keys, after.keys)
            self._state = method.follow(self._state, Update(before, after, kept, self.rebuilds))
        else:
            self._state = method.start(after)
        self._problem, self._found = after, None

    def _fit(self) -> Solution:
        if self._found is None:
            try:
                self._found = self._method.result(self._problem, self._state)
                self._started = True
            except MethodError:
                if (
                    self._started
                    or self._problem.n > _WARM_UP
                    or self.rows.seen == self.rows.stored
                ):
                    raise
                self._found = Solution.partition(np.full(self._problem.n, NOISE))
            self.rebuilds += not self._method.follows_edits
            self.work += self._problem.n * self.k * self._found.n_iter  # Lloyd's passes, if known
        return self._found
