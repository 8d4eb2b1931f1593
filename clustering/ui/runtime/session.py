"""What the server holds for one visitor, in memory only."""

import itertools
import secrets
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from clustering.data import storage
from clustering.data.history import History
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine.catalog import checked
from clustering.engine.opening import opening_scene

MAIN = "main"


@dataclass(eq=False)
class Session:
    """Held as one object, so that a script run that is cut short cannot leave it half changed."""

    workspaces: dict[str, Workspace]
    notice: str = ""  # why the last thing asked for was refused
    step: int = 0  # of the lesson
    id: str = field(default_factory=lambda: secrets.token_hex(16))  # only its own tab knows it
    greeted: bool = False  # whether the browser has had its chance to hand back what it kept
    ack: int = 0  # the number of the last event that was acted on
    controls: dict[str, Any] = field(default_factory=dict)  # where the pages' own widgets stand
    handed_back: dict[str, Any] = field(default_factory=dict)  # where they stood before
    tips: dict[str, Callable[[int, int], list[str]]] = field(default_factory=dict)  # by board
    frames: Iterator[int] = field(default_factory=itertools.count)
    lock: threading.Lock = field(default_factory=threading.Lock)


SESSIONS: WeakValueDictionary[str, Session] = WeakValueDictionary()


def current() -> Session:
    """This visitor's session. It starts on the scene in the link, if there is one."""
    if "kstable" not in st.session_state:
        scene, notice = opening_scene(), ""
        try:
            if link := st.query_params.get("scene"):
                scene = checked(storage.from_link(link))
        except ValueError as error:
            notice = str(error)
        step = st.query_params.get("step", "")
        number = int(step) - 1 if step.isdecimal() and len(step) < 3 else 0
        main = Workspace(MAIN, History(scene))
        st.session_state["kstable"] = visitor = Session({MAIN: main}, notice, number)
        SESSIONS[visitor.id] = visitor
    return st.session_state["kstable"]


def workspace(name: str = MAIN, start: Callable[[], Scene] = opening_scene) -> Workspace:
    """A workspace, set up on first use."""
    workspaces = current().workspaces
    if name not in workspaces:
        workspaces[name] = Workspace(name, History(start()), example=True)
    return workspaces[name]


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """Do what the user asked; if it is refused, say why and leave everything as it was."""
    try:
        action(*arguments)
    except ValueError as error:
        current().notice = str(error)
