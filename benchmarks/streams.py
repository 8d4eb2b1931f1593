"""Streams: centers opened against the floor, and speed beside MiniBatchKMeans and river."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from river.cluster import KMeans
from sklearn.cluster import MiniBatchKMeans

import clustering as c
from benchmarks.timing import Row, best_of, peer_time
from clustering.core.arrays import Floats
from clustering.data.generators import Recipe
from clustering.measures.streams import change_floor

_ORDERS, _SINGLES = 20, 100_000


def run(data: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    sets = {
        "blobs": Recipe(n=5_000, groups=15).points(),
        "noise": Recipe("uniform", 5_000).points(),
    }
    for name in ("s1.txt", "airports.csv", "earthquakes-23k.csv"):
        if data and (data / name).exists():
            sets[name] = c.read_points(data / name).points
    for k in (5, 15, 50):
        found = {
            f"{name}, ℓ={ell}": _opened(points, k, ell)
            for name, points in sets.items()
            for ell in (1, 2)
        }
        worst = max(found, key=lambda name: found[name][0] / found[name][2])
        what = f"Centers opened ÷ the floor, k={k}, the worst of {len(found)} cases ({worst})"
        yield Row(what, found[worst][0] / found[worst][2], target=1.4, unit="")
        worst = min(found, key=lambda name: found[name][1] / found[name][0])
        what = f"Centers opened, beside the paper's coupling, k={k}, the least lead ({worst})"
        yield Row(what, found[worst][0], found[worst][1], 4 if k >= 15 else None, "")

    points = Recipe(n=10**6, groups=10).points()
    ours = np.mean([best_of(partial(c.replay, points, 10, seed=seed), 3) for seed in range(5)])
    what = "Replay of 1,000,000 arrivals, k=10, beside MiniBatchKMeans in blocks of 1,024"
    yield Row(what, float(ours), peer_time(partial(_mini_batches, points)), 4)
    lists = points[:_SINGLES].tolist()
    dicts = [dict(enumerate(point)) for point in lists]
    mine, peer = best_of(partial(_singly, lists), 3), best_of(partial(_river, dicts), 3)
    yield Row("One arrival, k=10, beside river's KMeans", mine / _SINGLES, peer / _SINGLES, 1)


def _opened(points: Floats, k: int, ell: float) -> list[float]:
    """The means over random orders for the race, the paper's coupling and the floor."""
    found = []
    for seed in range(_ORDERS):
        stream = np.random.default_rng(seed).permutation(points)
        traces = (c.replay(stream, k, algorithm=a, ell=ell, seed=seed) for a in ("race", "lazy"))
        found.append([*(trace.inconsistency for trace in traces), change_floor(stream, k)[-1]])
    return np.mean(found, axis=0).tolist()


def _mini_batches(points: Floats) -> None:
    model = MiniBatchKMeans(10, random_state=0)
    for start in range(0, len(points), 1_024):
        model.partial_fit(points[start : start + 1_024])


def _singly(points: list[list[float]]) -> None:
    stream = c.Stream(10)
    for point in points:
        stream.add(point)


def _river(points: list[dict[int, float]]) -> None:
    model = KMeans(10, seed=0)
    for point in points:
        model.learn_one(point)
