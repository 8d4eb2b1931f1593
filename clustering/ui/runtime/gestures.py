"""What the browser's events do to a workspace. The browser reports places; rows are found here."""

from collections.abc import Callable
from typing import Any

import numpy as np
lazy from PIL import Image, ImageDraw

from clustering.core import Floats, Ints, generator
from clustering.data.workspace import Workspace
from clustering.engine import catalog, results, tvs
from clustering.ui.board.drawing import drawing
from clustering.ui.runtime import session

Event = dict[str, Any]

_STAMP_POINTS = 60
_BRUSH_POINTS = 7  # for each radius that the brush travels
_MOST_PIXELS = 8_000


def _rng(workspace: Workspace, event: Event) -> np.random.Generator:
    return generator(workspace.scene.settings.seed, "gesture", event["number"])


def _enclosed(workspace: Workspace, event: Event) -> Ints:
    """The live rows under a box, a lasso or an eraser's stroke."""
    scene, margin = workspace.scene, min(float(event.get("radius", 0)), 200)
    path = np.clip(
        np.array(event["path"], float).reshape(-1, 2), -_MOST_PIXELS / 2, _MOST_PIXELS / 2
    )
    corner = np.floor(path.min(axis=0) - margin)
    size = (path.max(axis=0) + margin - corner).astype(int) + 1
    image, outline = Image.new("1", tuple(size)), [tuple(place) for place in path - corner]
    pen = ImageDraw.Draw(image)
    if margin:
        pen.line(outline, fill=1, width=round(2 * margin))
        for place in outline:
            pen.circle(place, margin, fill=1)
    else:
        pen.polygon([*outline, outline[0]], fill=1)
    shown, matrix = drawing(scene.data).of_rows(scene), np.array(event["matrix"], float)
    pixels = shown @ matrix[:2, : shown.shape[1]].T + (matrix[:2, 3] - corner)
    rows = np.flatnonzero(((pixels >= 0) & (pixels < size)).all(axis=1) & scene.live())
    x, y = pixels[rows].astype(np.intp).T
    return rows[np.asarray(image)[y, x]]


def _raw(workspace: Workspace, places: Any) -> Floats:
    return drawing(workspace.scene.data).to_raw(np.array(places, float, ndmin=2))


def _spray(workspace: Workspace, event: Event) -> None:
    path, radius, rng = (
        np.array(event["path"], float),
        float(event["radius"]),
        _rng(workspace, event),
    )
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    count = int(min(_BRUSH_POINTS * (1 + along[-1] / radius), 5_000))
    stops = rng.uniform(0, along[-1], _STAMP_POINTS if event["type"] == "stamp" else count)
    middles = np.column_stack([np.interp(stops, along, axis) for axis in path.T])
    workspace.edit(added=_raw(workspace, rng.normal(middles, radius / 2.2)))


def _random(share: float) -> Callable[[Workspace, Event], None]:
    def delete(workspace: Workspace, event: Event) -> None:
        if len(rows := np.flatnonzero(workspace.scene.live())):
            workspace.edit(
                _rng(workspace, event).choice(rows, max(1, round(share * len(rows))), replace=False)
            )

    return delete


def _influential(workspace: Workspace, _: Event) -> None:
    if found := list(tvs.of_rows(workspace.scene, tvs.lead(workspace.scene)))[-1:]:
        workspace.edit([np.flatnonzero(workspace.scene.live())[found[0].value.argmax()]])


def _center(workspace: Workspace, event: Event) -> None:
    """Delete a row that is a center on both boards, or failing that on the left."""
    scene = workspace.scene
    left, right = (results.live(scene)[results.fit(scene, m).seeds] for m in catalog.shown(scene))
    shared = np.intersect1d(left, right)
    if len(left):
        workspace.edit([_rng(workspace, event).choice(shared if len(shared) else left)])


def _select(workspace: Workspace, event: Event) -> None:
    rows = np.array(event["rows"], np.intp) if "rows" in event else _enclosed(workspace, event)
    workspace.selection = rows[rows >= 0]


def _travel(workspace: Workspace, event: Event) -> None:
    history = workspace.history
    ways = {
        "undo": history.undo,
        "redo": history.redo,
        "reset": lambda: history.do(workspace.scene.at(0)),
    }
    workspace.go(ways[event["type"]]())


_ACTIONS: dict[str, Callable[[Workspace, Event], None]] = {
    "delete": lambda workspace, event: workspace.edit([event["row"]]),
    "cut": lambda workspace, event: workspace.edit(_enclosed(workspace, event)),
    "add": lambda workspace, event: workspace.edit(added=_raw(workspace, event["at"])),
    "move": lambda workspace, event: workspace.edit([event["row"]], _moved(workspace, event)),
    "brush": _spray,
    "stamp": _spray,
    "random": _random(0),
    "tenth": _random(0.1),
    "influential": _influential,
    "center": _center,
    "choose": _select,
    "select": _select,
    "undo": _travel,
    "redo": _travel,
    "reset": _travel,
}


def _moved(workspace: Workspace, event: Event) -> Floats:
    """A dragged point keeps whatever of its place the picture does not show."""
    point = results.points(workspace.scene)[[event["row"]]]
    return drawing(workspace.scene.data).to_raw(np.array([event["at"]], float), point)


def apply(workspace: Workspace, event: Event) -> None:
    """Act on one event, unless it was meant for data that has been replaced since."""
    if event.get("data", workspace.scene.data.digest) == workspace.scene.data.digest:
        _ACTIONS[event["type"]](workspace, event)


def take(mail: Any) -> None:
    """Act, once each and in order, on the events that the browser has sent."""
    visitor = session.current()
    # After a reconnection, Streamlit sends a new session the last mail for the old one.
    if not isinstance(mail, dict) or mail.get("session") != visitor.id:
        return
    with visitor.lock:
        visitor.greeted = True
        for event in mail["queue"]:
            if event["number"] > visitor.ack:
                try:
                    apply(visitor.workspaces[event["workspace"]], event)
                except ValueError as error:
                    visitor.notice = str(error)
                except LookupError, TypeError, ArithmeticError:
                    visitor.notice = "that gesture no longer fits the picture"
                visitor.ack = event["number"]
