"""The paper's Algorithm 2: importance sampling with jittered weights, and a coupling for it.

A draw is a row x with a level p̃ between p(x) and (1 + h)·p(x), where h = ε/2. Such pairs fill a
region of measure h, and a draw is uniform in it. So after an edit a draw that still lies in the new
region can stay, and each other one is redrawn from the part of the region that is new.
"""

import math
from dataclasses import dataclass

import numpy as np

from clustering.core import Floats, Ints, Metric, blocks
from clustering.core.keys import pick


def chance(shares: Floats, sizes: Floats | Ints, clusters: int, costly: bool) -> Floats:
    """Lemma 3.4's importance as a probability, from cost shares and the rows' cluster sizes."""
    return (shares + 1 / sizes) / (clusters + costly)


def labelled_importance(labels: Ints, rdist: Floats, clusters: int, metric: Metric) -> Floats:
    """Each point's chance of being drawn, given its nearest seed and its rdist to that."""
    p, sizes, costly = metric.shares(rdist), np.bincount(labels), bool(rdist.max() > 0)
    for block in blocks(len(p)):
        p[block] = chance(p[block], sizes.take(labels[block]), clusters, costly)
    return p


def importance(points: Floats, seeds: Floats, metric: Metric) -> Floats:
    """The same, given the seeds' coordinates."""
    return labelled_importance(*metric.nearest(points, seeds), len(seeds), metric)


@dataclass(frozen=True)
class Coreset:
    """m draws. A row that is drawn twice stands twice."""

    rows: Ints
    levels: Floats  # each draw's p̃
    eps: float

    @property
    def weights(self) -> Floats:
        """1/(m·p̃), times the constant that makes weighted costs unbiased."""
        h = self.eps / 2
        return (h / math.log1p(h) if h else 1.0) / (max(len(self.rows), 1) * self.levels)

    def merged(self) -> tuple[Ints, Floats]:
        """The distinct rows in order, each with its total weight."""
        rows, places = np.unique(self.rows, return_inverse=True)
        return rows, np.bincount(places, self.weights, len(rows)).astype(np.float64)

    def outside(self, p: Floats) -> np.ndarray:
        """Which draws have left the region, given their rows' chances p (one for each draw)."""
        return (self.levels < p) | (self.levels > (1 + self.eps / 2) * p)


def new_part(before: Floats, after: Floats, eps: float) -> tuple[Floats, Floats]:
    """For each row, the start and length of the levels that only `after` allows."""
    top = 1 + eps / 2
    grew = after > before
    start = np.where(grew, np.maximum(after, top * before), after)
    end = np.where(grew, top * after, np.minimum(before, top * after))
    return start, end - start


def draw(p: Floats, size: int, eps: float, rng: np.random.Generator) -> Coreset:
    """A fresh coreset from the chances p. With eps = 0 there is no jitter."""
    if not p.any():
        return Coreset(np.empty(0, np.intp), np.empty(0), eps)
    rows = pick(p, size, rng)
    return Coreset(rows, p[rows] * (1 + eps / 2 * rng.random(size)), eps)


def follow(
    coreset: Coreset, before: Floats, after: Floats, size: int, rng: np.random.Generator
) -> Coreset:
    """The coreset after an edit: the very same object, unless a draw had to go.

    `before` and `after` give a chance to every row, and 0 to an absent one.
    """
    if not (len(coreset.rows) and after.any()):
        return draw(after, size, coreset.eps, rng)
    gone = np.flatnonzero(coreset.outside(after[coreset.rows]))
    if len(gone) == 0:
        return coreset
    start, length = new_part(before, after, coreset.eps)
    if not length.any():  # no jitter, or a change within rounding: the regions share nothing
        return draw(after, size, coreset.eps, rng)
    rows, levels = coreset.rows.copy(), coreset.levels.copy()
    rows[gone] = chosen = pick(length, len(gone), rng)
    levels[gone] = start[chosen] + length[chosen] * rng.random(len(gone))
    return Coreset(rows, levels, coreset.eps)
