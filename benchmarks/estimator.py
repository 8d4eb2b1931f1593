"""The solvers and StableKMeans beside scikit-learn's KMeans: speed, cost and refit stability."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.timing import Row, best_of
from clustering.algorithms.race import dl_sampling
from clustering.algorithms.solvers import solve
from clustering.arrays import Floats
from clustering.data.reading import read_points
from clustering.estimator import StableKMeans
from clustering.measures.matching import compare

# The least sums of squares that are known, on the unscaled coordinates.
BEST_KNOWN = {
    "s1.txt": (15, 8.917616e12),
    "a3.txt": (50, 2.893742e10),
    "unbalance.txt": (8, 2.144921e11),
    "birch1.txt": (100, 9.277286e13),
    "ruspini.csv": (4, 12881.051236),
}
REFITTED = {
    "airports.csv": 8,
    "earthquakes-23k.csv": 20,
    "mnist_tsne_3d.csv": 10,
    "mopsi-joensuu.arff": 8,
    "oni.xyz": 8,
    "a3.txt": 50,
}
_SEEDS, _REFITS = 10, 6


def blobs(n: int, k: int, d: int = 2, spread: float = 0.7) -> Floats:
    """k Gaussian clouds at random places, some of which overlap."""
    rng = np.random.default_rng(k)
    return rng.uniform(-10, 10, (k, d))[rng.integers(k, size=n)] + rng.normal(0, spread, (n, d))


def real_files(data: Path | None, names: dict[str, Any]) -> Iterator[tuple[str, Floats, Any]]:
    """Each named file that the folder has, with its points and its entry."""
    for name, entry in names.items():
        if data is not None and (data / name).exists():
            yield name, read_points(data / name).points, entry


def run(data: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    yield from _speed()
    for name, points, (k, best) in real_files(data, BEST_KNOWN):
        costs = [StableKMeans(k, random_state=seed).fit(points).inertia_ for seed in range(5)]
        what = f"StableKMeans, median cost ÷ best known, {name}, k={k}"
        yield Row(what, float(np.median(costs)) / best, target=1.02, unit="")
    uniform = ("uniform noise", np.random.default_rng(0).random((3_000, 2)), 8)
    for name, points, k in (uniform, *real_files(data, REFITTED)):
        what = f"Refits that move over 5% of the rows, {name}, k={k}"
        ours = _reshuffles(partial(StableKMeans, k), points)
        yield Row(what, ours, target=None if points is uniform[1] else 5, unit="%")
        for starts in (1, 10):
            peer = _reshuffles(partial(KMeans, k, n_init=starts), points)
            yield Row(f"… against KMeans(n_init={starts})", ours, peer, unit="%")


def _speed() -> Iterator[Row]:
    sizes = ((1_000, 10, 2), (100_000, 5, 2), (100_000, 50, 2), (100_000, 10, 20), (10**6, 10, 2))
    for n, k, d in sizes:
        points, shape = blobs(n, k, d), f"{n:,} rows, {d}D, k={k}"
        start = points[dl_sampling(points, k)]
        ours = best_of(partial(solve, "descent", points, None, start))
        peer = best_of(partial(KMeans(k, init=start, n_init=1).fit, points))
        yield Row(f"Lloyd against KMeans from the same start, {shape}", ours, peer)
        ours = best_of(partial(StableKMeans(k).fit, points))
        peer = best_of(partial(KMeans(k, random_state=0).fit, points))
        yield Row(f"StableKMeans against KMeans, {shape}", ours, peer, 2 if n == 10**6 else None)
        peer = best_of(partial(KMeans(k, n_init=10, random_state=0).fit, points), budget=1)
        yield Row("… against KMeans(n_init=10)", ours, peer)


def _reshuffles(make: Callable[..., Any], points: Floats) -> float:
    """The percentage of same-seed refits, less one random row, that give another clustering."""
    rng, count = np.random.default_rng(0), 0
    for seed in range(_SEEDS):
        before = make(random_state=seed).fit(points)
        for row in rng.integers(len(points), size=_REFITS):
            after = make(random_state=seed).fit(np.delete(points, row, axis=0))
            centers = before.cluster_centers_, after.cluster_centers_
            count += compare(*centers, np.delete(before.labels_, row), after.labels_).reshuffled
    return 100 * count / (_SEEDS * _REFITS)
