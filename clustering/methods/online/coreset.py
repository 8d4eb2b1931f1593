"""The consistent and dynamic transformation: a coupled coreset, solved anew as draws change."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from clustering.core import checks
from clustering.core.arrays import Floats, Ints
from clustering.core.keys import generator
from clustering.methods.coreset import chance, draw, follow, labelled_importance
from clustering.methods.online.race import RaceFollower
from clustering.methods.online.rows import Rows
from clustering.methods.solvers import EXACT_ROWS
from clustering.methods.transform import Solver, as_solver, solve_coreset


class CoresetFollower:
    """While the seeds stand, a draw's chance depends only on the total cost and its cluster's size.

    Those are kept up to date, so checking an update takes O(m). Only a redraw looks at all rows.
    """

    center_rows = None
    _total: float
    _sizes: Ints

    def __init__(self, rows: Rows, k: int, size: int, eps: float, solver: Solver) -> None:
        self.rows, self.k, self.solver = rows, k, as_solver(solver)
        self.size, eps = checks.coreset_settings(size, eps)
        if solver == "exact":
            checks.whole("for the exact solver, size", size, 1, EXACT_ROWS)
        self.rebuilds = self._work = 0
        self._race = RaceFollower(rows, k)
        self._rng = generator(rows.seed, "coreset", 0)
        self.coreset = draw(np.empty(0), size, eps, self._rng)
        self._centers: Floats | None = None
        self._label_all()

    @property
    def work(self) -> int:
        return self._work + self._race.work

    @property
    def centers(self) -> Floats:
        if self._centers is None:
            rows = self.rows
            settings = (self.k, rows.metric, rows.seed, self.solver)
            self._centers = solve_coreset(self.coreset, rows.points, rows.hashes, *settings)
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
        if stop > start:
            self._total = self._totals[stop - start]
            self._sizes += np.bincount(self._labels[start:stop], minlength=len(self._sizes))
            self._work += (stop - start) * len(self._sizes)

    def arrive(self, position: int) -> None:
        before = self._chances(position, False)
        if len(self._sizes) == 0 or position == self._race_hit:
            self._race.arrive(position)
            self._label_all()
        else:
            self._race.absorb(position, position + 1)
        self._redraw(before)

    def leave(self, position: int) -> None:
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
        coreset = follow(self.coreset, before, after, self.size, self._rng)
        self._work += self.rows.seen
        if coreset is not self.coreset:
            self.coreset, self._centers = coreset, None
            self.rebuilds += 1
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
            self._work += self.rows.seen * len(self._sizes)

    def _label(self, span: slice) -> None:
        rows = self.rows
        if span.stop > len(self._rdist):
            room = (0, len(rows.ids) - len(self._rdist))
            self._labels, self._rdist = np.pad(self._labels, room), np.pad(self._rdist, room)
        found = rows.metric.nearest(rows.points[span], self._race.centers)
        self._labels[span], self._rdist[span] = found
