"""HDBSCAN (Campello, Moulavi and Sander, 2013): dense regions are clusters, and the rest noise."""

import math

import numpy as np
lazy from sklearn.cluster import HDBSCAN

from clustering import limits
from clustering.core import NOISE, Floats, Problem, Solution
from clustering.methods.scikit import Scikit, centered

_FEWEST = 5  # rows in a cluster, as scikit-learn has it; in larger data, 1% of the rows
_NEIGHBOURS = 10  # that set a row's density; more would take memory in proportion


class Density(Scikit):
    label = "HDBSCAN"
    about = "Dense regions of at least 1% of the rows are clusters, whatever k. The rest is noise."
    random = takes_k = False
    arrivals = 600

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        size = max(_FEWEST, math.ceil(problem.n / 100))
        if problem.n < size:
            return Solution.partition(np.full(problem.n, NOISE))
        model = HDBSCAN(min_cluster_size=size, min_samples=min(size, _NEIGHBOURS))
        return Solution.partition(model.fit_predict(centered(problem.points)[0]))

    def seconds(self, problem: Problem) -> float:
        return problem.n * problem.points.size / 2e8

    def most_rows(self, problem: Problem) -> int:
        return limits.DENSITY_ROWS
