"""`StableKMeans`, a scikit-learn estimator whose clusters survive a refit."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any, Literal, Self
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
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from clustering.core import Floats, Ints, Metric, Problem, Solution, blocks, checks, key_hashes
from clustering.core.keys import clocks, first_distinct, substream
from clustering.core.nearest import distances, nearest_labels, own_rdist
from clustering.estimator_inputs import as_dense, as_keys, as_seed, as_start, as_weights
from clustering.methods.solvers.descent import MAX_ITER, descend
from clustering.methods.solvers.steps import Kind, Steps
from clustering.methods.stable import in_order, stable_start

_AUTO_RUNS = 10  # from random rows or a function's centers, as in KMeans
_ROUNDING = 1e-9  # a run that saves a smaller share of the cost has found the same clusters


class StableKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """k-means that gives nearly the same clusters, and numbers, on nearly the same data.

    Every random choice is tied to a row rather than to a position, so deleting, adding or
    reordering rows leaves the other choices as they were. That stability is measured, not proven.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters.
    init : {"k-means++", "random"}, callable or array-like, default="k-means++"
        Where Lloyd's algorithm starts. "k-means++" is the stable search from such seeds, and
        "random" draws rows by key. An array of shape (n_clusters, n_features), or the one that
        `init(X, n_clusters, random_state=...)` returns, gives the centers and their numbers.
    n_init : "auto" or int, default="auto"
        The number of runs, of which the cheapest wins. "auto" is 10 for "random" or a callable,
        and else 1. More runs are more stable where one clustering is clearly the cheapest, and
        less so where one row can decide between near-equal ones.
    max_iter : int, default=300
        The most steps of Lloyd's algorithm on all rows, in each run.
    tol : "auto" or float, default="auto"
        A run stops once its centers' squared moves sum to `tol` times the features' mean variance.
        "auto" measures the moves against the clusters' own radius instead.
    verbose : int, default=0
        If not 0, print the inertia after each step.
    random_state : int, RandomState or None, default=0
        Refits agree only under the same int.
    copy_x : bool, default=True
        Whether a callable `init` gets a copy of X. The estimator itself never changes X.
    algorithm : {"lloyd"}, default="lloyd"
        On many rows, it skips distances by the triangle inequality, as Elkan's variant does.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    labels_ : ndarray of shape (n_samples,)
    inertia_ : float
        The weighted sum of squared distances from the rows to their centers.
    n_iter_ : int
        The steps of Lloyd's algorithm on all rows, in the winning run.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only if the columns of X are named by strings.

    Examples
    --------
    >>> StableKMeans(2).fit([[0, 0], [0, 2], [9, 0], [9, 2]]).cluster_centers_.tolist()
    [[0.0, 1.0], [9.0, 1.0]]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | Literal["auto"] = "auto",
        max_iter: int = MAX_ITER,
        tol: float | Literal["auto"] = "auto",
        verbose: int = 0,
        random_state: Any = 0,
        copy_x: bool = True,
        algorithm: str = "lloyd",
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm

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
        self._check_settings()
        k, given = int(self.n_clusters), self._checked(X, reset=True)
        points = np.ascontiguousarray(given, np.float64)
        if len(points) < k:
            raise ValueError(f"n_samples={len(points)} should be >= n_clusters={k}.")
        weights, seed = as_weights(sample_weight, len(points)), as_seed(self.random_state)
        problem = Problem(points, as_keys(keys, points), Metric.fit(points), k, seed, weights)
        fit = self._cheapest(problem, self._starts(problem, given))
        if (found := len(first_distinct(points, len(fit.centers)))) < k:
            message = f"X has only {found} distinct points, fewer than n_clusters={k}."
            warn(message, ConvergenceWarning, stacklevel=2)
        padded = fit.centers.take(np.arange(k), axis=0, mode="clip")
        self.cluster_centers_, labels = padded.astype(given.dtype), fit.labels
        if given.dtype != np.float64:  # rounding the centers can move a border
            labels = nearest_labels(*self._with_centers(points))
        self.labels_ = labels.astype(np.int32)
        self.inertia_ = _inertia(points, self.cluster_centers_, labels, weights)
        self.n_iter_, self._n_features_out = fit.n_iter, k
        return self

    def fit_predict(
        self, X: ArrayLike, y: Any = None, sample_weight: Any = None, *, keys: Any = None
    ) -> np.ndarray:
        """`fit`, and then `labels_`."""
        return self.fit(X, y, sample_weight, keys=keys).labels_

    def fit_transform(
        self, X: ArrayLike, y: Any = None, sample_weight: Any = None, *, keys: Any = None
    ) -> np.ndarray:
        """`fit`, and then `transform`."""
        return self.fit(X, y, sample_weight, keys=keys).transform(X)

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
        return -_inertia(points, centers, labels, as_weights(sample_weight, len(points)))

    def _check_settings(self) -> None:
        checks.whole("n_clusters", self.n_clusters)
        checks.whole("max_iter", self.max_iter)
        if self.n_init != "auto":
            checks.whole('n_init, unless "auto",', self.n_init)
        if self.tol != "auto":
            checks.real('tol, unless "auto",', self.tol, 0)
        if not isinstance(self.verbose, bool | np.bool_):
            checks.whole("verbose", self.verbose, 0)
        if not isinstance(self.copy_x, bool | np.bool_):
            raise ValueError(f"copy_x must be True or False, not {self.copy_x!r}")
        if self.algorithm != "lloyd":
            raise ValueError(
                f'algorithm={self.algorithm!r} is not offered; use "lloyd", which gives the same '
                'clusters as "elkan" would and also skips distances by the triangle inequality'
            )

    def _starts(self, problem: Problem, given: np.ndarray) -> Iterator[Floats]:
        """Each run's (k, d) start. The first run's does not depend on the number of runs."""
        init, k, d = self.init, problem.k, given.shape[1]
        name = init if isinstance(init, str) else None
        if name not in ("k-means++", "random") and not callable(init):
            yield as_start(init, k, d)
            if self.n_init not in ("auto", 1):
                message = f"init gives the centers, so there is one run, not n_init={self.n_init}."
                warn(message, RuntimeWarning, stacklevel=4)
            return
        auto = 1 if name == "k-means++" else _AUTO_RUNS
        rng = None if name else check_random_state(problem.seed % 2**32)
        for run in range(auto if self.n_init == "auto" else self.n_init):
            seed = substream(problem.seed, "run", run) if run else problem.seed
            if name == "k-means++":
                yield stable_start(replace(problem, seed=seed))
            elif name == "random":
                speeds = problem.masses() / clocks(key_hashes(problem.keys, seed))
                yield in_order(problem.points[np.argpartition(-speeds, k - 1)[:k]])
            else:
                rows = given.copy() if self.copy_x else given
                yield as_start(init(rows, k, random_state=rng), k, d)

    def _cheapest(self, problem: Problem, starts: Iterator[Floats]) -> Solution:
        """The best of Lloyd's runs from these starts."""
        tolerance, min_shift, best = None, 0.0, None
        if self.tol != "auto":
            unit = float(np.abs(problem.points).max()) or 1.0  # so that squares stay in range
            variance = (problem.points / unit).var(axis=0).mean()
            tolerance, min_shift = 0.0, unit * float(np.sqrt(self.tol * variance))
        for start in starts:
            if Metric.fit(start).extreme:
                problem = replace(problem, metric=Metric(extreme=True))
            steps = _PrintedSteps(problem, start) if self.verbose else None
            fit = descend(problem, start, steps, tolerance, self.max_iter, min_shift)
            if best is None or _saving(problem, best, fit) > _ROUNDING:
                best = fit
        assert best is not None
        if isinstance(self.init, str) and self.init == "random":  # the starts' numbers mean nothing
            return replace(problem.solution(in_order(best.centers)), n_iter=best.n_iter)
        return best

    def _checked(self, X: Any, reset: bool = False) -> np.ndarray:
        if not reset:
            check_is_fitted(self)
        formats, dtypes = ["csr", "csc", "coo"], [np.float64, np.float32]
        return as_dense(validate_data(self, X, reset=reset, accept_sparse=formats, dtype=dtypes))

    def _with_centers(self, given: np.ndarray) -> tuple[Floats, Floats, Metric]:
        """The rows and the centers as float64, and a metric that suits both."""
        points, centers = np.asarray(given, np.float64), self.cluster_centers_.astype(np.float64)
        extreme = Metric.fit(points).extreme or Metric.fit(centers).extreme
        return points, centers, Metric(extreme=extreme)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class _PrintedSteps(Steps):
    """Steps that are printed as they come, in KMeans's words."""

    def __init__(self, problem: Problem, start: Floats) -> None:
        super().__init__(problem, start)
        self._numbers = count()
        print("Initialization complete")

    @np.errstate(over="ignore")
    def note(self, kind: Kind, centers: Floats, row: int | None = None) -> None:
        super().note(kind, centers, row)
        print(f"Iteration {next(self._numbers)}, inertia {np.exp(self[-1].log_cost):.10g}.")


def _saving(problem: Problem, old: Solution, new: Solution) -> float:
    """The log of the old cost over the new one."""
    return problem.log_cost(old.centers, old.labels) - problem.log_cost(new.centers, new.labels)


@np.errstate(over="ignore", invalid="ignore")
def _inertia(points: Floats, centers: Floats, labels: Ints, weights: Floats | None) -> float:
    squares = own_rdist(points, centers.astype(np.float64), labels, Metric())
    return float(squares.sum() if weights is None else (squares * weights).sum(where=weights > 0))
