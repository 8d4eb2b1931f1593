"""The TV distance of a deletion under D^ℓ-sampling.

A deletion only raises the chance of every outcome that avoids the deleted rows, so its TV distance
is the chance that one of them is picked. Each run adds up the chances along its own path rather
than count picks, which is unbiased and far less noisy.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Metric, blocks, checks, key_hashes
from clustering.core.distances import for_passes
from clustering.core.keys import first_distinct
from clustering.measures.estimate import Estimate, mean_of
from clustering.measures.exact import exact_distribution, inclusion, outcomes
from clustering.methods.race import race

_ENUMERATED = 2_000  # outcomes; listing so many takes about as long as an estimate
_LIKELY = 0.5  # from this chance on, the chance of avoiding a row is the sharper estimate
_SHARPENING = 20_000_000  # distances to spend on such rows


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
    """The TV distance of deleting each row alone. An estimate is unbiased, and can exceed 1."""
    if k == 1:
        return Estimate.exact(np.full(len(points), 1 / len(points)))
    if outcomes(len(points), k) <= _ENUMERATED:
        return Estimate.exact(inclusion(exact_distribution(points, k, ell=metric.ell), len(points)))
    if len(points) <= k and len(first_distinct(points, k)) == len(points):
        return Estimate.exact(np.ones(len(points)))
    points = for_passes(points)
    paths = samples(points, k, metric, seed, runs)
    return mean_of(pick_chances(points, rows, metric) for rows in paths)


def set_tv(kept: Floats, lost: Floats, k: int, metric: Metric, seed: int, runs: range) -> Estimate:
    """The TV distance between clustering the points `kept` with and without the points `lost`."""
    if k == 1 or len(kept) == 0 or len(lost) == 0:
        return Estimate.exact(len(lost) / max(len(kept) + len(lost), 1))
    both, count = for_passes(np.vstack([kept, lost])), len(kept)
    if outcomes(len(both), k) <= _ENUMERATED:
        chances = exact_distribution(both, k, ell=metric.ell).items()
        return Estimate.exact(min(1.0, sum((p for rows, p in chances if rows[-1] >= count), 0.0)))
    paths = samples(both[:count], k, metric, seed, runs)
    return mean_of(-np.expm1(log_avoidance(both, count, rows, k, metric)) for rows in paths)


def capped(found: Estimate) -> Estimate:
    """Rows' figures with none above 1. Estimates keep their sum, the number of centers."""
    if found.kind != "estimate" or found.value.max() <= 1:
        return replace(found, value=np.minimum(found.value, 1.0))
    return replace(found, value=_summing_to(round(found.value.sum()), found.value.copy(), []))


def _summing_to(total: float, values: Floats, fixed: Sequence[int]) -> Floats:
    free = values > 0
    free[list(fixed)] = False
    while free.any():
        values[free] *= max(total - values[~free].sum(), 0) / (values[free].sum() or 1.0)
        if not (over := values > 1).any():
            break
        values[over], free[over] = 1.0, False
    return values


def sharpened(found: Estimate, points: Floats, k: int, metric: Metric, seed: int) -> Estimate:
    """`row_tvs` as probabilities, with the few likeliest rows estimated again by `set_tv`.

    A sum of chances is noisy for a row that is nearly sure to be picked, where `set_tv` is at its
    sharpest. The other rows are then scaled, so that all still add up to the number of centers.
    """
    likely = np.flatnonzero(found.value > _LIKELY)
    if found.kind != "estimate" or len(likely) == 0:
        return capped(found)
    affordable = max(1, _SHARPENING // (found.runs * k * (len(points) + 2_000)))
    likely = likely[np.argsort(-found.value[likely], kind="stable")][
        : min(affordable, len(points) // 2)
    ]
    values, errors = found.value.copy(), found.stderr.copy()
    for row in likely:
        kept = np.delete(points, row, axis=0)
        alone = set_tv(kept, points[[row]], k, metric, seed, range(found.runs))
        values[row], errors[row] = alone.value, alone.stderr
    values = _summing_to(round(found.value.sum()), values, likely.tolist())
    return replace(found, value=values, stderr=errors)


def uniform_tv(n: int, lost: int, k: int) -> float:
    """For k uniform rows of n: the chance that one of so many `lost` rows is among them."""
    return 1 - math.prod(max(n - lost - j, 0) / (n - j) for j in range(min(k, n)))


def influence(X: ArrayLike, k: int, *, ell: float = 2.0, seed: int = 0, runs: int = 64) -> Estimate:
    """For each row, the TV distance between D^ℓ-sampling with and without it.

    `.value` and `.stderr` have the shape (n,). The values lie between 0 and 1, sum to the number
    of centers, and are exact on tiny inputs.
    """
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    found = row_tvs(points, k, metric, seed, range(checks.whole("runs", runs)))
    return sharpened(found, points, k, metric, seed)


def deletion_tv(
    X: ArrayLike, k: int, deleted: ArrayLike, *, ell: float = 2.0, seed: int = 0, runs: int = 64
) -> Estimate:
    """The TV distance between D^ℓ-sampling with and without the rows `deleted`."""
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    live, runs = checks.live_mask(deleted, len(points)), checks.whole("runs", runs)
    if len(lost := np.flatnonzero(~live)) == 1:  # one row has one figure
        return influence(points, k, ell=ell, seed=seed, runs=runs)[int(lost[0])]
    return set_tv(points.compress(live, axis=0), points[~live], k, metric, seed, range(runs))
