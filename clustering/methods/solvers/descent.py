"""Alternate between assigning rows and moving centers: Lloyd's algorithm, for any ℓ."""

import numpy as np

from clustering.core.arrays import Floats
from clustering.core.nearest import PRODUCT, Assignment, own_rdist
from clustering.core.problem import Problem, Solution
from clustering.methods.solvers.grid import grid_cells, grid_pays
from clustering.methods.solvers.moves import Means, downhill, tally
from clustering.methods.solvers.steps import Steps

ITERATIONS = 300
_SMALL = 40_000  # rows times centers, up to which bounds cost more than they save
_LEAP = 5  # the step at which Lloyd turns to the grid, if it has not settled by then


def descend(
    problem: Problem, start: Floats, steps: Steps | None = None, tolerance: float | None = None
) -> Solution:
    """A local optimum near `start`. A center left with no rows restarts at the farthest row.

    It stops once the rows' centers move by `tolerance` times the rows' distance to them, both as
    ℓ-th power means. By default small clusters settle further, since there one row can decide at
    which step a run would stop.
    """
    points, metric, k = problem.points, problem.metric, len(start)
    tolerance = tolerance or min(5e-3, max(1e-3, 5e-6 * len(points) / k))
    most = min(_SMALL, PRODUCT // (points.shape[1] + 1))
    small = metric.ell == 2 and not metric.extreme and len(points) * k <= most
    for _ in range(k):
        fit = (small and _small_lloyd(problem, start, steps)) or _bounded(
            problem, start, steps, tolerance
        )
        sizes = np.bincount(fit.labels, minlength=k)
        if sizes.all():
            break
        rdist = metric.rdist(points, fit.centers[fit.labels])
        if not rdist.any():
            break
        start = fit.centers.copy()
        start[sizes.argmin()] = points[rdist.argmax()]
        if steps:
            steps.note("move", start)
    return fit


def _small_lloyd(problem: Problem, start: Floats, steps: Steps | None) -> Solution | None:
    """Lloyd to its fixed point in a few calls a step; None if dot products are too coarse here."""
    (n, d), k = problem.points.shape, len(start)
    origin = start[0]
    apart = problem.metric.table(start, start)
    extent = apart[0].max()
    apart.flat[:: k + 1] = np.inf
    if n <= k or apart.min() <= 1e-8 * extent:
        return None
    lifted = np.ones((n, d + 1))
    np.subtract(problem.points, origin, out=lifted[:, :d])
    moments = lifted if problem.weights is None else lifted * problem.weights[:, None]
    factors, members = np.empty((d + 1, k)), np.eye(k)
    centers, before, iterations = factors[:d], b"", 0
    centers[:] = (start - origin).T
    halves = np.full(d, -0.5)
    while True:
        np.dot(halves, centers * centers, out=factors[d])
        labels = lifted.dot(factors).argmax(axis=1)
        now = labels.tobytes()
        if now == before or iterations == ITERATIONS:
            return Solution(labels, np.add(centers.T, origin, order="C"), n_iter=iterations)
        before, iterations = now, iterations + 1
        sums = moments.T.dot(members.take(labels, axis=0))
        np.divide(sums[:d], sums[d], out=centers, where=sums[d] > 0)
        if steps:
            steps.note("move", centers.T + origin)


def _bounded(problem: Problem, centers: Floats, steps: Steps | None, tolerance: float) -> Solution:
    """Any ℓ and any size: only rows near a boundary are assigned again."""
    points, weights, metric, k = problem.points, problem.weights, problem.metric, len(centers)
    assignment = Assignment(points, centers, metric)
    means = Means(points, weights, centers, assignment.labels) if metric.ell == 2 else None
    leap = (1 if means is None else _LEAP) if grid_pays(problem, k) else 0
    enough = np.inf
    for iteration in range(1, ITERATIONS + 1):
        if iteration == leap:
            grid = grid_cells(
                problem, centers, assignment.labels
            )  # many steps for the price of few
            moved = descend(grid, centers, steps, tolerance * 0.7).centers
        elif means is None:
            moved = downhill(points, weights, assignment.labels, centers, metric)
        else:
            moved = means.centers(centers)
        moves, centers = metric.rdist(moved, centers), moved
        if steps:
            steps.note("move", centers)
        rows, old = assignment.follow(centers)
        if means is not None:
            means.transfer(rows, old, assignment.labels[rows])
        if iteration == leap:
            continue
        if means is not None and len(rows) == 0:
            break
        masses = tally(assignment.labels, weights, k) if means is None else means.masses
        stride = metric.log_cost(moves, masses)
        if iteration > 1 and stride <= enough:  # the cost falls, so measure it before stopping
            cost = metric.log_cost(own_rdist(points, centers, assignment.labels, metric), weights)
            enough = cost + metric.ell * np.log(tolerance)
            if stride <= enough:
                break
    return Solution(assignment.labels, centers, n_iter=iteration)
