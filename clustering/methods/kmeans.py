"""scikit-learn's KMeans, refitted with the same seed: the baseline that people know."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
lazy from sklearn.cluster import KMeans, kmeans_plusplus
lazy from threadpoolctl import ThreadpoolController

from clustering.core.arrays import Floats
from clustering.methods.interface import Algorithm, Guarantee, Problem, Solution

# Callers tell the user of this in their own words; a filter for each call would not be thread-safe.
warnings.filterwarnings("ignore", "Number of distinct clusters", module=r"sklearn\.")


_ONE_THREAD_BELOW = 2_000_000  # rows × k; more threads gain little, and stall on a busy machine


@cache
def _thread_pools() -> Any:
    return ThreadpoolController().select(user_api="openmp")


def kmeans(
    points: Floats,
    k: int,
    seed: int,
    n_init: int = 1,
    checkpoint: Callable[[], object] = lambda: None,
) -> tuple[Floats, int]:
    """The centers that hold a row, and about how many distances it took to find them."""

    def restart(X: Floats, count: int, random_state: Any) -> Floats:
        checkpoint()
        return kmeans_plusplus(X, count, random_state=random_state)[0]

    k = min(k, len(points))
    scale = np.ldexp(1.0, np.frexp(np.abs(points).max())[1])  # exact, and keeps squares in range
    with _thread_pools().limit(limits=1 if len(points) * k < _ONE_THREAD_BELOW else None):
        init = restart if n_init > 1 else "k-means++"
        model = KMeans(k, init=init, n_init=n_init, random_state=seed % 2**32).fit(points / scale)
    held = np.bincount(model.labels_, minlength=k) > 0
    passes = model.n_iter_ + 2 + int(np.log(k))  # Lloyd's, and the greedy seeding's trials
    return model.cluster_centers_[held] * scale, len(points) * k * passes * n_init


def _solve(problem: Problem, _: None) -> Solution:
    settings = (problem.k, problem.seed, problem.n_init, problem.checkpoint)
    return Solution(kmeans(problem.live_points, *settings)[0])


KMEANS = Algorithm(
    "scikit-learn's KMeans",
    "Ordinary k-means, refitted with the same seed after each edit. It always works at ℓ=2.",
    Guarantee.NONE,
    _solve,
    options=("n_init",),
)
