"""Lloyd's algorithm, for any ℓ: move the centers, assign the rows, and repeat.

There is one loop. `Memberships` and `Bounds` keep its books in two ways that give the same steps,
so the choice between them decides only how fast it runs.
"""

import math

import numpy as np

from clustering.core import Floats, Ints, Problem, Solution, checkpoint
from clustering.core.distances import first_true
from clustering.core.nearest import PRODUCT, NearestCenters, at_risk, drift, matmul, own_rdist
from clustering.methods.solvers.grid import grid_cells, grid_steps
from clustering.methods.solvers.moves import Means, downhill, tally
from clustering.methods.solvers.steps import Steps

MAX_ITER = 300
SMALL = 40_000  # rows times centers, up to which steps are so cheap that Lloyd runs to its end
MEDIUM = 1.25  # times that size, past which Hamerly's bounds save more than they cost
_RANGE = 1e5  # of the centers' norms; past it, sums from one origin lose too many digits
_PLAIN_STEPS = 4  # before Lloyd turns to the grid; from a good start it has ended by then


class Memberships:
    """A (k, n) matrix of which row is in which cluster, made anew at each step. For ℓ=2."""

    dtype: type[np.floating] = np.float64  # of the sums

    def __init__(self, problem: Problem, centers: Floats) -> None:
        (n, d), self.problem, self.centers = problem.points.shape, problem, centers
        self.nearest = NearestCenters(problem.points, centers, problem.metric)
        self._moments = np.ones((n, d + 1), self.dtype)  # weight times offset, and weight
        np.subtract(problem.points, self.nearest.origins.flat[:d], out=self._moments[:, :d])
        if problem.weights is not None:
            self._moments *= problem.weights[:, None]
        self._members = self.members(centers)

    def members(self, centers: Floats) -> np.ndarray:
        """(k, n): each center's share of each row."""
        return self.nearest.members(centers)

    def update(self) -> Floats:
        """The clusters' means. The center of an empty cluster stays where it is."""
        sums = matmul(self._members, self._moments)
        offsets, masses, origins = sums[..., :-1], sums[..., -1:], self.nearest.origins
        self.masses = sums[..., -1]
        if np.count_nonzero(masses) == masses.size:  # the usual case, in half the time
            return offsets / masses + origins
        return np.divide(offsets, masses, out=self.centers - origins, where=masses > 0) + origins

    def assign(self, centers: Floats) -> bool:
        """Take these centers, and tell whether a further step could move them."""
        before, self._members, self.centers = self._members, self.members(centers), centers
        return before.tobytes() != self._members.tobytes()

    @property
    def labels(self) -> Ints:
        """(n,): each row's cluster."""
        return first_true(self._members)


class Bounds:
    """Labels that follow the centers, after Hamerly (2010), with bounds that are ratios.

    A row needs no second look until the running total of its cluster's drift uses its margin up.
    """

    def __init__(self, problem: Problem, centers: Floats) -> None:
        self.problem, self.centers = problem, centers
        self._nearest = NearestCenters(problem.points, centers, problem.metric)
        self.labels, self._margins = self._nearest.locate(centers)
        self._drifts, self._means = np.zeros(len(centers), np.float32), None
        if problem.metric.ell == 2:
            self._means = Means(problem.points, problem.weights, centers, self.labels)

    def update(self) -> Floats:
        """The clusters' means at ℓ=2; else the centers after one step downhill."""
        problem, means, k = self.problem, self._means, len(self.centers)
        self.masses = means.masses if means else tally(self.labels, problem.weights, k)
        if means:
            return means.centers(self.centers)
        return downhill(problem.points, problem.weights, self.labels, self.centers, problem.metric)

    def assign(self, centers: Floats) -> bool:
        """Take these centers, and tell whether a further step could move them."""
        self._drifts += drift(self.centers, centers, self.problem.metric)
        self.centers, rows = centers, at_risk(self._margins, self.labels, self._drifts)
        if 3 * len(rows) > 2 * len(self.labels):  # picking them out takes longer than the rest
            old, self._drifts[:] = self.labels, 0
            self.labels, self._margins = self._nearest.locate(centers)
            rows = changed = np.flatnonzero(old != self.labels)
        else:
            old, (new, margins) = self.labels.take(rows), self._nearest.locate(centers, rows)
            self._margins[rows] = margins + self._drifts.take(new)
            changed = np.flatnonzero(old != new)
            rows = rows[changed]
            self.labels[rows] = new[changed]
        if self._means and len(rows):
            self._means.transfer(rows, old[changed], self.labels[rows])
        return len(rows) > 0 or not self._means


