"""Compare two solutions by optimal assignment of their clusters, never by label number."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import sparse
lazy from scipy.optimize import linear_sum_assignment
lazy from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from clustering.core import NOISE, Ints, Mask, Solution

RESHUFFLE = 0.05  # a change that moves more than this share of the rows to another cluster
NEW = -2  # the partner of a cluster that continues none; unlike NOISE, no row has this label
_DENSE = 250_000  # pairs of clusters; past this, only those that share a row are listed


def match(old: Solution, new: Solution) -> Ints:
    """For each new cluster, the old one that it continues, or NEW.

    Both label the same rows. The pairs keep as many rows together as possible, except that a
    center that has not moved is always its own partner.
    """
    shape = new.clusters, old.clusters
    partners = np.full(shape[0], NEW)
    if 0 in shape:
        return partners
    # Shifted by one, so that noise has the first row and column, which are then dropped.
    pairs = (new.labels.astype(np.intp) + 1) * (shape[1] + 1) + old.labels + 1
    if shape[0] * shape[1] > _DENSE:
        return _match_many(*np.unique(pairs, return_counts=True), *shape)
    counts = np.bincount(pairs, minlength=(shape[0] + 1) * (shape[1] + 1))
    shared = counts.reshape(shape[0] + 1, -1)[1:, 1:]
    if len(old.centers) and len(new.centers):
        shared += (len(pairs) + 1) * (new.centers[:, None] == old.centers).all(axis=2)
    if len(set((best := shared.argmax(axis=1)).tolist())) == shape[0]:
        return best
    rows, columns = linear_sum_assignment(shared, maximize=True)
    partners[rows] = columns
    return partners


def _match_many(pairs: Ints, counts: Ints, new: int, old: int) -> Ints:
    """`match` on a sparse table. Each new cluster also has a stand-in that shares no row."""
    rows, columns = np.divmod(pairs, old + 1)
    real = (rows > 0) & (columns > 0)
    rows, columns, counts = rows[real] - 1, columns[real] - 1, counts[real]
    # The solver's time grows with the square of the clusters, so it gets only the doubtful ones.
    # A pair that shares more rows than all its rivals together is in a best pairing.
    rivals = np.bincount(rows, counts)[rows] + np.bincount(columns, counts)[columns] - 2 * counts
    sure, partners = counts > rivals, np.full(new, NEW)
    partners[rows[sure]] = columns[sure]
    doubtful = (partners[rows] == NEW) & ~np.isin(columns, columns[sure])
    if doubtful.any():
        left, places = np.unique(rows[doubtful], return_inverse=True)
        entries = counts[doubtful] + 1, (places, columns[doubtful])
        table = sparse.csr_array(entries, (len(left), old)), sparse.eye_array(len(left))
        found = min_weight_full_bipartite_matching(sparse.hstack(table, "csr"), maximize=True)[1]
        partners[left] = np.where(found < old, found, NEW)
    return partners


def carry_numbers(numbers: Ints, partners: Ints) -> Ints:
    """Each new cluster's number, and so its colour: its partner's, or the least free one."""
    fresh = partners == NEW
    carried = np.append(numbers, [NEW, NEW])[partners]
    carried[fresh] = np.setdiff1d(np.arange(len(partners)), carried)[: fresh.sum()]
    return carried


def renumbered(labels: Ints, numbers: Ints) -> Ints:
    """The labels under the clusters' new numbers. Noise stays noise."""
    return np.append(numbers, [NOISE]).take(labels)


def switched(old: Solution, new: Solution, partners: Ints) -> Mask:
    """Which rows changed cluster, became noise, or ceased to be noise."""
    return renumbered(new.labels, partners) != old.labels


@dataclass(frozen=True)
class Change:
    """How one solution differs from the one before, exactly."""

    partners: Ints
    replaced: int  # centers that stand where none stood
    shift: float  # the mean distance between partners' centers; 0 if there are no centers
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


def compare(old: Solution, new: Solution) -> Change:
    """Compare two solutions that label the same rows."""
    partners, replaced, shift = match(old, new), 0, 0.0
    if len(old.centers) and len(new.centers):
        paired = partners != NEW
        offsets = new.centers[paired] - old.centers[partners[paired]]
        lengths = np.hypot.reduce(offsets, axis=1, initial=0.0)
        replaced = new.clusters - int((lengths == 0).sum())
        shift = float(lengths.mean())
    moved = int(np.count_nonzero(switched(old, new, partners)))
    return Change(partners, replaced, shift, moved, len(new.labels))
