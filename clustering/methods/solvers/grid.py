"""A fine grid over each cluster, on which a long descent in few dimensions takes its middle steps.

No cell crosses the border of a cluster. So at ℓ=2 the cells start with the rows' own cost, less a
constant, and whatever lowers their cost lowers that of the rows.
"""

from dataclasses import replace

import numpy as np

from clustering.core import Floats, Ints, Problem, blocks
from clustering.methods.solvers.moves import offsets_from, tally, totals

ROWS = 8  # for each cell, at least; with fewer, building the grid takes longer than it saves
CELLS = 1_024  # for each cluster, at most; a finer grid leaves the rows no fewer steps to take


def grid_steps(problem: Problem, k: int) -> int:
    """The most steps to take on the grid. They grow with the rows, so it takes over gradually.

    Past ℓ=2 its rim is too coarse. A cell that changes sides magnifies the effect of one deleted
    row, so Lloyd, whose steps are cheap anyway, takes only the finest grid.
    """
    (n, d), ell = problem.points.shape, problem.metric.ell
    surplus = n - CELLS * k * (ROWS if ell == 2 else 1)
    return max(0, surplus // ROWS) if d <= 3 and ell <= 2 else 0


def grid_cells(problem: Problem, centers: Floats, labels: Ints) -> Problem:
    """The means and masses of the cells. They widen away from a center, to take in any outlier."""
    (n, d), k = problem.points.shape, len(centers)
    side = min(CELLS, 1 + n / (ROWS * k)) ** (1 / d)  # unrounded, so no one row redraws the grid
    slots = int(side) + 1
    offsets, spans = np.empty((d, n)), np.zeros(k)
    for block in blocks(n):
        offsets[:, block] = offsets_from(problem.points[block], centers, labels[block])
        spans += tally(labels[block], np.abs(offsets[:, block]).sum(axis=0), k)
    shrink, cells = tally(labels, None, k) / np.maximum(spans, 1e-300), labels.copy()
    for block in blocks(n):
        places = (offsets[:, block] * shrink.take(labels[block])).astype(np.float32)
        places /= np.sqrt(1 + places * places)  # within ±1
        for axis in (places * (side / 2 - 1e-3) + side / 2).astype(np.int32):
            cells[block] *= slots
            cells[block] += axis
    if problem.weights is not None:
        offsets *= problem.weights
    masses = tally(cells, problem.weights)
    filled = np.flatnonzero(masses)
    means = totals(offsets, cells, len(masses))[filled] / masses[filled, None]
    points = centers[filled // slots**d] + means
    return replace(problem, points=points, keys=filled.astype(np.uint64), weights=masses[filled])
