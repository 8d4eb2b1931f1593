"""The coreset and the general transformation as plain functions."""

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import checks
from clustering.core.arrays import Floats
from clustering.methods.coreset import Coreset
from clustering.methods.online.coreset import CoresetFollower
from clustering.methods.online.rows import Rows
from clustering.methods.transform import Solver


def after_deletions(
    X: ArrayLike,
    k: int,
    size: int,
    eps: float,
    ell: float,
    seed: int,
    deleted: ArrayLike,
    solver: Solver,
) -> CoresetFollower:
    """Draw a coreset of all rows, and then follow the deletions one by one."""
    points, k, metric, seed = checks.arguments(X, k, ell, seed)
    ids = checks.as_ids("deleted", deleted, len(points))
    rows = Rows(points.shape[1], metric, seed)
    follower = CoresetFollower(rows, k, size, eps, solver)
    rows.append(points)
    rows.seen = rows.stored
    follower.arrive(rows.seen - 1)
    for row in ids[np.sort(np.unique(ids, return_index=True)[1])].tolist():
        rows.remove(row)
        follower.leave(row)
    return follower


def coreset(
    X: ArrayLike,
    k: int,
    *,
    size: int,
    eps: float = 0.5,
    ell: float = 2.0,
    seed: int = 0,
    deleted: ArrayLike = (),
) -> Coreset:
    """Draw `size` weighted rows of X whose cost is unbiased for that of X (Algorithm 2).

    `.rows` and `.weights` have one entry for each draw. Deletions apply in order, each coupled to
    the last, so that the coreset changes as seldom as its distribution allows.
    """
    return after_deletions(X, k, size, eps, ell, seed, deleted, "descent").coreset


def cluster_coreset(
    X: ArrayLike,
    k: int,
    *,
    size: int,
    solver: Solver = "swap",
    eps: float = 0.5,
    ell: float = 2.0,
    seed: int = 0,
    deleted: ArrayLike = (),
) -> Floats:
    """The (≤k, d) centers that a solver finds on `coreset(...)` (Theorem 3.1).

    `solver` is "descent", "swap", "exact", or your own `f(points, weights, k, seed)`, which must
    depend on nothing but its arguments.
    """
    return after_deletions(X, k, size, eps, ell, seed, deleted, solver).centers
