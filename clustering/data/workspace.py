"""A scene being worked on, with its history and its selection."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clustering.core import Ints
from clustering.data.dataset import Dataset
from clustering.data.history import History
from clustering.data.reshaping import positions, reshaped
from clustering.data.scene import Scene
from clustering.wording import count


@dataclass
class Workspace:
    """The pages share one, and each step of the lesson has its own."""

    name: str
    history: History
    selection: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    suggest_k: bool = True  # whether Inspect chooses k
    example: bool = False  # it can be had again from where it came, until it is edited
    id: str = field(default_factory=lambda: secrets.token_hex(8))  # what the browser keeps it under
    previous: Workspace | None = None  # what was open before
    dropped: str = ""  # what the last step could not keep

    @property
    def scene(self) -> Scene:
        """The scene now."""
        return self.history.scene

    @property
    def is_work(self) -> bool:
        """Whether it holds anything of the user's own: data, or edits."""
        scenes = self.history.scenes
        own = any(scene.edits or scene.data.source is None for scene in scenes)
        return own and not (self.example and len(scenes) == 1)

    def selected(self) -> Ints:
        """The selected rows that are live."""
        rows = self.selection[self.selection < self.scene.rows]
        return rows[self.scene.live()[rows]]

    def go(self, history: History) -> None:
        """Move to another point of the history. The selection follows its rows."""
        old, new = self.scene.data, history.scene.data
        if old is not new:
            rows = positions(old, new)[self.selection[self.selection < len(old.raw)]]
            self.selection = rows[rows >= 0]
        self.history, self.dropped = history, ""

    def edit(self, deleted: Any = (), added: Any = ()) -> None:
        """Make an edit that can be undone."""
        self.go(self.history.do(self.scene.edited(deleted, added)))

    def adjust(self, **settings: Any) -> None:
        """Change settings."""
        self.history = self.history.showing(self.scene.with_settings(**settings))

    def reshape(self, data: Dataset) -> None:
        """Change the columns, the scaling or the recipe, as a step that can be undone."""
        scene, place, lost = reshaped(self.scene, data)
        selection = place[self.selected()]
        if unselected := int((selection < 0).sum()):
            lost.append(f"the selection of {count(unselected, 'row')}")
        self.history, self.selection = self.history.do(scene), selection[selection >= 0]
        self.dropped = f"This change could not keep {' or '.join(lost)}." if lost else ""

    def resume(self, other: Workspace) -> None:
        """Switch to another scene and its history. A look at a sample does not displace work."""
        now, earlier = replace(self, previous=None), self.previous
        keeps = earlier is not None and earlier is not other and earlier.is_work and not now.is_work
        vars(self).update(vars(other), name=self.name, previous=earlier if keeps else now)

    def open(self, scene: Scene, example: bool = False) -> None:
        """Switch to a scene that has no history yet."""
        self.resume(Workspace(self.name, History(scene), example=example))

    def load(self, data: Dataset, **settings: Any) -> None:
        """Switch to other data, under the same settings but for those given."""
        self.open(Scene(data, self.scene.settings).with_settings(**settings))
