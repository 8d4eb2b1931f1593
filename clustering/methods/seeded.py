"""The algorithms that start from the race and keep no history."""

from clustering.methods.interface import Algorithm, Guarantee, Problem, Solution
from clustering.methods.solvers import solve
from clustering.methods.stable import stable_centers


def _seeds(problem: Problem, _: None) -> Solution:
    return Solution(problem.points[problem.seeds], problem.seeds)


def _refined(problem: Problem, _: None) -> Solution:
    fit = solve(
        problem.solver,
        problem.live_points,
        None,
        problem.points[problem.seeds],
        ell=problem.metric.ell,
        seed=problem.seed,
        keys=problem.keys[problem.rows],
    )
    return Solution(fit.centers, problem.seeds)


def _stable(problem: Problem, _: None) -> Solution:
    keys, ell = problem.keys[problem.rows], problem.metric.ell
    return Solution(
        stable_centers(problem.live_points, keys, problem.k, ell=ell, seed=problem.seed)
    )


RACE = Algorithm(
    "The race's seeds",
    "D^ℓ-sampling (k-means++ at ℓ=2) as a race in which each row keeps its own clock.",
    Guarantee.CENTERS,
    _seeds,
)
REFINED = Algorithm(
    "The race, then a solver",
    "The race picks seeds (the rings), and a solver moves them to the centers.",
    Guarantee.SEEDS,
    _refined,
    options=("solver",),
)
STABLE = Algorithm(
    "StableKMeans",
    "The race, then Lloyd and swaps, with every random choice tied to a row.",
    Guarantee.NONE,
    _stable,
)
