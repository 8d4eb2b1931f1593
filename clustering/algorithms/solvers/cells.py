"""Summarize many rows by small cells of neighbours, chosen by keyed importance sampling.

A cell's mean and mass give its rows' exact k-means cost, up to a constant, as long as they share a
center. So cells stand in for the rows far better than a sample of the same size.
"""

from dataclasses import dataclass, replace

import numpy as np

from clustering.algorithms.coreset import chance
from clustering.algorithms.keys import clocks, tickets
from clustering.algorithms.race import race
from clustering.algorithms.solvers.assignment import nearest_labels, own_gaps
from clustering.algorithms.solvers.moves import Means, tally
from clustering.algorithms.solvers.problem import Problem
from clustering.arrays import Floats, Ints, Keys


@dataclass(frozen=True)
class Cells:
    """The cells, in order of key, and the weighted rows that fill them."""

    means: Floats
    masses: Floats
    keys: Keys
    rows: Problem
    labels: Ints  # each of those rows' cell


def summarize(problem: Problem, k: int, size: int, sample: int) -> Cells:
    """Group the rows around about `size` of them, drawn by their importance to a k-clustering.

    Well past `sample` rows, a weighted sample of that many fills the cells.
    """
    if problem.weights is not None and not problem.weights.all():
        problem = _part(problem, np.flatnonzero(problem.weights))
    points, keys, n = problem.points, problem.row_keys, len(problem.points)
    hubs = np.arange(n)
    if n > size:
        seeds = race(points, tickets(keys, problem.seed), k, problem.ruler).rows
        chances = _importance(problem, points[seeds])
        times = clocks(tickets(keys, problem.seed, "sample")) / chances
        hubs = np.union1d(seeds, _earliest(times, size)[0])
        if n > 2 * sample:
            rows, horizon = _earliest(times, sample)
            problem = _part(problem, rows, -1 / np.expm1(-chances[rows] * horizon))
    hubs = hubs[np.argsort(keys[hubs])]  # of coinciding rows, the one with the least key is the hub
    anchors = points[hubs]
    labels = nearest_labels(problem.points, anchors, problem.ruler)
    sums = Means(problem.points, problem.weights, anchors, labels)
    filled = sums.masses > 0
    labels = (np.cumsum(filled) - 1).take(labels)
    means = sums.centers(anchors)[filled]
    return Cells(means, sums.masses[filled], keys[hubs[filled]], problem, labels)


def _part(problem: Problem, rows: Ints, factors: Floats | float = 1.0) -> Problem:
    """Some of the rows, with their weights multiplied."""
    weights = factors * (np.ones(len(rows)) if problem.weights is None else problem.weights[rows])
    points = problem.points.take(rows, axis=0)
    return replace(problem, points=points, weights=weights, keys=problem.row_keys[rows])


def _importance(problem: Problem, seeds: Floats) -> Floats:
    """The coreset's chances, for rows that may carry weights."""
    points, weights, ruler = problem.points, problem.weights, problem.ruler
    labels = nearest_labels(points, seeds, ruler)
    shares = ruler.shares(own_gaps(points, seeds, labels, ruler))
    sizes = tally(labels, weights).take(labels)
    if weights is not None:
        shares *= weights / (shares @ weights or 1.0)
        sizes /= weights
    return chance(shares, sizes, len(seeds), True)


def _earliest(times: Floats, count: int) -> tuple[Ints, float]:
    """The rows with the `count` least times, and the next time."""
    rows = np.flatnonzero(times < 2 * count)  # nearly always enough, since the chances sum to 1
    if len(rows) <= count:
        rows = np.arange(len(times))
    early = times[rows]
    horizon = float(np.partition(early, count)[count])
    return rows[early < horizon], horizon
