"""A solver step by step: assignments, moves and swaps, with the cost curve."""

import numpy as np

from clustering.core import Progress
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.measures.quality import ratio
from clustering.methods.solvers import Solver
from clustering.methods.solvers.steps import Steps
from clustering.ui.board import payloads, slides
from clustering.ui.board.payloads import Payload
from clustering.ui.board.slides import line, slide
from clustering.ui.runtime.session import Workspace
from clustering.ui.widgets import words

_IN_TWO_HALVES = 4  # so many first moves show the move and the new assignment apart


def solver_steps(workspace: Workspace, scene: Scene, solver: Solver) -> float:
    """Play a solver from the race's seeds. Returns its cost over that of the seeds."""
    shown = slides.stage(scene)
    asked = shown.problem

    def make(_: Progress) -> Payload:
        start = asked.points[results.seeds(scene)]
        solver.improve(asked, start, steps := Steps(asked, start))
        swaps = [index for index, step in enumerate(steps) if step.kind == "swap"]
        swaps = swaps[: slides.MOST_SLIDES // 3]
        middle = {1.0: "geometric median", 2.0: "mean"}.get(asked.metric.ell, "cheapest point")
        seeds = payloads.marks(shown.drawn, start)
        before = shown.picture(start, seeds=seeds)
        film = [slide("Start: the race's seeds, with each row assigned to the nearest.", before)]
        costs, earlier = [1.0], 0
        for index in sorted({*slides.thinned(len(steps), 2 * slides.MOST_SLIDES // 3)[1:], *swaps}):
            step = steps[index]
            trail = payloads.ghosts(shown.drawn, steps[earlier].centers, before["slots"])
            now = shown.picture(step.centers, seeds=seeds, ghosts=trail)
            switched = now["labels"] != before["labels"]
            now["sizes"] = payloads.emphasis(switched)
            caption = f"Each center moves toward the {middle} of its rows."
            if step.kind == "move" and index <= _IN_TWO_HALVES:
                film.append(
                    slide(
                        f"Move: {caption.lower()}",
                        now | {"labels": before["labels"], "sizes": None},
                    )
                )
                costs.append(costs[-1])
                caption = "Assign: each row goes to its nearest center."
            if step.row is not None:
                now["chosen"] = payloads.marks(shown.drawn, asked.points[[step.row]])
                tried = f"row {results.ids(scene, np.array([step.row]))[0]}"
                caption = (
                    f"Swap: a center jumps to {tried}."
                    if step.kind == "swap"
                    else f"A swap to {tried} would not lower the cost, and is refused."
                )
            if index > earlier + 1:
                caption = f"{words.count(index - earlier, 'step')} on. {caption}"
            film.append(
                slide(
                    f"{caption} {words.count(int(switched.sum()), 'drawn row')} changed cluster.",
                    now,
                )
            )
            costs.append(ratio(step.log_cost, steps[0].log_cost))
            before, earlier = now, index
        charts = [
            {
                "title": "Cost, as a share of the seeds' cost",
                "series": [line(np.array(costs), name="exact")],
            }
        ]
        return {"slides": film, "charts": charts, "start": 0, "id": repr(solver), "gain": costs[-1]}

    key = [("center", "center"), ("seed", "seed"), ("ghost", "was here"), ("chosen", "row tried")]
    key.append(("big", "larger: changed cluster"))
    return slides.play(workspace, scene, "solver", shown, solver, make, key, spare=300, aside=True)[
        "gain"
    ]
