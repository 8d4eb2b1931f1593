"""Each cluster's stability under the bootstrap (Hennig, 2007) and its separation, as a verdict."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.algorithms import checks
from clustering.arrays import Floats, Ints, Progress
from clustering.measures.inspection.resampling import Relabeller, Resampler, jaccards, overlaps
from clustering.measures.inspection.separation import separations
from clustering.measures.inspection.stages import prepare, settle, tell

RESAMPLES = 100
HIGHLY_STABLE, STABLE, DOUBTFUL = 0.85, 0.75, 0.6  # the least mean Jaccard similarity of each
SEPARATED = 0.4  # the least separation
FEWEST = 3  # rows; a smaller cluster is only outliers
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
    points: ArrayLike,
    k: int,
    *,
    seed: int = 0,
    keys: ArrayLike | None = None,
    resamples: int = RESAMPLES,
    progress: Progress | None = None,
) -> Verdicts:
    """Cluster (n, d) points, and refit bootstrap resamples of them, each with a fresh seed."""
    problem, resamples = prepare(points, k, seed, keys), checks.whole("resamples", resamples, 2)
    tell(progress, 0)
    base = settle(problem, k)
    found, runs = len(base.centers), resamples + _RESEEDS
    tell(progress, 0.03)
    resampler = Resampler(problem, found, _SAMPLE)
    relabeller = Relabeller(problem, base.centers)
    sizes = np.bincount(base.labels, minlength=found)
    scores, lost = np.empty((runs, found)), np.zeros(len(base.labels), np.int32)
    for run in range(runs):
        tell(progress, 0.08 + 0.9 * run / runs)
        refit = (resampler.resampled if run < resamples else resampler.reseeded)(found, run)
        rows, labels = relabeller.relabel(refit.centers)
        first, drawn = base.labels[rows], refit.drawn
        shared = overlaps(first, labels, found, None if drawn is None else drawn[rows])
        present = sizes if drawn is None else np.bincount(base.labels, drawn, found)
        similar = jaccards(shared + np.diag(present - shared.sum(axis=1)))
        scores[run] = similar.max(axis=1)
        if run < resamples:
            partners = np.where(scores[run] > 0, similar.argmax(axis=1), -1)
            missed = partners != np.arange(found)
            lost[rows] += partners.take(first) != labels
            if missed.any():  # the rows that were not looked at kept a number that is no match
                others = missed.take(base.labels)
                others[rows] = False
                lost += others
    figures = (
        sizes,
        scores[:resamples].mean(axis=0),
        scores[:resamples].std(axis=0, ddof=1) / resamples**0.5,
        scores[resamples:].mean(axis=0),
        separations(problem, base.centers),
    )
    clusters = tuple(map(ClusterVerdict, *(column.tolist() for column in figures)))
    tell(progress, 1)
    return Verdicts(
        base.centers, base.labels, clusters, (resamples - lost) / resamples, resamples, k
    )
