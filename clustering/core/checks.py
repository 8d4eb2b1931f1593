"""Checks on the arguments of the public functions. Each failure names its cause."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering import limits
from clustering.core.arrays import Floats, Keys, Mask
from clustering.core.distances import Metric


def as_points(X: ArrayLike) -> Floats:
    """X as an (n, d) float array. `Metric.fit` checks the values, in the pass it makes anyway."""
    try:
        given = np.asarray(X)
        if given.dtype.kind in "cmM":
            raise TypeError(f"it holds {given.dtype}")
        points = given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"X must be an (n, d) array of real numbers: {error}") from None
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"X must have the shape (n, d) with d ≥ 1, not {points.shape}")
    if np.ma.is_masked(X):
        raise ValueError("X has masked values; drop those rows first")
    return points


def as_centers(who: str, found: Any, k: int, d: int) -> Floats:
    """What somebody's function returned, as up to k finite centers of d coordinates."""
    centers = np.asarray(found)
    if centers.dtype.kind not in "iuf" or centers.shape[1:] != (d,) or not 0 < len(centers) <= k:
        raise ValueError(
            f"{who} must return 1 to {k} centers of {d} numbers each, "
            f"but returned the shape {centers.shape} of {centers.dtype}"
        )
    if not (np.abs(centers) <= limits.MAGNITUDE).all():
        raise ValueError(f"{who} returned a center with NaN or infinity in it")
    return centers.astype(np.float64)


def whole(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    """The value as an int within its range."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def real(name: str, value: Any, least: float) -> float:
    """The value as a finite float of at least `least`."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Real)
        or not least <= float(value) < math.inf
    ):
        raise ValueError(f"{name} must be a finite number of at least {least:g}, not {value!r}")
    return float(value)


def settings(k: Any, ell: Any, seed: Any) -> tuple[int, float, int]:
    """The three settings that every algorithm takes."""
    return whole("k", k), real("ell", ell, 1), whole("seed", seed, 0)


def coreset_settings(size: Any, eps: Any) -> tuple[int, float]:
    """The number of draws and the jitter."""
    return whole("size", size, 1, limits.ROWS), real("eps", eps, 1e-9)


def arguments(X: ArrayLike, k: Any, ell: Any, seed: Any) -> tuple[Floats, int, Metric, int]:
    """Points, k, the metric for those points, and the seed."""
    k, ell, seed = settings(k, ell, seed)
    points = as_points(X)
    if len(points) == 0:
        raise ValueError("X has no rows")
    return points, k, Metric.fit(points, ell), seed


def as_ids(name: str, ids: Any, n: int) -> np.ndarray:
    """Row ids below n, in the order given."""
    try:
        given = ids if isinstance(ids, np.ndarray) else np.array(list(ids))
    except TypeError, ValueError:
        raise ValueError(f"{name} must be a sequence of row ids, not {ids!r}") from None
    if given.size == 0:
        return np.empty(0, np.intp)
    if given.ndim != 1 or given.dtype.kind not in "iu":
        raise ValueError(f"{name} must be a flat sequence of whole numbers, the row ids")
    outside = given[(given < 0) | (given >= n)]
    if outside.size:
        raise ValueError(f"{name} names row {outside[0]}, but the ids run from 0 to {n - 1}")
    return given.astype(np.intp)


def live_mask(deleted: Any, n: int) -> Mask:
    """Which of n rows are left."""
    live = np.ones(n, bool)
    live[as_ids("deleted", deleted, n)] = False
    return live


def as_keys(keys: ArrayLike, n: int) -> Keys:
    """One distinct 64-bit key for each of n rows."""
    if isinstance(keys, range) and keys == range(n):
        return np.arange(n, dtype=np.uint64)
    given = np.asarray(keys)
    if given.shape != (n,) or given.dtype.kind not in "iu":
        raise ValueError(f"keys must be {n} whole numbers, one for each row")
    ordered = np.sort(given)
    if (ordered[1:] == ordered[:-1]).any():
        raise ValueError("keys must be distinct: two rows with one key would share a clock")
    return given.astype(np.uint64, copy=False)
