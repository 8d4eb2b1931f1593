"""A solver step by step: assignments, moves and swaps, with the cost curve."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from clustering.core import Floats, Problem, Progress
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.measures.matching import carry_numbers, match
from clustering.measures.quality import ratio
from clustering.methods.solvers import ExactSearch, Solver
from clustering.methods.solvers.steps import Steps
from clustering.ui.board import payloads, slides
from clustering.ui.board.payloads import Payload
from clustering.ui.board.slides import line, slide
from clustering.ui.widgets import words

_IN_TWO_HALVES = 4  # so many first steps show the move and the new assignment apart
_MOVES, _SWAPS = 24, 10  # shown one by one; later ones share slides


@dataclass(frozen=True, eq=False)
class Shot:
    """One slide. Its cost is that of its own centers and assignment."""

    caption: str
    centers: Floats
    log_cost: float
    assigns: bool = True  # if not, the rows keep their clusters
    row: int | None = None  # that a swap tried


def _moves(problem: Problem, steps: Steps, run: list[int], first: bool) -> Iterator[Shot]:
    """A descent: the first in detail, and one after a swap as a single slide."""
    middle = {1.0: "geometric median", 2.0: "mean"}.get(problem.metric.ell, "cheapest point")
    earlier = run[0] - 1
    for index in [run[at] for at in slides.thinned(len(run), _MOVES)] if first else run[-1:]:
        step, taken, earlier = steps[index], index - earlier, index
        caption = f"{words.count(taken, 'round')} of moving and assigning."
        if first and index <= _IN_TWO_HALVES:
            held = problem.solution(steps[index - 1].centers).labels
            moving = f"Move: each center goes toward the {middle} of its rows."
            yield Shot(moving, step.centers, problem.log_cost(step.centers, held), assigns=False)
            caption = "Assign: each row goes to its nearest center."
        yield Shot(caption, step.centers, step.log_cost)


def shots(scene: Scene, solver: Solver) -> Iterator[Shot]:
    """The solver's steps from the race's seeds. A slide covers steps of one kind only."""
    problem, swaps = results.problem(scene), 0
    start = problem.points[results.seeds(scene)]
    found = solver.improve(problem, start, steps := Steps(problem, start))
    opening = "Start: the race's seeds, with each row assigned to the nearest."
    yield Shot(opening, start, steps[0].log_cost)
    if isinstance(solver, ExactSearch):
        numbers = carry_numbers(np.arange(len(start)), match(problem.solution(start), found))
        caption = "The optimum: of all ways to split the rows, the cheapest."
        yield Shot(caption, found.centers[np.argsort(numbers)], steps[-1].log_cost)
        return
    for kind, group in groupby(range(1, len(steps)), lambda index: steps[index].kind):
        run = list(group)
        if kind == "move":
            yield from _moves(problem, steps, run, first=swaps == 0)
        elif kind == "refused":
            step, tried = steps[run[-1]], words.count(len(run), "swap")
            yield Shot(
                f"Refused: {tried} that would not lower the cost.", step.centers, step.log_cost
            )
        for index in run if kind == "swap" else ():
            if (swaps := swaps + 1) > _SWAPS:
                rest = words.count(sum(each.kind == "swap" for each in steps[index:]), "more swap")
                yield Shot(f"{rest}, each with its descent.", found.centers, steps[-1].log_cost)
                return
            step = steps[index]
            tried = scene.data.describe(results.ids(scene, np.array([step.row]))[0])
            yield Shot(
                f"Swap: a center jumps to {tried}.", step.centers, step.log_cost, row=step.row
            )


def solver_steps(workspace: Workspace, scene: Scene, solver: Solver) -> float:
    """Play a solver from the race's seeds. Returns its cost over that of the seeds."""
    shown = slides.stage(scene)
    asked = shown.problem
    rows = "row" if len(shown.rows) == asked.n else "drawn row"

    def make(_: Progress) -> Payload:
        every = list(shots(scene, solver))
        seeds = payloads.marks(shown.drawn, every[0].centers)
        before = shown.picture(every[0].centers, seeds=seeds)
        film = [slide(every[0].caption, before)]
        for earlier, shot in pairwise(every):
            trail = payloads.ghosts(shown.drawn, earlier.centers, before["slots"])
            now, caption = shown.picture(shot.centers, seeds=seeds, ghosts=trail), shot.caption
            if shot.assigns:
                switched = now["labels"] != before["labels"]
                now["sizes"] = payloads.emphasis(switched)
                caption += f" {words.count(int(switched.sum()), rows)} changed cluster."
            else:
                now |= {"labels": before["labels"], "voronoi": False}
            if shot.row is not None:
                now["chosen"] = payloads.marks(shown.drawn, asked.points[[shot.row]])
            film.append(slide(caption, before := now))
        costs = [ratio(shot.log_cost, every[0].log_cost) for shot in every]
        chart = {"title": "Cost, as a share of the seeds' cost", "across": {"title": "Step"}}
        charts = [chart | {"series": [line(costs, name="exact")]}]
        return {"slides": film, "charts": charts, "start": 0, "id": repr(solver), "gain": costs[-1]}

    key = [("center", "center"), ("seed", "seed"), ("ghost", "was here"), ("chosen", "row tried")]
    key.append(("big", "larger: changed cluster"))
    film = slides.play(workspace, scene, "solver", shown, solver, make, key, aside=True)
    return film["gain"]
