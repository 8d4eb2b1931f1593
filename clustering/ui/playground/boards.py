"""Methods side by side on one scene's edits."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from clustering.core import NOISE, Solution
from clustering.core.keys import first_distinct
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import catalog, results, tvs
from clustering.engine.tally import Tally, tally
from clustering.measures.matching import NEW, switched
from clustering.methods.interface import Guarantee, Method
from clustering.reports.palette import ACCENTS
from clustering.ui.board import payloads
from clustering.ui.board.component import Action, Board
from clustering.ui.board.drawing import drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.widgets import words


def _message(scene: Scene, method: Method, found: Solution) -> str:
    k = scene.settings.k
    if len(found.labels) == 0:
        return "There are no points. Add some, or undo." if scene.edits else ""
    if found.clusters == 0:
        return "It finds no cluster: every row is noise."
    if 0 < len(found.centers) < k:
        centers = words.count(found.clusters, "center")
        if len(first_distinct(results.problem(scene).points, k)) < k:
            return f"Only {centers}: there are fewer than k = {k} distinct points."
        if method.guarantee is Guarantee.CORESET:
            return f"Only {centers}: its coreset has fewer than k = {k} distinct points."
    return ""


def _last_change(scene: Scene, method: Method, counted: Tally) -> Payload:
    """Where the centers were before the last edit, and the rows that it moved."""
    drawn, change = drawing(scene.data), results.change(scene, method)
    (old, new), state = results.before_and_after(scene, method), Payload()
    if len(old.centers):
        numbers, paired = np.full(old.clusters, -1), change.partners != NEW
        numbers[change.partners[paired]] = counted.numbers[paired]
        state["ghosts"] = payloads.ghosts(drawn, old.centers, numbers)
    if change.moved:
        moved = np.zeros(scene.rows, bool)
        moved[results.live(scene)[: change.rows]] = switched(old, new, change.partners)
        state["sizes"] = payloads.emphasis(moved)
    so_far = counted.reshuffles
    note = "Counting reshuffles" if so_far is None else words.count(so_far, "reshuffle")
    note += f" in {words.count(len(scene.edits), 'edit')}"
    if method.guarantee.of_rows:
        note += f"; {words.count(change.replaced, 'center')} just replaced"
    return state | {"note": note}


def picture(workspace: Workspace, panel: int, patient: bool = False) -> Payload:
    """One board's panel, with what the last edit changed."""
    scene = workspace.scene
    methods, drawn, points = catalog.shown(scene), drawing(scene.data), results.points(scene)
    method = methods[panel]
    state: Payload = {"title": method.title(scene.settings.ell), "about": method.about}
    state |= {
        "accent": ACCENTS[panel],
        "chosen": payloads.marks(drawn, points[workspace.selected()]),
    }
    try:
        found = results.fit(scene, method)
    except ValueError as error:
        return state | {"message": words.sentence(str(error))}
    counted = tally(scene, method, methods[0], patient)
    state |= payloads.clusters(drawn, payloads.on_all_rows(scene, found), counted.numbers)
    state["message"] = _message(scene, method, found)
    if not found.voronoi and (noise := np.count_nonzero(found.labels == NOISE)):
        state["title"] += f" · {noise:,} noise, in grey"
    if method.guarantee is Guarantee.SEEDS:
        state["seeds"] = payloads.marks(drawn, results.problem(scene).points[found.seeds])
    if scene.edits:
        state["gone"] = payloads.marks(drawn, points[scene.edits[-1].deleted])
        with suppress(ValueError):  # the method refused the rows before this edit
            state |= _last_change(scene, method, counted)
    return state


class Boards(Board):
    """The scene's left method, and beside it the right, which is worked out after that is drawn."""

    def __init__(
        self,
        name: str,
        workspace: Workspace,
        panels: int = 2,
        tint: str = "cluster",
        **options: Any,
    ) -> None:
        scene, key = workspace.scene, [("center", "center")]
        if any(each.guarantee is Guarantee.SEEDS for each in catalog.shown(scene)[:panels]):
            key.append(("seed", "seed"))
        if scene.edits:
            key += [("ghost", "was here"), ("gone", "deleted"), ("big", "larger: changed cluster")]
        super().__init__(name, workspace, payloads.base(scene, panels=panels, key=key, **options))
        self._workspace, self._tint, self._open = workspace, tint, list[int]()
        for panel in range(panels):
            self.show(state := picture(workspace, panel) | {"tint": tint}, panel)
            self._open += [panel] * state.get("note", "").startswith("Counting")

    def finish(self) -> None:
        """After a change of settings, replay the edits, so that the tallies are whole again."""
        for panel in self._open:
            self.show(picture(self._workspace, panel, True) | {"tint": self._tint}, panel)


def actions(workspace: Workspace, *kinds: str) -> list[Action]:
    """The editing buttons, by name."""
    history, some = workspace.history, bool(workspace.scene.live().any())
    has_tv = tvs.lead(workspace.scene) is not None
    one = Action("random", "Delete a random point", "", some, primary=True)
    known = {
        "random": one,
        "hundred": replace(one, label="Delete 100, one at a time", primary=False, repeat=100),
        "influential": Action(
            "influential", "Delete the most influential", "By its TV", some and has_tv
        ),
        "tenth": Action("tenth", "Delete 10% at random", "", some),
        "center": Action("center", "Delete a center", "", some, primary=True),
        "undo": Action("undo", "Undo", "Ctrl+Z", history.can_undo),
        "redo": Action("redo", "Redo", "Ctrl+Y", bool(history.future)),
        "reset": Action("reset", "Reset", "Take back every edit", bool(workspace.scene.edits)),
    }
    return [known[kind] for kind in kinds]


def last_edit(scene: Scene) -> str:
    """The last edit in Markdown, such as "Deleting row 7"."""
    edit = scene.edits[-1]
    if len(edit.deleted) == 0:
        return f"Adding {words.count(len(edit.added), 'point')}"
    verb = "Moving" if len(edit.added) else "Deleting"
    if len(edit.deleted) > 1:
        return f"{verb} {len(edit.deleted):,} rows"
    return f"{verb} {words.literal(scene.data.describe(scene.ids_of(edit.deleted)[0]))}"


def result(scene: Scene) -> str:
    """What the last edit did on both boards, in Markdown."""
    parts: list[str] = []
    for side, method in zip(("left", "right"), catalog.shown(scene), strict=True):
        with suppress(ValueError):  # its board says why
            change, where = results.change(scene, method), "" if parts else " to another cluster"
            rows = words.count(change.moved, "row")
            parts.append(f"**{rows}**{where} on the {side}{' (a reshuffle)' * change.reshuffled}")
    return f"{last_edit(scene)} moved {' and '.join(parts)}." if parts else ""
