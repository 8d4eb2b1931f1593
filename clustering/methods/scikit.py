"""What the methods that run on scikit-learn share."""

import importlib
import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from clustering.core import Floats, Metric, Problem, Solution
from clustering.core.cancellation import WATCHER
from clustering.core.keys import first_distinct
from clustering.methods.interface import Method
lazy from clustering.methods import worker

_ONE_THREAD_BELOW = 2_000_000  # rows × k; more threads gain little, and stall on a busy machine
_BRIEF = 0.3  # seconds that a fit may keep its caller from leaving


@cache
def _thread_pools() -> Any:
    importlib.import_module("sklearn.cluster")  # the controller sees only what is loaded
    return ThreadpoolController()


def centered(points: Floats) -> tuple[Floats, Floats, float]:
    """The points about their mean, in units of their spread; and that mean and that spread."""
    mean = points.mean(axis=0)
    spread = float((points - mean).std()) or 1.0
    return (points - mean) / spread, mean, spread


@dataclass(frozen=True)
class Scikit(Method):
    """A fit cannot be stopped midway, so a long one that may be cancelled gets its own process."""

    takes_k: ClassVar[bool] = True

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        """The solution for points within ±1, more than k of them distinct, from any `start`."""
        raise NotImplementedError

    def seconds(self, problem: Problem) -> float:
        return problem.points.size * problem.k / 5e7

    def most_rows(self, problem: Problem) -> float:
        """The most rows that it takes."""
        return math.inf

    def solve(self, problem: Problem, state: Floats | None) -> Solution:
        points, few = problem.points, problem.k if self.takes_k else 1
        if problem.n > (most := self.most_rows(problem)):
            raise ValueError(f"{self.label} takes at most {most:,} rows here")
        if len(firsts := first_distinct(points, few + 1)) <= few:  # a fit would fail on these
            return problem.solution(points[firsts])
        # A power of two changes no digit, and keeps scikit-learn's squares in range.
        scale = np.ldexp(1.0, np.frexp(np.abs(points).max())[1])
        metric, seed = Metric(problem.metric.ell), problem.seed % 2**32
        scaled = replace(problem, points=points / scale, metric=metric, seed=seed)
        start = None if state is None else state / scale
        if WATCHER.get() and self.seconds(problem) > _BRIEF:
            found = worker.call(self._estimate, scaled, start)
        else:
            found = self._estimate(scaled, start)
        return replace(found, centers=found.centers * scale)

    def _estimate(self, problem: Problem, start: Floats | None) -> Solution:
        threads = 1 if problem.n * problem.k < _ONE_THREAD_BELOW else None
        with _thread_pools().limit(limits=threads):
            return self.estimate(problem, start)
