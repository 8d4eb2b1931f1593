"""Bootstrap refits whose cost does not grow with the number of rows.

Small data is resampled row by row. Large data is first grouped into small cells, and a
resample then redraws each cell's count and mean as a bootstrap of all its rows would.
"""

from dataclasses import dataclass, replace

import numpy as np

from clustering.core import Floats, Ints, Problem, generator
from clustering.core.keys import substream
from clustering.core.nearest import NearestCenters, at_risk, drift, nearest_labels
from clustering.methods.solvers.cells import Cells, part, summarize
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.moves import Means, offsets_from, tally, totals
from clustering.methods.stable import coarse_cells, search

_CELLS = 1_536
_COARSE = 512  # with fewer, the search's own noise lowers the similarities
_GROUPINGS = 5


@dataclass(frozen=True)
class Refit:
    """The centers found on one resample, and which rows were in it, if single rows were drawn."""

    centers: Floats
    drawn: Floats | None  # 1 or 0


class Resampler:
    """Refits for up to k clusters, each with a fresh seed. About `sample` rows fill the cells.

    Where large data is known to have `gaps` around all clusters, a rougher search finds them.
    """

    def __init__(self, problem: Problem, k: int, sample: int, gaps: bool = False) -> None:
        self._count, size = len(problem.points), max(_CELLS, 48 * k)
        self._groupings: dict[tuple[int, int], Cells] = {}
        self._spreads: Floats | None = None
        self._coarse = _COARSE // 3 if gaps and self._count > 5 * size else _COARSE
        if self._count <= 5 * size:
            self._order = np.argsort(problem.keys)  # so that the order of the rows is no matter
            self.rows = self.cells = part(problem, self._order)
            return
        cells = summarize(replace(problem, seed=substream(problem.seed, "cells")), k, size, sample)
        self.rows, self.cells = cells.rows, cells.problem
        offsets = offsets_from(self.rows.points, self.cells.points, cells.labels)
        unit = float(np.abs(offsets).max()) or 1.0
        sums = totals((offsets / unit) ** 2 * self.rows.masses(), cells.labels, self.cells.n)
        self._spreads = unit * np.sqrt(sums / self.cells.masses()[:, None])

    def reseeded(self, k: int, run: int) -> Refit:
        """A fit of the unchanged data."""
        return Refit(self._fit(self.cells, k, run, "reseed"), None)

    def resampled(self, k: int, run: int) -> Refit:
        """A fit of as many rows as the data has, drawn with replacement."""
        points, masses, n = self.cells.points, self.cells.masses(), self._count
        rng, drawn = generator(self.cells.seed, "resample", run), None
        if self._spreads is None:
            counts, drawn = tally(rng.integers(n, size=n), None, n), np.empty(n)
            drawn[self._order] = counts > 0
        else:
            counts = rng.multinomial(n, masses / masses.sum()).astype(np.float64)
            errors = self._spreads / np.sqrt(np.maximum(counts, 1))[:, None]
            points = points + errors * rng.standard_normal(points.shape)
        resample = replace(self.cells, points=points, weights=counts)
        return Refit(self._fit(resample, k, run, "refit"), drawn)

    def _fit(self, data: Problem, k: int, run: int, purpose: str) -> Floats:
        """`StableKMeans`'s wider search. Runs take turns with a few groupings into coarse cells."""
        turn = max(k, 10), run % _GROUPINGS
        if turn not in self._groupings:
            reseeded = replace(self.cells, seed=substream(data.seed, "grouping", turn[1]))
            self._groupings[turn] = coarse_cells(reseeded, turn[0], self._coarse)
        coarse, labels = self._groupings[turn].problem, self._groupings[turn].labels
        sums = Means(data.points, data.weights, coarse.points, labels)
        means, seed = sums.centers(coarse.points), substream(data.seed, purpose, run)
        cells = replace(coarse, points=means, weights=sums.masses, seed=seed)
        return descend(data, search(part(cells, np.flatnonzero(sums.masses)), k)).centers


class Relabeller:
    """Labels fixed rows by many sets of centers, looking only at rows that may have changed."""

    def __init__(self, problem: Problem, centers: Floats) -> None:
        self._points, self._centers, self._metric = problem.points, centers, problem.metric
        self._nearest = NearestCenters(problem.points, centers, problem.metric)
        self._labels, self._margins = self._nearest.locate(centers)

    def relabel(self, centers: Floats) -> tuple[Ints | slice, Ints]:
        """Some rows with their labels; each other row keeps the label that it first had."""
        partners = self._metric.table(centers, self._centers).argmin(axis=1)
        if len(set(partners.tolist())) == len(partners):
            drifts = drift(self._centers, centers[partners], self._metric)
            rows = at_risk(self._margins, self._labels, drifts)
            if 2 * len(rows) < len(self._margins):
                return rows, self._nearest.locate(centers[partners], rows)[0]
        return slice(None), nearest_labels(self._points, centers, self._metric)


def overlaps(first: Ints, second: Ints, k: int, weights: Floats | None = None) -> Floats:
    """(k, k): how many rows each cluster of one labelling shares with each of another."""
    return tally(first * k + second, weights, k * k).reshape(k, k)


def jaccards(shared: Floats) -> Floats:
    """(k, k): each pair of clusters' shared rows over the rows in either; 0 if there are none."""
    return shared / np.maximum(shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared, 1e-9)
