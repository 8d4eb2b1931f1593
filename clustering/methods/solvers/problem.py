"""What every solver is given, and what it hands back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from clustering.core.arrays import Floats, Ints, Keys
from clustering.core.distances import Metric

Kind = Literal["start", "move", "swap", "refused"]


@dataclass(frozen=True)
class Step:
    """The centers after one step, and their exact cost. A refused swap leaves both as they were."""

    kind: Kind
    centers: Floats
    log_cost: float
    row: int | None = None  # the row that a swap tried


@dataclass(frozen=True)
class Fit:
    """A solver's (k, d) centers, with the steps that led to them if those were recorded."""

    centers: Floats
    labels: Ints  # each row's nearest center
    iterations: int = 0  # of the last descent
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Weighted points to cluster. `steps` collects the record, if one is wanted."""

    points: Floats
    weights: Floats | None
    metric: Metric
    seed: int = 0
    keys: Keys | None = None
    steps: list[Step] | None = None

    @property
    def row_keys(self) -> Keys:
        """The keys, which by default are the rows' positions."""
        return np.arange(len(self.points), dtype=np.uint64) if self.keys is None else self.keys

    def masses(self, rows: Ints | slice = slice(None)) -> Floats:
        """The weights of these rows, which by default are 1."""
        given = np.broadcast_to(1.0, len(self.points)) if self.weights is None else self.weights
        return given[rows]

    def log_cost(self, centers: Floats) -> float:
        """The natural logarithm of the centers' weighted cost."""
        return self.metric.log_cost(self.metric.nearest(self.points, centers)[1], self.weights)

    def note(self, kind: Kind, centers: Floats, row: int | None = None) -> None:
        """Record a step, unless nobody is watching or it is a move that moved nothing."""
        if self.steps is None or (kind == "move" and (centers == self.steps[-1].centers).all()):
            return
        cost = self.steps[-1].log_cost if kind == "refused" else self.log_cost(centers)
        self.steps.append(Step(kind, centers.copy(), cost, row))
