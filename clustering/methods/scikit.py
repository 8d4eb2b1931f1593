"""What the methods that run on scikit-learn share."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from clustering.core import Floats, Problem, Solution
from clustering.core.keys import first_distinct
from clustering.methods.interface import Method

_ONE_THREAD_BELOW = 2_000_000  # rows × k; more threads gain little, and stall on a busy machine


@cache
def _thread_pools() -> Any:
    import sklearn.cluster  # noqa: F401 - the controller sees only libraries that are loaded

    return ThreadpoolController().select(user_api="openmp")


@dataclass(frozen=True)
class Scikit(Method):
    """Gives `estimate` points near 1 in size, of which more than k are distinct."""

    @abstractmethod
    def estimate(self, points: Floats, k: int, seed: int, start: Floats | None) -> Solution:
        """The solution. `start` holds centers to begin from, if any."""

    def solve(self, problem: Problem, state: Floats | None) -> Solution:
        points, k = problem.points, problem.k
        if len(firsts := first_distinct(points, k + 1)) <= k:  # a fit would fail, or add rounding
            return problem.solution(points[firsts])
        # A power of two changes no digit, and keeps scikit-learn's squares in range.
        scale = np.ldexp(1.0, np.frexp(np.abs(points).max())[1])
        start = None if state is None else state / scale
        with _thread_pools().limit(limits=1 if problem.n * k < _ONE_THREAD_BELOW else None):
            found = self.estimate(points / scale, k, problem.seed % 2**32, start)
        return replace(found, centers=found.centers * scale)
