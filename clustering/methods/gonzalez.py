"""Farthest-first traversal (Gonzalez, 1985). It covers every row well, and so chases outliers."""

import numpy as np

from clustering.core import Problem, Solution, checkpoint, key_hashes
from clustering.methods.interface import Method


class Gonzalez(Method):
    label = "Farthest first"
    about = "Gonzalez's rule: start at any row, then always take the row farthest from all centers."
    order_free = True

    def solve(self, problem: Problem, state: None) -> Solution:
        points, hashes = problem.points, key_hashes(problem.keys, problem.seed)
        seeds, rdist = [int(hashes.argmin())], np.full(problem.n, np.inf)
        while len(seeds) < problem.k:
            checkpoint()
            np.minimum(rdist, problem.metric.rdist(points, points[seeds[-1]]), out=rdist)
            if not rdist.any():
                break
            farthest = np.flatnonzero(rdist == rdist.max())
            seeds.append(int(farthest[hashes[farthest].argmin()]))  # a tie goes by key
        return problem.seeded(np.array(seeds))
