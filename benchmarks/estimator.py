"""The solvers and StableKMeans beside scikit-learn's KMeans: speed, cost and refit stability."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.timing import Row, best_of, peer_time
from clustering.core.arrays import Floats
from clustering.core.distances import Metric
from clustering.core.problem import Problem, Solution
from clustering.data.reading import read_points
from clustering.estimator import StableKMeans
from clustering.measures.matching import compare
from clustering.methods.race import dl_sampling
from clustering.methods.solvers.descent import descend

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
    "mouse.csv": 8,
    "faithful.csv": 8,
    "ruspini.csv": 20,
}
NOISE_ROWS = (50, 100, 200, 500, 1_000, 5_000, 30_000, 300_000)
_SEEDS, _REFITS = 60, 2  # refits under one seed tend to agree, so seeds count for more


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
        what = f"StableKMeans, median cost above the best known, {name}, k={k}"
        yield Row(
            what, max(0, round(100 * (float(np.median(costs)) / best - 1), 3)), target=2, unit="%"
        )
    uniform = ("uniform noise", np.random.default_rng(0).random((3_000, 2)), 8)
    for name, points, k in (uniform, *real_files(data, REFITTED)):
        what = f"Refits that move over 5% of the rows, {name}, k={k}"
        ours = _reshuffles(partial(StableKMeans, k), points)
        yield Row(what, ours, target=None if points is uniform[1] else 5, unit="%")
        for starts in (1, 10):
            peer = _reshuffles(partial(KMeans, k, n_init=starts), points)
            yield Row(f"… against KMeans(n_init={starts})", ours, peer, unit="%")
    for n in NOISE_ROWS:
        rate = _reshuffles(partial(StableKMeans, 8), np.random.default_rng(n).random((n, 2)))
        what = f"Refits that move over 5% of the rows, {n:,} rows of uniform noise, k=8"
        yield Row(what, rate, target=100 * 3 / 16, unit="%")


def _shapes() -> Iterator[tuple[str, Floats, int]]:
    for n, k in ((10_000, 5), (10_000, 50), (100_000, 5), (100_000, 50), (10**6, 10), (10**6, 50)):
        yield f"{n:,} rows, k={k}", blobs(n, k), k
    n, k, rng = 100_000, 10, np.random.default_rng(0)
    clouds = blobs(n, k)
    for kind, points in {
        "3D": blobs(n, k, 3),
        "20D": blobs(n, k, 20),
        "heavy tails": rng.standard_t(1.5, (n, 2)),
        "mostly duplicates": clouds[rng.integers(500, size=n)],
        "very tight clusters": blobs(n, k, spread=1e-6),
        "sorted rows": clouds[np.argsort(clouds[:, 0])],
    }.items():
        yield f"{n:,} rows, k={k}, {kind}", points, k


def _descend(points: Floats, start: Floats, ell: float) -> None:
    keys = np.arange(len(points), dtype=np.uint64)
    descend(Problem(points, keys, Metric.fit(points, ell), len(start)), start)


def _speed() -> Iterator[Row]:
    """Means over a few seeds, since the number of steps varies greatly with the start."""
    for shape, points, k in _shapes():
        times = []
        for seed in range(3):
            start = points[dl_sampling(points, k, seed=seed)]
            ours = (
                partial(_descend, points, start, 2.0),
                partial(_descend, points, start, 1.0),
                partial(StableKMeans(k, random_state=seed).fit, points),
            )
            peers = KMeans(k, init=start, n_init=1), KMeans(k, random_state=seed)
            times.append(
                [best_of(job, 3, 0.5) for job in ours]
                + [peer_time(partial(peer.fit, points)) for peer in peers]
            )
        lloyd, medians, stable, peer_lloyd, peer = np.mean(times, axis=0).tolist()
        yield Row(f"Lloyd against KMeans from the same start, {shape}", lloyd, peer_lloyd)
        yield Row(f"k-medians from that start, {shape}", medians)
        target = 2 if (len(points), k) == (10**6, 10) else None
        yield Row(f"StableKMeans against KMeans, {shape}", stable, peer, target)
        if len(points) <= 10_000:
            peer = peer_time(partial(KMeans(k, n_init=10, random_state=0).fit, points))
            yield Row("… against KMeans(n_init=10)", stable, peer)


@threadpool_limits.wrap(1)
def _reshuffles(make: Callable[..., Any], points: Floats) -> float:
    """The percentage of same-seed refits, less one random row, that give another clustering."""
    rng, count = np.random.default_rng(0), 0
    for seed in range(_SEEDS):
        before = make(random_state=seed).fit(points)
        for row in rng.integers(len(points), size=_REFITS):
            after = make(random_state=seed).fit(np.delete(points, row, axis=0))
            old = Solution(np.delete(before.labels_, row), before.cluster_centers_)
            count += compare(old, Solution(after.labels_, after.cluster_centers_)).reshuffled
    return 100 * count / (_SEEDS * _REFITS)
