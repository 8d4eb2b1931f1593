"""Each row's nearest center, as differences give it, at the speed of a float32 matrix product.

The product bounds each squared distance. Where the bounds leave a doubt, differences decide.

Take a row x and a center c, measured from a common origin. Let D = ‖x − c‖², S = ‖x‖² + ‖c‖² and
u = 2⁻²⁴. The product gives L = (1 − ρ)·S − 2·x·c, which is D − ρ·S but for three roundings:

- of x and c to float32, at most 2u·(‖x‖ + ‖c‖)² ≤ 4u·S;
- of the squared norms and their factor, at most (d + 2)·u·S;
- of the sum of d + 2 terms, at most (d + 2)·u·(S + 2·‖x‖·‖c‖) ≤ 2·(d + 2)·u·S.

So ρ = (3d + 12)·u gives L ≤ D ≤ L + 2ρ·S. With ‖c‖² ≤ 2·‖x‖² + 2D, the upper bound becomes
D ≤ (L + 6ρ·‖x‖²) / (1 − 4ρ) ≤ (1 + 8ρ)·L + 8ρ·‖x‖².
"""

import numpy as np
from numpy.typing import NDArray

from clustering.core.arrays import Floats, Ints, Mask
from clustering.core.distances import BLOCK, TINY, Metric, blocks, first_true, least

type Singles = NDArray[np.float32]

PRODUCT = 500_000  # multiplications; past this, BLAS starts threads, which stall on a busy machine
_PIECE = 4  # rows of a product; smaller pieces would lose more time than the threads do
_TABLE = 2**17  # entries of a float32 table that stays in the processor's cache
_LARGEST = 2.0**48  # the greatest coordinate after scaling: sums of its squares still fit a float32
_UNDERFLOW = 1e-30  # more than all the terms of a product that are too small for a float32


def distances(rdist: Floats, metric: Metric) -> Floats:
    """The distances that these reduced distances stand for."""
    return rdist if metric.extreme else np.sqrt(rdist)


