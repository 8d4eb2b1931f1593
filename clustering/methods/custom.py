"""A user's own method: a function f(X, k, rng), or a scikit-learn clusterer."""

import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from sklearn.base import clone

from clustering.core import NOISE, Floats, Problem, Solution, checks, generator
from clustering.methods.interface import Method, MethodError


def is_clusterer(thing: object) -> bool:
    """Whether it is a scikit-learn clusterer or pipeline, or the class of one."""
    return hasattr(thing, "fit_predict") and hasattr(thing, "get_params")


def cause_of(error: BaseException, file: str | None) -> str:
    """An exception on one line, with the last line of the user's file that it passed through."""
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == file]
    text = " ".join(str(error).split())[:300].rstrip(".")
    where = f" at line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}{where}" + f": {text}" * bool(text)


@dataclass(frozen=True, eq=False)
class Custom(Method):
    """Whatever goes wrong in it becomes a MethodError that names it and the cause."""

    code: Any
    name: str = ""

    about = "Your own method, run again with the same seed after each edit."

    def title(self, ell: float) -> str:
        return self.name or getattr(self.code, "__name__", type(self.code).__name__)

    def solve(self, problem: Problem, state: None) -> Solution:
        who, X = f"the method {self.title(2)}", problem.points.copy()
        k, centers = min(problem.k, problem.n), None
        try:
            if is_clusterer(self.code):
                found, centers = _fit_clusterer(self.code, X, k, problem.seed)
            else:
                found = self.code(X, k, generator(problem.seed, "method"))
        except (Exception, SystemExit) as error:
            file = getattr(getattr(self.code, "__code__", None), "co_filename", None)
            raise MethodError(f"{who} raised {cause_of(error, file)}") from error
        if not np.array_equal(X, problem.points):
            raise MethodError(f"{who} changed its input X; let it work on X.copy()")
        try:
            return _solution(who, found, centers, problem)
        except ValueError as error:
            raise MethodError(str(error)) from None


def _fit_clusterer(model: Any, X: Floats, k: int, seed: int) -> tuple[Any, Any]:
    """The labels and any centers of a copy, whose number of clusters is k, if it has one."""
    model = model() if isinstance(model, type) else clone(model)
    last = model.steps[-1][1] if hasattr(model, "steps") else model
    settings = last.get_params(deep=False)
    count = "n_clusters" if "n_clusters" in settings else "n_components"
    if settings.get(count) is not None:  # None leaves the number to a threshold
        last.set_params(**{count: k})
    seeds = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
    labels = model.set_params(**dict.fromkeys(seeds, seed % 2**32)).fit_predict(X)
    return labels, getattr(model, "cluster_centers_", getattr(model, "means_", None))


def _solution(who: str, found: Any, centers: Any, problem: Problem) -> Solution:
    """A table of numbers holds centers, and a flat list labels."""
    n, d = problem.points.shape
    try:
        given = np.asarray(found)
    except ValueError:  # parts of unequal shapes, such as a pair of centers and labels
        given = np.asarray(None)
    if given.ndim == 2:
        return problem.solution(checks.as_centers(who, given, problem.k, d))
    if given.shape != (n,) or given.dtype.kind not in "iufb":
        what = f"the shape {given.shape} of {given.dtype}" if given.ndim else type(found).__name__
        raise ValueError(
            f"{who} must return centers of the shape (≤{problem.k}, {d}) or {n:,} whole-number "
            f"labels, but returned {what.replace('NoneType', 'None')}"
        )
    sound = (given >= NOISE) & (given < np.inf) & (np.floor(given) == given)
    if not sound.all():
        raise ValueError(
            f"{who} returned the label {str(given[~sound][0]).replace('nan', 'NaN')}; "
            "labels are whole numbers from 0, with -1 for noise"
        )
    partition = Solution.partition(given)
    if centers is None or partition.clusters == 0:
        return partition
    held = np.asarray(centers)[np.unique(given[given != NOISE])]
    centers = checks.as_centers(who, held, len(held), d)
    return Solution(partition.labels, centers, voronoi=False)
