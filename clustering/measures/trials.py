"""Sensitivity as it is measured: delete a row for real, follow the edit, and see what changed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from clustering.core import Floats, Ints, Problem, Progress, Solution, generator, unwatched
from clustering.measures.estimate import Rate
from clustering.measures.matching import RESHUFFLE, compare
from clustering.methods.interface import Method, Update
from clustering.methods.race import race_seeds
from clustering.methods.transform import OnCoreset


@dataclass(frozen=True, eq=False)
class Trials:
    """One entry for each deletion."""

    rows: Ints  # the row deleted
    centers: Floats  # how many there were
    replaced: Floats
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
    """The problem on n of its rows, chosen at random, with that seed for the method too."""
    if n < problem.n:
        problem = problem.take(
            np.sort(generator(seed, "subset").choice(problem.n, n, replace=False))
        )
    return replace(problem, seed=seed)


def deletion_trials(
    method: Method,
    problem: Problem,
    count: int,
    *,
    n: int | None = None,
    per_seed: int = 1,
    aimed: bool = False,
    reseed: bool = False,
    progress: Progress = unwatched,
    on_fit: Callable[[Solution], object] = lambda _: None,
) -> Trials:
    """Delete one row, `count` times, each time from the whole of the data or of n random rows.

    The seeds run from the problem's upward, `per_seed` trials to each, and `on_fit` sees each
    seed's fit. `aimed` deletes one of the method's seeds rather than any row, and `reseed` reruns
    with fresh randomness, uncoupled. Unless aimed, every method loses the same rows.
    """
    found = []
    for trial in range(count):
        progress(trial / count)
        if trial % per_seed == 0:
            whole = subset(problem, n or problem.n, problem.seed + trial // per_seed)
            rng = generator(whole.seed, "victims")
            if trial == 0 or method.random or whole.n < problem.n:
                state = method.start(whole)
                old = method.result(whole, state)
            on_fit(old)
        row = int(rng.choice(old.seeds) if aimed else rng.integers(whole.n))
        update = Update.deleting(whole, row)
        if reseed:
            new = method.fit(replace(update.after, seed=whole.seed + 2**32))
        else:
            new = method.result(update.after, method.follow(state, update))
        found.append((row, old.clusters, *_effect(method, update, old, new)))
    rows, centers, replaced, shift, moved = np.array(found).T
    return Trials(rows.astype(np.intp), centers, replaced, shift, moved)


def _effect(method: Method, update: Update, old: Solution, new: Solution) -> tuple[float, ...]:
    """The centers replaced, their mean shift, and the share of the rows that changed cluster."""
    gone = None
    if method.guarantee.of_rows:  # its outcome is a set of rows, not of places
        before, after = update.before.keys[old.seeds], update.after.keys[new.seeds]
        if not (gone := len(set(before.tolist()) - set(after.tolist()))):
            return 0, 0, 0
    change = compare(old.on(update.kept), new)
    return gone or change.replaced, change.shift, change.share


def coreset_change_rate(
    method: OnCoreset, problem: Problem, count: int, progress: Progress = unwatched
) -> Rate:
    """How often a random deletion changes the coupled coreset; at ε = 0, one without jitter.

    With jitter, each seed's coreset follows a run of deletions that takes at most 1% of the rows.
    """
    hits, length = 0, max(1, problem.n // 100) if method.eps else 1
    for seed, done in enumerate(range(0, count, length), problem.seed):
        progress(done / count)
        whole, rng = replace(problem, seed=seed), generator(seed, "victims")
        rows = rng.choice(problem.n, min(length, count - done), replace=False)
        if method.eps:
            hits += method.after_deletions(whole, rows).rebuilds - 1
        else:
            old = method.start(whole)
            new = method.follow(old, Update.deleting(whole, int(rows[0])))
            hits += not np.array_equal(new.coreset.levels, old.coreset.levels)
    return Rate(hits, count)


def histogram_tv(problem: Problem, runs: int, progress: Progress = unwatched) -> Floats:
    """The naive estimate, between two sets of runs on the very same data, as the runs grow."""
    excess: dict[frozenset[int], int] = {}
    total, estimates = 0, np.empty(runs)
    for run in range(runs):
        progress(run / runs)
        for side, sign in enumerate((1, -1)):
            outcome = frozenset(
                race_seeds(replace(problem, seed=problem.seed + 2 * run + side)).tolist()
            )
            before = excess.get(outcome, 0)
            excess[outcome] = before + sign
            total += abs(before + sign) - abs(before)
        estimates[run] = total / (2 * (run + 1))
    return estimates
