"""Nearest centers for many rows: exact labels, at the speed of a single-precision matrix product.

The product gives a lower bound on every squared distance, and from it an upper bound on the least.
Where the two nearest centers' bounds overlap, the row is measured again from differences.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.core.arrays import Floats, Ints
from clustering.core.distances import BLOCK, Metric, blocks

Singles = NDArray[np.float32]

_TABLE = 2**17  # entries of a table of distances that stays in the processor's cache
PRODUCT = 500_000  # multiplications; past this, BLAS starts threads, which stall on a busy machine
_FAR = 1e15  # in units of the centers' spread; the square still fits a single
_LEAST = 5e-324  # the least positive float, against 0/0
_FLOOR = 1e-30  # covers what underflows in a single


def distances(rdist: Floats, metric: Metric) -> Floats:
    """The distances that these reduced distances stand for."""
    return rdist if metric.extreme else np.sqrt(rdist)


def table_rows(k: int, d: int) -> int:
    """How many rows to measure against k centers in one product."""
    return min(BLOCK, max(32, min(_TABLE, PRODUCT // (d + 2)) // k))


def own_rdist(points: Floats, centers: Floats, labels: Ints, metric: Metric) -> Floats:
    """From each point to the center that its label names."""
    rdist = np.empty(len(points))
    for block in blocks(len(points), max(256, 2 * BLOCK // points.shape[1])):
        rdist[block] = metric.rdist(points[block], centers.take(labels[block], axis=0))
    return rdist


def two_least(table: Floats) -> tuple[Ints, Floats, Floats]:
    """For each column, the place of the least entry, that entry and the next. Spoils the table."""
    labels, least = table.argmin(axis=0), table.min(axis=0)
    table[labels, np.arange(len(labels))] = np.inf
    return labels, least, table.min(axis=0)


class NearestCenters:
    """Finds the nearest centers of fixed points, for centers in the region of the first ones."""

    def __init__(self, points: Floats, centers: Floats, metric: Metric) -> None:
        n, d = points.shape
        self.points, self.metric = points, metric
        self._origin = np.sort(centers, axis=0)[len(centers) // 2]
        self._unit = max(float(np.abs(centers - self._origin).max()), 1e-300)
        self.rounding = (d + 8) * 2.0**-23
        self.lifted = np.empty((d + 2, n), np.float32)  # coordinates, 1 and the squared length
        for block in blocks(n, max(64, 4 * BLOCK // d)):
            self._lift(points[block], self.lifted[:, block])

    @np.errstate(over="ignore")
    def _lift(self, points: Floats, out: Singles) -> None:
        offsets = np.subtract(points.T, self._origin[:, None], order="C")
        np.multiply(offsets, 1 / self._unit, out=out[:-2], casting="same_kind")
        np.einsum("ij,ij->j", out[:-2], out[:-2], out=out[-1])
        out[-1] *= 1 - self.rounding
        out[-2] = 1
        if not out[-1].max() < _FAR**2:  # all bounds become 0, which proves nothing
            out[:, ~(out[-1] < _FAR**2)] = 0

    def locate(self, centers: Floats, rows: Ints | None = None) -> tuple[Ints, Singles]:
        """The rows' labels, and margins: at most 1 less the nearest distance over the next."""
        k, n = len(centers), len(self.points) if rows is None else len(rows)
        labels, margins = np.zeros(n, np.intp), np.ones(n, np.float32)
        if k == 1:
            return labels, margins
        own = np.empty((len(self.lifted), k), np.float32)
        self._lift(centers, own)
        factors = np.vstack([-2 * own[:-2], own[-1], own[-2]]).T.copy()
        for block in blocks(n, table_rows(*centers.shape)):
            part = self.lifted[:, block] if rows is None else self.lifted.take(rows[block], axis=1)
            labels[block], margins[block] = self._bound(factors @ part, part[-1])
        unsure = np.flatnonzero(margins <= 0)
        for block in blocks(len(unsure), max(256, _TABLE // k)):
            places = unsure[block]
            part = self.points[places if rows is None else rows[places]]
            labels[places], near, far = two_least(self.metric.table(part, centers))
            margins[places] = 1 - distances((near + _LEAST) / (far + _LEAST), self.metric)
        return labels, margins

    def _bound(self, table: Singles, lengths: Singles) -> tuple[NDArray[np.int32], Singles]:
        """With its center's number in the low bits of each entry, a minimum gives the label."""
        k = len(table)
        low = (1 << (k - 1).bit_length()) - 1
        words = table.view(np.int32)
        words &= ~low
        words |= np.arange(k, dtype=np.int32)[:, None]
        both = np.empty((2, table.shape[1]), np.int32)
        least = words.min(axis=0, out=both[0])
        labels, above = least & low, least + 1
        words -= above  # the least entry wraps round to the greatest unsigned number
        np.add(words.view(np.uint32).min(axis=0).view(np.int32), above, out=both[1])
        near, far = np.maximum(both, 0, out=both).view(np.float32)
        near += 6 * self.rounding * lengths
        near += _FLOOR
        far *= 1 - 8 * self.rounding - low * 2.0**-21
        near /= np.maximum(far, near, out=far)
        return labels, 1 - np.sqrt(near, out=near)


def nearest_labels(points: Floats, centers: Floats, metric: Metric) -> Ints:
    """The labels of `Metric.nearest`, sooner."""
    if len(points) * len(centers) <= 8_000:
        return metric.table(points, centers).argmin(axis=0)
    if len(points) < 2_000 and len(centers) < 12:
        return metric.nearest(points, centers)[0]
    labels = np.empty(len(points), np.intp)
    for block in blocks(len(points), 8 * BLOCK):
        labels[block] = NearestCenters(points[block], centers, metric).locate(centers)[0]
    return labels


def drift(old: Floats, new: Floats, metric: Metric) -> Singles:
    """For each cluster, the most that its rows' margins can shrink when the centers move.

    A row is at least half as far from another center as its own center is. So a move counts in
    proportion to the distance between the two, and far or resting centers hardly count at all.
    """
    moves = distances(metric.rdist(old, new), metric)
    both = moves + moves[:, None]
    room = distances(metric.table(old, old), metric) / 2 - moves
    shares = both / np.maximum(room, both + _LEAST)
    shares.flat[:: len(old) + 1] = 0
    return shares.max(axis=1).astype(np.float32)


class Assignment:
    """Labels that follow moving centers, after Hamerly (2010), with bounds that are ratios.

    A row needs no second look until the running total of its cluster's drift uses its margin up.
    """

    def __init__(self, points: Floats, centers: Floats, metric: Metric) -> None:
        self._nearest, self._centers = NearestCenters(points, centers, metric), centers
        self.labels, self._due = self._nearest.locate(centers)
        self._drifted = np.zeros(len(centers), np.float32)

    def follow(self, centers: Floats) -> tuple[Ints, Ints]:
        """Update the labels after the centers moved. Returns who left which cluster."""
        self._drifted += drift(self._centers, centers, self._nearest.metric)
        self._centers = centers
        rows = at_risk(self._due, self.labels, self._drifted)
        if 3 * len(rows) > 2 * len(self.labels):
            old, self._drifted[:] = self.labels, 0
            self.labels, self._due = self._nearest.locate(centers)
            rows = np.flatnonzero(old != self.labels)
            return rows, old[rows]
        old = self.labels.take(rows)
        new, margins = self._nearest.locate(centers, rows)
        self._due[rows] = margins + self._drifted.take(new)
        changed = np.flatnonzero(old != new)
        rows = rows[changed]
        self.labels[rows] = new[changed]
        return rows, old[changed]


def at_risk(margins: Singles, labels: Ints, drifts: Singles) -> Ints:
    """The rows whose margin does not outlast their cluster's drift, rounding included."""
    return np.flatnonzero(margins <= (drifts * (1 + 1e-5) + 1e-6).take(labels, mode="clip"))
