"""The whole output distribution of D^ℓ-sampling, for inputs tiny enough to enumerate."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, checks

Distribution = dict[tuple[int, ...], float]

MOST_OUTCOMES = 200_000


def outcomes(n: int, k: int) -> int:
    """How many sets of rows the enumeration holds at its widest; capped just above the limit."""
    depth = min(k, n // 2)
    return min(math.comb(n, depth), MOST_OUTCOMES + 1) if depth < 20 else MOST_OUTCOMES + 1


def exact_distribution(
    X: ArrayLike, k: int, *, ell: float = 2.0, deleted: ArrayLike = ()
) -> Distribution:
    """The probability of each set of centers, as a sorted tuple of row ids."""
    points, k, metric, _ = checks.arguments(X, k, ell, 0)
    ids = np.flatnonzero(checks.live_mask(deleted, len(points)))
    if outcomes(len(ids), k) > MOST_OUTCOMES:
        raise ValueError(f"{len(ids):,} rows at k={k} have over {MOST_OUTCOMES:,} outcomes")
    live, names = points[ids], ids.tolist()
    layer: Distribution = {(row,): 1 / len(names) for row in names} or {(): 1.0}
    for _ in range(min(k, len(names)) - 1):
        following: Distribution = defaultdict(float)
        for chosen, probability in layer.items():
            shares = metric.shares(metric.table(live, points[list(chosen)]).min(axis=0))
            if not shares.any():
                following[chosen] += probability
            for row, share in zip(names, shares.tolist(), strict=True):
                if share:
                    following[tuple(sorted((*chosen, row)))] += probability * share
        layer = dict(following)
    return layer


def tv_distance(p: Distribution, q: Distribution) -> float:
    """Half the total difference between two distributions."""
    return sum(abs(p.get(key, 0.0) - q.get(key, 0.0)) for key in p.keys() | q.keys()) / 2


def inclusion(distribution: Distribution, n: int) -> Floats:
    """Each row's chance of being a center, which is the TV distance of deleting it."""
    chances = np.zeros(n)
    for chosen, probability in distribution.items():
        chances[list(chosen)] += probability
    return chances
