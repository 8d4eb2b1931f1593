"""A k-clustering that is nearly the same function of nearly the same data.

The rows are summarized in small cells, the cells are searched thoroughly, and the result is settled
on all rows. Every random choice on the way is keyed by row. There is no guarantee on the total
variation distance; the stability is measured, by `benchmarks/estimator.py`.
"""

from dataclasses import dataclass

import numpy as np

from clustering.algorithms.coreset import chance
from clustering.algorithms.distances import Ruler
from clustering.algorithms.keys import clocks, tickets
from clustering.algorithms.race import race
from clustering.algorithms.solvers.assignment import nearest_labels, own_gaps
from clustering.algorithms.solvers.descent import TOLERANCE, descend
from clustering.algorithms.solvers.moves import Means
from clustering.algorithms.solvers.problem import Fit, Problem
from clustering.algorithms.solvers.starts import best_start
from clustering.algorithms.solvers.swaps import swap_search
from clustering.arrays import Floats, Ints, Keys

SAMPLE = 32_768  # of more rows than this, a weighted sample fills the cells
_TRIES = 5  # swaps for each center; the starts leave few to find


@dataclass(frozen=True)
class Cells:
    """Small groups of neighbouring rows, each of which can stand in for its rows."""

    means: Floats
    masses: Floats
    keys: Keys
    labels: Ints  # the cell of each row that was used


def stable_centers(
    points: Floats,
    keys: Keys,
    k: int,
    *,
    ell: float = 2.0,
    seed: int = 0,
    weights: Floats | None = None,
) -> Floats:
    """Centers for (n, d) points with distinct keys; fewer than k if fewer points are distinct."""
    if len(points) == 0:
        return points.copy()
    return stable_fit(Problem(points, weights, Ruler.fit(points, ell), seed, keys), k).centers


def stable_fit(problem: Problem, k: int, tolerance: float = TOLERANCE) -> Fit:
    """`stable_centers`, with each row's label and the number of steps in the last descent."""
    cells = summarize(problem, k, max(256, 24 * k), SAMPLE)
    return descend(problem, _in_order(search(cells, k, problem.ruler, problem.seed)), tolerance)


def search(cells: Cells, k: int, ruler: Ruler, seed: int) -> Floats:
    """Good centers for the cells: the best of several starts, then swap local search."""
    if len(cells.means) <= k:
        return cells.means
    start = best_start(cells.means, cells.masses, cells.keys, k, seed)
    problem = Problem(cells.means, cells.masses, ruler, seed, cells.keys)
    return swap_search(problem, start, _TRIES).centers


def summarize(problem: Problem, k: int, size: int, sample: int | None = None) -> Cells:
    """Group the rows around about `size` of them, drawn by their importance to a k-clustering."""
    points, weights, keys, ruler = problem.points, problem.weights, problem.row_keys, problem.ruler
    if weights is not None and not weights.all():
        held = np.flatnonzero(weights)
        points, weights, keys = points.take(held, axis=0), weights[held], keys[held]
    hubs = np.arange(len(points))
    used: Ints | slice = slice(None)
    if len(points) > size:
        seeds = race(points, tickets(keys, problem.seed), k, ruler).rows
        chances = _importance(points, weights, points[seeds], ruler)
        times = clocks(tickets(keys, problem.seed, "sample")) / chances
        hubs = np.union1d(seeds, _earliest(times, size)[0])
        if sample is not None and len(points) > 2 * sample:
            rows, horizon = _earliest(times, sample)
            factors = -1 / np.expm1(
                -chances[rows] * horizon
            )  # each row's chance to be in, inverted
            used, weights = rows, factors if weights is None else factors * weights[rows]
    hubs = hubs[np.argsort(keys[hubs])]  # of coinciding rows, the one with the least key is the hub
    anchors, part = points[hubs], points[used]
    labels = nearest_labels(part, anchors, ruler)
    means = Means(part, weights, anchors, labels)
    filled = means.masses > 0
    numbers = (np.cumsum(filled) - 1).take(labels)
    return Cells(means.centers(anchors)[filled], means.masses[filled], keys[hubs[filled]], numbers)


def _importance(points: Floats, weights: Floats | None, seeds: Floats, ruler: Ruler) -> Floats:
    """The coreset's chances, for rows that may carry weights."""
    labels = nearest_labels(points, seeds, ruler)
    shares = ruler.shares(own_gaps(points, seeds, labels, ruler))
    sizes = np.bincount(labels, weights).take(labels)
    if weights is not None:
        shares *= weights / (shares @ weights or 1.0)
        sizes = sizes / weights
    return chance(shares, sizes, len(seeds), True)


def _earliest(times: Floats, count: int) -> tuple[Ints, float]:
    """The rows with the `count` least times, and the next time."""
    rows = np.flatnonzero(times < 2 * count)  # nearly always enough, since the chances sum to 1
    if len(rows) <= count:
        rows = np.arange(len(times))
    early = times[rows]
    horizon = float(np.partition(early, count)[count])
    return rows[early < horizon], horizon


def _in_order(centers: Floats) -> Floats:
    """The centers sorted along a slanted line, so that their numbers depend only on their places.

    The slant is irrational, so that clusters on a grid do not tie.
    """
    slant = np.arange(1, centers.shape[1] + 1) ** -1.7
    return centers[np.argsort((centers - centers[0]) @ slant, kind="stable")]
