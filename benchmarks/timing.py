"""What every benchmark shares: a clock and a row of the results table."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Row:
    """One measurement. With a peer, the target bounds peer ÷ ours from below; else ours above."""

    what: str
    ours: float
    peer: float | None = None
    target: float | None = None
    unit: str = "s"

    def markdown(self) -> str:
        """The row as a line of the table under `HEADER`."""
        peer = ratio = target = ""
        if self.peer is not None:
            peer = self._figure(self.peer)
            ratio = f"{self.peer / self.ours:,.1f}×" if self.ours else "∞" * bool(self.peer)
        if self.target is not None:
            if self.peer is None:
                met, target = self.ours <= self.target, f"≤ {self._figure(self.target)}"
            else:
                met, target = self.peer >= self.target * self.ours, f"≥ {round(self.target, 2):,}×"
            target += ", met" if met else ", **missed**"
        return f"| {self.what} | {self._figure(self.ours)} | {peer} | {ratio} | {target} |"

    def _figure(self, value: float) -> str:
        unit = self.unit
        if unit == "s" and value < 1:
            value, unit = (value * 1e3, "ms") if value >= 1e-4 else (value * 1e6, "µs")
        return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()


HEADER = "| What | kstable | Peer | Peer ÷ kstable | Target |\n|---|--:|--:|--:|---|"


def seconds(job: Callable[[], object]) -> float:
    """The time of one call."""
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def best_of(job: Callable[[], object], repeats: int = 5, budget: float = 5.0) -> float:
    """The least time of up to `repeats` calls; it stops early once `budget` seconds are spent."""
    times = [seconds(job)]
    while len(times) < repeats and sum(times) < budget:
        times.append(seconds(job))
    return min(times)


def peer_time(job: Callable[[], object], repeats: int = 3) -> float:
    """scikit-learn's time on one thread or on all, whichever is less: a busy core stalls it."""
    with threadpool_limits(1):
        alone = best_of(job, repeats, 0.5)
    return min(alone, best_of(job, repeats, 0.5))