def own_rdist(points: Floats, centers: Floats, labels: Ints, metric: Metric) -> Floats:
    """(n,): from each point to the center that its label names."""
    rdist = np.empty(len(points))
    for block in blocks(len(points), max(256, 2 * BLOCK // points.shape[1])):
        rdist[block] = metric.rdist(points[block], centers.take(labels[block], axis=0))
    return rdist


def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` for a matrix on the right, in pieces that BLAS keeps on one thread."""
    if left.ndim == 2 and len(left) * right.size <= PRODUCT:
        return left.dot(right)
    rows = left.reshape(-1, len(right))
    out = np.empty((len(rows), right.shape[1]), right.dtype)
    size = PRODUCT // right.size
    for block in blocks(len(rows), size if size >= _PIECE else len(rows)):
        np.matmul(rows[block], right, out=out[block])
    return out.reshape(*left.shape[:-1], -1)


class NearestCenters:
    """Assigns fixed (n, d) points to centers of the shape, and in the region, of the first ones."""

    def __init__(self, points: Floats, centers: Floats, metric: Metric) -> None:
        (n, d), self._points, self._metric = points.shape, points, metric
        rho, every = (3 * d + 12) * 2.0**-24, centers.reshape(-1, d)
        origin = np.sort(every, axis=0)[len(every) // 2]  # the median, which outliers leave alone
        scale = _LARGEST / max(points.max(), -points.min(), np.abs(every).max(), 1e-280)
        # As arrays that need no broadcasting, these cost the least at each step on few rows.
        self.origins, self._scale = origin + np.zeros(centers.shape), np.array(scale)
        self._stretch, self._slack = np.array(1 + 8 * rho, np.float32), np.empty(n, np.float32)
        self._factors = np.full((*centers.shape[:-1], d + 2), (1 - rho) / 4, np.float32)
        self._terms = np.empty((d + 2, n), np.float32)  # −2x, 1 − ρ, 4·‖x‖²
        self._terms[d] = 1 - rho
        for block in blocks(n, max(64, 4 * BLOCK // d)):
            offsets = np.subtract(points[block].T, origin[:, None], order="C")
            doubled = np.multiply(offsets, -2 * scale, out=self._terms[:d, block])
            norms = np.einsum("ij,ij->j", doubled, doubled, out=self._terms[-1, block])
            self._slack[block] = 2 * rho * norms + _UNDERFLOW

    def _factors_of(self, centers: Floats) -> Singles:
        """(..., k, d + 2): c, ‖c‖² and (1 − ρ)/4."""
        offsets = (centers - self.origins) * self._scale
        self._factors[..., :-2], self._factors[..., -2] = offsets, np.vecdot(offsets, offsets)
        return self._factors

    def lower(self, centers: Floats) -> Singles:
        """(..., k, n): L, in scaled units, for each of (..., k, d) centers and each row."""
        return matmul(self._factors_of(centers), self._terms)

    def members(self, centers: Floats) -> Mask:
        """(k, n): whether each center is each row's nearest."""
        lower = self.lower(centers)
        members = lower <= np.minimum.reduce(lower) * self._stretch + self._slack
        if np.count_nonzero(members) > len(self._points):
            counts = members.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(centers)))
            unsure = np.flatnonzero(counts > 1)
            labels = self._metric.nearest(self._points[unsure], centers)[0]
            members[:, unsure] = labels == np.arange(len(centers))[:, None]
        return members

    def locate(self, centers: Floats, rows: Ints | None = None) -> tuple[Ints, Singles]:
        """The rows' labels, and margins: at most 1 less the nearest distance over the next."""
        factors = self._factors_of(centers)
        slack = self._slack if rows is None else self._slack.take(rows)
        labels, margins = np.empty(len(slack), np.intp), np.empty(len(slack), np.float32)
        size = max(32, min(BLOCK, _TABLE // len(factors), PRODUCT // factors.size))
        for block in blocks(len(slack), size):
            terms = self._terms[:, block] if rows is None else self._terms.take(rows[block], axis=1)
            labels[block], (first, second) = least(factors @ terms, 2)
            upper = first * self._stretch + slack[block]
            margins[block] = 1 - np.sqrt(upper / np.maximum(second, upper))
        if len(unsure := np.flatnonzero(margins <= 0)):
            points = self._points[unsure if rows is None else rows[unsure]]
            labels[unsure], (first, second) = self._metric.ranked(points, centers, 2)
            margins[unsure] = 1 - distances((first + TINY) / (second + TINY), self._metric)
        return labels, margins


def nearest_labels(points: Floats, centers: Floats, metric: Metric) -> Ints:
    """(n,): the labels of `Metric.nearest`, sooner."""
    (n, d), k = points.shape, len(centers)
    if n * k <= 8_000:  # too few distances to repay setting up the product
        return metric.table(points, centers).argmin(axis=0)
    labels = np.empty(n, np.intp)
    for block in blocks(n, max(256, min(2 * _TABLE // k, PRODUCT // (2 * _PIECE * (d + 2))))):
        labels[block] = first_true(NearestCenters(points[block], centers, metric).members(centers))
    return labels


def drift(old: Floats, new: Floats, metric: Metric) -> Singles:
    """(k,): for each cluster, the most that its rows' margins can shrink when the centers move.

    A row is at least half as far from another center as its own center is. So a move counts in
    proportion to the distance between the two, and far or resting centers hardly count at all.
    """
    moves = distances(metric.rdist(old, new), metric)
    both = moves + moves[:, None]
    room = distances(metric.table(old, old), metric) / 2 - moves
    shares = both / np.maximum(room, both + TINY)
    np.fill_diagonal(shares, 0)
    return shares.max(axis=1).astype(np.float32)


def at_risk(margins: Singles, labels: Ints, drifts: Singles) -> Ints:
    """The rows whose margin does not outlast their cluster's drift, float32 rounding included."""
    return np.flatnonzero(margins <= (drifts * (1 + 1e-5) + 1e-6).take(labels, mode="clip"))
