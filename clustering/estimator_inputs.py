"""What `StableKMeans` is given, in scikit-learn's forms, as the arrays that a `Problem` holds."""

from hashlib import blake2b
from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_array, check_random_state

from clustering import limits
from clustering.core import Floats, Keys, checks
from clustering.core.keys import content_keys


def as_dense(X: Any) -> np.ndarray:
    """An array as it is, or a sparse matrix as the array that it stands for."""
    if not issparse(X):
        return X
    n, d = X.shape
    if n * d > limits.CELLS:
        raise ValueError(
            f"the sparse matrix has {n:,} × {d:,} cells, but StableKMeans works on a dense copy "
            f"of at most {limits.CELLS:,}; reduce its columns with TruncatedSVD, or use KMeans"
        )
    return X.toarray(order="C")


def as_start(given: Any, k: int, d: int) -> Floats:
    """(k, d): the centers that `init` is, or that it returned."""
    try:
        start = check_array(given, accept_sparse="csr", dtype=np.float64, input_name="init")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f'init must be "k-means++", "random", an array of centers or a function that returns '
            f"one: {error}"
        ) from None
    if start.shape != (k, d):
        raise ValueError(f"init has the shape {start.shape}, expected {(k, d)}")
    return as_dense(start)


def as_seed(random_state: Any) -> int:
    """An int as it is; else a draw from the generator, or for None from NumPy's global one."""
    if isinstance(random_state, Integral):
        return checks.whole("random_state", random_state, 0)
    return int(check_random_state(random_state).randint(2**31))


def as_weights(sample_weight: Any, n: int) -> Floats | None:
    """(n,): the weights, if there are any."""
    if sample_weight is None:
        return None
    given = np.full(n, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, expected {(n,)}")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must not be negative, and not all weights may be zero")
    return weights


def as_keys(keys: Any, points: Floats) -> Keys:
    """(n,): whole numbers are their own keys, a string is hashed, and by default the row is."""
    if keys is None:
        return content_keys(points)
    given, n = np.asarray(keys), len(points)
    if given.shape != (n,):
        raise ValueError(f"keys must hold one whole number or string for each of the {n} rows")
    if given.dtype.kind not in "iu":
        given = np.fromiter(map(_key, given.tolist()), np.uint64, n)
    return checks.as_keys(given, n)


def _key(value: Any) -> int:
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        return int(value) % 2**64
    if not isinstance(value, str):
        raise ValueError(f"keys must be whole numbers or strings, not {value!r}")
    return int.from_bytes(blake2b(value.encode(), digest_size=8).digest(), "little")
