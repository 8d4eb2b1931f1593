"""What a method is, and what it may be able to do beyond clustering."""

from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import Any, ClassVar

import numpy as np

from clustering.core import Floats, Ints, Mask, Problem, Solution
lazy from clustering.methods.online.refit import Refitting
lazy from clustering.methods.online.rows import Online, Rows


class MethodError(ValueError):
    """A user's method raised, or returned something that is no clustering."""


class Guarantee(Enum):
    """What is known of the TV distance between a method's results before and after an edit."""

    CENTERS = auto()  # its centers are a D^ℓ sample, so the TV is that of the sample
    SEEDS = auto()  # only its seeds are: the TV is the chance that it restarts from elsewhere
    CORESET = auto()  # the coreset's TV bounds that of the centers from above
    UNIFORM = auto()  # its centers are rows, all equally likely, so the TV has a closed form
    NONE = auto()

    @property
    def of_rows(self) -> bool:
        """Whether the result is a set of rows, whose average sensitivity is exactly k/n."""
        return self in (Guarantee.CENTERS, Guarantee.UNIFORM)


@dataclass(frozen=True, eq=False)
class Update:
    """One edit: `after` holds the rows of `before` that are `kept`, in order, then any new ones."""

    before: Problem
    after: Problem
    kept: Mask  # (before.n,)
    number: int = 1  # of the edit, counted from 1; it keys the edit's fresh randomness

    @classmethod
    def deleting(cls, problem: Problem, row: int) -> Update:
        """The deletion of one row."""
        kept = np.arange(problem.n) != row
        return cls(problem, problem.take(np.flatnonzero(kept)), kept)

    @property
    def added(self) -> Floats:
        """The new rows' points."""
        return self.after.points[np.count_nonzero(self.kept) :]

    def union(self) -> tuple[Mask, Mask]:
        """Of the rows before, followed by the new ones: which are there before, and which after."""
        after = np.append(self.kept, np.ones(len(self.added), bool))
        return np.arange(len(after)) < self.before.n, after

    def renumbered(self, rows: Ints) -> Ints:
        """The positions in `after` of rows of the union."""
        return rows - np.flatnonzero(~self.kept).searchsorted(rows)


@dataclass(frozen=True)
class Method:
    """A way to cluster. Its fields are its options, so that a method is its own cache key.

    A method needs only `solve`. One that follows edits keeps a state, through `start` and
    `follow`; any other is fitted afresh. One that streams has `online`; any other is refitted.
    """

    label: ClassVar[str]
    about: ClassVar[str]
    guarantee: ClassVar[Guarantee] = Guarantee.NONE
    order_free: ClassVar[bool] = False  # whether the order of the rows is promised not to matter
    ell: ClassVar[float | None] = None  # the ℓ that it always works at, if it has one
    random: ClassVar[bool] = True  # whether the seed matters
    numbered: ClassVar[bool] = False  # whether a refit keeps its clusters' numbers
    streams_only: ClassVar[bool] = False  # whether its result means something only for a stream
    arrivals: ClassVar[int] = 1_000  # the most that a page gives it: a few seconds' worth

    def solve(self, problem: Problem, state: Any) -> Solution:
        """The clustering of at least one row."""
        raise NotImplementedError

    def start(self, problem: Problem) -> Any:
        """The state before any edit."""

    def follow(self, state: Any, update: Update) -> Any:
        """The state after an edit, coupled to the state before it."""

    def online(self, rows: Rows, k: int) -> Online:
        """The method as it runs on a stream."""
        return Refitting(self, rows, k)

    def stream_limit(self, problem: Problem) -> int:
        """`arrivals`, where that depends on the problem."""
        return self.arrivals

    def seconds(self, problem: Problem) -> float:
        """Roughly how long a fit takes, if that is known to be long."""
        return 0.0

    def title(self, ell: float) -> str:
        """The label, with the options that set it apart."""
        return self.label

    @property
    def options(self) -> tuple[str, ...]:
        """The settings that it reads, beyond k, ℓ and the seed."""
        return tuple(each.name for each in fields(self))

    @property
    def follows_edits(self) -> bool:
        """Whether its result depends on the edits that led to the rows."""
        return type(self).follow is not Method.follow

    @property
    def streams(self) -> bool:
        """Whether it takes arrivals without refitting."""
        return type(self).online is not Method.online

    def result(self, problem: Problem, state: Any) -> Solution:
        """The clustering in that state, of any number of rows."""
        if problem.n == 0:
            return Solution(np.empty(0, np.intp), problem.points)
        return self.solve(problem, state)

    def fit(self, problem: Problem) -> Solution:
        """The clustering with no history."""
        return self.result(problem, self.start(problem))
