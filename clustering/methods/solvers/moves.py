"""Where each center goes, given its cluster: to the mean at ℓ=2, and downhill otherwise."""

import numpy as np

from clustering.core import NOISE, Floats, Ints, Metric, Problem, Solution, blocks
from clustering.core.distances import BLOCK

_HALVINGS = 12  # a step that still raises the cost at 1/4,096 of its length is not taken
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


class Means:
    """Running sums for the clusters' means, kept as offsets from fixed anchors for precision."""

    def __init__(self, points: Floats, weights: Floats | None, anchors: Floats, labels: Ints):
        self._points, self._weights, self._anchors = points, weights, anchors
        self._sums, self.masses = np.zeros(anchors.shape), np.zeros(len(anchors))
        self._add(points, labels, weights)

    def _add(self, points: Floats, labels: Ints, weights: Floats | None) -> None:
        k, d = self._anchors.shape
        self.masses += tally(labels, weights, k)
        for block in blocks(len(points), max(1_024, 4 * BLOCK // d)):
            offsets = offsets_from(points[block], self._anchors, labels[block])
            if weights is not None:
                offsets *= weights[block]
            self._sums += totals(offsets, labels[block], k)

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
    (k, d), ell = centers.shape, metric.ell
    offsets = offsets_from(points, centers, labels)
    if metric.extreme:
        lengths = metric.rdist(offsets.T, np.zeros(d))
    else:
        lengths = np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
    radii = np.full(k, 1e-300 if metric.relative else 1.0)
    if metric.relative:  # each cluster is measured by its own farthest point
        np.maximum.at(radii, labels, lengths)
        offsets /= (own := radii.take(labels))
        lengths /= own
    on_center = lengths < 1e-150  # below this, a length's square underflows
    factors = np.where(on_center, np.inf if ell < 2 else 0.0, lengths) ** (ell - 2)
    if weights is not None:
        factors *= weights
    descent, curvature = totals(offsets * factors, labels, k), tally(labels, factors, k)
    slope = np.maximum(np.hypot.reduce(descent, axis=1, initial=0.0), 1e-300)
    unsafe = ell > 2 or (ell > 1 and on_center.any())  # whether a full step may raise the cost
    costs = tally(labels, factors * lengths**2, k) if unsafe else np.zeros(k)
    if ell > 2:
        direction = (descent / slope[:, None]).T.take(labels, axis=1)
        cosines = np.einsum("ij,ij->j", offsets, direction) / np.maximum(lengths, 1e-150)
        along = tally(labels, factors * cosines**2, k) - slope**2 / np.maximum(costs, 1e-300)
        curvature += (ell - 2) * np.maximum(along, 0)
    steps = descent / np.maximum(curvature, 1e-300)[:, None]
    if ell < 2:  # Newton's length on a round cluster; any factor below 2 keeps the descent
        steps *= min(1.8, d / max(d + ell - 2, 0.5))
    if ell == 1:
        held = tally(labels[on_center], None if weights is None else weights[on_center], k)
        steps *= np.maximum(0, 1 - held / slope)[:, None]
    elif unsafe:
        _backtrack(steps, offsets, weights, labels, costs, ell)
    return centers + steps * radii[:, None]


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


def best_centers(problem: Problem, labels: Ints, k: int, max_iter: int, still: float) -> Floats:
    """(k, d): each cluster's mean; at ℓ≠2, moved downhill until a step's rdist is `still`."""
    metric, anchors, live = problem.metric, np.zeros((k, problem.points.shape[1])), np.arange(k)
    anchors[labels] = problem.points
    centers = Means(problem.points, problem.weights, anchors, labels).centers(anchors)
    for _ in range(max_iter):
        if metric.ell == 2 or problem.n == 0:
            break
        moved = downhill(problem.points, problem.weights, labels, centers[live], metric)
        moving, centers[live] = metric.rdist(moved, centers[live]) > still, moved
        if not moving.all():
            rows = np.flatnonzero(moving[labels])
            problem, labels = problem.take(rows), (moving.cumsum() - 1)[labels[rows]]
            live = live[moving]
    return centers


def centers_of(problem: Problem, solution: Solution) -> Floats:
    """A solution's centers; if it has none, the point of least cost for each of its clusters."""
    if len(solution.centers):
        return solution.centers
    rows = np.flatnonzero(solution.labels != NOISE)
    labels = solution.labels[rows].astype(np.intp)
    return best_centers(problem.take(rows), labels, solution.clusters, _SETTLING, 0)
