"""Theorem 3.1: any weighted solver becomes stable if it only ever sees a stable coreset."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustering.core import checks
from clustering.core.arrays import Floats, Ints, Keys, Mask
from clustering.core.distances import Metric
from clustering.core.keys import generator, key_hashes
from clustering.methods.coreset import Coreset, draw, follow, importance
from clustering.methods.interface import Algorithm, Guarantee, Problem, Solution
from clustering.methods.race import race
from clustering.methods.solvers import SOLVERS, solve

# A solver's name, or a function (points, weights, k, seed) → centers
Solver = str | Callable[[Floats, Floats, int, int], Floats]


def as_solver(solver: Solver) -> Solver:
    """The solver, if there is such a one."""
    if not (callable(solver) or (isinstance(solver, str) and solver in SOLVERS)):
        raise ValueError(f"solver must be a function or one of {list(SOLVERS)}, not {solver!r}")
    return solver


def solve_coreset(
    coreset: Coreset, points: Floats, keys: Keys, k: int, metric: Metric, seed: int, solver: Solver
) -> Floats:
    """Centers that depend on the drawn rows, their weights and the seed, and on nothing else."""
    rows, weights = coreset.merged()
    points, keys = points[rows], keys[rows]
    if len(rows) == 0:
        return points
    if isinstance(solver, str):
        start = points[race(points, key_hashes(keys, seed, "start"), k, metric, weights).rows]
        return solve(solver, points, weights, start, ell=metric.ell, seed=seed, keys=keys).centers
    centers = checks.as_points(solver(points, weights, min(k, len(rows)), seed))
    shape = centers.shape
    if not (0 < shape[0] <= k and shape[1] == points.shape[1] and np.isfinite(centers).all()):
        raise ValueError(
            f"the solver must return up to {k} finite centers of {points.shape[1]} coordinates, "
            f"but returned the shape {shape}"
        )
    return centers


@dataclass(frozen=True, eq=False)
class Drawn:
    """A coreset with the seeds that set its rows' chances."""

    seeds: Ints
    coreset: Coreset


def chances(problem: Problem, live: Mask, seeds: Ints) -> Floats:
    """Each row's chance of being drawn; 0 if it is not live."""
    p = np.zeros(len(live))
    if len(seeds):
        rows = np.flatnonzero(live)
        p[rows] = importance(
            problem.points.take(rows, axis=0), problem.points[seeds], problem.metric
        )
    return p


def _follow(old: Drawn | None, before: Mask, problem: Problem, step: int) -> Drawn:
    rng = generator(problem.seed, "coreset", step)
    p = chances(problem, problem.live, problem.seeds)
    if old is None:
        return Drawn(problem.seeds, draw(p, problem.size, problem.eps, rng))
    earlier = chances(problem, before, old.seeds)
    return Drawn(problem.seeds, follow(old.coreset, earlier, p, problem.size, rng))


def _solve(problem: Problem, state: Drawn) -> Solution:
    settings = (problem.k, problem.metric, problem.seed, problem.solver)
    return Solution(solve_coreset(state.coreset, problem.points, problem.keys, *settings))


CORESET = Algorithm(
    "A coreset, then a solver",
    "The solver sees only m weighted rows, and those seldom change when n is far above m/ε.",
    Guarantee.CORESET,
    _solve,
    _follow,
    options=("solver", "size", "eps"),
)
