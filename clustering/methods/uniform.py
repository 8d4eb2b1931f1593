"""k rows, all equally likely. Its average sensitivity is k/n too, but its cost has no bound."""

from dataclasses import replace

import numpy as np

from clustering.core import Problem, Solution, key_hashes
from clustering.core.keys import first_distinct
from clustering.methods.interface import Guarantee, Method


class Uniform(Method):
    label = "k uniform rows"
    about = "Any k rows, chosen without a look at the data: stable, at any cost."
    guarantee = Guarantee.UNIFORM
    order_free = True

    def solve(self, problem: Problem, state: None) -> Solution:
        hashes, k = key_hashes(problem.keys, problem.seed), min(problem.k, problem.n)
        seeds = np.argpartition(hashes, k - 1)[:k]
        seeds = seeds[np.argsort(hashes[seeds])]
        centers = problem.points[seeds]
        return replace(problem.solution(centers[first_distinct(centers, k)]), seeds=seeds)
