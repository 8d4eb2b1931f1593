"""Each cluster's stability under the bootstrap (Hennig, 2007) and its separation, as a verdict."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clustering.core import Floats, Ints, Problem, Progress, Solution, checks, unwatched
from clustering.inspection.resampling import Refit, Relabeller, Resampler, jaccards, overlaps
from clustering.inspection.separation import separations

RESAMPLES = 100
HIGHLY_STABLE, STABLE, DOUBTFUL = 0.85, 0.75, 0.6  # the least mean Jaccard similarity of each
SEPARATED = 0.4  # the least separation
FEWEST = 3  # rows; a smaller cluster is only outliers
_MOST, _PRECISE = 400, 0.012  # resamples, and the standard error that ends them sooner
_CHEAP = 100_000  # rows times k
_RESEEDS = 10
_SAMPLE = 2**18


@dataclass(frozen=True)
class ClusterVerdict:
    """One cluster. The size is exact; the other figures are estimates."""

    size: int
    jaccard: float  # with the most similar cluster of a resample, on average
    stderr: float
    seed_jaccard: float  # the same, where only the seed changes
    separation: float

    @property
    def trustworthy(self) -> bool:
        """Whether the cluster is both stable and separated."""
        return self.jaccard >= STABLE and self.separation >= SEPARATED and self.size >= FEWEST

    @property
    def verdict(self) -> str:
        """The verdict in a few words."""
        if self.jaccard < STABLE:
            return "doubtful" if self.jaccard >= DOUBTFUL else "not to be trusted"
        if self.size < FEWEST:
            return "stable but too small to judge"
        if self.separation < SEPARATED:
            return "stable but not separated"
        return "highly stable" if self.jaccard >= HIGHLY_STABLE else "stable"


@dataclass(frozen=True)
class Verdicts:
    """The clusters, numbered from 0, and how far each cluster and each label can be trusted."""

    centers: Floats
    labels: Ints
    clusters: tuple[ClusterVerdict, ...]
    confidence: Floats  # for each row, the share of the resamples that keep it with its cluster
    resamples: int
    asked: int  # more than `k` if the data has too few distinct rows

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.clusters)


def judge_clusters(
    problem: Problem, base: Solution, resamples: int | None = None, progress: Progress = unwatched
) -> Verdicts:
    """Refit bootstrap resamples of the rows, each with a fresh seed, and compare with `base`.

    By default there are `RESAMPLES`, and on small data more while any figure is still imprecise.
    """
    k = problem.k
    least = most = RESAMPLES if resamples is None else checks.whole("resamples", resamples, 2)
    if resamples is None and len(problem.points) * k <= _CHEAP:
        most = _MOST
    progress(0)
    found = len(base.centers)
    separation, scorer = separations(problem, base.centers), _Scorer(problem, base)
    resampler = Resampler(problem, found, _SAMPLE, gaps=bool(separation.min() >= SEPARATED))
    seeds = [scorer.score(resampler.reseeded(found, run)) for run in range(_RESEEDS)]
    scores, lost = np.empty((0, found)), np.zeros(len(base.labels), np.int32)
    for run in range(most):
        if run >= least and run % 50 == 0 and _errors(scores).max() <= _PRECISE:
            break
        progress(0.15 + 0.83 * (run / most) ** (1 if least == most else 0.5))
        scores = np.vstack([scores, scorer.score(resampler.resampled(found, run), lost)])
    figures = (
        scorer.sizes,
        scores.mean(axis=0),
        _errors(scores),
        np.mean(seeds, axis=0),
        separation,
    )
    clusters = tuple(map(ClusterVerdict, *(column.tolist() for column in figures), strict=False))
    progress(1)
    runs = len(scores)
    return Verdicts(base.centers, base.labels, clusters, (runs - lost) / runs, runs, k)


def _errors(scores: Floats) -> Floats:
    return scores.std(axis=0, ddof=1) / len(scores) ** 0.5


class _Scorer:
    """Compares refits with the clustering under inspection."""

    def __init__(self, problem: Problem, base: Solution) -> None:
        self._labels, self._relabeller = base.labels, Relabeller(problem, base.centers)
        self.sizes = np.bincount(base.labels, minlength=len(base.centers))

    def score(self, refit: Refit, lost: NDArray[np.int32] | None = None) -> Floats:
        """Each cluster's similarity with its best match. Rows outside it add 1 to `lost`."""
        rows, labels = self._relabeller.relabel(refit.centers)
        k, first, drawn = len(self.sizes), self._labels[rows], refit.drawn
        shared = overlaps(first, labels, k, None if drawn is None else drawn[rows])
        present = self.sizes if drawn is None else np.bincount(self._labels, drawn, k)
        similar = jaccards(shared + np.diag(present - shared.sum(axis=1)))
        scores = similar.max(axis=1)
        if lost is not None:
            partners = np.where(scores > 0, similar.argmax(axis=1), -1)
            missed = partners != np.arange(k)
            lost[rows] += partners.take(first) != labels
            if missed.any():  # the rows that were not looked at kept a number that is no match
                others = missed.take(self._labels)
                others[rows] = False
                lost += others
        return scores
