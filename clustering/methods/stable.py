"""A k-clustering that is nearly the same function of nearly the same data.

The race picks seeds and local search improves them, on small cells if the rows are many. A rival
from a wider search replaces that result only if it is clearly cheaper: always taking the cheaper of
two near-equal clusterings would let a single row decide between them. The winner is settled on all
rows. Every random choice on the way is keyed by row. There is no guarantee on the total variation
distance; the stability is measured, by `benchmarks/estimator.py`.
"""

from dataclasses import dataclass

import numpy as np

from clustering.core.arrays import Floats
from clustering.core.keys import key_hashes
from clustering.core.problem import Problem, Solution
from clustering.methods.interface import Method
from clustering.methods.race import race
from clustering.methods.solvers.cells import Cells, summarize
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.starts import best_start
from clustering.methods.solvers.swaps import swap_search

SAMPLE = 32_768  # of more rows than this, a weighted sample fills the cells
_SMALL = 4_400  # up to this many rows, local search works on the rows themselves
SETTLED = 1e-6  # the tolerance at which one row's effect on a center stands out from the slack
_LEAD = 12.0
_GROSS = (
    0.1  # a rival that saves this share of the cost has found a missed cluster, and always wins
)
_TRIES = 5  # swaps for each center; the starts leave few to find


@dataclass(frozen=True)
class Stable(Method):
    label = "StableKMeans"
    about = "The race, then Lloyd and swaps, with every random choice tied to a row."
    order_free = numbered = True

    def solve(self, problem: Problem, state: None) -> Solution:
        return stable_fit(problem)

    def stream_limit(self, problem: Problem) -> int:
        return 400


class Cheapest(Stable):
    label = "Inspect's k-means"
    about = "StableKMeans's search, but it always takes the cheapest clustering that it finds."

    def solve(self, problem: Problem, state: None) -> Solution:
        return stable_fit(problem, SETTLED, lead=0)


def stable_fit(problem: Problem, tolerance: float | None = None, lead: float = _LEAD) -> Solution:
    """Fewer than k centers if fewer points are distinct.

    The rival must save the cost of `lead` average rows for each center; at 0 the cheaper one wins.
    """
    k = problem.k
    small = len(problem.points) <= _SMALL
    rows = summarize(problem, k, _SMALL, SAMPLE).problem if small else problem
    cells = coarse_cells(rows, k).problem
    start = cells.points
    if len(start) > k:
        ground = rows if small else cells
        drawn = key_hashes(ground.keys, problem.seed)
        seeds = race(ground.points, drawn, k, problem.metric, ground.weights).rows
        start = swap_search(ground, ground.points[seeds]).centers
        rival = descend(ground, search(cells, k)).centers
        needed = min(_GROSS, lead * k / len(rows.points))
        if ground.log_cost(rival) < ground.log_cost(start) - needed:
            start = rival
    return descend(problem, _in_order(start), tolerance=tolerance)


def coarse_cells(problem: Problem, k: int, least: int = 256) -> Cells:
    """The cells that the search for k centers works on."""
    return summarize(problem, k, max(least, 24 * k), SAMPLE)


def search(cells: Problem, k: int) -> Floats:
    """Good centers for distinct weighted points: the best of several starts, then local search."""
    if len(cells.points) <= k:
        return cells.points
    return swap_search(cells, best_start(cells, k), tries=_TRIES).centers


def _in_order(centers: Floats) -> Floats:
    """The centers sorted along a slanted line, so that their numbers depend only on their places.

    The slant is irrational, so that clusters on a grid do not tie.
    """
    slant = np.arange(1, centers.shape[1] + 1) ** -1.7
    return centers[np.argsort((centers - centers[0]) @ slant, kind="stable")]
