"""A mixture of k Gaussians, each with a covariance of its own, fitted by EM."""

import warnings

import numpy as np
lazy from sklearn.mixture import GaussianMixture

from clustering import limits
from clustering.core import Floats, Problem, Solution
from clustering.methods.scikit import Scikit, centered

# EM that runs out of steps still gives a clustering, and that is what gets measured.
warnings.filterwarnings("ignore", "Best performing initialization", module=r"sklearn\.")


class Mixture(Scikit):
    label = "A Gaussian mixture"
    about = "Each row joins the likeliest of k Gaussians, which need not have the nearest mean."
    ell = 2
    arrivals = 400

    def estimate(self, problem: Problem, start: Floats | None) -> Solution:
        points, mean, spread = centered(problem.points)  # its least variance is a fixed number
        model = GaussianMixture(problem.k, random_state=problem.seed)
        held, labels = np.unique(model.fit_predict(points), return_inverse=True)
        return Solution(labels, model.means_[held] * spread + mean, voronoi=False)

    def seconds(self, problem: Problem) -> float:
        return 50 * super().seconds(problem)

    def most_rows(self, problem: Problem) -> int:
        return limits.MIXTURE_CELLS // problem.k