def lloyd(
    clusters: Memberships | Bounds,
    max_iter: int,
    tolerance: float = 0.0,
    min_shift: float = 0.0,
    steps: Steps | None = None,
) -> int:
    """Improve the clusters in place, and count the steps. `descend` explains when it stops."""
    problem, metric, enough = clusters.problem, clusters.problem.metric, math.inf
    # Whoever limits the steps, or wants the fixed point, gets plain steps only.
    on_grid = tolerance and max_iter >= MAX_ITER and grid_steps(problem, len(clusters.centers))
    grid_at = 1 + _PLAIN_STEPS * (metric.ell == 2) if on_grid else 0
    for n_iter in range(1, max_iter + 1):
        checkpoint()
        if n_iter == grid_at:
            grid = grid_cells(problem, clusters.centers, clusters.labels)
            # A tighter tolerance there leaves the rows only a step or two to take.
            ahead = descend(grid, clusters.centers, steps, 0.7 * tolerance, int(on_grid))
            clusters.assign(ahead.centers)
        before, centers = clusters.centers, clusters.update()
        changed = clusters.assign(centers)
        if steps:
            steps.note("move", centers)
        if not changed or (min_shift and math.hypot(*(centers - before).flat) <= min_shift):
            break
        if tolerance and (n_iter > 1 or grid_at == 1):  # a first step from a row can be short
            shift = metric.log_cost(metric.rdist(centers, before), clusters.masses)
            if shift <= enough:  # the cost falls, so measure it before stopping
                enough = problem.log_cost(centers, clusters.labels) + metric.ell * np.log(tolerance)
                if shift <= enough:
                    break
    return n_iter


def descend(
    problem: Problem,
    start: Floats,
    steps: Steps | None = None,
    tolerance: float | None = None,
    max_iter: int = MAX_ITER,
    min_shift: float = 0.0,
) -> Solution:
    """A local optimum near the (k, d) `start`. An empty cluster restarts at the farthest row.

    It stops at a fixed point, after `max_iter` steps, once the norm of all moves is `min_shift`, or
    once the centers move by `tolerance` times the rows' distance to them, both as ℓ-th power means.
    """
    (n, d), k, metric = problem.points.shape, len(start), problem.metric
    size = n * k / min(SMALL, PRODUCT // (d + 2) + 1) if metric.ell == 2 else math.inf
    if tolerance is None:
        # Small clusters settle further, since there one row can decide at which step a run stops.
        tolerance = min(5e-3, max(1e-3, 5e-6 * n / k))
        tolerance *= min(1, max(0, (size - 1) / (MEDIUM - 1)))  # so that no one row switches it on
    for _ in range(k):
        norms = np.abs(start).sum(axis=1).tolist()
        books = Memberships if size <= MEDIUM and max(norms) <= _RANGE * min(norms) else Bounds
        clusters = books(problem, start)
        n_iter = lloyd(clusters, max_iter, tolerance, min_shift, steps)
        fit = Solution(clusters.labels, clusters.centers, n_iter=n_iter)
        masses = tally(fit.labels, problem.weights, k)
        if masses.all():
            break
        rdist = own_rdist(problem.points, fit.centers, fit.labels, metric) * (problem.masses() > 0)
        if not rdist.any():
            break
        start = fit.centers.copy()
        start[masses.argmin()] = problem.points[rdist.argmax()]
        if steps:
            steps.note("move", start)
    return fit
