"""The consistent and dynamic transformation: a coupled coreset, solved anew as draws change."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from clustering.core import Floats, Ints, generator
from clustering.methods.coreset import Coreset, chance, follow, labelled_importance
from clustering.methods.online.race import OnlineRace
from clustering.methods.online.rows import Online, Rows
lazy from clustering.methods.transform import OnCoreset


class OnlineCoreset(Online):
    """While the seeds stand, a draw's chance depends only on the total cost and its cluster's size.

    Those are kept up to date, so checking an update takes O(m). Only a redraw looks at all rows.
    """

    _total: float
    _sizes: Ints

    def __init__(self, method: OnCoreset, rows: Rows, k: int) -> None:
        super().__init__(rows, k)
        self.event_rate = k + method.size * (1 + 2 / method.eps) / 2
        self._method, self._race = method, OnlineRace(rows, k)
        self._edits = -1  # so that the first draw is number 0
        self.coreset = Coreset(np.empty(0, np.intp), np.empty(0), method.eps)
        self._centers: Floats | None = None
        self._label_all()

    @property
    def centers(self) -> Floats:
        if self._centers is None:
            problem = self.rows.problem(self.k, slice(self.rows.seen))
            self._centers = self._method.centers(problem, self.coreset)
        return self._centers

    def scan(self, start: int, stop: int) -> int:
        rows = self.rows
        self._race_hit = self._race.scan(start, stop)
        if self._race_hit == start:
            return start
        span = slice(start, self._race_hit)
        self._label(span)
        labels, rdist = self._labels[span], self._rdist[span]
        with np.errstate(over="ignore"):
            self._totals = np.cumsum(np.append(self._total, rows.metric.costs(rdist, self._unit)))
        # An arrival that outweighs all rows before it could leave the unit's range.
        jumps = (self._totals[1:] / 2 >= self._totals[:-1]) & (rdist > 0)
        count = int(jumps.argmax()) if jumps.any() else len(rdist)

        def lost_draw(index: int) -> bool:
            sizes = self._sizes + np.bincount(labels[: index + 1], minlength=len(self._sizes))
            return self._lost_draw(self._totals[index + 1], sizes)

        return start + bisect_left(range(count), True, key=lost_draw)  # arrivals only lower chances

    def absorb(self, start: int, stop: int) -> None:
        self._race.absorb(start, stop)
        self._edits += stop - start
        if stop > start:
            self._total = self._totals[stop - start]
            self._sizes += np.bincount(self._labels[start:stop], minlength=len(self._sizes))
            self.work += (stop - start) * len(self._sizes)

    def arrive(self, position: int) -> None:
        self._edits += 1
        before = self._chances(position, False)
        if len(self._sizes) == 0 or position == self._race_hit:
            self._race.arrive(position)
            self._label_all()
        else:
            self._race.absorb(position, position + 1)
        self._redraw(before)

    def leave(self, position: int) -> None:
        self._edits += 1
        if position in self._race.center_rows:
            before = self._chances(position, True)
            self._race.leave(position)
            self._label_all()
            self._redraw(before)
            return
        self._total -= self.rows.metric.costs(self._rdist[[position]], self._unit).item()
        self._sizes[self._labels[position]] -= 1
        imprecise = self._total < self._counted / 2
        if imprecise or position in self.coreset.rows or self._lost_draw(self._total, self._sizes):
            self._redraw(self._chances(position, True))

    def restate(self, moved: Ints) -> None:
        self.coreset = replace(self.coreset, rows=moved[self.coreset.rows])
        self._race.restate(moved)
        self._label_all()
        self._count()

    def _lost_draw(self, total: float, sizes: Ints) -> bool:
        drawn = self.coreset.rows
        shares = self.rows.metric.costs(self._rdist[drawn], self._unit) / (total or 1.0)
        p = chance(shares, sizes[self._labels[drawn]], len(sizes), total > 0)
        return bool(self.coreset.outside(p).any())

    def _chances(self, position: int, present: bool) -> Floats:
        """Every row's chance, with one row counted as present or as absent."""
        live = self.rows.live[: self.rows.seen].copy()
        live[position] = present
        p, clusters = np.zeros(len(live)), len(self._sizes)
        if clusters and live.any():
            members = slice(0, len(live)) if live.all() else np.flatnonzero(live)
            labels, rdist = self._labels[members], self._rdist[members]
            p[members] = labelled_importance(labels, rdist, clusters, self.rows.metric)
        return p

    def _redraw(self, before: Floats) -> None:
        after = self._chances(0, bool(self.rows.live[0]))
        rng = generator(self.rows.seed, "coreset", self._edits)  # as `OnCoreset.follow` draws
        coreset = follow(self.coreset, before, after, self._method.size, rng)
        self.work += self.rows.seen
        if coreset is not self.coreset:
            self.coreset, self._centers = coreset, None
            self.rebuilds += 1
        self.work += self._race.work
        self._race.work = 0
        self._count()

    def _count(self) -> None:
        members, metric = self.rows.members(), self.rows.metric
        rdist = self._rdist[members]
        self._unit = metric.unit(rdist)
        self._total = self._counted = float(metric.costs(rdist, self._unit).sum())
        self._sizes = np.bincount(self._labels[members], minlength=len(self._sizes))

    def _label_all(self) -> None:
        self._labels, self._rdist = np.empty(0, np.intp), np.empty(0)
        self._sizes = np.zeros(len(self._race.center_rows), np.intp)
        if len(self._sizes):
            self._label(slice(0, self.rows.seen))
            self.work += self.rows.seen * len(self._sizes)

    def _label(self, span: slice) -> None:
        rows = self.rows
        if span.stop > len(self._rdist):
            room = (0, len(rows.ids) - len(self._rdist))
            self._labels, self._rdist = np.pad(self._labels, room), np.pad(self._rdist, room)
        found = rows.metric.nearest(rows.points[span], self._race.centers)
        self._labels[span], self._rdist[span] = found
