"""The best partition of a few rows, by dynamic programming over their subsets."""

from dataclasses import replace

import numpy as np

from clustering.core import Floats, Problem, Solution
from clustering.core.keys import coordinate_hashes
from clustering.limits import EXACT_ROWS
from clustering.methods.solvers.moves import best_centers, tally
from clustering.methods.solvers.steps import Steps

_STEPS = 400  # Weiszfeld's steps converge slowly near a row
_TOLERANCE = 1e-7  # of the clusters' radius; the cost then errs by about its square, like a float


def exact_search(problem: Problem, start: Floats, steps: Steps | None = None) -> Solution:
    """The optimum with as many centers as `start` has: exact at ℓ=2, else to a tolerance."""
    hashes = coordinate_hashes(problem.points)
    if len(set(hashes[:1_000].tolist())) > EXACT_ROWS or len(np.unique(hashes)) > EXACT_ROWS:
        raise ValueError(
            f"the exact search takes at most {EXACT_ROWS} distinct rows; "
            "use a smaller coreset or another solver"
        )
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    distinct, k = replace(problem.take(firsts), weights=tally(places, problem.weights)), len(start)
    if distinct.n <= k:
        centers = np.vstack([distinct.points, start[distinct.n :]])
    else:
        options, costs = _subsets(distinct, k)
        centers = options[_partition(costs, distinct.n, k)]
    if steps:
        steps.note("move", centers)
    return problem.solution(centers)


@np.errstate(over="ignore")
def _subsets(problem: Problem, k: int) -> tuple[Floats, Floats]:
    """The best single center of each subset, and its cost. Bit i of a subset stands for row i."""
    points, metric, count = problem.points, problem.metric, 1 << problem.n
    rdist = metric.rdist(points, points[0])
    for _ in range(k - 1):  # farthest-first traversal gives a unit in which the optimum is moderate
        rdist = np.minimum(rdist, metric.rdist(points, points[rdist.argmax()]))
    unit = float(rdist.max())
    subsets, rows = np.nonzero(np.arange(count)[:, None] >> np.arange(problem.n) & 1)
    members, still = problem.take(rows), unit * (_TOLERANCE if metric.extreme else _TOLERANCE**2)

    def costs_at(centers: Floats) -> Floats:
        costs = metric.costs(metric.rdist(members.points, centers), unit)
        return tally(subsets, members.masses() * costs, count)

    centers = best_centers(members, subsets, count, _STEPS, still)
    costs = costs_at(centers[subsets])
    for point in points if metric.ell < 2 else ():  # descent only creeps up to a median at a row
        there = costs_at(point)
        centers[there < costs] = point
        costs = np.minimum(costs, there)
    costs[0] = np.inf
    return centers, costs


@np.errstate(over="ignore")
def _partition(costs: Floats, n: int, k: int) -> list[int]:
    """The k subsets of least total cost that partition n rows."""
    # Every way to split a set of the first n − 1 rows into the part with its last row and a rest.
    parts, rests = [np.zeros(1, np.int32)], [np.zeros(1, np.int32)]
    part, rest = parts[0], rests[0]
    for row in range(n - 1):
        parts.append(part | 1 << row)
        rests.append(rest)
        if row < n - 2:
            part, rest = np.r_[part, parts[-1], part], np.r_[rest, rest, rest | 1 << row]
    part, rest = np.concatenate(parts), np.concatenate(rests)
    best = [costs]  # best[j][s]: the least cost of the set s in j + 1 parts
    for _ in range(k - 2):
        best.append(np.full(len(costs), np.inf))
        np.minimum.at(best[-1], part | rest, costs[part] + best[-2][rest])
    left, chosen, every = len(costs) - 1, [], np.arange(len(costs))
    for table in reversed(best[: k - 1]):
        options = every[(every & left == every) & (every >> left.bit_length() - 1 == 1)]
        chosen.append(int(options[(costs[options] + table[left ^ options]).argmin()]))
        left ^= chosen[-1]
    return [*chosen, left]
