"""Summarize many rows by small cells of neighbours, chosen by keyed importance sampling.

A cell's mean and mass give its rows' exact k-means cost, up to a constant, as long as they share a
center. So cells stand in for the rows far better than a sample of the same size. No number of rows
is special: few rows are each a cell, and each further row joins a cell or opens one.
"""

from dataclasses import dataclass, replace

import numpy as np

from clustering.core import Floats, Ints, Problem, checkpoint, key_hashes
from clustering.core.keys import clocks, coordinate_hashes
from clustering.core.nearest import nearest_labels, own_rdist
from clustering.methods.coreset import chance
from clustering.methods.race import race_seeds
from clustering.methods.solvers.moves import Means, tally


@dataclass(frozen=True)
class Cells:
    """The cells, in order of key, and the weighted rows that fill them."""

    problem: Problem  # the cells' means, masses and keys
    rows: Problem
    labels: Ints  # each of those rows' cell
    sites: Problem  # the distinct rows that the cells were formed around; the seeds are among them


def summarize(problem: Problem, k: int, size: int, sample: int) -> Cells:
    """Group the rows around about `size` sites: rows drawn by their importance to a k-clustering.

    A row joins the nearest site that shares its seed. At most `sample` rows fill the cells, each
    weighted by the inverse of its chance to be among them.
    """
    if problem.weights is not None and not problem.weights.all():
        problem = part(problem, np.flatnonzero(problem.weights))
    if problem.n <= size:
        return _distinct(problem)
    points, keys, metric = problem.points, problem.keys, problem.metric
    seeds = race_seeds(replace(problem, k=k))
    regions = nearest_labels(points, points[seeds], metric)
    chances = _importance(problem, points[seeds], regions)
    times = clocks(key_hashes(keys, problem.seed, "sample")) / chances
    sites = _distinct(problem.take(np.union1d(seeds, _earliest(times, size)[0]))).sites
    by_region = _members(nearest_labels(sites.points, points[seeds], metric), len(seeds))
    if problem.n > sample:
        rows, horizon = _earliest(times, sample)
        problem = part(problem, rows, -1 / np.expm1(-chances[rows] * horizon))
        regions = regions[rows]
    labels = np.empty(problem.n, np.intp)
    for own, rows in zip(by_region, _members(regions, len(seeds)), strict=True):
        checkpoint()
        labels[rows] = own[nearest_labels(problem.points.take(rows, 0), sites.points[own], metric)]
    sums = Means(problem.points, problem.weights, sites.points, labels)
    cells = replace(sites, points=sums.centers(sites.points), weights=sums.masses)
    filled = sums.masses > 0
    return Cells(cells.take(np.flatnonzero(filled)), problem, (filled.cumsum() - 1)[labels], sites)


def _distinct(problem: Problem) -> Cells:
    """One cell for each distinct point, under the least of its rows' keys."""
    order = np.argsort(problem.keys)
    hashes = coordinate_hashes(problem.points)
    _, firsts, places = np.unique(hashes[order], return_index=True, return_inverse=True)
    labels = np.empty(problem.n, np.intp)
    labels[order] = np.argsort(np.argsort(firsts)).take(places)
    cells = replace(problem.take(order[np.sort(firsts)]), weights=tally(labels, problem.weights))
    return Cells(cells, problem, labels, cells)


def part(problem: Problem, rows: Ints, factors: Floats | float = 1.0) -> Problem:
    """Some of the rows, with their weights multiplied."""
    return replace(problem.take(rows), weights=factors * problem.masses(rows))


def _members(labels: Ints, k: int) -> list[Ints]:
    """The positions that bear each of k labels, in order."""
    order = np.argsort(labels.astype(np.min_scalar_type(k)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(labels, minlength=k))[:-1])


def _importance(problem: Problem, seeds: Floats, labels: Ints) -> Floats:
    """(n,): the coreset's chances, for rows that may carry weights."""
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
    early = times.take(rows)
    horizon = float(np.partition(early, count)[count])
    return rows.compress(early < horizon), horizon
