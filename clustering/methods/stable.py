"""A k-clustering that is nearly the same function of nearly the same data.

The same steps run at any number of rows, and every random choice in them is keyed by row:

1. The rows are grouped into a few hundred cells.
2. The race picks seeds. Soft k-means, then local search, improves them on the cells.
3. A rival from a wider search replaces that result only if it is clearly cheaper. Always taking
   the cheaper of two near-equal clusterings would let a single row decide between them.
4. Lloyd's algorithm settles the winner on all rows.

There is no guarantee on the total variation distance. `benchmarks/estimator.py` measures stability.
"""

from dataclasses import dataclass

import numpy as np

from clustering.core import Floats, Problem, Solution
from clustering.methods.interface import Method
from clustering.methods.race import race_seeds
from clustering.methods.solvers.cells import Cells, summarize
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.starts import best_start, soften
from clustering.methods.solvers.swaps import swap_search

CELLS = 256  # at least; with 24 for each center, Lloyd on the cells ends near Lloyd on the rows
SAMPLE = 32_768  # rows that fill the cells, at most; more would hardly move the cells' means
SETTLED = 1e-6  # the tolerance at which one row's effect on a center stands out from the slack
MARGIN = 12.0  # average rows' costs for each center; far more than one row adds to either side
MISSED = 0.1  # a rival that saves this share of the cost has found a missed cluster, and wins
_TRIES = 5  # swaps for each center; a good start leaves few to find


@dataclass(frozen=True)
class Stable(Method):
    label = "StableKMeans"
    about = "The race, then Lloyd and swaps, with every random choice tied to a row."
    order_free = numbered = True
    arrivals = 400

    def solve(self, problem: Problem, state: None) -> Solution:
        return stable_fit(problem)


class Cheapest(Stable):
    label = "Inspect's k-means"
    about = "StableKMeans's search, but it always takes the cheapest clustering that it finds."

    def solve(self, problem: Problem, state: None) -> Solution:
        return descend(problem, stable_start(problem, margin=0), tolerance=SETTLED)


def stable_fit(problem: Problem) -> Solution:
    """The clustering. It has fewer than k centers if fewer points are distinct."""
    return descend(problem, stable_start(problem))


def stable_start(problem: Problem, margin: float = MARGIN) -> Floats:
    """(k, d): steps 1 to 3. At a `margin` of 0, the cheaper clustering wins."""
    k, summary = problem.k, coarse_cells(problem, problem.k)
    cells, sites = summary.problem, summary.sites
    if cells.n <= k:
        return in_order(cells.points)
    start = soften(cells, sites.points[race_seeds(sites)])
    start, rival = swap_search(cells, start, tries=_TRIES).centers, search(cells, k)
    saving = cells.log_cost(start) - cells.log_cost(rival)
    return in_order(rival if saving > min(MISSED, margin * k / problem.n) else start)


def coarse_cells(problem: Problem, k: int, least: int = CELLS) -> Cells:
    """The cells that the search for k centers works on."""
    return summarize(problem, k, max(least, 24 * k), SAMPLE)


def search(cells: Problem, k: int) -> Floats:
    """Good centers for distinct weighted points: the best of several starts, then local search."""
    if cells.n <= k:
        return cells.points
    return swap_search(cells, best_start(cells, k), tries=_TRIES).centers


def in_order(centers: Floats) -> Floats:
    """The centers sorted along a slanted line, so that their numbers depend only on their places.

    The slant is irrational, so that clusters on a grid do not tie.
    """
    slant = np.arange(1, centers.shape[1] + 1) ** -1.7
    return centers[np.argsort((centers - centers[0]) @ slant, kind="stable")]
