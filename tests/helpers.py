"""Shared data and statistical checks."""

from collections import Counter
from dataclasses import replace

import numpy as np

from clustering.core.problem import Problem
from clustering.methods.interface import Update
from clustering.methods.table import METHODS

TINY = np.array([[0.0, 0], [1, 0], [3, 1], [3, 4], [-2, 2], [1, 0]])  # rows 1 and 5 coincide


def blobs(n, k, spread=0.6, d=2, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(-10, 10, (k, d))[rng.integers(k, size=n)] + rng.normal(0, spread, (n, d))


def problem_of(points, k, ell=2.0, seed=0, keys=None, weights=None):
    """Keyed by position, as the bare functions are."""
    keys = np.arange(len(points)) if keys is None else keys
    return replace(Problem.of(points, k, ell, seed, keys), weights=weights)


def inspected(points, k):
    """What Inspect's stages start from."""
    problem = Problem.of(points, k)
    return problem, METHODS["cheapest"].fit(problem)


def solutions(method, problem, masks):
    """A method's results as the rows of each mask in turn are live, with seeds as rows of all."""
    found, state, rows = [], None, None
    for number, live in enumerate(masks):
        if rows is None:
            rows = np.flatnonzero(live)
            state = method.start(problem.take(rows))
        else:
            before, kept = rows, live[rows]
            rows = np.append(before[kept], np.setdiff1d(np.flatnonzero(live), before))
            update = Update(problem.take(before), problem.take(rows), kept, number)
            state = method.follow(state, update)
        result = method.result(problem.take(rows), state)
        found.append((replace(result, seeds=rows[result.seeds]), rows, state))
    return found


def assert_rate(hits, trials, expected):
    """Within 4.5 standard errors, with one count of slack for rare events."""
    allowed = 4.5 * np.sqrt(max(expected * (1 - expected), 0) * trials) + (0 < expected < 1)
    assert abs(hits - expected * trials) <= allowed + 1e-6, (hits / trials, expected)


def assert_distributed(outcomes, exact):
    counts = Counter(tuple(sorted(map(int, outcome))) for outcome in outcomes)
    assert counts.keys() <= exact.keys()
    for outcome, probability in exact.items():
        assert_rate(counts[outcome], counts.total(), probability)


def odd_inputs():
    rng = np.random.default_rng(5)
    cloud = blobs(40, 3, seed=5)
    return {
        "one point": np.array([[1.0, 2.0]]),
        "identical": np.ones((12, 2)),
        "collinear": np.outer(rng.normal(size=30), [1.0, 2.0, -1.0]),
        "constant column": np.column_stack([cloud[:, 0], np.full(40, 7.0)]),
        "three points": cloud[:3],
        "tiny": cloud * 1e-200,
        "huge": cloud * 1e200,
        "far from zero": 1e9 + rng.integers(0, 6, (30, 2)),
    }
