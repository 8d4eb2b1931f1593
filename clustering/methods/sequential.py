"""MacQueen's (1967) k-means: the first k distinct points open, and each other pulls a center."""

import numpy as np

from clustering.core import Floats, Problem, Solution
from clustering.methods.interface import Method
from clustering.methods.online.rows import Online, Rows


class _OnlineSequential(Online):
    def __init__(self, rows: Rows, k: int) -> None:
        super().__init__(rows, k)
        self._centers, self._counts = rows.points[:0], list[int]()

    @property
    def centers(self) -> Floats:
        return self._centers

    def arrive(self, position: int) -> None:
        point = self.rows.points[position]
        centers = self._centers.reshape(-1, len(point))
        rdist = self.rows.metric.rdist(centers, point)
        self.work += len(rdist)
        if len(centers) < self.k and rdist.all():
            self._centers = np.vstack([centers, point])
            self._counts.append(1)
        else:
            nearest = int(rdist.argmin())
            self._counts[nearest] += 1
            centers[nearest] += (point - centers[nearest]) / self._counts[nearest]

    def leave(self, position: int) -> None:
        """A pull is never taken back."""


class Sequential(Method):
    label = "Sequential k-means"
    about = "Each arrival pulls its nearest center."
    random = False
    ell = 2
    streams_only = True
    arrivals = 20_000

    def solve(self, problem: Problem, state: None) -> Solution:
        rows = Rows(problem.points.shape[1], problem.metric, problem.seed)
        online = self.online(rows, problem.k)
        for position in rows.append(problem.points).tolist():
            online.arrive(position)
        return problem.solution(online.centers)

    def online(self, rows: Rows, k: int) -> Online:
        return _OnlineSequential(rows, k)
