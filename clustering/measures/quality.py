"""How good the stable answers are: the seeds' cost, and the coreset's error."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustering.core import NOISE, Floats, Problem, Progress, Solution, generator, unwatched
from clustering.limits import EXACT_ROWS
from clustering.measures.estimate import Estimate, mean_of
from clustering.measures.exact import exact_distribution
from clustering.measures.tv import samples
from clustering.methods.coreset import draw, importance
from clustering.methods.interface import Method
from clustering.methods.solvers.moves import centers_of
from clustering.methods.table import METHODS


def log_cost(problem: Problem, solution: Solution) -> float:
    """The log of a solution's cost: each row's to its own cluster's center.

    A row of noise pays for the nearest center, or leaving rows out would be free. If all rows are
    noise, they count as one cluster.
    """
    if problem.n == 0:
        return -math.inf
    if solution.clusters == 0:
        solution = Solution.partition(np.zeros(problem.n, np.intp))
    centers, labels = centers_of(problem, solution), solution.labels
    if len(noise := np.flatnonzero(labels == NOISE)):
        labels = labels.copy()
        labels[noise] = problem.take(noise).solution(centers).labels
    return problem.log_cost(centers, labels)


def ratio(log_above: float, log_below: float) -> float:
    """One cost over another, from their logs. Two costs of 0 are equal."""
    if log_below == -math.inf:
        return 1.0 if log_above == log_below else math.inf
    return math.exp(min(log_above - log_below, 300))


def reference_log_cost(problem: Problem) -> float:
    """The cost to compare with: the optimum's on tiny inputs, and otherwise a thorough search's."""
    if problem.n <= EXACT_ROWS:
        return log_cost(problem, METHODS["exact"].fit(problem))
    # A search on small data is quick, and now and then misses the best by a percent.
    seeds = range(problem.seed, problem.seed + min(4, 1 + 100_000 // (problem.n * problem.k)))
    return min(log_cost(problem, METHODS["cheapest"].fit(replace(problem, seed=s))) for s in seeds)


def seeding_ratio(
    problem: Problem, best: float, runs: int, progress: Progress = unwatched
) -> Estimate:
    """D^ℓ-sampling's expected cost over `best`; exact on tiny inputs."""
    points = problem.points
    if len(points) <= EXACT_ROWS:
        outcomes = exact_distribution(points, problem.k, ell=problem.metric.ell).items()
        return Estimate.exact(
            sum(p * ratio(problem.log_cost(points[list(z)]), best) for z, p in outcomes)
        )
    ratios: list[float] = []
    for rows in samples(points, problem.k, problem.metric, problem.seed, range(runs)):
        progress(len(ratios) / runs)
        ratios.append(ratio(problem.log_cost(points[rows]), best))
    return mean_of(ratios)


def mean_ratio(method: Method, problem: Problem, best: float, runs: int) -> Estimate:
    """A method's cost over `best`, for the seeds from the problem's upward."""
    found = (method.fit(replace(problem, seed=problem.seed + run)) for run in range(runs))
    return mean_of(ratio(log_cost(problem, solution), best) for solution in found)


def worst_errors(
    problem: Problem,
    eps: float,
    sizes: Sequence[int],
    coresets: int,
    probes: int,
    progress: Progress = unwatched,
) -> Floats:
    """(sizes, coresets): each coreset's largest relative error in cost over `probes` center sets.

    Half of those are D^ℓ samples and half are random rows, so the true worst case is no smaller.
    """
    points, metric, k = problem.points, problem.metric, problem.k
    drawn = []
    for run, rows in enumerate(samples(points, k, metric, problem.seed, range(coresets))):
        progress(run / (coresets + probes))
        p, rng = importance(points, points[rows], metric), generator(problem.seed, "errors", run)
        drawn += [draw(p, size, eps, rng) for size in sizes]
    rows = np.concatenate([each.rows for each in drawn])
    weights = np.concatenate([each.weights for each in drawn])
    starts = np.cumsum([0, *(len(each.rows) for each in drawn[:-1])])
    worst, rng = np.zeros(len(drawn)), generator(problem.seed, "probes")
    good = samples(points, k, metric, problem.seed, range(coresets, coresets + probes))
    for probe in range(probes):
        progress((coresets + probe) / (coresets + probes))
        centers = points[next(good) if probe % 2 else rng.integers(len(points), size=k)]
        shares = metric.shares(metric.nearest(points, centers)[1])
        errors = np.abs(np.add.reduceat(shares[rows] * weights, starts) - shares.sum())
        np.maximum(worst, errors, out=worst)
    return worst.reshape(coresets, len(sizes)).T


def theorem_size(d: int, k: int, ell: float, eps: float, delta: float) -> float:
    """Theorem 3.3's m at its kindest: the unstated constant is 1, and the seeds are optimal."""
    total = 2 ** (2 * ell + 3) * k
    return total / eps**2 * (d * k * math.log(total) + math.log(1 / delta))
