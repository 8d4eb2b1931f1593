"""The TV distance of a deletion under D^ℓ-sampling.

A deletion only raises the chance of every outcome that avoids the deleted rows, so its TV distance
is the chance that one of them is picked. Each run adds up the chances along its own path rather
than count picks, which is unbiased and far less noisy.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Metric, blocks, checks, key_hashes
from clustering.core.distances import for_passes
from clustering.measures.estimate import Estimate, mean_of
from clustering.methods.race import race


def samples(points: Floats, k: int, metric: Metric, seed: int, runs: range) -> Iterator[Ints]:
    """Independent D^ℓ samples, one for each run number."""
    for run in runs:
        yield race(points, key_hashes(range(len(points)), seed, "run", run), k, metric).rows


def rdist_by_round(points: Floats, centers: Floats, metric: Metric) -> Iterator[Floats]:
    """Each point's gap to the nearest of the first 1, 2, … centers. The array is reused."""
    rdist = np.full(len(points), np.inf)
    for center in centers:
        for block in blocks(len(points)):
            np.minimum(rdist[block], metric.rdist(points[block], center), out=rdist[block])
        yield rdist


def pick_chances(points: Floats, rows: Ints, metric: Metric) -> Floats:
    """Each row's chances of being picked, summed over the rounds that led to `rows`."""
    total = np.full(len(points), 1 / len(points))
    for rdist in rdist_by_round(points, points[rows[:-1]], metric):
        costs = metric.costs(rdist, metric.unit(rdist))
        whole = costs.sum()  # not 0, since a further center was picked
        for block in blocks(len(points)):
            total[block] += costs[block] / whole
    return total


@np.errstate(divide="ignore")
def log_avoidance(both: Floats, kept: int, rows: Ints, k: int, metric: Metric) -> float:
    """The log of the chance that this path avoids all of `both` but its first `kept` rows."""
    total = np.log(kept / len(both))
    for rdist in rdist_by_round(both, both[rows[: k - 1]], metric):
        costs = metric.costs(rdist, metric.unit(rdist))
        if lost := costs[kept:].sum():
            total -= np.log1p(lost / costs[:kept].sum())
    return float(total)


def row_tvs(points: Floats, k: int, metric: Metric, seed: int, runs: range) -> Estimate:
    """The TV distance of deleting each row alone."""
    if k == 1:
        return Estimate.exact(np.full(len(points), 1 / len(points)))
    points = for_passes(points)
    paths = samples(points, k, metric, seed, runs)
    return mean_of(pick_chances(points, rows, metric) for rows in paths)


def set_tv(kept: Floats, lost: Floats, k: int, metric: Metric, seed: int, runs: range) -> Estimate:
    """The TV distance between clustering the points `kept` with and without the points `lost`."""
    if k == 1 or len(kept) == 0 or len(lost) == 0:
        return Estimate.exact(len(lost) / max(len(kept) + len(lost), 1))
    both, count = for_passes(np.vstack([kept, lost])), len(kept)
    paths = samples(both[:count], k, metric, seed, runs)
    return mean_of(-np.expm1(log_avoidance(both, count, rows, k, metric)) for rows in paths)


def uniform_tv(n: int, lost: int, k: int) -> float:
    """For k uniform rows of n: the chance that one of so many `lost` rows is among them."""
    return 1 - math.prod(max(n - lost - j, 0) / (n - j) for j in range(min(k, n)))


def influence(X: ArrayLike, k: int, *, ell: float = 2.0, seed: int = 0, runs: int = 64) -> Estimate:
    """For each row, the TV distance between D^ℓ-sampling with and without it.

    `.value` and `.stderr` have the shape (n,). The values are unbiased and sum to the number of
    centers, so an outlier's can come out above 1.
    """
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    return row_tvs(points, k, metric, seed, range(checks.whole("runs", runs)))


def deletion_tv(
    X: ArrayLike, k: int, deleted: ArrayLike, *, ell: float = 2.0, seed: int = 0, runs: int = 64
) -> Estimate:
    """The TV distance between D^ℓ-sampling with and without the rows `deleted`."""
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    live, runs = checks.live_mask(deleted, len(points)), checks.whole("runs", runs)
    return set_tv(points.compress(live, axis=0), points[~live], k, metric, seed, range(runs))
