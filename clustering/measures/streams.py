"""Arrival orders, and what a stream's trace says about consistency, cost and work."""

from dataclasses import dataclass

import numpy as np

from clustering.core.arrays import Floats, Ints, Progress
from clustering.core.distances import Metric
from clustering.core.keys import content_keys, coordinate_hashes, generator
from clustering.measures.matching import carry_numbers, match
from clustering.measures.quality import ratio
from clustering.methods.online.replay import Trace
from clustering.methods.stable import stable_centers

ORDERS = {
    "random": "Random",
    "file": "As in the file",
    "sorted": "Sorted by the first column",
    "clusters": "Cluster by cluster",
    "spiral": "Outward spiral",
}


def arrival_order(name: str, points: Floats, k: int, seed: int) -> Ints:
    """The rows' positions, in the order in which they arrive."""
    shuffled = generator(seed, "order").permutation(len(points))
    if name == "random":
        return shuffled
    if name == "file":
        return np.arange(len(points))
    if name == "sorted":
        return np.argsort(points[:, 0], kind="stable")
    if name == "clusters":
        centers = stable_centers(points, content_keys(points), k, seed=seed)
        labels = Metric.fit(points).nearest(points, centers)[0]
        return shuffled[np.argsort(labels[shuffled], kind="stable")]
    offsets = points - points.mean(axis=0)
    ranks = np.hypot.reduce(offsets, axis=1, initial=0.0).argsort().argsort()
    rings = (24 * np.sqrt(ranks / len(points))).astype(int)
    return np.lexsort((np.arctan2(offsets[:, min(1, points.shape[1] - 1)], offsets[:, 0]), rings))


def _distinct_so_far(points: Floats, k: int) -> Ints:
    """After each arrival, the number of distinct points, but at most k."""
    length = 4 * k
    while True:
        firsts = np.unique(coordinate_hashes(points[:length]), return_index=True)[1]
        if len(firsts) >= k or length >= len(points):
            return np.cumsum(np.bincount(np.sort(firsts)[:k], minlength=len(points)))
        length *= 8


def change_floor(points: Floats, k: int) -> Floats:
    """After each arrival, the least expected number of changes so far in random order.

    On distinct points it is k + k(H_t − H_k), for any algorithm with the D^ℓ distribution.
    """
    return np.cumsum(_distinct_so_far(points, k) / np.arange(1, len(points) + 1))


def paper_expectation(points: Floats, k: int) -> Floats:
    """About how many centers the paper's coupling opens: from a uniform round on, all of them."""
    rounds, seen = _distinct_so_far(points, k), np.arange(1, len(points) + 1)
    # An early redraw often lands on an old center again, which opens nothing.
    fresh = np.clip((seen - rounds) / np.maximum(seen - (rounds + 1) / 2, 1), 0, 1)
    return np.cumsum(rounds / seen * (1 + (rounds - 1) / 2 * fresh))


def checkpoints(n: int, count: int) -> Ints:
    """Up to `count` times from 1 to n, evenly spread on a log scale."""
    return np.unique(np.geomspace(1, n, count).round().astype(np.intp))


@dataclass(frozen=True, eq=False)
class Colouring:
    """Which cluster each of some watched rows belongs to over time, stored as changes."""

    slots: list[Ints]  # for each change, each center's colour
    on_arrival: Ints  # for each watched row
    rows: list[Ints]  # for each change, the watched rows that switched …
    labels: list[Ints]  # … and where to
    moved: Floats  # for each change, how many of all rows switched; scaled up from those watched


def colouring(
    points: Floats,
    watched: Ints,
    times: Ints,
    centers: list[Floats],
    metric: Metric,
    progress: Progress = lambda _: None,
) -> Colouring:
    """Follow the rows at the (sorted) arrival numbers `watched` through the changes."""
    shown = points[watched]
    arrived = np.searchsorted(watched, times - 1)  # watched rows before the one that causes it
    labels, on_arrival = np.zeros(len(shown), np.intp), np.zeros(len(shown), np.intp)
    slots, before = np.empty(0, np.intp), centers[0][:0]
    found = Colouring([], on_arrival, [], [], np.zeros(len(times)))
    for index, (start, stop) in enumerate(zip(arrived, [*arrived[1:], len(shown)], strict=True)):
        progress(index / len(times))
        slots, before = carry_numbers(slots, match(before, centers[index])), centers[index]
        now = slots[metric.nearest(shown[:stop], before)[0]]
        switched = np.flatnonzero(now[:start] != labels[:start])
        labels[:stop], on_arrival[start:stop] = now, now[start:]
        found.slots.append(slots)
        found.rows.append(switched)
        found.labels.append(now[switched])
        found.moved[index] = len(switched) * (times[index] - 1) / max(start, 1)
    return found


def offline_log_costs(
    points: Floats,
    times: Ints,
    k: int,
    metric: Metric,
    seed: int,
    progress: Progress = lambda _: None,
) -> Floats:
    """The log cost that StableKMeans reaches on the rows seen by each time."""
    keys, costs = np.arange(len(points), dtype=np.uint64), list[float]()
    for seen in times:
        progress(len(costs) / len(times))
        centers = stable_centers(points[:seen], keys[:seen], k, ell=metric.ell, seed=seed)
        costs.append(metric.log_cost(metric.nearest(points[:seen], centers)[1]))
    return np.array(costs)


def cost_ratios(
    points: Floats, trace: Trace, times: Ints, offline: Floats, metric: Metric
) -> Floats:
    """The trace's cost over the offline cost at each time; 1 where that is 0."""
    costs = (metric.log_cost(metric.nearest(points[:seen], trace.at(seen))[1]) for seen in times)
    return np.array([ratio(cost, best) for cost, best in zip(costs, offline, strict=True)])
