"""Alternate between assigning rows and moving centers: Lloyd's algorithm, for any ℓ."""

import numpy as np

from clustering.algorithms.solvers.assignment import Assignment, distances
from clustering.algorithms.solvers.moves import Means, downhill
from clustering.algorithms.solvers.problem import Fit, Problem
from clustering.arrays import Floats

ITERATIONS = 300
_SMALL = 40_000  # rows times centers, up to which bounds cost more than they save
_PROBE = 1_024


def descend(problem: Problem, start: Floats, tolerance: float | None = None) -> Fit:
    """A local optimum near `start`. A center left with no rows restarts at the farthest row.

    It stops once no center moves by `tolerance` times the mean distance to a center. By default
    small clusters settle fully, since there one row can decide at which step a run would stop.
    """
    points, ruler, k = problem.points, problem.ruler, len(start)
    tolerance = tolerance or min(1e-2, max(1e-3, 5e-6 * len(points) / k))
    small = ruler.ell == 2 and not ruler.wide and len(points) * k <= _SMALL
    for _ in range(k):
        fit = (small and _small_lloyd(problem, start)) or _bounded(problem, start, tolerance)
        sizes = np.bincount(fit.labels, minlength=k)
        if sizes.all():
            break
        gaps = ruler.gaps(points, fit.centers[fit.labels])
        if not gaps.any():
            break
        start = fit.centers.copy()
        start[sizes.argmin()] = points[gaps.argmax()]
        problem.note("move", start)
    return fit


def _small_lloyd(problem: Problem, start: Floats) -> Fit | None:
    """Lloyd to its fixed point in a few calls a step; None if dot products are too coarse here."""
    (n, d), k = problem.points.shape, len(start)
    origin = start[0]
    apart = problem.ruler.table(start, start)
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
            return Fit(np.add(centers.T, origin, order="C"), labels, iterations)
        before, iterations = now, iterations + 1
        sums = moments.T.dot(members.take(labels, axis=0))
        np.divide(sums[:d], sums[d], out=centers, where=sums[d] > 0)
        if problem.steps is not None:
            problem.note("move", centers.T + origin)


def _bounded(problem: Problem, centers: Floats, tolerance: float) -> Fit:
    """Any ℓ and any size: only rows near a boundary are assigned again."""
    points, weights, ruler = problem.points, problem.weights, problem.ruler
    assignment = Assignment(points, centers, ruler)
    means = Means(points, weights, centers, assignment.labels) if ruler.ell == 2 else None
    probe = slice(None, None, len(points) // _PROBE + 1)
    enough = np.inf
    for iteration in range(1, ITERATIONS + 1):  # noqa: B007
        if means is None:
            moved = downhill(points, weights, assignment.labels, centers, ruler)
        else:
            moved = means.centers(centers)
        moves, centers = distances(ruler.gaps(moved, centers), ruler), moved
        problem.note("move", centers)
        rows, old = assignment.follow(centers, moves)
        if means is not None:
            if len(rows) == 0:
                break
            means.transfer(rows, old, assignment.labels[rows])
        if moves.max() <= enough:  # the usual distance shrinks, so measure it again before stopping
            gaps = ruler.gaps(points[probe], centers[assignment.labels[probe]])
            enough = tolerance * distances(gaps, ruler).mean()
            if moves.max() <= enough:
                break
    return Fit(centers, assignment.labels, iteration)
