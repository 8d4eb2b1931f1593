"""D^ℓ-sampling (the paper's Algorithm 1) as a race of exponential clocks.

The row with the least hash is the first center. From then on each row's clock runs down at the
rate of the row's cost, and the first to reach zero is the next center. Clocks are memoryless, so
each pick is proportional to cost; they are never redrawn, so the picks barely react to an edit.
Makarychev, Reddy and Shan (NeurIPS 2020) use such a race to run k-means++ in parallel.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from clustering import limits
from clustering.core import (
    Floats,
    Ints,
    Keys,
    Metric,
    Problem,
    Solution,
    blocks,
    checks,
    key_hashes,
)
from clustering.core.distances import for_passes, rows_of
from clustering.core.keys import clocks
from clustering.methods.interface import Guarantee, Method
from clustering.methods.online.rows import Online, Rows
lazy from clustering.methods.online.race import OnlineRace

_SMALL = 3_000  # up to this many rows, choosing contenders costs more than it saves
_PROBE = 2_048  # rows that the horizon is estimated from


@dataclass(frozen=True)
class Finish:
    """The winners in pick order. While j + 1 of them stood, `waits[j]` passed, in `units[j]`."""

    rows: Ints
    waits: Floats
    units: Floats
    work: int = 0  # distances computed

    def run_down(self, points: Floats, centers: Floats, metric: Metric) -> Floats:
        """(rounds, n): how much of its clock each point has used after each wait."""
        rdist = np.minimum.accumulate(metric.table(points, centers[: len(self.waits)]), axis=0)
        with np.errstate(over="ignore"):
            return np.cumsum(self.waits[:, None] * metric.costs(rdist, self.units[:, None]), axis=0)

    def duration(self, metric: Metric, unit: float) -> float:
        """The whole race's time, with costs measured in `unit`."""
        with np.errstate(over="ignore"):
            return float(self.waits @ metric.costs(unit / self.units))


@dataclass
class _Record:
    rows: list[int]
    waits: list[float] = field(default_factory=list)
    units: list[float] = field(default_factory=list)
    work: int = 0


def race(
    points: Floats, hashes: Keys, k: int, metric: Metric, weights: Floats | None = None
) -> Finish:
    """Race (n, d) points with their (n,) hashes. Fewer than k win if fewer than k are distinct.
    A row with a weight, which must be positive, counts as that many rows.

    Costs only fall, so a row whose clock would outlast a horizon at its present cost cannot win
    before that horizon. Each stage races the few other rows, the contenders, until the horizon is
    reached. One stage usually suffices, and the result is always that of the full race.
    """
    n = len(points)
    if n == 0:
        return Finish(np.empty(0, np.intp), np.empty(0), np.empty(0))
    ranks = hashes if weights is None else -np.log1p((hashes >> 11) * -(2.0**-53)) / weights
    record = _Record([int(ranks.argmin())], work=n)
    rdist, left = np.empty(n), np.empty(n)
    for block in blocks(n if k > 1 else 0):
        rdist[block] = metric.rdist(points[block], points[record.rows[0]])
        left[block] = clocks(hashes[block])
    if weights is not None and k > 1:
        left /= weights
    while len(record.rows) < k:
        settled = len(record.waits)
        contenders, horizon, unit = _contenders(rdist, left, k, metric)
        pool = for_passes(rows_of(points, contenders))
        _run(
            record, contenders, pool, rdist[contenders], left[contenders], k, metric, horizon, unit
        )
        if horizon == math.inf or len(record.rows) == k:
            break
        _catch_up(record, settled, points, rdist, left, metric)
    rows = np.array(record.rows, np.intp)
    return Finish(rows, np.array(record.waits), np.array(record.units), record.work)


