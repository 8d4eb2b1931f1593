"""A suggested k, from instability against k (the paper's section 1.2) together with separation.

Too small a k is often stable too, since it only joins whole clusters. One k too many cuts a
cluster where there is no gap. So the suggestion is the k with the most trustworthy clusters,
discounted by the rows that are left in other clusters.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from clustering import limits
from clustering.core import Floats, Ints, Problem, Progress, unwatched
from clustering.core.nearest import nearest_labels
from clustering.inspection.resampling import Resampler, jaccards, overlaps
from clustering.inspection.separation import separations
from clustering.inspection.verdicts import FEWEST, SEPARATED, STABLE
from clustering.methods.solvers.starts import normalized, split, ward
from clustering.methods.stable import SAMPLE

CLEAR = 0.75  # the share of the rows that trustworthy clusters must hold
_ALWAYS = (*range(2, 11), 12, 16)
_JUMP = 1.5  # a larger k is tried if merging two of its clusters costs this much more than before
_JUMPS = 3
_TIER = 42  # up to this k, the coarsest cells serve


@dataclass(frozen=True)
class Suggestion:
    """The suggested k, and estimated curves over the values of k that were tried."""

    k: int
    clear: bool  # if not, the data has no clear clusters, and k is only the least bad cut
    ks: Ints
    instability: Floats  # the share of the rows on which two resamples' clusterings disagree
    separation: Floats  # the mean over the rows of their cluster's separation
    trusted: Floats  # the share of the rows in clusters that are both stable and separated


@dataclass(frozen=True)
class _Trial:
    k: int
    instability: float
    separation: float
    trusted: float
    good: int

    @property
    def clear(self) -> bool:
        return self.trusted >= CLEAR and self.good > 1

    @property
    def merit(self) -> float:
        """Above 1 if the clusters are clear. If not, a large k must at least hold half the rows."""
        if self.clear:
            return self.good * self.trusted**2
        return self.separation - self.instability - (self.k > 10 and self.trusted < 0.5)


def suggest_k(problem: Problem, progress: Progress = unwatched) -> Suggestion:
    """Try each small k, any larger k where the data shows a break, and those beside the best."""
    progress(0)
    samplers = {1: Resampler(problem, _TIER, SAMPLE)}
    distinct = len(np.unique(samplers[1].cells.points, axis=0))
    most = min(limits.K, distinct, max(2, len(problem.points) // 3))
    waiting = sorted({k for k in _ALWAYS if k <= most} | _breaks(samplers[1].cells, most))
    trials: dict[int, _Trial] = {}
    best, done = 1, 0.05
    while waiting:
        k, tier = waiting[0], -(-waiting[0] // _TIER)
        share = (0.98 - done) * (k + 8) / (sum(waiting) + 8 * len(waiting) + max(waiting))
        if tier not in samplers:
            samplers[tier] = Resampler(problem, tier * _TIER, SAMPLE)
        trials[k] = _try(samplers[tier], k, progress, done, share)
        best = max(sorted(trials), key=lambda k: trials[k].merit)
        done, waiting = done + share, waiting[1:]
        if not waiting and trials[best].clear:
            waiting = [k for k in (best - 1, best + 1) if 2 <= k <= most and k not in trials]
    progress(1)
    ks = sorted(trials)
    curves = [(trials[k].instability, trials[k].separation, trials[k].trusted) for k in ks]
    instability, separation, trusted = np.array(curves).reshape(-1, 3).T
    clear = best > 1 and trials[best].clear
    return Suggestion(best, clear, np.array(ks, np.intp), instability, separation, trusted)


def _breaks(cells: Problem, most: int) -> set[int]:
    """The larger values of k below which merging groups by Ward's rule suddenly gets dear."""
    if most <= 10:
        return set()
    groups = min(len(cells.points), 4 * most)
    means, masses = split(normalized(cells)[0], 1, groups)
    costs = np.zeros(groups + 3)  # costs[k] takes k groups to k − 1
    costs[groups:1:-1] = ward(means, masses, 1)[1].ravel()
    ks = np.arange(11, most + 1)
    jumps = costs[ks] / (np.sqrt(costs[ks + 1] * costs[ks + 2]) + 1e-30)
    return {int(ks[place]) for place in np.argsort(-jumps)[:_JUMPS] if jumps[place] > _JUMP}


def _try(sampler: Resampler, k: int, progress: Progress, done: float, share: float) -> _Trial:
    """A short bootstrap at one k, measured on the cells."""
    cells, runs = sampler.cells, 8 if k <= 10 else 4
    centers = sampler.reseeded(k, 0).centers
    base, others = nearest_labels(cells.points, centers, cells.metric), []
    for run in range(runs):
        progress(done + share * run / runs)
        others.append(nearest_labels(cells.points, sampler.resampled(k, run).centers, cells.metric))
    shares = np.bincount(base, cells.weights, len(centers))
    total = shares.sum()
    stability = np.mean([jaccards(overlaps(base, o, k, cells.weights)).max(1) for o in others], 0)
    separation = separations(sampler.rows, centers)
    good = (stability[: len(centers)] >= STABLE) & (separation >= SEPARATED) & (shares >= FEWEST)
    tables = [overlaps(a, b, k, cells.weights) for a, b in combinations(others, 2)]
    agreed = np.mean([min(table.max(0).sum(), table.max(1).sum()) for table in tables]) / total
    means = (separation @ shares / total, good @ shares / total)
    return _Trial(k, max(0.0, 1 - float(agreed)), float(means[0]), float(means[1]), int(good.sum()))
