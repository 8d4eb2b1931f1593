"""Whether the data thins out between a cluster and its neighbours.

Along the line between two neighbouring centers, the rows in the middle third are counted against
as long a stretch around the sparser cluster's center. Separation is 1 minus that ratio, less an
allowance for chance: 0 where k-means merely cuts a cloud, and near 1 across an empty gap. Two equal
Gaussian clouds reach 0.4 at about 3.3 standard deviations apart, in any dimension.
"""

import numpy as np

from clustering.core import Floats, Mask, Problem, generator, key_hashes
from clustering.core.distances import least
from clustering.core.keys import uniforms
from clustering.core.nearest import distances, nearest_labels
from clustering.inspection.resampling import overlaps

_ROWS = 16_000  # measured in all, shared equally among the clusters
_EACH = 1_000  # but no fewer than this for each
_REACH = 1 / 6  # half a stretch, as a share of the distance between the centers
_CAUTION = 1.5  # standard errors added to the count in the middle
_BORDER = 0.01  # the share of a cluster's rows, on each side of a border, that makes it one
_TUBE = 0.9  # a third cluster's rows count if they are as near the line as this share of the pair's


def separations(problem: Problem, centers: Floats) -> Floats:
    """For each cluster, its separation from the neighbour that it is least separated from."""
    k, metric = len(centers), problem.metric
    if k == 1:
        return np.zeros(1)
    points, weights = _sample(problem, centers)
    table = distances(metric.table(points, centers), metric)
    labels = table.argmin(axis=0)
    members = [np.flatnonzero(labels == cluster) for cluster in range(k)]
    apart = distances(metric.table(centers, centers), metric)
    found = np.ones(k)
    direct = _neighbours(apart)
    for a, b in direct | _touching(table):
        if not (len(members[a]) and len(members[b]) and apart[a, b]):
            found[[a, b]] = 0
            continue
        rows = np.concatenate([members[a], members[b]])
        first, both = len(members[a]), len(rows)
        if (a, b) in direct:  # no third cluster stands between them, but its rim may fill the gap
            close = np.maximum(table[a], table[b]) < 2 * apart[a, b]
            close[rows] = False
            rows = np.concatenate([rows, np.flatnonzero(close)])
        with np.errstate(over="ignore"):
            near, far = np.minimum(table[[[a], [b]], rows] / apart[a, b], 1e6) ** 2
        along = (near - far + 1) / 2
        aside, rank = near - along**2, int(_TUBE * both)
        inside = weights[rows]
        inside[both:] *= aside[both:] <= np.partition(aside[:both], rank)[rank] + 1e-9
        valley = inside[np.abs(along - 0.5) < _REACH]
        cores = (
            _core(along[:first], inside[:first]),
            _core(1 - along[first:both], inside[first:both]),
        )
        ratio = (valley.sum() + _CAUTION * np.sqrt(valley @ valley)) / max(1.0, min(cores))
        for cluster, core in zip((a, b), cores, strict=True):
            found[cluster] = min(found[cluster], 1 - ratio - _CAUTION / max(1.0, core))
    return np.maximum(found, 0)


def _core(along: Floats, weights: Floats) -> float:
    """A cluster's rows in the stretch around its center, or in the next one inwards if fuller."""
    return float(max(weights @ (np.abs(along - middle) < _REACH) for middle in (0, _REACH)))


def _neighbours(apart: Floats) -> set[tuple[int, int]]:
    """The pairs of centers with no third that is nearer to both."""
    detours = np.array([np.maximum(row, apart).min(axis=1) for row in apart])
    return _pairs(apart <= detours)


def _touching(table: Floats) -> set[tuple[int, int]]:
    """The pairs with many rows at their border, like two arcs of a ring around a third center."""
    k, rest = len(table), table.copy()
    labels, (near, far) = least(rest, 2)
    shared = overlaps(labels, rest.argmin(axis=0), k, (near > 0.8 * far).astype(np.float64))
    sizes = np.bincount(labels, minlength=k)
    return _pairs(np.minimum(shared, shared.T) > _BORDER * np.minimum.outer(sizes, sizes))


def _pairs(linked: Mask) -> set[tuple[int, int]]:
    return {(a, b) for a, b in np.argwhere(np.triu(linked, 1)).tolist()}


def _sample(problem: Problem, centers: Floats) -> tuple[Floats, Floats]:
    """Weighted rows that cover small clusters as well as large ones, with rounding undone."""
    k, keys = len(centers), problem.keys
    labels = nearest_labels(problem.points, centers, problem.metric)
    stands_for = np.maximum(1, np.bincount(labels) / max(_EACH, _ROWS // k)).take(labels)
    rows = np.flatnonzero(uniforms(key_hashes(keys, problem.seed, "separation")) * stands_for < 1)
    rows = rows[np.argsort(keys[rows])]
    points = problem.points.take(rows, axis=0)
    noise = generator(problem.seed, "rounding")
    for column in points.T:
        if step := _resolution(column):
            column += step * (noise.random(len(column)) - 0.5)
    return points, stands_for[rows] * problem.masses(rows)


def _resolution(column: Floats) -> float:
    """The step of a column of ratings or counts, whose gaps are no gaps in the data; else 0."""
    steps = np.diff(np.unique(column))
    if len(steps) < 3 or 2 * len(steps) > len(column):
        return 0.0
    return float(steps.min()) if np.mean(steps < 1.001 * steps.min()) > 0.7 else 0.0
