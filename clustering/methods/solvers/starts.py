"""Many k-means starts at once, on a few hundred weighted points.

Each start splits the points into more groups than wanted, merges those by Ward's rule, and takes a
few steps of Lloyd's algorithm. It only proposes centers, so it may work in single precision.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from clustering.core.arrays import Floats
from clustering.core.distances import blocks
from clustering.core.nearest import Singles, table_rows
from clustering.core.problem import Problem
from clustering.methods.solvers.swaps import keyed_numbers, short_hashes

_SURPLUS = 3  # groups for each center, before merging
_STEPS = 6


class Starts:
    """Weighted points, moved and scaled for products with a stack of (tries, k, d) centers."""

    def __init__(self, problem: Problem) -> None:
        self._problem, points, weights = problem, problem.points, problem.masses()
        m, d = points.shape
        self._origin = np.sort(points, axis=0)[m // 2]
        offsets = points - self._origin
        self._unit = float(np.abs(offsets).max()) or 1.0
        self._lifted = np.ones((d + 1, m), np.float32)
        self._lifted[:d] = offsets.T / self._unit
        self._weights = weights / weights.sum()
        self._moments = (self._lifted * self._weights).T.astype(np.float32, order="C")

    def split(self, tries: int, groups: int) -> tuple[Singles, Singles]:
        """For each try, the means and masses of groups around points drawn by key."""
        keys, seed = self._problem.keys, self._problem.seed
        salts = short_hashes(range(tries), seed, "start")
        rows = keyed_numbers(short_hashes(keys, seed, "split"), salts).argpartition(groups - 1)
        return self.lloyd(self._lifted[:-1].T[np.sort(rows[:, :groups])], 2)[:2]

    def lloyd(self, centers: Singles, steps: int) -> tuple[Singles, Singles, Floats]:
        """The centers after up to so many steps, their masses, and the costs less a constant."""
        tries, k, d = centers.shape
        factors = np.empty((tries, k, d + 1), np.float32)
        places, halves = factors[..., :d], np.full(d, -0.5, np.float32)
        places[:] = centers
        scores = np.empty((k, tries, len(self._weights)), np.float32)
        table = scores.swapaxes(0, 1)
        parts = list(blocks(len(self._weights), table_rows(k, d)))
        before = None
        for _ in range(steps):
            factors[..., d] = (places * places) @ halves
            for block in parts:
                np.matmul(factors, self._lifted[:, block], out=table[..., block])
            best = scores.max(axis=0)
            scores[:] = scores == best
            sums = reduce(np.add, (table[..., block] @ self._moments[block] for block in parts))
            np.divide(sums[..., :d], sums[..., d:], out=places, where=sums[..., d:] > 0)
            if before == (before := sums.tobytes()):
                break
        return places, sums[..., d], -2 * best.dot(self._weights)

    def back(self, centers: Singles) -> Floats:
        """Centers in the points' own units."""
        return centers.astype(np.float64) * self._unit + self._origin


class Ward:
    """Merges (tries, groups, d) means, always the two whose merger adds the least cost."""

    def __init__(self, means: Singles, masses: Singles) -> None:
        tries, size, _ = means.shape
        self._places = np.array(means.transpose(2, 0, 1), order="C")
        self._light = 1 / np.maximum(masses, 1e-12, order="C")
        self._gone = np.zeros((tries, size), np.float32)
        self._table = np.zeros((tries, size, size), np.float32)
        for axis in self._places:
            self._table += (axis[:, :, None] - axis[:, None, :]) ** 2
        self._table /= self._light[:, :, None] + self._light[:, None, :]
        self._table.reshape(tries, -1)[:, :: size + 1] = np.inf

    def down_to(self, k: int) -> Iterator[Singles]:
        """Merge until k groups are left, and yield what each merger costs in each try."""
        places, light, gone, table = self._places, self._light, self._gone, self._table
        tries, size = gone.shape
        flat, every = table.reshape(tries, -1), np.arange(tries)
        for _ in range(np.count_nonzero(gone[0] == 0) - k):
            pair = flat.argmin(axis=1)
            yield flat[every, pair]
            a, b = np.divmod(pair, size)
            first, second, merged = light[every, a], light[every, b], places[:, every, a]
            share = first / (first + second)
            second *= share
            merged += share * (places[:, every, b] - merged)
            places[:, every, a], light[every, a], gone[every, b] = merged, second, np.inf
            offsets = places - merged[:, :, None]
            row = np.einsum("dtg,dtg->tg", offsets, offsets)
            row /= light + second[:, None]
            row += gone
            row[every, a] = np.inf
            table[every, a] = table[every, :, a] = row
            table[every, b] = table[every, :, b] = np.inf

    def means(self) -> Singles:
        """The means of the groups that are left."""
        d, tries, _ = self._places.shape
        return self._places.transpose(1, 2, 0)[self._gone == 0].reshape(tries, -1, d)


def best_start(problem: Problem, k: int) -> Floats:
    """The cheapest of several starts, for at least k distinct points; fewer starts as k grows."""
    starts = Starts(problem)
    groups = min(_SURPLUS * k, max(k, len(problem.points) // 2))
    merger = Ward(*starts.split(min(12, max(1, 160 // k)), groups))
    for _ in merger.down_to(k):
        pass
    centers, _, costs = starts.lloyd(merger.means(), _STEPS)
    return starts.back(centers[costs.argmin()])
