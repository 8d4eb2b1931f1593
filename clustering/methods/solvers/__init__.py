"""Deterministic solvers for weighted (k, ℓ)-clustering, in NumPy alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clustering.core.arrays import Floats, Keys
from clustering.core.distances import Metric
from clustering.core.nearest import nearest_labels
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.exact import EXACT_ROWS, exact_search
from clustering.methods.solvers.problem import Fit, Problem, Step
from clustering.methods.solvers.swaps import swap_search

__all__ = ["EXACT_ROWS", "SOLVERS", "Fit", "Step", "nearest_labels", "solve", "solver_label"]

SOLVERS: dict[str, Callable[[Problem, Floats], Fit]] = {
    "descent": descend,
    "swap": swap_search,
    "exact": exact_search,
}


def _known(name: str) -> str:
    if name not in SOLVERS:
        raise ValueError(f"the solver must be one of {', '.join(SOLVERS)}, not {name!r}")
    return name


def solver_label(name: str, ell: float) -> str:
    """What people call the solver at this ℓ."""
    descent = {2.0: "Lloyd", 1.0: "k-medians"}.get(ell, "Descent")
    return {"descent": descent, "swap": "Local search", "exact": "Exact search"}[_known(name)]


def solve(
    name: str,
    points: Floats,
    weights: Floats | None,
    start: Floats,
    *,
    ell: float = 2.0,
    seed: int = 0,
    keys: Keys | None = None,
    record: bool = False,
) -> Fit:
    """Improve the (k, d) centers `start` on (n, d) points with non-negative weights.

    Only "swap" draws anything, from the seed and the rows' keys (by default their positions).
    `record` keeps every step in `Fit.steps`, and does not change the result.
    """
    solver = SOLVERS[_known(name)]
    points, start = np.asarray(points, np.float64), np.array(start, np.float64)
    if len(points) == 0 or len(start) == 0:
        return Fit(start, np.zeros(len(points), np.intp))
    weights = None if weights is None else np.asarray(weights, np.float64)
    problem = Problem(points, weights, Metric.fit(points, ell), seed, keys, [] if record else None)
    problem.note("start", start)
    fit = solver(problem, start)
    return replace(fit, steps=tuple(problem.steps)) if problem.steps else fit
