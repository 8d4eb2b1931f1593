"""Swap local search (Lattanzi and Sohler, 2019), alternating with descent.

Each try draws a row, nearly in proportion to its cost, and puts a center on it if giving up some
other center then leaves a lower cost. The draws are keyed by row, so that on nearly the same data
the same rows are tried.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.core.arrays import Floats, Ints, Keys
from clustering.core.distances import blocks
from clustering.core.keys import key_hashes
from clustering.core.nearest import Singles
from clustering.core.problem import Problem, Solution
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.steps import Steps

Words = NDArray[np.uint32]

_TABLE = 2**16  # tries are judged together, in tables of about this many entries
_GAIN = 1e-9  # a smaller share of the cost may be rounding


def short_hashes(keys: Keys | range, seed: int, label: str) -> Words:
    """An odd 32-bit number for each key."""
    return (key_hashes(keys, seed, label) | 1).astype(np.uint32)


def keyed_numbers(drawn: Words, salts: Words) -> Singles:
    """(salts, rows): a uniform number for each pair, from one multiplication."""
    numbers = (salts[:, None] * drawn).view(np.int32).astype(np.float32)
    return np.abs(numbers, out=numbers)


class _SwapCosts:
    """A solution's costs, with the rows in order of cluster, ready to judge swaps against."""

    def __init__(self, problem: Problem, fit: Solution, drawn: Words) -> None:
        metric, k = problem.metric, len(fit.centers)
        labels = fit.labels.astype(np.min_scalar_type(k))
        self.metric, self.order = metric, np.argsort(labels, kind="stable")
        self.points = np.asfortranarray(problem.points.take(self.order, axis=0))
        self.weights, labels = problem.masses(self.order), labels[self.order]
        near, far = np.empty(len(labels)), np.empty(len(labels))
        for block in blocks(len(labels), max(256, _TABLE // k)):
            table = metric.table(self.points[block], fit.centers)
            own = labels[block], np.arange(table.shape[1])
            near[block], table[own] = table[own], np.inf
            far[block] = table.min(axis=0)
        self.unit = metric.unit(near)
        self.near, self.far = metric.costs(near, self.unit), metric.costs(far, self.unit)
        self.starts = np.searchsorted(labels, np.arange(k))
        shares = self.near * self.weights
        self.cost = float(shares.sum())
        self.slowness = (1 / np.maximum(shares / (self.cost or 1), 1e-25)).astype(np.float32)
        self.drawn = drawn[self.order]

    def draw(self, salts: Words) -> Ints:
        """For each salt, the place of the row whose keyed number is least for its cost."""
        numbers = keyed_numbers(self.drawn, salts)
        numbers *= self.slowness
        return numbers.argmin(axis=1)

    @np.errstate(over="ignore")
    def judge(self, places: Ints) -> Floats:
        """(tries, k): the cost with a center on each row, and without each present center."""
        costs = self.metric.costs(self.metric.table(self.points, self.points[places]), self.unit)
        kept = np.minimum(costs, self.near)
        np.minimum(costs, self.far, out=costs)
        costs -= kept
        costs *= self.weights
        common = np.einsum("tn,n->t", kept, self.weights)
        return np.add.reduceat(costs, self.starts, axis=1) + common[:, None]


def swap_search(
    problem: Problem, start: Floats, steps: Steps | None = None, tries: int = 20
) -> Solution:
    """Descend, then try so many swaps for each center, descending again after each one taken."""
    n, k = len(problem.points), len(start)
    fit = descend(problem, start, steps)
    drawn = short_hashes(problem.keys, problem.seed, "swap")
    salts = short_hashes(range(tries * k if k > 1 else 0), problem.seed, "try")
    standing, tried = None, 0
    while tried < len(salts):
        if standing is None:
            standing = _SwapCosts(problem, fit, drawn)
            if standing.cost == 0 or not np.bincount(fit.labels, minlength=k).all():
                break
        places = standing.draw(salts[tried : tried + max(1, min(_TABLE // n, 48 + tried))])
        costs = standing.judge(places)
        rows = standing.order[places].tolist()
        better = np.flatnonzero(costs.min(axis=1) < standing.cost * (1 - _GAIN))
        refused = int(better[0]) if len(better) else len(rows)
        if steps:
            for row in rows[:refused]:
                steps.note("refused", fit.centers, row)
        tried += refused
        if len(better):
            centers = fit.centers.copy()
            centers[costs[refused].argmin()] = problem.points[rows[refused]]
            if steps:
                steps.note("swap", centers, rows[refused])
            fit, standing, tried = descend(problem, centers, steps), None, tried + 1
    return fit
