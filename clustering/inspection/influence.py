"""Which rows drive the result: estimated for all rows, and measured by refitting without some."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Problem, Progress, Solution, checks, generator, unwatched
from clustering.core.nearest import distances, own_rdist
from clustering.measures.matching import compare
from clustering.methods.solvers.descent import descend
from clustering.methods.stable import SETTLED, stable_start

_ROUNDING = 1e-9  # of a cost


@dataclass(frozen=True)
class Removal:
    """What a real refit gave without some rows. Exact."""

    rows: Ints  # positions
    centers: Floats
    partners: Ints  # for each center, the cluster that it continues
    shift: float  # how far the centers moved in all, in cluster radii
    moved: int  # remaining rows that changed cluster
    share: float  # the same, as a share of the remaining rows


@dataclass(frozen=True)
class Influence:
    """A cluster radius is the mean distance from a row to its center."""

    values: Floats  # for each row, an estimate of how far its center moves without it, in radii
    top: tuple[Removal, ...]  # the likeliest rows, removed one at a time, the greatest shift first

    @property
    def rows(self) -> Ints:
        """The positions of the confirmed rows, strongest first."""
        return np.array([removal.rows[0] for removal in self.top], np.intp)

    @property
    def strongest(self) -> Ints:
        """Those to remove together: few of the rows, even in a small file."""
        return self.rows[: max(1, len(self.values) // 20)]


@dataclass(frozen=True)
class WhatIf:
    """The removal of chosen rows, beside removals of as many random rows."""

    chosen: Removal
    random: tuple[Removal, ...]

    @property
    def random_shift(self) -> float:
        """The median shift of the random removals."""
        return float(np.median([removal.shift for removal in self.random]))

    @property
    def random_share(self) -> float:
        """The median share of the rows that a random removal moved to another cluster."""
        return float(np.median([removal.share for removal in self.random]))


class _Refitter:
    def __init__(self, problem: Problem, base: Solution) -> None:
        self.problem, self.base, metric, centers = problem, base, problem.metric, base.centers
        rdist = own_rdist(problem.points, centers, self.base.labels, metric)
        self.reach, self.cost = distances(rdist, metric), metric.log_cost(rdist, problem.weights)
        self.apart = distances(metric.table(centers, centers), metric)
        self.radius = float(self.reach.mean() or self.apart.max() or 1.0)

    def without(self, rows: Ints) -> Removal:
        problem, base = self.problem, self.base
        live = checks.live_mask(rows, len(problem.points))
        after = self._refit(problem.take(np.flatnonzero(live)), problem.take(rows))
        change = compare(base.on(live), after)
        shift = change.shift * len(after.centers)
        for lost in np.setdiff1d(np.arange(len(base.centers)), change.partners):
            shift += self.apart[lost, change.partners[change.partners >= 0]].min()
        radii = float(shift) / self.radius
        return Removal(rows, after.centers, change.partners, radii, change.moved, change.share)

    def _refit(self, rest: Problem, removed: Problem) -> Solution:
        """The old centers, settled again, unless the removal lets a fresh fit beat them.

        A fresh fit that would also have won with the rows in place shows only the search's luck.
        """
        kept = descend(rest, self.base.centers, tolerance=SETTLED)
        fresh = descend(rest, stable_start(rest, margin=0))
        old, new = (rest.log_cost(fit.centers, fit.labels) for fit in (kept, fresh))
        luck = self.cost - float(np.logaddexp(new, removed.log_cost(fresh.centers)))
        if len(fresh.centers) < len(kept.centers) or old - new > max(_ROUNDING, 2 * luck):
            return descend(rest, fresh.centers, tolerance=SETTLED)
        return kept


def find_influence(
    problem: Problem, base: Solution, top: int = 10, progress: Progress = unwatched
) -> Influence:
    """Estimate each row's pull on its center, and refit without each of the `top` strongest."""
    progress(0)
    refitter = _Refitter(problem, base)
    labels, apart = refitter.base.labels, refitter.apart
    others = np.bincount(labels).take(labels) - 1
    values = refitter.reach / np.maximum(others, 1)
    if len(apart) > 1:  # a center that loses its only row goes at least as far as the next center
        values[others == 0] = np.sort(apart, axis=1)[labels[others == 0], 1]
    values /= refitter.radius
    count = min(top, len(values) - 1)
    likeliest = np.argpartition(-values, count)[:count]
    likeliest = likeliest[np.lexsort((likeliest, -values[likeliest]))]
    removals = []
    for done, row in enumerate(likeliest[values[likeliest] > 0], 1):
        progress(done / (count + 1))
        removals.append(refitter.without(np.array([row])))
    progress(1)
    return Influence(values, tuple(sorted(removals, key=lambda removal: -removal.shift)))


def what_if(
    problem: Problem,
    base: Solution,
    rows: ArrayLike,
    trials: int = 9,
    progress: Progress = unwatched,
) -> WhatIf:
    """Refit without the rows at these positions, and `trials` times without as many at random."""
    n = problem.n
    chosen = np.unique(checks.as_ids("rows", rows, n))
    if not 0 < len(chosen) < n:
        raise ValueError("choose at least one row to remove, and leave at least one")
    progress(0)
    refitter, rng = _Refitter(problem, base), generator(problem.seed, "removals")
    removals = []
    for run in range(trials + 1):
        progress((run + 1) / (trials + 2))
        removals.append(refitter.without(rng.choice(n, len(chosen), False) if run else chosen))
    progress(1)
    return WhatIf(removals[0], tuple(removals[1:]))
