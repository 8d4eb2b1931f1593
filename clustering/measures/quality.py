"""How good the stable answers are: the seeds' cost, and the coreset's error."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustering.core.arrays import Floats, Progress
from clustering.core.keys import generator
from clustering.measures.estimate import Estimate, mean_of
from clustering.measures.exact import exact_distribution
from clustering.measures.tv import samples
from clustering.methods.coreset import draw, importance
from clustering.methods.interface import Algorithm, Problem
from clustering.methods.seeded import STABLE
from clustering.methods.solvers import EXACT_ROWS, solve


def log_cost(problem: Problem, centers: Floats) -> float:
    """The log of the live rows' cost."""
    return problem.metric.log_cost(problem.metric.nearest(problem.live_points, centers)[1])


def ratio(log_above: float, log_below: float) -> float:
    """One cost over another, from their logs; 1 if the other is 0."""
    return math.exp(min(log_above - log_below, 300)) if log_below > -math.inf else 1.0


def reference_log_cost(problem: Problem) -> float:
    """The cost to compare with: the optimum's on tiny inputs, and otherwise StableKMeans's."""
    if len(problem.rows) > EXACT_ROWS:
        return log_cost(problem, STABLE.result(problem, None).centers)
    start = problem.points[problem.seeds]
    return log_cost(
        problem, solve("exact", problem.live_points, None, start, ell=problem.metric.ell).centers
    )


def seeding_ratio(problem: Problem, runs: int, progress: Progress = lambda _: None) -> Estimate:
    """D^ℓ-sampling's expected cost over the reference; exact on tiny inputs."""
    points, best = problem.live_points, reference_log_cost(problem)
    if len(points) <= EXACT_ROWS:
        outcomes = exact_distribution(points, problem.k, ell=problem.metric.ell).items()
        return Estimate.exact(
            sum(p * ratio(log_cost(problem, points[list(z)]), best) for z, p in outcomes)
        )
    ratios: list[float] = []
    for rows in samples(points, problem.k, problem.metric, problem.seed, range(runs)):
        progress(len(ratios) / runs)
        ratios.append(ratio(log_cost(problem, points[rows]), best))
    return mean_of(ratios)


def mean_ratio(algorithm: Algorithm, problem: Problem, best: float, runs: int) -> Estimate:
    """An algorithm's cost over `best`, for the seeds from the problem's upward."""
    seeded = (replace(problem, seed=problem.seed + run) for run in range(runs))
    found = (algorithm.result(each, algorithm.start(each)).centers for each in seeded)
    return mean_of(ratio(log_cost(problem, centers), best) for centers in found)


def worst_errors(
    problem: Problem,
    sizes: Sequence[int],
    coresets: int,
    probes: int,
    progress: Progress = lambda _: None,
) -> Floats:
    """(sizes, coresets): each coreset's largest relative error in cost over `probes` center sets.

    Half of those are D^ℓ samples and half are random rows, so the true worst case is no smaller.
    """
    points, metric, k = problem.live_points, problem.metric, problem.k
    drawn = []
    for run, rows in enumerate(samples(points, k, metric, problem.seed, range(coresets))):
        progress(run / (coresets + probes))
        p, rng = importance(points, points[rows], metric), generator(problem.seed, "errors", run)
        drawn += [draw(p, size, problem.eps, rng) for size in sizes]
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
