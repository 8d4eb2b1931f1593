"""Inspect beside a plain bootstrap with scikit-learn's KMeans: speed, agreement and memory."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.estimator import blobs, real_files
from benchmarks.timing import Row, best_of, peer_time, seconds
from clustering.core.arrays import Floats, Ints
from clustering.core.problem import Problem, Solution
from clustering.inspection.influence import find_influence, what_if
from clustering.inspection.resampling import jaccards, overlaps
from clustering.inspection.suggestion import suggest_k
from clustering.inspection.verdicts import RESAMPLES, judge_clusters
from clustering.methods.table import METHODS

COMPARED = {
    "airports.csv": 8,
    "earthquakes-23k.csv": 8,
    "mnist_tsne_3d.csv": 10,
    "mopsi-joensuu.arff": 8,
    "s1.txt": 8,
    "oni.xyz": 8,
}
_STARTS = 15


def run(data: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    for kind, spread in (("clear", 0.3), ("overlapping", 2.0)):
        points = blobs(50_000, 8, spread=spread)
        ours = best_of(partial(_stage, judge_clusters, points, 8), 3)
        peer = peer_time(partial(_refits, points, 8), 1)
        what = f"Verdicts against {RESAMPLES} KMeans refits, 50,000 rows, k=8, {kind} clusters"
        yield Row(what, ours, peer, 5)
    yield Row("Suggested k, 50,000 rows", best_of(lambda: suggest_k(Problem.of(points, 1)), 3))
    yield Row(
        "Influence with 10 refits, 50,000 rows", best_of(partial(_stage, find_influence, points, 8))
    )
    yield from _million()
    generated = ("overlapping clouds", blobs(6_000, 8, spread=2.0), 8)
    for name, points, k in (generated, *real_files(data, COMPARED)):
        found = _stage(judge_clusters, points, k)
        ours_each = np.array([cluster.jaccard for cluster in found.clusters])
        gap = np.abs(ours_each - _plain_bootstrap(points, found.labels, k)).max()
        what = f"Greatest Jaccard gap to a bootstrap with KMeans(n_init={_STARTS}), {name}, k={k}"
        yield Row(what, float(gap), target=0.05, unit="")


def _stage[T](stage: Callable[[Problem, Solution], T], points: Floats, k: int) -> T:
    """One stage, with the clustering that it starts from."""
    problem = Problem.of(points, k)
    return stage(problem, METHODS["cheapest"].fit(problem))


def _million() -> Iterator[Row]:
    points = blobs(1_000_000, 8)

    def inspect() -> None:
        problem = Problem.of(points, 8)
        base = METHODS["cheapest"].fit(problem)
        suggest_k(problem)
        judge_clusters(problem, base)
        what_if(problem, base, find_influence(problem, base).rows)

    yield Row("Every stage of Inspect, 1,000,000 rows, k=8", seconds(inspect))
    tracemalloc.start()
    inspect()
    peak = tracemalloc.get_traced_memory()[1] + points.nbytes
    tracemalloc.stop()
    yield Row("… its peak of allocated memory, data included", peak / 1e6, target=1_000, unit="MB")


def _refits(points: Floats, k: int) -> None:
    rng, n = np.random.default_rng(0), len(points)
    for seed in range(RESAMPLES):
        KMeans(k, random_state=seed).fit(points.take(rng.integers(n, size=n), axis=0))


@threadpool_limits.wrap(1)
def _plain_bootstrap(points: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's mean Jaccard similarity, on the distinct rows of each resample."""
    rng, n, scores = np.random.default_rng(0), len(points), []
    for seed in range(3 * RESAMPLES):
        rows, counts = np.unique(rng.integers(n, size=n), return_counts=True)
        model = KMeans(k, n_init=_STARTS, tol=1e-6, random_state=seed)
        refit = model.fit(points[rows], sample_weight=counts).labels_
        scores.append(jaccards(overlaps(labels[rows], refit, k)).max(axis=1))
    return np.mean(scores, axis=0)
