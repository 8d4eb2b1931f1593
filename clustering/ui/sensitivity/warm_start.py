"""What a warm start gives up: two histories that end in the same rows, and in other clusters."""

import numpy as np

from clustering.core import Progress, Solution
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.measures.histories import BATCHES, grown
from clustering.measures.matching import carry_numbers, compare, switched
from clustering.measures.quality import log_cost, ratio
from clustering.methods.table import METHODS
from clustering.reports.palette import ACCENTS
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import drawing
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import words

_TITLES = ("Warm start, all rows at once", f"Warm start, in {BATCHES} batches from left to right")


def two_histories(workspace: Workspace) -> tuple[str, str]:
    """Draw both results. Returns a heading and a sentence."""
    scene = workspace.scene.with_settings(ell=2.0)
    problem, drawn = results.problem(scene), drawing(scene.data)
    key = [("center", "center"), ("big", "larger: in another cluster than on the left")]
    board = Board("histories", workspace, payloads.base(scene, panels=2, key=key))

    def run(progress: Progress) -> list[tuple[Solution, Solution]]:
        methods = METHODS["warm"], METHODS["descent"]
        return [(each.fit(problem), grown(each, problem, progress)) for each in methods]

    (first, second), raced = wait_for(results.key(scene, "histories"), run, "Adding rows…")
    change, moved = compare(first, second), np.zeros(scene.rows, bool)
    moved[results.live(scene)] = switched(first, second, change.partners)
    numbers = np.arange(first.clusters)
    looks = (numbers, None), (carry_numbers(numbers, change.partners), payloads.emphasis(moved))
    for panel, (found, (colours, sizes)) in enumerate(zip((first, second), looks, strict=True)):
        state = payloads.clusters(drawn, payloads.on_all_rows(scene, found), colours)
        board.show(
            state | {"title": _TITLES[panel], "accent": ACCENTS[panel], "sizes": sizes}, panel
        )
    costs = words.number(ratio(log_cost(problem, second), log_cost(problem, first)))
    heading = f"The same rows, but {words.percent(change.share)} of them end in another cluster"
    others = words.count(compare(*raced).moved, "row")
    lead = (
        f"A warm start is stable, but depends on its past: the right costs {costs} times the left. "
        f"For the race, then Lloyd, {others} would differ (exact)."
    )
    return heading if change.moved else "Here both histories end in the same clusters", lead
