"""A k-clustering that is nearly the same function of nearly the same data.

The race picks seeds and local search improves them, on small cells if the rows are many. A rival
from a wider search replaces that result only if it is clearly cheaper: always taking the cheaper of
two near-equal clusterings would let a single row decide between them. The winner is settled on all
rows. Every random choice on the way is keyed by row. There is no guarantee on the total variation
distance; the stability is measured, by `benchmarks/estimator.py`.
"""

import numpy as np

from clustering.core.arrays import Floats, Keys
from clustering.core.distances import Metric
from clustering.core.keys import key_hashes
from clustering.methods.race import race
from clustering.methods.solvers.cells import Cells, summarize
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.problem import Fit, Problem
from clustering.methods.solvers.starts import best_start
from clustering.methods.solvers.swaps import swap_search

SAMPLE = 32_768  # of more rows than this, a weighted sample fills the cells
_SMALL = 4_400  # up to this many rows, local search works on the rows themselves
_LEAD = 12.0
_GROSS = (
    0.1  # a rival that saves this share of the cost has found a missed cluster, and always wins
)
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
    return stable_fit(Problem(points, weights, Metric.fit(points, ell), seed, keys), k).centers


def stable_fit(
    problem: Problem, k: int, tolerance: float | None = None, lead: float = _LEAD
) -> Fit:
    """`stable_centers`, with each row's label and the number of steps in the last descent.

    The rival must save the cost of `lead` average rows for each center; at 0 the cheaper one wins.
    """
    small = len(problem.points) <= _SMALL
    rows = summarize(problem, k, _SMALL, SAMPLE).problem if small else problem
    cells = coarse_cells(rows, k).problem
    start = cells.points
    if len(start) > k:
        ground = rows if small else cells
        drawn = key_hashes(ground.row_keys, problem.seed)
        seeds = race(ground.points, drawn, k, problem.metric, ground.weights).rows
        start = swap_search(ground, ground.points[seeds]).centers
        rival = descend(ground, search(cells, k)).centers
        needed = min(_GROSS, lead * k / len(rows.points))
        if ground.log_cost(rival) < ground.log_cost(start) - needed:
            start = rival
    return descend(problem, _in_order(start), tolerance)


def coarse_cells(problem: Problem, k: int, least: int = 256) -> Cells:
    """The cells that the search for k centers works on."""
    return summarize(problem, k, max(least, 24 * k), SAMPLE)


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
