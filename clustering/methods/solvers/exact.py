"""The best partition of a few rows, by dynamic programming over their subsets."""

import numpy as np

from clustering.core.arrays import Floats, Ints
from clustering.core.distances import Metric
from clustering.core.keys import coordinate_hashes
from clustering.core.problem import Problem, Solution
from clustering.limits import EXACT_ROWS
from clustering.methods.solvers.moves import Means, downhill, tally
from clustering.methods.solvers.steps import Steps

_STEPS = 400
_TOLERANCE = 1e-7


def exact_search(problem: Problem, start: Floats, steps: Steps | None = None) -> Solution:
    """The optimum with as many centers as `start` has: exact at ℓ=2, else to a tolerance."""
    hashes = coordinate_hashes(problem.points)
    if len(set(hashes[:1_000].tolist())) > EXACT_ROWS or len(np.unique(hashes)) > EXACT_ROWS:
        raise ValueError(
            f"the exact search takes at most {EXACT_ROWS} distinct rows; "
            "use a smaller coreset or another solver"
        )
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    points, weights = problem.points[firsts], tally(places, problem.weights)
    k, metric = len(start), problem.metric
    if len(points) <= k:
        centers = np.vstack([points, start[len(points) :]])
    else:
        middles, costs = _subsets(points, weights, metric, _cover(points, k, metric))
        centers = middles[_partition(costs, len(points), k)]
    if steps:
        steps.note("move", centers)
    return problem.solution(centers)


def _cover(points: Floats, k: int, metric: Metric) -> float:
    """The top rdist after farthest-first traversal: a unit in which the optimum is moderate."""
    rdist = metric.rdist(points, points[0])
    for _ in range(k - 1):
        rdist = np.minimum(rdist, metric.rdist(points, points[rdist.argmax()]))
    return float(rdist.max())


@np.errstate(over="ignore")
def _subsets(points: Floats, weights: Floats, metric: Metric, unit: float) -> tuple[Floats, Floats]:
    """The best single center of each subset, and its cost. Bit i of a subset stands for row i."""
    count = 1 << len(points)
    subsets, rows = np.nonzero(np.arange(count)[:, None] >> np.arange(len(points)) & 1)
    members, mass = points[rows], weights[rows]
    anchors = np.zeros((count, points.shape[1]))
    anchors[subsets] = members
    centers = Means(members, mass, anchors, subsets).centers(anchors)

    def costs_at(places: Floats) -> Floats:
        rdist = metric.rdist(members, places[subsets])
        return tally(subsets, mass * metric.costs(rdist, unit), count)

    if metric.ell != 2:
        _settle(centers, members, mass, subsets, metric, unit)
    costs = costs_at(centers)
    for point in points if metric.ell < 2 else ():  # descent only creeps up to a median at a row
        there = costs_at(np.broadcast_to(point, centers.shape))
        centers[there < costs] = point
        costs = np.minimum(costs, there)
    costs[0] = np.inf
    return centers, costs


def _settle(
    centers: Floats, members: Floats, mass: Floats, subsets: Ints, metric: Metric, unit: float
) -> None:
    """Move each subset's center downhill, in place, for as long as it keeps moving."""
    live = np.arange(len(centers))
    still = unit * (_TOLERANCE if metric.extreme else _TOLERANCE**2)
    for _ in range(_STEPS):
        moved = downhill(members, mass, subsets, centers[live], metric)
        moving = metric.rdist(moved, centers[live]) > still
        centers[live] = moved
        if not moving.any():
            return
        rows = np.flatnonzero(moving[subsets])
        members, mass, live = members[rows], mass[rows], live[moving]
        subsets = (np.cumsum(moving) - 1)[subsets[rows]]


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
