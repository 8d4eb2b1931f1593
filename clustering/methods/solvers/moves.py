"""Where each center goes, given its cluster: to the mean at ℓ=2, and downhill otherwise."""

import numpy as np

from clustering.core.arrays import Floats, Ints
from clustering.core.distances import BLOCK, Metric, blocks
from clustering.core.nearest import distances
from clustering.core.problem import NOISE, Problem, Solution

_HALVINGS = 12
_SETTLING = 25  # steps from a mean, after which a cost is within about 0.01% of its least


def offsets_from(points: Floats, centers: Floats, labels: Ints) -> Floats:
    """(d, n): from each point's center to the point."""
    offsets = centers.T.take(labels, axis=1)
    return np.subtract(points.T, offsets, out=offsets)


def tally(labels: Ints, values: Floats | None, k: int = 0) -> Floats:
    """Each of at least k clusters' sum of the values, or its number of rows."""
    return np.bincount(labels, values, k).astype(np.float64, copy=False)


def totals(values: Floats, labels: Ints, k: int) -> Floats:
    """(k, d): each cluster's sum of (d, n) values."""
    return np.array([tally(labels, row, k) for row in values]).T


def _lengths(offsets: Floats, metric: Metric) -> Floats:
    if metric.extreme:
        return np.asarray(np.hypot.reduce(offsets, axis=0, initial=0.0))
    return distances(np.einsum("ij,ij->j", offsets, offsets), metric)


class Means:
    """Running sums for the clusters' means, kept as offsets from fixed anchors for precision."""

    def __init__(self, points: Floats, weights: Floats | None, anchors: Floats, labels: Ints):
        self._points, self._weights, self._anchors = points, weights, anchors
        self._sums = np.zeros(anchors.shape)
        self.masses = np.zeros(len(anchors))
        for block in blocks(len(points), max(1_024, 4 * BLOCK // points.shape[1])):
            self._add(points[block], labels[block], None if weights is None else weights[block])

    def _add(self, points: Floats, labels: Ints, weights: Floats | None) -> None:
        k, offsets = len(self._anchors), offsets_from(points, self._anchors, labels)
        if weights is not None:
            offsets *= weights
        self._sums += totals(offsets, labels, k)
        self.masses += tally(labels, weights, k)

    def transfer(self, rows: Ints, old: Ints, new: Ints) -> None:
        """Move rows from their old clusters to their new ones."""
        weights = np.ones(len(rows)) if self._weights is None else self._weights[rows]
        twice = self._points.take(np.concatenate([rows, rows]), axis=0)
        self._add(twice, np.concatenate([old, new]), np.concatenate([-weights, weights]))

    def centers(self, current: Floats) -> Floats:
        """The means. The center of an empty cluster stays where it is."""
        held = self.masses > 0
        means = self._anchors + self._sums / np.where(held, self.masses, 1.0)[:, None]
        return np.where(held[:, None], means, current)


@np.errstate(over="ignore", under="ignore")
def downhill(
    points: Floats, weights: Floats | None, labels: Ints, centers: Floats, metric: Metric
) -> Floats:
    """One step for each center that does not raise its cluster's cost, for any ℓ ≥ 1.

    The step heads for the mean weighted by distance^(ℓ − 2). At ℓ=1 that is Weiszfeld's step, with
    Vardi and Zhang's (2000) shortening where points coincide with the center. Above ℓ=2 its length
    is Newton's, on the cost's 2/ℓ-th power, halved until the cost does not rise.
    """
    k, ell = len(centers), metric.ell
    offsets = offsets_from(points, centers, labels)
    lengths = _lengths(offsets, metric)
    reach = np.ones(k)
    if metric.relative:  # each cluster is measured by its own farthest point
        reach[:] = 1e-300
        np.maximum.at(reach, labels, lengths)
        own = reach.take(labels)
        offsets /= own
        lengths /= own
    on_center = lengths < 1e-150
    pulls = np.where(on_center, np.inf if ell < 2 else 0.0, lengths) ** (ell - 2)
    if weights is not None:
        pulls *= weights
    force = totals(offsets * pulls, labels, k)
    stiffness = tally(labels, pulls, k)
    strength = np.maximum(np.hypot.reduce(force, axis=1, initial=0.0), 1e-300)
    steps = force / np.maximum(stiffness, 1e-300)[:, None]
    if ell < 2:  # Newton's length on a round cluster; any factor below 2 keeps the descent
        steps *= min(1.8, len(offsets) / max(len(offsets) + ell - 2, 0.5))
    if ell == 1:
        held = tally(labels[on_center], None if weights is None else weights[on_center], k)
        steps *= np.maximum(0, 1 - held / strength)[:, None]
    elif ell > 2 or on_center.any():
        costs = tally(labels, pulls * lengths**2, k)
        if ell > 2:
            heading = (force / strength[:, None]).T.take(labels, axis=1)
            cosines = np.einsum("ij,ij->j", offsets, heading) / np.maximum(lengths, 1e-150)
            bend = tally(labels, pulls * cosines**2, k)
            bend = np.maximum(bend - strength**2 / np.maximum(costs, 1e-300), 0)
            steps = force / np.maximum(stiffness + (ell - 2) * bend, 1e-300)[:, None]
        _backtrack(steps, offsets, weights, labels, costs, ell)
    return centers + steps * reach[:, None]


def _backtrack(
    steps: Floats, offsets: Floats, weights: Floats | None, labels: Ints, costs: Floats, ell: float
) -> None:
    """Halve, in place, each step that would raise its cluster's cost."""
    for _ in range(_HALVINGS):
        left = offsets - steps.T.take(labels, axis=1)
        after = np.einsum("ij,ij->j", left, left) ** (ell / 2)
        after = after if weights is None else np.minimum(after, 1e300) * weights
        worse = tally(labels, after, len(costs)) > costs * (1 + 1e-14)
        if not worse.any():
            return
        steps[worse] /= 2
        rows = np.flatnonzero(worse.take(labels))
        offsets, labels = offsets.take(rows, axis=1), labels[rows]
        weights = None if weights is None else weights[rows]
    steps[worse] = 0


def centers_of(problem: Problem, solution: Solution) -> Floats:
    """A solution's centers; if it has none, the point of least cost for each of its clusters."""
    if len(solution.centers):
        return solution.centers
    rows = np.flatnonzero(solution.labels != NOISE)
    points, labels = problem.points.take(rows, axis=0), solution.labels[rows].astype(np.intp)
    anchors = np.zeros((solution.clusters, points.shape[1]))
    anchors[labels] = points
    centers = Means(points, None, anchors, labels).centers(anchors)
    for _ in range(_SETTLING if problem.metric.ell != 2 and len(rows) else 0):
        centers = downhill(points, None, labels, centers, problem.metric)
    return centers
