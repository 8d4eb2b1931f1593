"""What people do with a stream today: refit from scratch whenever the rows have doubled."""

import numpy as np

from clustering import limits
from clustering.core import Problem, Solution
from clustering.methods.interface import Method
from clustering.methods.kmeans import KMeans
from clustering.methods.online.refit import Refitting
from clustering.methods.online.rows import Online, Rows


def _last_fit(n: int, k: int) -> int:
    """The greatest of 1, 2, … k, 2k, 4k, … that is at most n."""
    return n if n <= k else k << (n // k).bit_length() - 1


class _OnlineDoubling(Refitting):
    def scan(self, start: int, stop: int) -> int:
        n = start - self.rows.dead
        due = n + 1 if n < self.k else 2 * _last_fit(n, self.k)
        return min(stop, start + due - n - 1)


class Doubling(Method):
    label = "KMeans at each doubling"
    about = "Refitted from scratch at k, 2k, 4k, … rows."
    ell = 2
    streams_only = True
    arrivals = limits.ROWS

    def solve(self, problem: Problem, state: None) -> Solution:
        fitted = KMeans().fit(problem.take(np.arange(_last_fit(problem.n, problem.k))))
        if len(fitted.labels) == problem.n:
            return fitted
        return problem.solution(fitted.centers)

    def online(self, rows: Rows, k: int) -> Online:
        return _OnlineDoubling(self, rows, k)
