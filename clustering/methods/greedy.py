"""Greedy k-means++, which is what scikit-learn's `kmeans_plusplus` does by default.

Each round draws several rows by D²-sampling, and keeps the one that lowers the cost most. That is
another distribution than the paper's, and k/n is not its average sensitivity.
"""

lazy from sklearn.cluster import kmeans_plusplus

from clustering.core import Floats, Problem, Solution
from clustering.core.keys import first_distinct
from clustering.methods.scikit import Scikit, centered


class Greedy(Scikit):
    label = "Greedy k-means++"
    about = "scikit-learn's seeding: of several rows drawn by cost, the best becomes a center."
    ell = 2

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        points = centered(problem.points)[0]
        seeds = kmeans_plusplus(points, problem.k, random_state=problem.seed)[1].astype(int)
        return problem.seeded(seeds[first_distinct(problem.points[seeds], problem.k)])
