"""Theorem 3.1: any weighted solver becomes stable if it only ever sees a stable coreset."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints, Problem, Solution, checks, generator, key_hashes
from clustering.methods.coreset import Coreset, draw, follow, importance
from clustering.methods.interface import Guarantee, Method, Update
from clustering.methods.online.coreset import OnlineCoreset
from clustering.methods.online.rows import Rows
from clustering.methods.race import race, race_seeds
from clustering.methods.solvers import Descent, Solver
lazy from clustering.methods.table import resolve

type SolverFunction = Callable[[Floats, Floats, int, int], Floats]  # points, weights, k, seed

_LLOYD = Descent()


@dataclass(frozen=True, eq=False)
class Drawn:
    """A coreset with the seeds that set its rows' chances."""

    seeds: Ints
    coreset: Coreset

    @staticmethod
    def chances(problem: Problem, seeds: Ints) -> Floats:
        """(n,): each row's chance of being drawn."""
        points = problem.points
        return importance(points, points[seeds], problem.metric) if problem.n else np.empty(0)


@dataclass(frozen=True)
class OnCoreset(Method):
    solver: Solver | SolverFunction = _LLOYD
    size: int = 200
    eps: float = 0.5

    label = "A coreset, then a solver"
    about = "The solver sees only m weighted rows, and those seldom change when n is far above m/ε."
    guarantee = Guarantee.CORESET

    def start(self, problem: Problem) -> Drawn:
        seeds, rng = race_seeds(problem), generator(problem.seed, "coreset", 0)
        return Drawn(seeds, draw(Drawn.chances(problem, seeds), self.size, self.eps, rng))

    def follow(self, state: Drawn, update: Update) -> Drawn:
        (was, now), seeds = update.union(), race_seeds(update.after)
        before, after = np.zeros((2, len(was)))
        before[was] = Drawn.chances(update.before, state.seeds)
        after[now] = Drawn.chances(update.after, seeds)
        rng = generator(update.after.seed, "coreset", update.number)
        drawn = follow(state.coreset, before, after, self.size, rng)
        return Drawn(seeds, replace(drawn, rows=update.renumbered(drawn.rows)))

    def solve(self, problem: Problem, state: Drawn) -> Solution:
        return problem.solution(self.centers(problem, state.coreset))

    def centers(self, problem: Problem, drawn: Coreset) -> Floats:
        """Centers that depend on the drawn rows, their weights and the seed, and nothing else."""
        rows, weights = drawn.merged()
        small = replace(problem.take(rows), weights=weights)
        points, k = small.points, min(problem.k, len(rows))
        if k == 0:
            return points
        if not isinstance(self.solver, Solver):
            found = self.solver(points, weights, k, problem.seed)
            return checks.as_centers("the solver", found, problem.k, points.shape[1])
        hashes = key_hashes(small.keys, problem.seed, "start")
        start = points[race(points, hashes, problem.k, problem.metric, weights).rows]
        return self.solver.improve(small, start).centers

    def online(self, rows: Rows, k: int) -> OnlineCoreset:
        return OnlineCoreset(self, rows, k)

    def stream_limit(self, problem: Problem) -> int:
        lloyd = self.solver == _LLOYD and problem.metric.ell == 2
        return 20_000 if lloyd and self.size * problem.k <= 5_000 else 400

    def title(self, ell: float) -> str:
        solver = self.solver.name(ell) if isinstance(self.solver, Solver) else "your solver"
        return f"A coreset of {self.size:,}, then {solver}"

    def after_deletions(self, problem: Problem, deleted: Ints) -> OnlineCoreset:
        """`start`, then `follow` for each deletion in turn, in O(m) if it changes nothing."""
        rows = Rows(problem.points.shape[1], problem.metric, problem.seed)
        online = self.online(rows, problem.k)
        rows.append(problem.points, problem.keys)
        rows.seen = rows.stored
        online.arrive(rows.seen - 1)
        for row in dict.fromkeys(deleted.tolist()):
            rows.remove(row)
            online.leave(row)
        return online


def _followed(
    X: ArrayLike, k: int, ell: float, seed: int, deleted: ArrayLike, keys: Any, **options: Any
) -> OnlineCoreset:
    points, method = checks.as_points(X), cast(OnCoreset, resolve("coreset", **options))
    problem = Problem.of(points, k, ell, seed, range(len(points)) if keys is None else keys)
    return method.after_deletions(problem, checks.as_ids("deleted", deleted, problem.n))


def coreset(
    X: ArrayLike,
    k: int,
    *,
    size: int,
    eps: float = 0.5,
    ell: float = 2.0,
    seed: int = 0,
    deleted: ArrayLike = (),
    keys: ArrayLike | None = None,
) -> Coreset:
    """Draw `size` weighted rows of X (n, d) whose cost is unbiased for that of X (Algorithm 2).

    `.rows` and `.weights` have one entry for each draw. Deletions apply in order, each coupled to
    the last, so that the coreset changes as seldom as its distribution allows.
    """
    return _followed(X, k, ell, seed, deleted, keys, size=size, eps=eps).coreset


def cluster_coreset(
    X: ArrayLike,
    k: int,
    *,
    size: int,
    solver: str | SolverFunction = "swap",
    eps: float = 0.5,
    ell: float = 2.0,
    seed: int = 0,
    deleted: ArrayLike = (),
    keys: ArrayLike | None = None,
) -> Floats:
    """The (≤k, d) centers that a solver finds on `coreset(...)` (Theorem 3.1).

    `solver` is "descent", "swap", "exact", or your own `f(points, weights, k, seed)`, which must
    depend on nothing but its arguments.
    """
    return _followed(X, k, ell, seed, deleted, keys, size=size, eps=eps, solver=solver).centers
