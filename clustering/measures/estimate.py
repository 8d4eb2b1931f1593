"""A figure together with how far it can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from clustering.core import blocks

Kind = Literal["exact", "estimate", "bound"]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A number or an array. A "bound" is an upper one, and may itself be estimated."""

    value: Any
    stderr: Any
    kind: Kind = "estimate"
    runs: int = 0

    @classmethod
    def exact(cls, value: Any) -> Estimate:
        """A figure with no error."""
        return cls(value, value * 0.0, "exact")

    def __getitem__(self, row: int) -> Estimate:
        return Estimate(float(self.value[row]), float(self.stderr[row]), self.kind, self.runs)

    def merged(self, other: Estimate) -> Estimate:
        """The estimate from the runs of both."""
        if self.kind == "exact":
            return self
        runs, step = self.runs + other.runs, other.value - self.value
        scatter = step**2 * (self.runs * other.runs / runs)
        for part in (self, other):
            if part.runs > 1:
                scatter = scatter + part.stderr**2 * (part.runs * (part.runs - 1))
        value = self.value + step * (other.runs / runs)
        return Estimate(value, np.sqrt(scatter / (runs * (runs - 1))), self.kind, runs)


def mean_of(samples: Iterable[ArrayLike], kind: Kind = "estimate") -> Estimate:
    """The mean of independent runs, in one pass. One run alone has an infinite error."""
    stream = iter(samples)
    first = next(stream)
    origin = np.array(first, float, ndmin=1)  # summing offsets from it avoids cancellation
    total, squares, runs = np.zeros_like(origin), np.zeros_like(origin), 1
    for sample in map(np.atleast_1d, stream):
        for block in blocks(len(origin)):
            offset = sample[block] - origin[block]
            total[block] += offset
            squares[block] += offset * offset
        runs += 1
    scatter = np.maximum(squares - total * total / runs, 0)
    stderr = np.sqrt(scatter / (runs * (runs - 1))) if runs > 1 else scatter + np.inf
    value = origin + total / runs
    if np.ndim(first) == 0:
        return Estimate(value.item(), stderr.item(), kind, runs)
    return Estimate(value, stderr, kind, runs)


@dataclass(frozen=True)
class Rate:
    """How often something happened in independent trials."""

    hits: int
    trials: int

    @property
    def value(self) -> float:
        """The share of the trials."""
        return self.hits / self.trials

    @property
    def stderr(self) -> float:
        """Its standard error. At no hits that is 0, and `interval` says more."""
        return (self.value * (1 - self.value) / self.trials) ** 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which is sound even at 0 hits."""
        hits, trials, z = self.hits, self.trials, 1.96
        middle = (hits + z * z / 2) / (trials + z * z)
        half = z * (hits * (trials - hits) / trials + z * z / 4) ** 0.5 / (trials + z * z)
        return max(middle - half, 0.0), min(middle + half, 1.0)
