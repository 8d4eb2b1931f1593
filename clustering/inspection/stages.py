"""What the stages share: checked input, the clustering under inspection, and progress."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering import limits
from clustering.core import checks
from clustering.core.arrays import Floats, Ints, Progress
from clustering.core.keys import content_keys
from clustering.methods.solvers.problem import Problem
from clustering.methods.stable import stable_fit

TOLERANCE = 1e-6  # one row's effect on a center must stand out from the solver's slack


@dataclass(frozen=True)
class Clustering:
    """The cheaper of `StableKMeans`'s two candidates, settled. Few distinct rows give fewer."""

    centers: Floats
    labels: Ints


def tell(progress: Progress | None, done: float) -> None:
    """Pass on the share that is done, if anyone listens."""
    if progress is not None:
        progress(done)


def prepare(points: ArrayLike, k: int, seed: int, keys: ArrayLike | None) -> Problem:
    """The checked input. Keys default to a hash of the rows' values."""
    checks.whole("k", k, 1, limits.K)
    rows, _, metric, seed = checks.arguments(points, k, 2.0, seed)
    tags = content_keys(rows) if keys is None else checks.as_keys(keys, len(rows))
    return Problem(np.ascontiguousarray(rows), None, metric, seed, tags)


def settle(problem: Problem, k: int) -> Clustering:
    """The clustering of checked input: the cheapest found, since that is what resamples find."""
    fit = stable_fit(problem, k, TOLERANCE, lead=0)
    return Clustering(fit.centers, fit.labels)


def find_clusters(
    points: ArrayLike, k: int, *, seed: int = 0, keys: ArrayLike | None = None
) -> Clustering:
    """The clusters that every other stage speaks of: quick, for a first picture."""
    return settle(prepare(points, k, seed, keys), k)