def _contenders(rdist: Floats, left: Floats, k: int, metric: Metric) -> tuple[Ints, float, float]:
    """The rows that could win before a horizon, that horizon, and its unit."""
    n = len(rdist)
    wanted = max(n // 96, 2 * k * k, 512)
    if n > max(_SMALL, 2 * wanted):
        probe = slice(None, None, max(1, n // _PROBE) | 1)
        unit = metric.unit(rdist[probe])
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            finishes = left[probe] / metric.costs(rdist[probe], unit)
            place = len(finishes) * wanted // n
            horizon = float(np.partition(finishes, place)[place])
            if 0 < horizon < math.inf:
                near = np.empty(n, bool)
                for block in blocks(n):
                    near[block] = left[block] <= horizon * metric.costs(rdist[block], unit)
                return np.flatnonzero(near), horizon, unit
    return np.flatnonzero(rdist), math.inf, 1.0


@np.errstate(divide="ignore", over="ignore")
def _run(
    record: _Record,
    rows: Ints,
    points: Floats,
    rdist: Floats,
    left: Floats,
    k: int,
    metric: Metric,
    horizon: float,
    horizon_unit: float,
) -> None:
    """Race the contenders, and record each winner that comes within the horizon."""
    elapsed, settled = 0.0, len(record.rows)
    while len(record.rows) < k and len(rows):
        unit = metric.unit(rdist)
        costs = metric.costs(rdist, unit)
        winner = int((costs / left).argmax())
        if costs[winner] == 0:
            return
        wait = float(left[winner] / costs[winner])
        elapsed += wait * float(
            metric.costs(np.array(horizon_unit), unit) if metric.relative else 1
        )
        if elapsed > horizon and len(record.rows) > settled:
            return
        record.rows.append(int(rows[winner]))
        record.waits.append(wait)
        record.units.append(unit)
        record.work += len(rows)
        left -= wait * costs
        left[winner] = 1.0  # any clock will do, since a center costs nothing
        np.minimum(rdist, metric.rdist(points, points[winner]), out=rdist)


def _catch_up(
    record: _Record, settled: int, points: Floats, rdist: Floats, left: Floats, metric: Metric
) -> None:
    """Bring every row's clock and gap up to date with the winners of the last stage."""
    news = (record.rows[settled + 1 :], record.waits[settled:], record.units[settled:])
    for block in blocks(len(points)):
        part, gap, clock = for_passes(points[block]), rdist[block], left[block]
        for row, wait, unit in zip(*news, strict=True):
            clock -= wait * metric.costs(gap, unit)
            np.minimum(gap, metric.rdist(part, points[row]), out=gap)
    left[record.rows] = 1.0
    record.work += len(points) * (len(record.waits) - settled)


def race_seeds(problem: Problem) -> Ints:
    """The winners among a problem's rows, in pick order."""
    hashes = key_hashes(problem.keys, problem.seed)
    return race(problem.points, hashes, problem.k, problem.metric, problem.weights).rows


@dataclass(frozen=True)
class Race(Method):
    label = "The race's seeds"
    about = "D^ℓ-sampling (k-means++ at ℓ=2) as a race in which each row keeps its own clock."
    guarantee = Guarantee.CENTERS
    order_free = True
    arrivals = limits.ROWS

    def solve(self, problem: Problem, state: None) -> Solution:
        return problem.seeded(race_seeds(problem))

    def online(self, rows: Rows, k: int) -> Online:
        return OnlineRace(rows, k)


def dl_sampling(
    X: ArrayLike,
    k: int,
    *,
    ell: float = 2.0,
    seed: int = 0,
    deleted: ArrayLike = (),
    keys: ArrayLike | None = None,
) -> Ints:
    """Pick k rows of X (n, d) by D^ℓ-sampling, and return their ids in pick order.

    The result depends only on the seed and on the rows not `deleted`, each with its key (by
    default its position). It is shorter than k if fewer than k distinct points are left.
    """
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    n = len(points)
    hashes = key_hashes(range(n) if keys is None else checks.as_keys(keys, n), seed)
    live = checks.live_mask(deleted, n)
    if live.all():
        return race(points, hashes, k, metric).rows
    ids = np.flatnonzero(live)
    return ids[race(points.take(ids, axis=0), hashes[ids], k, metric).rows]
