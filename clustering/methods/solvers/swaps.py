"""Swap local search (Lattanzi and Sohler, 2019), alternating with descent.

Each try draws a row, nearly in proportion to its cost, and puts a center on it if giving up some
other center then leaves a lower cost. The draws are keyed by row, so that on nearly the same data
the same rows are tried.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.core import Floats, Keys, Problem, Solution, blocks, checkpoint, key_hashes
from clustering.core.nearest import Singles
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.steps import Steps

type Words = NDArray[np.uint32]

_TABLE = 2**16  # tries are judged together, in tables of about this many entries
_BATCH = 64  # and no more tries than this, since one that succeeds wastes the rest
_LEAST_SHARE = 1e-25  # of the cost; a keyed number over it still fits a float32
_GAIN = 1e-9  # a smaller share of the cost may be rounding


def short_hashes(keys: Keys | range, seed: int, label: str) -> Words:
    """An odd 32-bit number for each key."""
    return (key_hashes(keys, seed, label) | 1).astype(np.uint32)


def keyed_numbers(hashes: Words, salts: Words) -> Singles:
    """(salts, rows): a uniform number for each pair, from one multiplication."""
    numbers = (salts[:, None] * hashes).view(np.int32).astype(np.float32)
    return np.abs(numbers, out=numbers)


def swap_search(
    problem: Problem, start: Floats, steps: Steps | None = None, tries: int = 20
) -> Solution:
    """Descend, then try so many swaps for each center, descending again after each one taken."""
    k, fit = len(start), descend(problem, start, steps)
    salts = short_hashes(range(tries * k if k > 1 else 0), problem.seed, "try")
    while len(salts) and np.bincount(fit.labels, minlength=k).all():
        if (swap := _first_swap(problem, fit, salts, steps)) is None:
            break
        centers, salts = swap
        fit = descend(problem, centers, steps)
    return fit


@np.errstate(over="ignore")
def _first_swap(
    problem: Problem, fit: Solution, salts: Words, steps: Steps | None
) -> tuple[Floats, Words] | None:
    """Try a row for each salt. Returns the first cheaper centers, and the salts that are left."""
    metric, k = problem.metric, len(fit.centers)
    order = np.argsort(fit.labels.astype(np.min_scalar_type(k)), kind="stable")  # by cluster
    points, weights = np.asfortranarray(problem.points.take(order, axis=0)), problem.masses(order)
    hashes = short_hashes(problem.keys.take(order), problem.seed, "swap")
    labels, rdist = metric.ranked(points, fit.centers, 2)
    unit, starts = metric.unit(rdist[0]), np.searchsorted(labels, np.arange(k))
    first, second = metric.costs(rdist, unit)
    if (cost := np.einsum("n,n", first, weights)) == 0:
        return None
    inverse_shares = (1 / np.maximum(first * weights / cost, _LEAST_SHARE)).astype(np.float32)
    for batch in blocks(len(salts), max(1, min(_TABLE // problem.n, _BATCH))):
        checkpoint()
        tried = (keyed_numbers(hashes, salts[batch]) * inverse_shares).argmin(axis=1)
        costs = metric.costs(metric.table(points, points[tried]), unit)  # (tries, n)
        kept = np.minimum(costs, first)  # a row's cost if its own center stays
        np.minimum(costs, second, out=costs)  # and if that center goes
        costs -= kept
        costs *= weights
        losses = np.add.reduceat(costs, starts, axis=1)  # (tries, k): of giving up each center
        totals = np.einsum("tn,n->t", kept, weights) + losses.min(axis=1)
        for place, row in enumerate(order[tried].tolist()):
            if totals[place] < cost * (1 - _GAIN):
                centers = fit.centers.copy()
                centers[losses[place].argmin()] = problem.points[row]
                if steps:
                    steps.note("swap", centers, row)
                return centers, salts[batch.start + place + 1 :]
            if steps:
                steps.note("refused", fit.centers, row)
    return None
