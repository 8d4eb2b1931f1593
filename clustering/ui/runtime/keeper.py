"""The server's side of keeping work in the browser: what to keep, and taking it back.

Each run tells the browser a stamp for each scene. When one changes, the browser fetches the scene,
off the path of the click. When it meets a session that it does not know, it posts the scene back.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from clustering import limits
from clustering.data import keeping
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import opening
from clustering.engine.catalog import checked
from clustering.ui.board.drawing import drawing
from clustering.ui.runtime.session import MAIN, Session
from clustering.wording import count, short

_DOTS = 400  # in a scene's small picture


def most_bytes() -> int:
    """The most that a browser may hand back, which is no more than it may upload."""
    return min(limits.KEPT_BYTES, st.get_option("server.maxUploadSize") * 2**20)


def _kept(visitor: Session) -> dict[str, list[Workspace]]:
    """By id: the pages' workspace, with the lesson's; before it the previous one, alone."""
    main = visitor.workspaces[MAIN]
    earlier = {main.previous.id: [main.previous]} if main.previous else {}
    return earlier | {main.id: list(visitor.workspaces.values())}


def _stamp(workspaces: list[Workspace], *more: object) -> str:
    marks = list[object]()
    for each in workspaces:
        scene, history = each.scene, each.history
        marks += [scene.digest, scene.data.columns, scene.settings, each.suggest_k]
        marks += [len(history.past), len(history.future), each.selection.tobytes()]
    return str(hash((*marks, *more)))


def offer(visitor: Session) -> dict[str, Any]:
    """What the browser is told at each run. The last of `scenes` is the one that is open."""
    main, given = visitor.workspaces[MAIN], opening.given
    state = visitor.ack, *visitor.controls.items()
    scenes = [
        {"id": id, "stamp": _stamp(each, *state * (id == main.id)), "work": each[0].is_work}
        | {"name": short(each[0].scene.data.name)}
        for id, each in _kept(visitor).items()
    ]
    return {"scenes": scenes, "opening": f"{given.digest}{given.settings}" if given else ""}


def _dots(scene: Scene) -> list[list[int]]:
    """Some rows, on a square of 100 by 100."""
    rows = np.flatnonzero(scene.live())
    if len(rows) == 0:
        return []
    places = drawing(scene.data).of_rows(scene)[rows[:: 1 + len(rows) // _DOTS], :2].astype(float)
    low, high = places.min(axis=0), places.max(axis=0)
    return (50 + 100 * (places - (low + high) / 2) / ((high - low).max() or 1)).astype(int).tolist()


def record(visitor: Session, id: str) -> dict[str, Any] | None:
    """A scene for the browser to keep; None if it is too large. Raises KeyError if it is gone."""
    with visitor.lock:
        workspaces, ack = [replace(each) for each in _kept(visitor)[id]], visitor.ack
    main, scene = workspaces[0], workspaces[0].scene
    if (history := keeping.keepable(main.history, most_bytes())) is None:
        return None
    main.history, details = history, [count(int(scene.live().sum()), "row")]
    details += [f"k = {scene.settings.k}", *[count(len(scene.edits), "edit")] * bool(scene.edits)]
    data = {scene.data for each in workspaces for scene in each.history.scenes}
    return {
        "document": keeping.to_document(workspaces, visitor.handed_back | visitor.controls),
        "parts": sorted({part for each in data for part, _ in keeping.parts(each).values()}),
        "ack": ack,
        "name": short(scene.data.name),
        "details": ", ".join(details),
        "work": main.is_work,
        "dots": _dots(scene),
    }


def part(visitor: Session, id: str, wanted: str) -> bytes:
    """One of that scene's parts. Raises KeyError if it is gone."""
    data = {scene.data for each in _kept(visitor)[id] for scene in each.history.scenes}
    return {part: make for each in data for part, make in keeping.parts(each).values()}[wanted]()


def take_back(visitor: Session, bundle: bytes, ack: int | None) -> None:
    """Go on from a kept scene, as it was after event `ack`; with none, open it as a recent one."""
    workspaces, controls = keeping.from_bundle(bundle)
    if MAIN not in workspaces:
        raise ValueError("this kept scene is damaged")
    for each in workspaces.values():
        checked(each.scene)
    with visitor.lock:
        if ack is None:
            visitor.workspaces[MAIN].resume(workspaces[MAIN])
        else:
            visitor.workspaces = {MAIN: workspaces[MAIN]} | workspaces
            visitor.handed_back, visitor.ack, visitor.notice = controls, ack, ""
            visitor.controls = {}
