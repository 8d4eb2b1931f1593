"""Good starts for k-means on a few hundred weighted points: by soft steps, or the best of many."""

from dataclasses import replace

import numpy as np

from clustering.core import Floats, Metric, Problem
from clustering.core.distances import TINY
from clustering.methods.solvers.descent import Memberships, lloyd
from clustering.methods.solvers.swaps import keyed_numbers, short_hashes

_SOFT_STEPS = 10  # more steps lower the cost a little, but hardly add to the stability
_SURPLUS = 3  # groups for each center, so that hardly any true cluster is left without one
_STEPS = 5  # enough to rank the starts; local search finishes the best


class _Soft(Memberships):
    """Each row is shared among the centers, in proportion to distance^(−2d)."""

    def members(self, centers: Floats) -> Floats:
        metric, d = self.problem.metric, centers.shape[1]
        table = metric.table(self.problem.points, centers) + TINY
        shares = (table.min(axis=0) / table) ** (2 * d if metric.extreme else d)
        return shares / shares.sum(axis=0)


class _Stack(Memberships):
    """Runs for (tries, k, d) centers at once. They only propose, so float32 goes unchecked."""

    dtype = np.float32

    def members(self, centers: Floats) -> np.ndarray:
        lower = self.nearest.lower(centers)
        return lower == lower.min(axis=1, keepdims=True)


def soften(problem: Problem, start: Floats) -> Floats:
    """(k, d): the centers after a few steps of soft k-means.

    Lloyd's cost has many shallow minima, and one row can decide which of them holds a run. A soft
    step is continuous in the rows, so that runs on nearly the same rows pass those minima together.
    """
    clusters = _Soft(problem, start)
    lloyd(clusters, _SOFT_STEPS - 1)
    return clusters.update()


def best_start(problem: Problem, k: int) -> Floats:
    """(k, d): the cheapest of several starts, for at least k distinct points.

    Each splits the points into surplus groups, merges those, and takes a few steps of Lloyd's.
    """
    problem, origin, unit = normalized(problem)
    tries = min(12, max(1, 160 // k))  # fewer as k grows, since each takes time in k³
    groups = min(_SURPLUS * k, max(k, problem.n // 2))
    clusters = _Stack(problem, ward(*split(problem, tries, groups), k)[0])
    lloyd(clusters, _STEPS - 1)
    means = clusters.update()
    costs = np.einsum("tn,n->t", clusters.nearest.lower(means).min(axis=1), problem.masses())
    return means[costs.argmin()] * unit + origin


def normalized(problem: Problem) -> tuple[Problem, Floats, float]:
    """The problem at ℓ=2, with mass 1 and coordinates within ±1; and its origin and unit."""
    origin = np.sort(problem.points, axis=0)[problem.n // 2]
    offsets, masses = problem.points - origin, problem.masses()
    unit = float(np.abs(offsets).max()) or 1.0
    scaled = replace(problem, points=offsets / unit, weights=masses / masses.sum(), metric=Metric())
    return scaled, origin, unit


def split(problem: Problem, tries: int, groups: int) -> tuple[Floats, Floats]:
    """The (tries, groups, d) means and (tries, groups) masses around points drawn by key."""
    salts = short_hashes(range(tries), problem.seed, "start")
    numbers = keyed_numbers(short_hashes(problem.keys, problem.seed, "split"), salts)
    rows = np.sort(numbers.argpartition(groups - 1)[:, :groups])
    clusters = _Stack(problem, problem.points.take(rows, axis=0))
    lloyd(clusters, 1)
    return clusters.update(), clusters.masses


def ward(means: Floats, masses: Floats, k: int) -> tuple[Floats, np.ndarray]:
    """Merge normalized groups down to k, always the two that add the least cost (Ward, 1963).

    Returns the (tries, k, d) means, and the (groups − k, tries) costs of the mergers.
    """
    tries, groups, d = means.shape
    mass = np.maximum(masses, 1e-12, dtype=np.float32)  # an empty group merges at no cost
    sums = (means * mass[..., None]).reshape(-1, d)
    axes = np.array(means.transpose(2, 0, 1), np.float32, order="C")
    table = np.asarray(sum((axis[:, :, None] - axis[:, None, :]) ** 2 for axis in axes))
    table /= 1 / mass[:, :, None] + 1 / mass[:, None, :]
    pairs, rows = table.reshape(tries, -1), table.reshape(-1, groups)
    pairs[:, :: groups + 1] = np.inf
    every, left = np.arange(tries), np.ones(tries * groups, bool)
    costs = np.empty((groups - k, tries), np.float32)
    for cost in costs:
        a, b = np.divmod(pairs.argmin(axis=1), groups)
        kept, gone = a + every * groups, b + every * groups
        cost[:] = rows[kept, b]
        # Lance and Williams's (1967) update gives the merged group's costs from the old ones.
        with_a, with_b = mass + mass.take(kept)[:, None], mass + mass.take(gone)[:, None]
        row = with_a * rows.take(kept, axis=0) + with_b * rows.take(gone, axis=0)
        rows[kept] = table[every, :, a] = (row - mass * cost[:, None]) / (with_a + with_b - mass)
        rows[gone] = table[every, :, b] = np.inf
        mass.put(kept, with_a.take(gone))
        sums[kept] += sums.take(gone, axis=0)
        left[gone] = False
    return (sums / mass.reshape(-1, 1))[left].reshape(tries, k, d), costs
