"""What people do with a stream today. Each yields (rows seen, centers, distances computed)."""

from collections.abc import Iterable, Iterator

import numpy as np

from clustering.core.arrays import Floats
from clustering.core.distances import Metric
from clustering.methods.kmeans import kmeans

Updates = Iterator[tuple[int, Floats, int]]


def _refits(points: Floats, k: int, seed: int, times: Iterable[int]) -> Updates:
    for seen in times:
        if seen <= k:  # each distinct point is a center; a fit would only add rounding
            yield seen, np.unique(points[:seen], axis=0), seen
        else:
            yield seen, *kmeans(points[:seen], k, seed)


def refit(points: Floats, k: int, seed: int) -> Updates:
    """KMeans from scratch at every arrival."""
    return _refits(points, k, seed, range(1, len(points) + 1))


def doubling(points: Floats, k: int, seed: int) -> Updates:
    """KMeans from scratch whenever the count has doubled."""
    n = len(points)
    later = (k << power for power in range(1, (n // k).bit_length()))
    return _refits(points, k, seed, [*range(1, min(k, n) + 1), *later])


def sequential(points: Floats, k: int, seed: int) -> Updates:
    """MacQueen's k-means: the first k distinct points open, and each later one pulls its center."""
    metric, centers, counts = Metric.fit(points), points[:0], list[int]()
    for seen, point in enumerate(points, 1):
        rdist = metric.rdist(centers, point)
        if len(centers) < k and rdist.all():
            centers = np.vstack([centers, point])
            counts.append(1)
        else:
            nearest, centers = int(rdist.argmin()), centers.copy()
            counts[nearest] += 1
            centers[nearest] += (point - centers[nearest]) / counts[nearest]
        yield seen, centers, len(rdist)
