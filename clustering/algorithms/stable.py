"""A k-clustering that is nearly the same function of nearly the same data.

The rows are summarized in small cells, the cells are searched thoroughly, and the result is settled
on all rows. Every random choice on the way is keyed by row. There is no guarantee on the total
variation distance; the stability is measured, by `benchmarks/estimator.py`.
"""

import numpy as np

from clustering.algorithms.distances import Ruler
from clustering.algorithms.solvers.cells import Cells, summarize
from clustering.algorithms.solvers.descent import TOLERANCE, descend
from clustering.algorithms.solvers.problem import Fit, Problem
from clustering.algorithms.solvers.starts import best_start
from clustering.algorithms.solvers.swaps import swap_search
from clustering.arrays import Floats, Keys

SAMPLE = 32_768  # of more rows than this, a weighted sample fills the cells
_TRIES = 5  # swaps for each center; the starts leave few to find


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


def _in_order(centers: Floats) -> Floats:
    """The centers sorted along a slanted line, so that their numbers depend only on their places.

    The slant is irrational, so that clusters on a grid do not tie.
    """
    slant = np.arange(1, centers.shape[1] + 1) ** -1.7
    return centers[np.argsort((centers - centers[0]) @ slant, kind="stable")]
