"""The record of a solver's steps, for those who watch it work."""

from dataclasses import dataclass
from typing import Literal

from clustering.core import Floats, Problem

type Kind = Literal["start", "move", "swap", "refused"]


@dataclass(frozen=True)
class Step:
    """The centers after one step, and their exact cost. A refused swap leaves both as they were."""

    kind: Kind
    centers: Floats
    log_cost: float
    row: int | None = None  # the row that a swap tried


class Steps(list[Step]):
    """Steps from a start, each costed on the whole problem."""

    def __init__(self, problem: Problem, start: Floats) -> None:
        super().__init__([Step("start", start, problem.log_cost(start))])
        self._problem = problem

    def note(self, kind: Kind, centers: Floats, row: int | None = None) -> None:
        """Record a step, unless it is a move that moved nothing."""
        if kind != "move" or (centers != self[-1].centers).any():
            cost = self[-1].log_cost if kind == "refused" else self._problem.log_cost(centers)
            self.append(Step(kind, centers.copy(), cost, row))
