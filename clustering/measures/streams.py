"""Arrival orders, and what a stream's trace says about consistency, cost and work."""

from dataclasses import dataclass

import numpy as np

from clustering.core import NOISE, Floats, Ints, Problem, Progress, Solution, generator, unwatched
from clustering.core.keys import first_distinct
from clustering.measures.matching import carry_numbers, match, renumbered
from clustering.measures.quality import log_cost, ratio
from clustering.methods.online.replay import Trace
from clustering.methods.stable import stable_fit

ORDERS = {
    "random": "Random",
    "file": "As in the file",
    "sorted": "Sorted by the first column",
    "clusters": "Cluster by cluster",
    "spiral": "Outward spiral",
}


def arrival_order(name: str, problem: Problem) -> Ints:
    """The rows' positions, in the order in which they arrive."""
    points, shuffled = problem.points, generator(problem.seed, "order").permutation(problem.n)
    if name == "random":
        return shuffled
    if name == "file":
        return np.arange(len(points))
    if name == "sorted":
        return np.argsort(points[:, 0], kind="stable")
    if name == "clusters":
        labels = stable_fit(problem).labels
        return shuffled[np.argsort(labels[shuffled], kind="stable")]
    offsets = points - points.mean(axis=0)
    ranks = np.hypot.reduce(offsets, axis=1, initial=0.0).argsort().argsort()
    rings = (24 * np.sqrt(ranks / len(points))).astype(int)
    return np.lexsort((np.arctan2(offsets[:, min(1, points.shape[1] - 1)], offsets[:, 0]), rings))


def _distinct_so_far(points: Floats, k: int) -> Ints:
    """After each arrival, the number of distinct points, but at most k."""
    return np.cumsum(np.bincount(first_distinct(points, k), minlength=len(points)))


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

    numbers: list[Ints]  # for each change, each cluster's number
    on_arrival: Ints  # for each watched row
    rows: list[Ints]  # for each change, the watched rows that switched …
    labels: list[Ints]  # … and where to
    moved: Floats  # for each change, how many of all rows switched; scaled up from those watched


def held(trace: Trace, change: int, arrived: Problem) -> Solution:
    """A trace's clusters after a change, on some first rows of its stream."""
    own = trace.solutions[change]
    return own.on(slice(arrived.n)) if own else arrived.solution(trace.centers[change])


def colouring(
    stream: Problem, watched: Ints, trace: Trace, changes: Ints, progress: Progress = unwatched
) -> Colouring:
    """Follow the rows at the (sorted) positions `watched` of a stream through some changes."""
    shown, times = stream.take(watched), trace.times[changes]
    arrived = np.searchsorted(watched, times - 1)  # watched rows before the one that causes it
    labels, on_arrival = np.full((2, shown.n), NOISE)
    numbers, before = np.empty(0, np.intp), Solution(labels[:0])
    found = Colouring([], on_arrival, [], [], np.zeros(len(times)))
    for index, (start, stop) in enumerate(zip(arrived, [*arrived[1:], shown.n], strict=True)):
        progress(index / len(times))
        now = held(trace, changes[index], shown.take(slice(stop)))
        numbers = carry_numbers(numbers, match(before, now.on(slice(start))))
        colours, before = renumbered(now.labels, numbers), now
        switched = np.flatnonzero(colours[:start] != labels[:start])
        labels[:stop], on_arrival[start:stop] = colours, colours[start:]
        found.numbers.append(numbers)
        found.rows.append(switched)
        found.labels.append(colours[switched])
        found.moved[index] = len(switched) * (times[index] - 1) / max(start, 1)
    return found


def offline_log_costs(stream: Problem, times: Ints, progress: Progress = unwatched) -> Floats:
    """The log cost that StableKMeans reaches on the rows seen by each time."""
    costs = list[float]()
    for seen in times:
        progress(len(costs) / len(times))
        arrived = stream.take(slice(seen))
        costs.append(log_cost(arrived, stable_fit(arrived)))
    return np.array(costs)


def cost_ratios(stream: Problem, trace: Trace, times: Ints, offline: Floats) -> Floats:
    """The trace's cost over the offline cost at each time; NaN if only that one is 0."""
    ratios = []
    for seen, best in zip(times, offline, strict=True):
        arrived = stream.take(slice(seen))
        ratios.append(ratio(log_cost(arrived, held(trace, trace.change_at(seen), arrived)), best))
    return np.where(np.isinf(ratios), np.nan, ratios)
