"""Distances and costs, always from coordinate differences, so that data far from 0 stays exact."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from clustering import limits
from clustering.core.arrays import Floats, Ints, Mask
from clustering.core.cancellation import checkpoint

BLOCK = 16_384  # rows at a time: a few such columns fit the processor's cache
TINY = 5e-324  # the least positive float, against 0/0
_TABLE = 2**18  # entries at a time; a smaller table has rows too short for NumPy's fast loops
_FEW_COLUMNS = 6  # up to here, a pass over each column is quicker than one over the rows
_ORDINARY = 1e60  # within 1e±60, squares and their sums stay far inside the range of a float


def blocks(n: int, size: int = BLOCK) -> Iterator[slice]:
    """Consecutive slices that cover n rows, with a checkpoint before each."""
    for start in range(0, n, size):
        checkpoint()
        yield slice(start, min(start + size, n))


def for_passes(points: Floats) -> Floats:
    """The same points, laid out for repeated passes."""
    return np.asfortranarray(points) if points.shape[1] <= _FEW_COLUMNS else points


def rows_of(points: Floats, rows: Ints) -> Floats:
    """`points[rows]`, by the quick way for their layout: `take` would copy any other first."""
    if points.flags.c_contiguous:
        return points.take(rows, axis=0)
    return points.T.take(rows, axis=1).T if points.flags.f_contiguous else points[rows]


def squared_distances(points: Floats, center: Floats) -> Floats:
    """From each of (n, d) points to one center (d,), or to its own center (n, d)."""
    if points.shape[1] > _FEW_COLUMNS:
        offsets = points - center
        return np.einsum("ij,ij->i", offsets, offsets)
    if center.ndim == 2:
        return reduce(np.add, np.square(points - center).T)
    places = center.T
    total = points[:, 0] - places[0]
    total *= total
    for axis in range(1, points.shape[1]):
        offset = points[:, axis] - places[axis]
        offset *= offset
        total += offset
    return total


def first_true(mask: Mask) -> Ints:
    """`argmax(axis=0)` of a (k, n) mask with a true entry in each column, several times sooner."""
    countdown = np.arange(len(mask), 0, -1, dtype=np.min_scalar_type(len(mask)))[:, None]
    return (len(mask) - (mask.view(np.uint8) * countdown).max(axis=0)).astype(np.intp)


def least(table: np.ndarray, count: int) -> tuple[Ints, list[np.ndarray]]:
    """In each column of a (k, n) table, the first place of the least entry, and the 1 or 2 least.

    To find two, it overwrites the least with infinity.
    """
    values = [table.min(axis=0)]
    places = first_true(table == values[0])
    if count == 2:
        table.reshape(-1, copy=False)[places * len(places) + np.arange(len(places))] = np.inf
        values.append(table.min(axis=0))
    return places, values


@dataclass(frozen=True)
class Metric:
    """Measures costs, the ℓ-th powers of distances, without overflow or underflow.

    An `rdist` is a reduced distance, as in scikit-learn: any measure that orders pairs as distance
    does. It is the squared distance, or on `extreme` data, whose squares would leave the range of
    a float, the distance itself. A cost is a power of an rdist over a `unit`. Where that power
    could leave the range, the unit is the largest rdist in play.
    """

    ell: float = 2.0
    extreme: bool = False

    @classmethod
    def fit(cls, points: Floats, ell: float = 2.0) -> Metric:
        """The metric for these points. Raises ValueError for NaN, infinity or too great a value."""
        extreme = False
        for block in blocks(len(points), max(1, 2 * BLOCK // points.shape[1])):
            sizes = np.abs(points[block])
            largest = sizes.max()
            if not largest <= limits.MAGNITUDE:
                row, column = np.argwhere(~(sizes <= limits.MAGNITUDE))[0]
                raise ValueError(
                    f"row {block.start + row} holds {points[block][row, column]}, but coordinates "
                    f"must be finite and within ±{limits.MAGNITUDE:g}"
                )
            tiny = sizes.min() < 1 / _ORDINARY and ((sizes < 1 / _ORDINARY) & (sizes > 0)).any()
            extreme = extreme or bool(largest > _ORDINARY or tiny)
        return cls(ell, extreme)

    @staticmethod
    def ordinary(point: Iterable[float]) -> bool:
        """Whether one point is sure to leave `fit` as it was; quicker than asking `fit`."""
        for value in point:
            if value != 0 and not 1 / _ORDINARY <= abs(value) <= _ORDINARY:
                return False
        return True

    @property
    def power(self) -> float:
        """The power of an rdist that gives a cost."""
        return self.ell if self.extreme else self.ell / 2

    @property
    def relative(self) -> bool:
        """Whether costs need a unit other than 1."""
        return self.extreme or self.ell > 2

    def rdist(self, points: Floats, center: Floats) -> Floats:
        """From each point to one center (d,), or to its own center (n, d)."""
        if self.extreme:
            return np.asarray(np.hypot.reduce(points - center, axis=1, initial=0.0))
        return squared_distances(points, center)

    def table(self, points: Floats, centers: Floats) -> Floats:
        """(k, n): the rdist from each center to each point; meant for a block of points."""
        if not self.extreme and points.shape[1] <= _FEW_COLUMNS:
            return squared_distances(points, centers[None])  # each axis broadcasts as (k, 1)
        if len(points) < len(centers):  # loop over the fewer
            return self.table(centers, points).T.copy()
        rdist = [self.rdist(points, center) for center in centers]
        return np.array(rdist).reshape(len(centers), len(points))

    def unit(self, rdist: Floats) -> float:
        """The rdist that shall cost 1."""
        return (float(rdist.max(initial=0.0)) or 1.0) if self.relative else 1.0

    def costs(self, rdist: Floats, unit: float | Floats = 1.0) -> Floats:
        """Their costs. At ℓ=2 on ordinary data this is `rdist` itself, not a copy."""
        if self.relative:
            with np.errstate(over="ignore"):
                return (rdist / unit) ** self.power
        return rdist if self.ell == 2 else rdist**self.power

    def shares(self, rdist: Floats) -> Floats:
        """Each row's share of the total cost; all 0 if there is no cost."""
        costs = self.costs(rdist, self.unit(rdist))
        return costs / (costs.sum() or 1.0)

    def nearest(self, points: Floats, centers: Floats) -> tuple[Ints, Floats]:
        """Each point's nearest center (the first, in a tie) and its rdist to it."""
        labels, rdist = self.ranked(points, centers, 1)
        return labels, rdist[0]

    def ranked(self, points: Floats, centers: Floats, count: int) -> tuple[Ints, Floats]:
        """Each point's nearest center, and the (count, n) rdists to its 1 or 2 nearest."""
        labels, rdist = np.empty(len(points), np.intp), np.empty((count, len(points)))
        for block in blocks(len(points), min(BLOCK, 1 + _TABLE // len(centers))):
            table = self.table(for_passes(points[block]), centers)
            labels[block], rdist[:, block] = least(table, count)
        return labels, rdist

    def log_cost(self, rdist: Floats, weights: Floats | None = None) -> float:
        """The natural logarithm of the total cost, which is in range even where the cost is not."""
        unit = self.unit(rdist)
        costs = self.costs(rdist, unit)
        total = float(costs.sum() if weights is None else (costs * weights).sum())
        return math.log(total) + self.power * math.log(unit) if total > 0 else -math.inf
