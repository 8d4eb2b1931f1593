"""What one visitor has on the table."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st

from clustering.core import Ints
from clustering.data import storage
from clustering.data.dataset import Dataset
from clustering.data.history import History
from clustering.data.scene import Scene
from clustering.engine.catalog import checked
from clustering.engine.opening import opening_scene

MAIN = "main"


def _no_rows() -> Ints:
    return np.empty(0, np.intp)


@dataclass
class Workspace:
    """A scene being worked on. The pages share one, and each step of the lesson has its own."""

    name: str
    history: History
    selection: Ints = field(default_factory=_no_rows)

    @property
    def scene(self) -> Scene:
        """The scene now."""
        return self.history.scene

    def selected(self) -> Ints:
        """The selected rows that are live."""
        rows = self.selection[self.selection < self.scene.rows]
        return rows[self.scene.live()[rows]]

    def edit(self, deleted: Any = (), added: Any = ()) -> None:
        """Make an edit that can be undone."""
        self.history = self.history.do(self.scene.edited(deleted, added))

    def adjust(self, **settings: Any) -> None:
        """Change settings."""
        self.history = self.history.showing(checked(self.scene.with_settings(**settings)))

    def open(self, scene: Scene, loaned: bool = False) -> None:
        """Switch to another scene. One that is `loaned` can be had again from where it came."""
        self.history, self.selection = self.history.open(checked(scene), loaned), _no_rows()

    def load(self, data: Dataset, **settings: Any) -> None:
        """Switch to other data, under the same settings but for those given."""
        self.open(Scene(data, self.scene.settings).with_settings(**settings))


@dataclass
class Session:
    """Held as one object, so that a script run that is cut short cannot leave it half changed."""

    workspaces: dict[str, Workspace]
    notice: str = ""  # why the last thing asked for was refused
    step: int = 0  # of the lesson
    client: str = ""
    ack: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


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
        st.session_state["kstable"] = Session(
            {MAIN: Workspace(MAIN, History(scene))}, notice, number
        )
    return st.session_state["kstable"]


def workspace(name: str = MAIN, start: Callable[[], Scene] = opening_scene) -> Workspace:
    """A workspace, set up on first use."""
    workspaces = current().workspaces
    if name not in workspaces:
        workspaces[name] = Workspace(name, History(start()))
    return workspaces[name]


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """Do what the user asked; if it is refused, say why and leave everything as it was."""
    try:
        action(*arguments)
    except ValueError as error:
        current().notice = str(error)
