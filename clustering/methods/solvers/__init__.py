"""Solvers improve given centers on weighted rows. As methods, they start from the race's seeds."""

from dataclasses import dataclass, replace

from clustering import limits
from clustering.core import Floats, Problem, Solution
from clustering.methods.interface import Guarantee, Method
from clustering.methods.race import race_seeds
from clustering.methods.solvers.descent import descend
from clustering.methods.solvers.exact import exact_search
from clustering.methods.solvers.steps import Steps
from clustering.methods.solvers.swaps import swap_search


@dataclass(frozen=True)
class Solver(Method):
    """A method that can start from any centers, and can show its steps."""

    guarantee = Guarantee.SEEDS
    order_free = True

    def improve(self, problem: Problem, start: Floats, steps: Steps | None = None) -> Solution:
        """Better centers than the (k, d) `start`. Keeping the `steps` changes nothing."""
        raise NotImplementedError

    def name(self, ell: float) -> str:
        """What people call the solver at this ℓ."""
        return self.label

    def solve(self, problem: Problem, state: None) -> Solution:
        seeds = race_seeds(problem)
        return replace(self.improve(problem, problem.points[seeds]), seeds=seeds)

    def title(self, ell: float) -> str:
        return f"The race, then {self.name(ell)}"


class Descent(Solver):
    about = "The race picks seeds (the rings), and each center moves to the middle of its rows."
    improve = staticmethod(descend)

    def name(self, ell: float) -> str:
        return {2.0: "Lloyd", 1.0: "k-medians"}.get(ell, "descent")


class LocalSearch(Solver):
    label = "local search"
    about = "The race picks seeds (the rings); then descent takes turns with swaps of one center."
    arrivals = 400
    improve = staticmethod(swap_search)


class ExactSearch(Solver):
    label = "exact search"
    about = f"The cheapest of all partitions, for up to {limits.EXACT_ROWS} distinct rows."
    guarantee = Guarantee.NONE  # its result does not depend on the seeds
    random = False
    arrivals = limits.EXACT_ROWS
    improve = staticmethod(exact_search)

    def title(self, ell: float) -> str:
        return "Exact search"
