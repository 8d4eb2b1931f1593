"""A k-clustering that is nearly the same function of nearly the same data.

Every random choice is keyed by row: the seeds, the sample and the swaps. There is no guarantee on
the total variation distance; the stability is measured, by `benchmarks/estimator.py`.
"""

from dataclasses import replace

import numpy as np

from clustering.algorithms.coreset import chance
from clustering.algorithms.distances import Ruler
from clustering.algorithms.keys import clocks, coordinate_hashes, tickets
from clustering.algorithms.race import race
from clustering.algorithms.solvers.assignment import nearest_labels, own_gaps
from clustering.algorithms.solvers.descent import descend
from clustering.algorithms.solvers.problem import Fit, Problem
from clustering.algorithms.solvers.swaps import swap_search
from clustering.arrays import Floats, Ints, Keys

_POLISH = 1e-2


def sample_size(k: int) -> int:
    """The most rows that the search for k centers works on."""
    return max(4_000, 200 * k)


def stable_centers(
    points: Floats,
    keys: Keys,
    k: int,
    *,
    ell: float = 2.0,
    seed: int = 0,
    weights: Floats | None = None,
) -> Floats:
    """Centers for (n, d) points with distinct keys; fewer than k if fewer points are distinct."""
    return stable_fit(points, keys, k, ell=ell, seed=seed, weights=weights).centers


def stable_fit(
    points: Floats,
    keys: Keys,
    k: int,
    *,
    ell: float = 2.0,
    seed: int = 0,
    weights: Floats | None = None,
) -> Fit:
    """`stable_centers`, with each row's label and the number of steps in the last descent."""
    if len(points) == 0:
        return Fit(points.copy(), labels=np.empty(0, np.intp))
    whole = Problem(points, weights, Ruler.fit(points, ell), seed, keys)
    rows = slice(None) if weights is None or weights.all() else np.flatnonzero(weights)
    part, tags = points[rows], keys[rows]
    mass = None if weights is None else weights[rows] / weights.max()
    seeds = None
    if len(part) > sample_size(k):
        seeds = part[race(part, tickets(tags, seed), k, whole.ruler).rows]
        chances = importance(part, mass, seeds, whole.ruler)
        kept, factors = keyed_sample(chances, tickets(tags, seed, "sample"), sample_size(k))
        part, tags = part[kept], tags[kept]
        mass = factors if mass is None else factors * mass[kept]
    part, mass, tags = _merged(part, mass, tags)
    if seeds is None:
        start = part[race(part, tickets(tags, seed), k, whole.ruler).rows]
        fit = swap_search(Problem(part, mass, whole.ruler, seed, tags), start)
        centers = _in_order(fit.centers)
        return replace(fit, centers=centers, labels=nearest_labels(points, centers, whole.ruler))
    fit = swap_search(Problem(part, mass, whole.ruler, seed, tags), seeds)
    return descend(whole, _in_order(fit.centers), _POLISH)


def importance(points: Floats, weights: Floats | None, seeds: Floats, ruler: Ruler) -> Floats:
    """The coreset's chances, for rows that may carry weights."""
    labels = nearest_labels(points, seeds, ruler)
    shares = ruler.shares(own_gaps(points, seeds, labels, ruler))
    sizes = np.bincount(labels, weights).take(labels)
    if weights is not None:
        shares *= weights / (shares @ weights or 1.0)
        sizes = sizes / weights
    return chance(shares, sizes, len(seeds), True)


def keyed_sample(chances: Floats, drawn: Keys, size: int) -> tuple[Ints, Floats]:
    """The `size` rows whose clocks run out first, each with the inverse of its chance to be one."""
    times = clocks(drawn)
    times /= chances
    rows = np.flatnonzero(times < 2 * size)  # nearly always enough, as the chances sum to 1
    if len(rows) <= size:
        rows = np.arange(len(times))
    rows = rows[np.argpartition(times[rows], size)[: size + 1]]
    return rows[:size], -1 / np.expm1(-chances[rows[:size]] * times[rows[size]])


def _merged(points: Floats, weights: Floats | None, keys: Keys) -> tuple[Floats, Floats, Keys]:
    """The distinct points in order of key, each with its total weight and its least key."""
    order = np.argsort(keys)
    hashes = coordinate_hashes(points)[order]
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    mass = np.bincount(firsts[places], None if weights is None else weights[order])
    firsts.sort()
    return points[order[firsts]], mass[firsts] * 1.0, keys[order[firsts]]


def _in_order(centers: Floats) -> Floats:
    """The centers sorted along a slanted line, so that their numbers depend only on their places.

    The slant is irrational, so that clusters on a grid do not tie.
    """
    slant = np.arange(1, centers.shape[1] + 1) ** -1.7
    return centers[np.argsort((centers - centers[0]) @ slant, kind="stable")]
