"""The one interface behind which every offline algorithm stands."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np

from clustering.core.arrays import Floats, Ints, Keys, Mask
from clustering.core.distances import Metric
from clustering.core.keys import key_hashes
from clustering.methods.race import race


@dataclass(frozen=True, eq=False)
class Problem:
    """Every row that there ever was, which of them are live, and the settings."""

    points: Floats
    keys: Keys
    live: Mask
    metric: Metric
    k: int
    seed: int = 0
    solver: str = "descent"
    size: int = 100
    eps: float = 0.5
    n_init: int = 1
    checkpoint: Callable[[], object] = lambda: None  # may raise, to cancel between restarts

    @cached_property
    def rows(self) -> Ints:
        """The live rows' positions."""
        return np.flatnonzero(self.live)

    @cached_property
    def live_points(self) -> Floats:
        """The live rows' coordinates."""
        return self.points.take(self.rows, axis=0)

    @cached_property
    def seeds(self) -> Ints:
        """The race's winners among the live rows."""
        drawn = key_hashes(self.keys[self.rows], self.seed)
        return self.rows[race(self.live_points, drawn, self.k, self.metric).rows]


@dataclass(frozen=True, eq=False)
class Solution:
    """Centers, and the rows that were their seeds, if the algorithm has such."""

    centers: Floats
    seeds: Ints = field(default_factory=lambda: np.empty(0, np.intp))


class Guarantee(Enum):
    """What is known of the TV distance between an algorithm's results before and after an edit."""

    CENTERS = auto()  # its centers are a D^ℓ sample, so the TV is that of the sample
    SEEDS = auto()  # only its seeds are: the TV is the chance that it restarts from elsewhere
    CORESET = auto()  # the coreset's TV bounds that of the centers from above
    NONE = auto()


# (the state so far or None, the rows live before, the problem now, the edit's number) → state
Follow = Callable[[Any, Mask, Problem, int], Any]


@dataclass(frozen=True)
class Algorithm:
    """An entry of the table. One without `follow` is a function of the live rows alone."""

    label: str
    about: str
    guarantee: Guarantee
    solve: Callable[[Problem, Any], Solution]  # given the state, and at least one live row
    follow: Follow | None = None
    options: tuple[str, ...] = ()  # the settings that it reads, beyond k, ℓ and the seed

    def start(self, problem: Problem) -> Any:
        """The state before any edit."""
        return self.after(None, problem.live, problem, 0)

    def after(self, state: Any, before: Mask, problem: Problem, step: int) -> Any:
        """The state after edit number `step`, coupled to the state before it."""
        if self.follow is None:
            return None
        return self.follow(
            state, np.pad(before, (0, len(problem.live) - len(before))), problem, step
        )

    def result(self, problem: Problem, state: Any) -> Solution:
        """The solution in that state."""
        if not problem.live.any():
            return Solution(problem.points[:0])
        return self.solve(problem, state)
