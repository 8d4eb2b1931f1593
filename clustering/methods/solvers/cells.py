"""Summarize many rows by small cells of neighbours, chosen by keyed importance sampling.

A cell's mean and mass give its rows' exact k-means cost, up to a constant, as long as they share a
center. So cells stand in for the rows far better than a sample of the same size.
"""

from dataclasses import dataclass, replace

import numpy as np

from clustering.core.arrays import Floats, Ints
from clustering.core.keys import clocks, coordinate_hashes, key_hashes
from clustering.core.nearest import nearest_labels, own_rdist
from clustering.core.problem import Problem
from clustering.methods.coreset import chance
from clustering.methods.race import race
from clustering.methods.solvers.moves import Means, tally


@dataclass(frozen=True)
class Cells:
    """The cells, in order of key, and the weighted rows that fill them."""

    problem: Problem  # the cells' means, masses and keys
    rows: Problem
    labels: Ints  # each of those rows' cell


def summarize(problem: Problem, k: int, size: int, sample: int) -> Cells:
    """Group the rows around about `size` of them, drawn by their importance to a k-clustering.

    A row joins the nearest of those that share its seed. Well past `sample` rows, a weighted
    sample of that many fills the cells.
    """
    if problem.weights is not None and not problem.weights.all():
        problem = part(problem, np.flatnonzero(problem.weights))
    points, keys, metric, n = problem.points, problem.keys, problem.metric, len(problem.points)
    if n <= size:
        return _places(problem)
    seeds = race(points, key_hashes(keys, problem.seed), k, metric).rows
    regions = nearest_labels(points, points[seeds], metric)
    chances = _importance(problem, points[seeds], regions)
    times = clocks(key_hashes(keys, problem.seed, "sample")) / chances
    hubs = np.union1d(seeds, _earliest(times, size)[0])
    hubs = hubs[np.argsort(keys[hubs])]  # of coinciding rows, the one with the least key is the hub
    anchors, homes = points[hubs], _members(regions[hubs], len(seeds))
    if n > 2 * sample:
        rows, horizon = _earliest(times, sample)
        problem = part(problem, rows, -1 / np.expm1(-chances[rows] * horizon))
        regions = regions[rows]
    labels = np.empty(len(regions), np.intp)
    for own, rows in zip(homes, _members(regions, len(seeds)), strict=True):
        labels[rows] = own[nearest_labels(problem.points.take(rows, axis=0), anchors[own], metric)]
    sums = Means(problem.points, problem.weights, anchors, labels)
    filled = sums.masses > 0
    labels = (np.cumsum(filled) - 1).take(labels)
    means, masses = sums.centers(anchors)[filled], sums.masses[filled]
    cells = replace(problem, points=means, weights=masses, keys=keys[hubs[filled]])
    return Cells(cells, problem, labels)


def _places(problem: Problem) -> Cells:
    """One cell for each distinct point, under the least of its rows' keys."""
    order = np.argsort(problem.keys)
    hashes = coordinate_hashes(problem.points)
    _, firsts, places = np.unique(hashes[order], return_index=True, return_inverse=True)
    labels = np.empty(len(order), np.intp)
    labels[order] = np.argsort(np.argsort(firsts)).take(places)
    cells = replace(part(problem, order[np.sort(firsts)]), weights=tally(labels, problem.weights))
    return Cells(cells, problem, labels)


def _members(labels: Ints, k: int) -> list[Ints]:
    """The positions that bear each of k labels, in order."""
    order = np.argsort(labels.astype(np.min_scalar_type(k)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(labels, minlength=k))[:-1])


def part(problem: Problem, rows: Ints, factors: Floats | float = 1.0) -> Problem:
    """Some of the rows, with their weights multiplied."""
    return replace(problem.take(rows), weights=factors * problem.masses(rows))


def _importance(problem: Problem, seeds: Floats, labels: Ints) -> Floats:
    """The coreset's chances, for rows that may carry weights."""
    points, weights, metric = problem.points, problem.weights, problem.metric
    shares = metric.shares(own_rdist(points, seeds, labels, metric))
    sizes = tally(labels, weights).take(labels)
    if weights is not None:
        shares *= weights
        shares /= shares.sum() or 1.0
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
