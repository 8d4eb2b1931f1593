"""The TV distance of a deletion for the coreset.

It is exact, up to sampling error, for the whole record of seeds and draws, and so an upper bound
for the centers of any solver that sees only the coreset.
"""

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Metric, blocks, checks
from clustering.core.distances import for_passes
from clustering.measures.estimate import Estimate, mean_of
from clustering.measures.tv import capped, log_avoidance, pick_chances, samples
from clustering.methods.coreset import chance, importance, labelled_importance, new_part


def average_bound(n: int, k: int, size: int, eps: float) -> float:
    """An upper bound on the coreset's average sensitivity."""
    return min(1.0, (k + size * (1 + 2 / eps)) / n)


def draw_tv(before: Floats, after: Floats, eps: float) -> float:
    """The TV distance of one draw, given every row's chance before and after."""
    new = sum(new_part(before[part], after[part], eps)[1].sum() for part in blocks(len(before)))
    return min(1.0, float(new) / (eps / 2))


@np.errstate(divide="ignore")
def _log_survival(tv: Floats | float, size: int) -> Floats:
    return size * np.log1p(-np.minimum(tv, 1.0))


def set_bound(
    kept: Floats,
    lost: Floats,
    k: int,
    size: int,
    eps: float,
    metric: Metric,
    seed: int,
    runs: range,
) -> Estimate:
    """The chance that the seeds or a draw change when the points `lost` go."""
    if len(kept) == 0 or len(lost) == 0:
        return Estimate.exact(float(len(lost) > 0))
    both, count = for_passes(np.vstack([kept, lost])), len(kept)

    def one(rows: Ints) -> float:
        # Seeds are drawn without the lost rows, and weighted by their chance of avoiding them.
        after = np.pad(importance(both[:count], both[rows], metric), (0, len(lost)))
        survival = _log_survival(draw_tv(importance(both, both[rows], metric), after, eps), size)
        return float(-np.expm1(log_avoidance(both, count, rows, k, metric) + survival))

    return mean_of(map(one, samples(both[:count], k, metric, seed, runs)), "bound")


def row_bounds(
    points: Floats, k: int, size: int, eps: float, metric: Metric, seed: int, runs: range
) -> Estimate:
    """`set_bound` for each row alone."""
    points = for_passes(points)

    def one(rows: Ints) -> Floats:
        total, tvs = pick_chances(points, rows, metric), _draw_tvs(points, rows, eps, metric)
        tvs[rows] = 0.0
        for block in blocks(len(points)):
            total[block] -= np.expm1(_log_survival(tvs[block], size))
        return total

    return mean_of(map(one, samples(points, k, metric, seed, runs)), "bound")


def _draw_tvs(points: Floats, rows: Ints, eps: float, metric: Metric) -> Floats:
    """`draw_tv` for the deletion of each row that is no seed."""
    labels, rdist = metric.nearest(points, points[rows])
    p, sizes = labelled_importance(labels, rdist, len(rows), metric), np.bincount(labels)
    tvs = p * (1 + 2 / eps)
    # That is exact unless the deletion lifts another row's chance by more than the jitter, which
    # takes a large share of the cost or of a cluster. Few rows can have one.
    large = (metric.shares(rdist) > eps / (2 + eps)) | (sizes < 1 + 2 / eps).take(labels)
    large[rows] = False
    for row in np.flatnonzero(large):
        others = rdist.copy()
        others[row] = 0.0
        left = sizes.take(labels) - (labels == labels[row])
        after = chance(metric.shares(others), left, len(rows), bool(others.any()))
        after[row] = 0.0
        tvs[row] = draw_tv(p, after, eps)
    return tvs


def coreset_influence(
    X: ArrayLike,
    k: int,
    *,
    size: int,
    eps: float = 0.5,
    ell: float = 2.0,
    seed: int = 0,
    runs: int = 64,
) -> Estimate:
    """For each row, the chance that deleting it changes `coreset(X, k, ...)` or its seeds."""
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    size, eps = checks.coreset_settings(size, eps)
    return capped(row_bounds(points, k, size, eps, metric, seed, range(checks.whole("runs", runs))))


def coreset_deletion_tv(
    X: ArrayLike,
    k: int,
    deleted: ArrayLike,
    *,
    size: int,
    eps: float = 0.5,
    ell: float = 2.0,
    seed: int = 0,
    runs: int = 64,
) -> Estimate:
    """The TV distance between the coresets, with their seeds, of X and of X less `deleted`."""
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    live, numbers = checks.live_mask(deleted, len(points)), range(checks.whole("runs", runs))
    size, eps = checks.coreset_settings(size, eps)
    return set_bound(points[live], points[~live], k, size, eps, metric, seed, numbers)
