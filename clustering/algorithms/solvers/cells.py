"""Summarize many rows by small cells of neighbours, chosen by keyed importance sampling.

A cell's mean and mass give its rows' exact k-means cost, up to a constant, as long as they share a
center. So cells stand in for the rows far better than a sample of the same size.
"""

from dataclasses import dataclass, replace

import numpy as np

from clustering.algorithms.coreset import chance
from clustering.algorithms.distances import Ruler, blocks
from clustering.algorithms.keys import clocks, coordinate_hashes, tickets
from clustering.algorithms.race import race
from clustering.algorithms.solvers.assignment import FAR, nearest_labels, own_gaps, table_rows
from clustering.algorithms.solvers.moves import Means, tally
from clustering.algorithms.solvers.problem import Problem
from clustering.arrays import Floats, Ints


@dataclass(frozen=True)
class Cells:
    """The cells, in order of key, and the weighted rows that fill them."""

    problem: Problem  # the cells' means, masses and keys
    rows: Problem
    labels: Ints  # each of those rows' cell


def summarize(problem: Problem, k: int, size: int, sample: int) -> Cells:
    """Group the rows around about `size` of them, drawn by their importance to a k-clustering.

    Well past `sample` rows, a weighted sample of that many fills the cells.
    """
    if problem.weights is not None and not problem.weights.all():
        problem = part(problem, np.flatnonzero(problem.weights))
    points, keys, n = problem.points, problem.row_keys, len(problem.points)
    hubs = np.arange(n)
    if n > size:
        seeds = race(points, tickets(keys, problem.seed), k, problem.ruler).rows
        chances = _importance(problem, points[seeds])
        times = clocks(tickets(keys, problem.seed, "sample")) / chances
        hubs = np.union1d(seeds, _earliest(times, size)[0])
        if n > 2 * sample:
            rows, horizon = _earliest(times, sample)
            problem = part(problem, rows, -1 / np.expm1(-chances[rows] * horizon))
    hubs = hubs[np.argsort(keys[hubs])]  # of coinciding rows, the one with the least key is the hub
    anchors = points[hubs]
    labels = _hub_labels(problem.points, anchors, problem.ruler)
    sums = Means(problem.points, problem.weights, anchors, labels)
    filled = sums.masses > 0
    labels = (np.cumsum(filled) - 1).take(labels)
    means, masses = sums.centers(anchors)[filled], sums.masses[filled]
    cells = replace(problem, points=means, weights=masses, keys=keys[hubs[filled]])
    return Cells(cells, problem, labels)


def distinct(problem: Problem) -> Problem:
    """Each place that has any weight, once, with that weight and the least key; in order of key."""
    rows = np.flatnonzero(problem.masses())
    rows = rows[np.argsort(problem.row_keys[rows])]
    hashes = coordinate_hashes(problem.points.take(rows, axis=0))
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return replace(
        part(problem, rows[firsts[order]]), weights=tally(places, problem.masses(rows))[order]
    )


def _hub_labels(points: Floats, hubs: Floats, ruler: Ruler) -> Ints:
    """A nearest hub for each row, up to a rounding that is too fine to confuse any two hubs."""
    for precision in (np.float32, np.float64):
        if (hubs[_by_products(hubs, hubs, precision)] == hubs).all():
            return _by_products(points, hubs, precision)
    return nearest_labels(points, hubs, ruler)


@np.errstate(over="ignore")
def _by_products(points: Floats, hubs: Floats, precision: type[np.floating]) -> Ints:
    (n, d), places = points.shape, hubs - hubs[0]
    unit = max(float(np.abs(places).max()), 1e-300)
    places = places.T / unit
    factors = np.vstack([places, (places * places).sum(axis=0) / -2]).astype(precision)
    lifted, labels = np.ones((d + 1, n), precision), np.empty(n, np.intp)
    np.clip(np.subtract(points.T, hubs[0][:, None], order="C") / unit, -FAR, FAR, out=lifted[:d])
    for block in blocks(n, table_rows(len(hubs), d)):
        (lifted[:, block].T @ factors).argmax(axis=1, out=labels[block])
    return labels


def part(problem: Problem, rows: Ints, factors: Floats | float = 1.0) -> Problem:
    """Some of the rows, with their weights multiplied."""
    weights = factors * problem.masses(rows)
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
