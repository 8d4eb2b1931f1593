"""What every method is given, and what it hands back."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import checks
from clustering.core.arrays import Floats, Ints, Keys, Mask
from clustering.core.distances import Metric
from clustering.core.keys import content_keys
from clustering.core.nearest import nearest_labels, own_rdist

NOISE = -1  # the label of a row in no cluster


@dataclass(frozen=True, eq=False)
class Solution:
    """A clustering of a problem's rows. Clusters are numbered from 0."""

    labels: Ints  # (n,)
    centers: Floats = field(default_factory=lambda: np.empty((0, 0)))  # (clusters, d), or none
    seeds: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # the rows it started from
    voronoi: bool = True  # whether each row's label is that of its nearest center
    n_iter: int = 0  # the steps of the last descent
    clusters: int = 0  # how many; unless given, as many as the centers

    def __post_init__(self) -> None:
        object.__setattr__(self, "clusters", self.clusters or len(self.centers))

    @classmethod
    def partition(cls, labels: Ints) -> Self:
        """The solution with these labels and no centers. The numbers keep their order."""
        used, labels = np.unique(labels, return_inverse=True)
        noise = int(NOISE in used)
        return cls(labels - noise, voronoi=False, clusters=len(used) - noise)

    def on(self, rows: Ints | Mask | slice) -> Solution:
        """The same clusters, with the labels of some rows only."""
        return replace(self, labels=self.labels[rows])


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows to be cut into k clusters. A row's randomness follows the seed and its key."""

    points: Floats  # (n, d)
    keys: Keys  # (n,), distinct
    metric: Metric
    k: int
    seed: int = 0
    weights: Floats | None = None  # (n,); None counts each row once

    @classmethod
    def of(
        cls, X: ArrayLike, k: int, ell: float = 2.0, seed: int = 0, keys: ArrayLike | None = None
    ) -> Self:
        """A caller's arguments, checked. Keys default to a hash of each row's values."""
        points, k, metric, seed = checks.arguments(X, k, ell, seed)
        keys = content_keys(points) if keys is None else checks.as_keys(keys, len(points))
        return cls(np.ascontiguousarray(points), keys, metric, k, seed)

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.points)

    def masses(self, rows: Ints | slice = slice(None)) -> Floats:
        """The weights of these rows."""
        return (np.broadcast_to(1.0, self.n) if self.weights is None else self.weights)[rows]

    def take(self, rows: Ints | slice) -> Self:
        """The same problem on some of its rows."""
        points = self.points[rows] if isinstance(rows, slice) else self.points.take(rows, axis=0)
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, points=points, keys=self.keys[rows], weights=weights)

    def solution(self, centers: Floats) -> Solution:
        """The solution in which each row joins the nearest of these (clusters, d) centers."""
        return Solution(nearest_labels(self.points, centers, self.metric), centers)

    def seeded(self, seeds: Ints) -> Solution:
        """The solution whose centers are these rows."""
        centers = self.points[seeds]
        return Solution(nearest_labels(self.points, centers, self.metric), centers, seeds)

    def log_cost(self, centers: Floats, labels: Ints | None = None) -> float:
        """The log of the weighted cost, with each row at its label's center or else the nearest."""
        if labels is None:
            return self.metric.log_cost(self.metric.nearest(self.points, centers)[1], self.weights)
        rdist = own_rdist(self.points, centers, labels, self.metric)
        return self.metric.log_cost(rdist, self.weights)
