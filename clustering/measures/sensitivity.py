"""The sensitivity of any method, by real deletions, beside its cost and its own noise.

Keeping the seed through a deletion is one coupling among many. So the share of results that change
bounds the TV distance from above, and the share of rows that move bounds the earth mover's distance
between the two distributions of partitions.
"""

import math
import time
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Problem, Progress, Solution, checks, unwatched
from clustering.measures.estimate import Estimate, Rate, mean_of
from clustering.measures.matching import RESHUFFLE, compare
from clustering.measures.quality import log_cost, ratio, reference_log_cost
from clustering.measures.trials import Trials, deletion_trials
from clustering.methods.interface import Method
from clustering.methods.table import AnyMethod, resolve


@dataclass(frozen=True, eq=False)
class Noise:
    """How a method's result differs under a new seed, on the very same rows."""

    reshuffles: Rate
    moved: Estimate
    shares: list[float] = field(repr=False)  # of the rows moved, for each pair of seeds


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """What deleting one random row does under the same seed. Each trial has a seed of its own."""

    reshuffles: Rate  # the share of the trials that move over 5% of the rows to another cluster
    moved: Estimate  # the mean share of the rows that change cluster
    cost: Estimate  # the mean cost before the deletion, over the least found with k clusters
    noise: Noise
    clusters: float  # how many the method finds, on average; not always k
    seconds: float  # the mean time of a trial
    trials: Trials = field(repr=False)


def measure(
    method: Method, problem: Problem, count: int, best: float, progress: Progress = unwatched
) -> Sensitivity:
    """`sensitivity` of a checked problem, given the log of the least cost known."""
    last, started = None, time.perf_counter()
    costs, clusters, differences = list[float](), list[int](), list[float]()

    def on_fit(found: Solution) -> None:
        nonlocal last
        costs.append(costs[-1] if found is last else log_cost(problem, found))
        clusters.append(found.clusters)
        # Each pair of seeds is used once, which keeps the differences independent.
        if last is not None and len(costs) % 2 == 0:
            differences.append(compare(last, found).share)
        last = found

    trials = deletion_trials(method, problem, count, progress=progress, on_fit=on_fit)
    seconds, moved = (time.perf_counter() - started) / count, mean_of(trials.moved)
    best = min(best, *(c if m <= problem.k else best for c, m in zip(costs, clusters, strict=True)))
    ratios = [ratio(cost, best) for cost in costs]
    cost = mean_of(ratios) if max(ratios) < math.inf else Estimate(math.inf, 0.0)
    if count % 2:  # the last seed has no partner yet
        on_fit(method.fit(replace(problem, seed=problem.seed + count)))
    reshuffled = Rate(sum(share > RESHUFFLE for share in differences), len(differences))
    noise, found = (
        Noise(reshuffled, mean_of(differences), differences),
        float(np.mean(clusters[:count])),
    )
    return Sensitivity(trials.reshuffled, moved, cost, noise, found, seconds, trials)


def sensitivity(
    X: ArrayLike,
    k: int,
    method: AnyMethod,
    *,
    trials: int = 100,
    seed: int = 0,
    ell: float = 2.0,
    keys: ArrayLike | None = None,
    **options: Any,
) -> Sensitivity:
    """Delete one random row of X (n, d), `trials` times, and rerun the method under the same seed.

    `method` is a built-in's name, a scikit-learn clusterer, or `f(X, k, rng)`, which returns
    (≤k, d) centers or n labels, with −1 for noise. Every method loses the same rows.
    `.reshuffles`, `.moved` and `.cost` each have a `.value` and a `.stderr`.
    """
    problem, method = Problem.of(X, k, ell, seed, keys), resolve(method, **options)
    count = checks.whole("trials", trials)
    return measure(method, problem, count, reference_log_cost(problem))
