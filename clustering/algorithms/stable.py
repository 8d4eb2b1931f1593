"""A k-clustering that is nearly the same function of nearly the same data.

The rows are summarized in small cells, the cells are searched thoroughly, and the result is settled
on all rows. Every random choice on the way is keyed by row. There is no guarantee on the total
variation distance; the stability is measured, by `benchmarks/estimator.py`.
"""

import numpy as np

from clustering.algorithms.distances import Ruler
from clustering.algorithms.solvers.cells import Cells, summarize
from clustering.algorithms.solvers.descent import descend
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


def stable_fit(problem: Problem, k: int, tolerance: float | None = None) -> Fit:
    """`stable_centers`, with each row's label and the number of steps in the last descent."""
    start = search(coarse_cells(problem, k).problem, k)
    return descend(problem, _in_order(start), tolerance)


def coarse_cells(problem: Problem, k: int) -> Cells:
    """The cells that the search for k centers works on."""
    return summarize(problem, k, max(256, 24 * k), SAMPLE)


def search(cells: Problem, k: int) -> Floats:
    """Good centers for distinct weighted points: the best of several starts, then local search."""
    if len(cells.points) <= k:
        return cells.points
    return swap_search(cells, best_start(cells, k), _TRIES).centers


def _in_order(centers: Floats) -> Floats:
    """The centers sorted along a slanted line, so that their numbers depend only on their places.

    The slant is irrational, so that clusters on a grid do not tie.
    """
    slant = np.arange(1, centers.shape[1] + 1) ** -1.7
    return centers[np.argsort((centers - centers[0]) @ slant, kind="stable")]
