"""Compare two solutions by optimal assignment of their centers, never by label number."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from clustering.core.arrays import Floats, Ints
from clustering.core.distances import Metric

RESHUFFLE = 0.05  # a change that moves more than this share of the rows to another cluster


def match(old: Floats, new: Floats) -> Ints:
    """For each new center, the old one that it continues, or -1 if the old ones ran out."""
    partners = np.full(len(new), -1, np.intp)
    if len(old) == 0 or len(new) == 0:
        return partners
    rdist = Metric.fit(np.vstack([old, new])).table(old, new)
    # A center that has not moved is its own partner, even if a chain of moves would be shorter.
    rdist = rdist / (rdist.max() or 1.0) - len(new) * (rdist == 0)
    nearest = rdist.argmin(axis=1)
    if len(set(nearest.tolist())) == len(new):
        return nearest
    rows, columns = linear_sum_assignment(rdist)
    partners[rows] = columns
    return partners


def carry_numbers(slots: Ints, partners: Ints) -> Ints:
    """Each new center's slot (its colour and number): its partner's, or the least free one."""
    carried = np.append(slots, -1)[partners]
    fresh = partners < 0
    carried[fresh] = np.setdiff1d(np.arange(len(partners)), carried)[: fresh.sum()]
    return carried


@dataclass(frozen=True)
class Change:
    """How one solution differs from the one before, exactly."""

    partners: Ints
    replaced: int  # centers that stand where none stood
    shift: float  # the mean distance between partners
    moved: int  # rows that changed cluster
    rows: int  # rows compared

    @property
    def share(self) -> float:
        """The share of the rows that changed cluster."""
        return self.moved / max(self.rows, 1)

    @property
    def reshuffled(self) -> bool:
        """Whether it is a different clustering rather than a small adjustment."""
        return self.share > RESHUFFLE


def compare(old: Floats, new: Floats, old_labels: Ints, new_labels: Ints) -> Change:
    """Compare two sets of centers and the labels that they give to the same rows."""
    partners = match(old, new)
    paired = partners >= 0
    distances = np.hypot.reduce(new[paired] - old[partners[paired]], axis=1, initial=0.0)
    return Change(
        partners,
        replaced=len(new) - int((distances == 0).sum()),
        shift=float(distances.mean()) if paired.any() else 0.0,
        moved=int(np.count_nonzero(partners[new_labels] != old_labels)),
        rows=len(new_labels),
    )
