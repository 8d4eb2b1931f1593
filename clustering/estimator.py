"""`StableKMeans`, a scikit-learn estimator whose clusters survive a refit."""

from hashlib import blake2b
from numbers import Integral
from typing import Any, Self
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from clustering.core import checks
from clustering.core.arrays import Floats, Ints, Keys
from clustering.core.distances import Metric, blocks
from clustering.core.keys import content_keys
from clustering.core.nearest import distances, nearest_labels, own_rdist
from clustering.core.problem import Problem
from clustering.methods.stable import stable_fit


class StableKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """k-means that gives nearly the same clusters, and numbers, on nearly the same data.

    Every random choice is tied to a row rather than to a position, so deleting, adding or
    reordering rows leaves the other choices as they were. That stability is measured, not proven.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters.
    random_state : int, RandomState or None, default=0
        Refits agree only under the same int.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    labels_ : ndarray of shape (n_samples,)
    inertia_ : float
        The weighted sum of squared distances from the rows to their centers.
    n_iter_ : int
        The steps of the last run of Lloyd's algorithm.

    Examples
    --------
    >>> StableKMeans(2).fit([[0, 0], [0, 2], [9, 0], [9, 2]]).cluster_centers_.tolist()
    [[0.0, 1.0], [9.0, 1.0]]
    """

    def __init__(self, n_clusters: int = 8, *, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: Any = None,
        sample_weight: ArrayLike | None = None,
        *,
        keys: ArrayLike | None = None,
    ) -> Self:
        """Cluster the rows of X (n_samples, n_features); y is ignored.

        `keys` names each row by a distinct whole number or string. The default, a hash of the
        row's values, is right unless an earlier step, such as a scaler, moves them at a refit.
        """
        k, seed = checks.whole("n_clusters", self.n_clusters), _seed(self.random_state)
        given = self._checked(X, reset=True)
        points = given.astype(np.float64, copy=False)
        if len(points) < k:
            raise ValueError(f"n_samples={len(points)} should be >= n_clusters={k}.")
        weights = _weights(sample_weight, len(points))
        tags = content_keys(points) if keys is None else _keys(keys, len(points))
        fit = stable_fit(Problem(points, tags, Metric.fit(points), k, seed, weights))
        found = len(fit.centers)
        if found < k:
            message = f"X has only {found} distinct points, fewer than n_clusters={k}."
            warn(message, ConvergenceWarning, stacklevel=2)
        self.cluster_centers_ = fit.centers[np.minimum(np.arange(k), found - 1)].astype(given.dtype)
        labels = (
            fit.labels if given.dtype == np.float64 else nearest_labels(*self._with_centers(points))
        )
        self.labels_ = labels.astype(np.int32)
        self.inertia_ = _inertia(points, self.cluster_centers_, labels, weights)
        self.n_iter_ = max(1, fit.n_iter)
        self._n_features_out = k
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The number of each row's nearest center."""
        return nearest_labels(*self._with_centers(self._checked(X))).astype(np.int32)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """(n_samples, n_clusters): each row's distance to each center."""
        points, centers, metric = self._with_centers(given := self._checked(X))
        table = np.empty((len(points), len(centers)), given.dtype)
        for block in blocks(len(points), 4_096):
            table[block] = distances(metric.table(points[block], centers), metric).T
        return table

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the weighted sum of squared distances from the rows to their nearest centers."""
        points, centers, metric = self._with_centers(self._checked(X))
        labels = nearest_labels(points, centers, metric)
        return -_inertia(points, centers, labels, _weights(sample_weight, len(points)))

    def _checked(self, X: Any, reset: bool = False) -> np.ndarray:
        if not reset:
            check_is_fitted(self)
        return validate_data(self, X, reset=reset, dtype=[np.float64, np.float32])

    def _with_centers(self, given: np.ndarray) -> tuple[Floats, Floats, Metric]:
        """The rows and the centers as float64, and a metric that suits both."""
        points, centers = np.asarray(given, np.float64), self.cluster_centers_.astype(np.float64)
        extreme = Metric.fit(points).extreme or Metric.fit(centers).extreme
        return points, centers, Metric(extreme=extreme)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@np.errstate(over="ignore", invalid="ignore")
def _inertia(points: Floats, centers: Floats, labels: Ints, weights: Floats | None) -> float:
    squares = own_rdist(points, centers.astype(np.float64), labels, Metric())
    return float(squares.sum() if weights is None else (squares * weights).sum(where=weights > 0))


def _seed(random_state: Any) -> int:
    if isinstance(random_state, Integral):
        return checks.whole("random_state", random_state, 0)
    return int(check_random_state(random_state).randint(2**31))


def _weights(sample_weight: Any, n: int) -> Floats | None:
    if sample_weight is None:
        return None
    given = np.full(n, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, expected {(n,)}")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must not be negative, and not all weights may be zero")
    return weights


def _keys(keys: Any, n: int) -> Keys:
    """Whole numbers are their own keys, whatever array holds them; a string is hashed."""
    given = np.asarray(keys)
    if given.shape != (n,):
        raise ValueError(f"keys must hold one whole number or string for each of the {n} rows")
    if given.dtype.kind not in "iu":
        given = np.fromiter(map(_key, given.tolist()), np.uint64, n)
    return checks.as_keys(given, n)


def _key(value: Any) -> int:
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        return int(value) % 2**64
    if not isinstance(value, str):
        raise ValueError(f"keys must be whole numbers or strings, not {value!r}")
    return int.from_bytes(blake2b(value.encode(), digest_size=8).digest(), "little")
