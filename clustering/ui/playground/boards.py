"""Algorithms side by side on one scene's edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustering.data.scene import Scene
from clustering.engine import names, results
from clustering.measures.matching import Change
from clustering.methods.interface import Guarantee
from clustering.methods.table import ALGORITHMS
from clustering.reports.palette import OTHER, OURS
from clustering.ui.board import payloads
from clustering.ui.board.component import Action, Board
from clustering.ui.board.drawing import drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.runtime.jobs import checkpoint
from clustering.ui.runtime.session import Workspace
from clustering.ui.widgets import words

ACCENTS = (OURS, OTHER)


@dataclass(frozen=True)
class Outcome:
    """What one edit did to one algorithm."""

    change: Change
    log_cost: float


def _note_key(scene: Scene, name: str, step: int) -> tuple[object, ...]:
    return ("outcome", scene.edits[step - 1].digest, *results.algorithm_key(scene, name)[1:])


def outcome(workspace: Workspace, scene: Scene, name: str, step: int) -> Outcome | None:
    """The outcome of an edit, counted from 1; None if the algorithm refuses the data."""

    def compute() -> Outcome:
        then = scene.at(step)
        return Outcome(results.change(then, name), results.fit(then, name).log_cost)

    try:
        return workspace.notes.get(_note_key(scene, name, step), compute)
    except ValueError:
        return None


def tally(workspace: Workspace, scene: Scene, name: str) -> int | None:
    """How many edits reshuffled, if that is known without solving any earlier one."""
    steps = len(scene.edits)
    if steps == 0:
        return 0
    key = ("tally", _note_key(scene, name, steps))
    before = workspace.notes.peek(("tally", _note_key(scene, name, steps - 1))) if steps > 1 else 0
    if before is not None and (last := outcome(workspace, scene, name, steps)):
        workspace.notes.put(key, before + last.change.reshuffled)
    return workspace.notes.peek(key)


def catch_up(workspace: Workspace, scene: Scene, name: str) -> Iterator[int]:
    """Work out the tally from the first edit on, and yield each edit's number."""
    for step in range(1, len(scene.edits) + 1):
        if tally(workspace, scene.at(step), name) is None:
            return
        checkpoint()
        yield step


def picture(workspace: Workspace, scene: Scene, name: str, panel: int) -> Payload:
    """One algorithm's panel, with what the last edit changed."""
    algorithm, drawn, asked = ALGORITHMS[name], drawing(scene.data), results.problem(scene)
    state: Payload = {"title": names.label(name, scene.settings), "about": algorithm.about}
    state["accent"] = ACCENTS[panel]
    try:
        fit = results.fit(scene, name)
    except ValueError as error:
        return state | {"message": words.sentence(str(error))}
    slots = workspace.slots(results.algorithm_key(scene, name), fit.centers, panel)
    state |= payloads.clusters(drawn, fit.centers, fit.labels, slots)
    state["chosen"] = payloads.marks(drawn, asked.points[workspace.selected()])
    if algorithm.guarantee is Guarantee.SEEDS:
        state["seeds"] = payloads.marks(drawn, asked.points[fit.seeds])
    if not asked.live.any():
        state["message"] = "There are no points. Add some, or undo." if scene.edits else ""
    elif len(fit.centers) < asked.k:
        seen = "its coreset has" if algorithm.guarantee is Guarantee.CORESET else "there are"
        centers = words.count(len(fit.centers), "center")
        state["message"] = f"Only {centers}: {seen} fewer than k = {asked.k} distinct points."
    if not scene.edits:
        return state
    state["gone"] = payloads.marks(drawn, asked.points[scene.edits[-1].deleted])
    if last := outcome(workspace, scene, name, len(scene.edits)):
        old, partners = results.fit(scene.at(-1), name), last.change.partners
        old_slots = np.full(len(old.centers), -1)
        old_slots[partners[partners >= 0]] = slots[partners >= 0]
        state["ghosts"] = payloads.ghosts(drawn, old.centers, old_slots)
        if last.change.moved:
            moved = partners.take(fit.labels[: len(old.labels)]) != old.labels
            state["sizes"] = payloads.emphasis(moved)
        reshuffles, edits = tally(workspace, scene, name), words.count(len(scene.edits), "edit")
        counted = (
            "Counting reshuffles" if reshuffles is None else words.count(reshuffles, "reshuffle")
        )
        state["note"] = f"{counted} in {edits}"
        if algorithm.guarantee is Guarantee.CENTERS:
            state["note"] += f"; {words.count(last.change.replaced, 'center')} just replaced"
    return state


