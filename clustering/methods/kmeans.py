"""scikit-learn's KMeans, refitted with the same seed: the baseline that people know."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from sklearn import cluster

from clustering.core import Floats, Problem, Solution
from clustering.methods.scikit import Scikit

# Callers tell the user of this in their own words; a filter for each call would not be thread-safe.
warnings.filterwarnings("ignore", "Number of distinct clusters", module=r"sklearn\.")


def fit_kmeans(problem: Problem, **options: Any) -> Solution:
    """`KMeans`'s clustering, less any center that holds no row."""
    model = cluster.KMeans(problem.k, random_state=problem.seed, **options).fit(problem.points)
    held = np.bincount(model.labels_, minlength=problem.k) > 0
    labels = (np.cumsum(held) - 1).take(model.labels_)
    return Solution(labels, model.cluster_centers_[held], n_iter=model.n_iter_)


@dataclass(frozen=True)
class KMeans(Scikit):
    n_init: int = 1

    label = "scikit-learn's KMeans"
    about = "Ordinary k-means, refitted with the same seed after each edit. It works at ℓ=2."
    ell = 2

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        return fit_kmeans(problem, n_init=self.n_init)

    def seconds(self, problem: Problem) -> float:
        return self.n_init * super().seconds(problem)

    def title(self, ell: float) -> str:
        return self.label + f", best of {self.n_init}" * (self.n_init > 1)
