"""Warm-started k-means: after an edit, Lloyd's algorithm goes on from the old centers.

It seldom reshuffles. But its result depends on the history, and it can keep a stale optimum.
"""

from typing import Any

from clustering.core import Floats, Problem, Solution
from clustering.methods.interface import Update
from clustering.methods.kmeans import fit_kmeans
from clustering.methods.scikit import Scikit


class Warm(Scikit):
    """Its state is its solution."""

    label = "Warm-started KMeans"
    about = "KMeans that starts from its old centers after each edit, so its history matters."
    ell = 2

    def start(self, problem: Problem) -> Solution | None:
        return super().solve(problem, None) if problem.n else None

    def follow(self, state: Solution | None, update: Update) -> Solution | None:
        if state is None or state.clusters < update.after.k or update.after.n == 0:
            return self.start(update.after)
        return super().solve(update.after, state.centers)

    def solve(self, problem: Problem, state: Any) -> Solution:
        return state

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        return fit_kmeans(problem, init="k-means++" if start is None else start, n_init=1)
