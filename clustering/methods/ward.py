"""Ward's (1963) agglomeration: merge the two clusters whose union adds the least cost.

Only neighbours may merge. Otherwise scikit-learn would hold the distance between every two rows.
"""

import numpy as np
lazy from scipy import sparse
lazy from sklearn.cluster import AgglomerativeClustering
lazy from sklearn.neighbors import kneighbors_graph

from clustering import limits
from clustering.core import Floats, Problem, Solution
from clustering.methods.scikit import Scikit, centered

_NEIGHBOURS = 10  # enough that the cheapest merger is nearly always among them


class Ward(Scikit):
    label = "Ward's merging"
    about = "From one cluster a row, merge the two neighbours that add least cost, down to k."
    ell = 2
    random = False
    arrivals = 300

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        points, n = centered(problem.points)[0], problem.n
        near = kneighbors_graph(points, min(_NEIGHBOURS, n - 1))
        # A path along each of the first columns links groups that lie apart, so they too can merge.
        for order in np.argsort(points[:, :3], axis=0, kind="stable").T.astype(np.int32):
            near += sparse.csr_array((np.ones(n - 1), (order[:-1], order[1:])), (n, n))
        model = AgglomerativeClustering(problem.k, connectivity=near)
        return Solution.partition(model.fit_predict(points))

    def seconds(self, problem: Problem) -> float:
        return problem.n / 10_000

    def most_rows(self, problem: Problem) -> int:
        return limits.WARD_ROWS