def key(scene: Scene, shown: Sequence[str]) -> list[tuple[str, str]]:
    """The marks that may be on screen."""
    found = [("center", "center")]
    if any(ALGORITHMS[name].guarantee is Guarantee.SEEDS for name in shown):
        found.append(("seed", "seed"))
    if scene.edits:
        found += [("ghost", "was here"), ("gone", "deleted"), ("big", "larger: changed cluster")]
    return found


def side_by_side(workspace: Workspace, name: str, tint: str = "cluster", **options: Any) -> Board:
    """The workspace's two algorithms. The left is drawn before the right is worked out."""
    scene = workspace.scene
    shown = (scene.settings.left, scene.settings.right)
    board = Board(name, workspace, payloads.base(scene, panels=2, key=key(scene, shown), **options))
    for panel, algorithm in enumerate(shown):
        board.show(picture(workspace, scene, algorithm, panel) | {"tint": tint}, panel)
    return board


def finish_tallies(workspace: Workspace, board: Board, tint: str = "cluster") -> None:
    """After a change of settings, replay the edits so that the tallies are whole again."""
    scene = workspace.scene
    for panel, name in enumerate((scene.settings.left, scene.settings.right)):
        if tally(workspace, scene, name) is None and list(catch_up(workspace, scene, name)):
            board.show(picture(workspace, scene, name, panel) | {"tint": tint}, panel)


def actions(workspace: Workspace, *kinds: str) -> list[Action]:
    """The editing buttons, by name."""
    history, some = workspace.history, bool(workspace.scene.live().any())
    one = Action("random", "Delete a random point", "", some, primary=True)
    known = {
        "random": one,
        "hundred": replace(one, label="Delete 100, one at a time", primary=False, repeat=100),
        "influential": Action("influential", "Delete the most influential", "By its TV", some),
        "tenth": Action("tenth", "Delete 10% at random", "", some),
        "center": Action("center", "Delete a center", "", some, primary=True),
        "undo": Action("undo", "Undo", "Ctrl+Z", history.can_undo),
        "redo": Action("redo", "Redo", "Ctrl+Y", bool(history.future)),
        "reset": Action("reset", "Reset", "Take back every edit", bool(workspace.scene.edits)),
    }
    return [known[kind] for kind in kinds]


def last_edit(scene: Scene) -> str:
    """The last edit in words, such as "Deleting row 7"."""
    edit = scene.edits[-1]
    if len(edit.deleted) == 0:
        return f"Adding {words.count(len(edit.added), 'point')}"
    verb = "Moving" if len(edit.added) else "Deleting"
    if len(edit.deleted) > 1:
        return f"{verb} {len(edit.deleted):,} rows"
    return f"{verb} row {scene.data.ids_of(edit.deleted)[0]}"


def result(workspace: Workspace, scene: Scene) -> str:
    """What the last edit did on both boards, in Markdown."""
    parts: list[str] = []
    for side, name in (("left", scene.settings.left), ("right", scene.settings.right)):
        if found := outcome(workspace, scene, name, len(scene.edits)):
            rows = words.count(found.change.moved, "row")
            where = "" if parts else " to another cluster"
            parts.append(
                f"**{rows}**{where} on the {side}{' (a reshuffle)' * found.change.reshuffled}"
            )
    return f"{last_edit(scene)} moved {' and '.join(parts)}." if parts else ""
