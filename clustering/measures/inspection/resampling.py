"""Bootstrap refits whose cost does not grow with the number of rows.

Small data is resampled row by row. Large data is first grouped into a few thousand cells, and a
resample then redraws each cell's count and mean as a bootstrap of all its rows would.
"""

from dataclasses import dataclass, replace

import numpy as np

from clustering.algorithms.keys import generator, substream
from clustering.algorithms.solvers.cells import summarize
from clustering.algorithms.solvers.moves import offsets_from, totals
from clustering.algorithms.solvers.problem import Problem
from clustering.algorithms.stable import stable_fit
from clustering.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Refit:
    """The centers found on one resample, and which rows were in it, if single rows were drawn."""

    centers: Floats
    drawn: Mask | None


class Resampler:
    """Refits for up to k clusters, each with a fresh seed. At most `sample` rows fill the cells."""

    def __init__(self, problem: Problem, k: int, sample: int) -> None:
        self._count, size = len(problem.points), max(2_048, 48 * k)
        self.rows = self.cells = problem
        self._spreads: Floats | None = None
        if self._count > 2 * size:
            cells = summarize(
                replace(problem, seed=substream(problem.seed, "cells")), k, size, sample
            )
            self.rows = rows = cells.rows
            self.cells = replace(problem, points=cells.means, weights=cells.masses, keys=cells.keys)
            weights = 1.0 if rows.weights is None else rows.weights
            squares = offsets_from(rows.points, cells.means, cells.labels)
            squares *= squares
            squares *= weights
            sums = totals(squares, cells.labels, len(cells.means))
            self._spreads = np.sqrt(sums / cells.masses[:, None])

    def reseeded(self, k: int, run: int) -> Refit:
        """A fit of the unchanged data."""
        seed = substream(self.cells.seed, "reseed", run)
        return Refit(stable_fit(replace(self.cells, seed=seed), k).centers, None)

    def resampled(self, k: int, run: int) -> Refit:
        """A fit of as many rows as the data has, drawn with replacement."""
        points, masses, n = self.cells.points, self.cells.weights, self._count
        rng = generator(self.cells.seed, "resample", run)
        if masses is None or self._spreads is None:
            counts = np.empty(
                n
            )  # drawn in order of key, so that the order of the rows is no matter
            counts[np.argsort(self.cells.row_keys)] = np.bincount(rng.integers(n, size=n), None, n)
        else:
            counts = rng.multinomial(n, masses / masses.sum()).astype(np.float64)
            errors = self._spreads / np.sqrt(np.maximum(counts, 1))[:, None]
            points = points + errors * rng.standard_normal(points.shape)
        seed = substream(self.cells.seed, "refit", run)
        fit = stable_fit(replace(self.cells, points=points, weights=counts, seed=seed), k)
        return Refit(fit.centers, counts > 0 if masses is None else None)


def overlaps(first: Ints, second: Ints, k: int, weights: Floats | Mask | None = None) -> Floats:
    """(k, k): how many rows each cluster of one labelling shares with each of another."""
    return np.bincount(first * k + second, weights, k * k).reshape(k, k).astype(np.float64)


def jaccards(shared: Floats) -> Floats:
    """(k, k): each pair of clusters' shared rows over the rows in either; 0 if there are none."""
    return shared / np.maximum(shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared, 1e-9)
