"""A method of your own. Try it with: kstable --method examples/median_cuts.py"""

import numpy as np


def median_cuts(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Halve the largest cluster along a random direction, until there are k. Returns labels."""
    labels = np.zeros(len(X), int)
    for new in range(1, k):
        rows = np.flatnonzero(labels == np.bincount(labels).argmax())
        heights = X[rows].dot(rng.normal(size=X.shape[1]))
        labels[rows[heights > np.median(heights)]] = new
    return labels
