"""Sensitivity as it is measured: delete a row for real, follow the edit, and see what changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from clustering.core.arrays import Floats, Ints, Mask, Progress
from clustering.core.keys import generator
from clustering.measures.estimate import wilson
from clustering.measures.matching import RESHUFFLE, compare
from clustering.methods.coreset_api import after_deletions
from clustering.methods.interface import Algorithm, Guarantee, Problem
from clustering.methods.transform import CORESET


@dataclass(frozen=True)
class Rate:
    """How often something happened."""

    hits: int
    trials: int

    @property
    def value(self) -> float:
        """The share of the trials."""
        return self.hits / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """Its 95% interval."""
        return wilson(self.hits, self.trials)


@dataclass(frozen=True, eq=False)
class Trials:
    """One entry for each deletion."""

    centers: Ints  # how many there were
    replaced: Ints
    shift: Floats  # the mean distance that the centers moved
    moved: Floats  # the share of the rows that changed cluster

    @property
    def changed(self) -> Rate:
        """How often the centers changed at all."""
        return Rate(int(np.count_nonzero(self.replaced)), len(self.replaced))

    @property
    def reshuffled(self) -> Rate:
        """How often the clustering became a different one."""
        return Rate(int((self.moved > RESHUFFLE).sum()), len(self.moved))


def subset(problem: Problem, n: int, seed: int) -> Problem:
    """The problem on n of its live rows, chosen at random, with that seed for the algorithm too."""
    rows = problem.rows
    if n < len(rows):
        rows = np.sort(generator(seed, "subset").choice(rows, n, replace=False))
    points, keys = problem.points.take(rows, axis=0), problem.keys[rows]
    return replace(problem, points=points, keys=keys, live=np.ones(len(rows), bool), seed=seed)


def _without(problem: Problem, row: int) -> Mask:
    return problem.live & (np.arange(len(problem.live)) != row)


def deletion_trials(
    algorithm: Algorithm,
    problem: Problem,
    count: int,
    *,
    n: int | None = None,
    per_seed: int = 1,
    aimed: bool = False,
    reseed: bool = False,
    progress: Progress = lambda _: None,
) -> Trials:
    """Delete one row, `count` times, each time from the whole of the data or of n random rows.

    The seeds run from the problem's upward, `per_seed` trials to each. `aimed` deletes one of the
    algorithm's seeds rather than any row, and `reseed` reruns with fresh randomness, uncoupled.
    """

    def trials() -> Iterator[tuple[int, int, float, float]]:
        for trial in range(count):
            progress(trial / count)
            if trial % per_seed == 0:
                whole = subset(problem, n or len(problem.rows), problem.seed + trial // per_seed)
                state, rng = algorithm.start(whole), generator(whole.seed, "victims")
                old, labels = algorithm.result(whole, state), None
            row = int(rng.choice(old.seeds) if aimed else rng.integers(len(whole.live)))
            less = replace(whole, live=_without(whole, row), seed=whole.seed + reseed * 2**32)
            following = (
                algorithm.start(less) if reseed else algorithm.after(state, whole.live, less, 1)
            )
            new = algorithm.result(less, following)
            gone = len(set(old.seeds.tolist()) - set(new.seeds.tolist()))
            by_rows = algorithm.guarantee is Guarantee.CENTERS
            if not less.live.any() or np.array_equal(old.centers, new.centers):
                yield len(old.centers), gone * by_rows, 0.0, 0.0
                continue
            if labels is None:
                labels = whole.metric.nearest(whole.points, old.centers)[0]
            after = whole.metric.nearest(less.live_points, new.centers)[0]
            change = compare(old.centers, new.centers, labels[less.live], after)
            yield len(old.centers), gone if by_rows else change.replaced, change.shift, change.share

    centers, replaced, shift, moved = np.array(list(trials())).T
    return Trials(centers.astype(np.intp), replaced.astype(np.intp), shift, moved)


def coreset_change_rate(problem: Problem, count: int, progress: Progress = lambda _: None) -> Rate:
    """How often a random deletion changes the coupled coreset; at ε = 0, one without jitter.

    With jitter, each seed's coreset follows a run of deletions that takes at most 1% of the rows.
    """
    points, hits = problem.live_points, 0
    length = max(1, len(points) // 100) if problem.eps else 1
    for seed, done in enumerate(range(0, count, length), problem.seed):
        progress(done / count)
        rows = generator(seed, "victims").choice(
            len(points), min(length, count - done), replace=False
        )
        if problem.eps:
            settings = (problem.k, problem.size, problem.eps, problem.metric.ell, seed)
            hits += after_deletions(points, *settings, rows, "descent").rebuilds - 1
        else:
            whole = subset(problem, len(points), seed)
            old, less = CORESET.start(whole), replace(whole, live=_without(whole, int(rows[0])))
            hits += CORESET.after(old, whole.live, less, 1).coreset is not old.coreset
    return Rate(hits, count)


def histogram_tv(problem: Problem, runs: int, progress: Progress = lambda _: None) -> Floats:
    """The naive estimate, between two sets of runs on the very same data, as the runs grow."""
    excess: dict[frozenset[int], int] = {}
    total, estimates = 0, np.empty(runs)
    for run in range(runs):
        progress(run / runs)
        for side, sign in enumerate((1, -1)):
            outcome = frozenset(replace(problem, seed=problem.seed + 2 * run + side).seeds.tolist())
            before = excess.get(outcome, 0)
            excess[outcome] = before + sign
            total += abs(before + sign) - abs(before)
        estimates[run] = total / (2 * (run + 1))
    return estimates
