"""The paper's consistent D^ℓ-sampling (Theorem 4.3) in its dynamic form (Theorem 5.1)."""

import numpy as np

from clustering.core import Floats, Ints, generator, key_hashes
from clustering.core.distances import for_passes
from clustering.core.keys import uniforms
from clustering.methods.lazy import couple, keeps
from clustering.methods.online.rows import Online, Rows

_PRECISION = 1e-4  # a sum that deletions shrink to this share of its peak is added up anew


class OnlineLazy(Online):
    """Maintains each round's total cost. An arrival scales every other row's chance by the same
    ratio of totals, so LazySampling needs no more than those; if it fails, the arrival is the pick.
    """

    _sums: Floats
    _peaks: Floats
    _units: Floats

    def __init__(self, rows: Rows, k: int) -> None:
        super().__init__(rows, k)
        self.event_rate, self.longest_scan = k, 16 + 65_536 // k
        self._picks = np.empty(0, np.intp)
        self._rng = generator(rows.seed, "lazy")
        self._add_up()

    @property
    def center_rows(self) -> Ints:
        return self._picks

    def scan(self, start: int, stop: int) -> int:
        rows, rounds = self.rows, len(self._sums)
        rdist = self._rdist(slice(start, stop))
        # Each test is keyed by its arrival and round, so that the blocks' sizes do not matter.
        keys = rows.ids[start:stop] * self.k + np.arange(rounds)[:, None]
        u = uniforms(key_hashes(keys.ravel().astype(np.uint64), rows.seed, "luck"))
        with np.errstate(over="ignore"):
            steps = np.hstack([self._sums[:, None], rows.metric.costs(rdist, self._units[:, None])])
            self._running = totals = np.cumsum(steps, axis=1)
        fails = ~keeps(totals[:, 1:], totals[:, :-1], u.reshape(rounds, -1)) & (rdist > 0)
        hit = int(fails.any(axis=0).argmax())
        self._round = int(fails[:, hit].argmax())
        return start + hit if fails[self._round, hit] else stop

    def absorb(self, start: int, stop: int) -> None:
        self._sums = self._running[:, stop - start].copy()
        np.maximum(self._peaks, self._sums, out=self._peaks)
        self.work += (stop - start) * (len(self._sums) - 1)

    def arrive(self, position: int) -> None:
        self._rebuild([*self._picks[: self._round].tolist(), position])

    def leave(self, position: int) -> None:
        order = self._picks.tolist()
        if position in order:
            self._rebuild(order[: order.index(position)])
            return
        rdist = self._rdist(slice(position, position + 1))[:, 0]
        self._sums -= self.rows.metric.costs(rdist, self._units)
        self.work += len(rdist) - 1
        if (self._sums < _PRECISION * self._peaks).any():
            self._add_up()

    def restate(self, moved: Ints) -> None:
        self._picks = moved[self._picks]
        self._add_up()

    def _rdist(self, span: slice) -> Floats:
        """(rounds, arrivals); in the first round every row has the same chance."""
        points = self.rows.points[span]
        table = self.rows.metric.table(points, self.centers[: self.k - 1])
        return np.vstack([np.ones(len(points)), np.minimum.accumulate(table, axis=0)])

    def _rebuild(self, kept: list[int]) -> None:
        rows = self.rows
        points, live = rows.points[: rows.seen], rows.live[: rows.seen]
        self._picks = couple(points, live, live, kept, self.k, rows.metric, self._rng, len(kept))
        self.rebuilds += 1
        self.work += rows.seen * len(self._picks)
        self._add_up()

    def _add_up(self) -> None:
        metric = self.rows.metric
        points = for_passes(self.rows.points[self.rows.members()])
        sums, units, rdist = [float(len(points))], [1.0], np.full(len(points), np.inf)
        for center in self.centers[: self.k - 1]:
            np.minimum(rdist, metric.rdist(points, center), out=rdist)
            units.append(metric.unit(rdist))
            sums.append(float(metric.costs(rdist, units[-1]).sum()))
        self._sums, self._peaks, self._units = np.array(sums), np.array(sums), np.array(units)
        self.work += len(points) * (len(sums) - 1)
