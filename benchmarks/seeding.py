"""D^ℓ-sampling and its TV distances, beside scikit-learn's k-means++."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import kmeans_plusplus

import clustering as c
from benchmarks.cases import cases
from benchmarks.timing import Row, best_of, peer_time
from clustering.core.arrays import Floats
from clustering.data.generators import Recipe

_DELETIONS = 400


def run(data: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    for k, target in ((10, 5), (50, 15)):
        yield _seeding(f"1,000,000 rows, k={k}", Recipe(n=10**6, groups=k).points(), k, target)
    if data and (data / "birch1.txt").exists():
        yield _seeding("birch1, k=100", c.read_points(data / "birch1.txt").points, 100, 2)
    rows = [_seeding(case.name, case.points, case.k, 1, case.ell) for case in cases(data)]
    worst = min(rows, key=lambda row: (row.peer or 0) / row.ours)
    what = f"{worst.what}: the least lead on {len(rows)} kinds of data"
    yield Row(what, worst.ours, worst.peer, 1)
    for k in (5, 20, 100):
        points = Recipe(n=2_000, groups=k).points()
        most = max(_replaced(points, k, ell) for ell in (1, 2))
        what = f"Centers replaced when one is deleted, k={k}, the worse of ℓ=1 and 2"
        yield Row(what, most, target=1.5, unit="")
    yield _influence()


def _peer(points: Floats, k: int) -> float:
    return peer_time(partial(kmeans_plusplus, points, k, n_local_trials=1, random_state=0), 9)


def _seeding(name: str, points: Floats, k: int, target: float, ell: float = 2.0) -> Row:
    times = [best_of(partial(c.dl_sampling, points, k, ell=ell, seed=s), 3) for s in range(7)]
    return Row(f"Seeding, {name}", float(np.mean(times)), _peer(points, k), target)


def _replaced(points: Floats, k: int, ell: float) -> float:
    total = 0
    for seed in range(_DELETIONS):
        before = c.dl_sampling(points, k, ell=ell, seed=seed)
        after = c.dl_sampling(points, k, ell=ell, seed=seed, deleted=[before[seed % k]])
        total += len(np.setdiff1d(after, before))
    return total / _DELETIONS


def _influence() -> Row:
    """Counting picks needs (1 − p)/(p·0.1²) runs for a standard error of 10% of p."""
    points, runs = Recipe(n=100_000, groups=10).points(), 4
    while np.median((found := c.influence(points, 10, runs=runs)).stderr / found.value) > 0.1:
        runs *= 2
    typical = float(np.median(c.influence(points, 10, runs=256).value))
    needed = (1 - typical) / (typical * 0.1**2)
    what = f"Every row's TV to 10%, 100,000 rows, k=10 ({runs} runs; counting picks, extrapolated)"
    ours = best_of(partial(c.influence, points, 10, runs=runs))
    return Row(what, ours, needed * _peer(points, 10), 1_000)
