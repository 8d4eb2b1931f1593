"""A scene with undo and redo. It knows nothing of the interface."""

from dataclasses import dataclass, replace

from clustering.data.generators import Recipe
from clustering.data.scene import Scene

_DEPTH = 200  # beyond it, undo still works, by dropping the last edit


@dataclass(frozen=True, eq=False)
class History:
    """Undo walks the edits and resets of one data set, and leaves the settings as they are."""

    scene: Scene
    past: tuple[Scene, ...] = ()
    future: tuple[Scene, ...] = ()
    shelved: Scene | None = None  # what was open before this data
    loaned: bool = False  # it is a copy, and not worth shelving until it is edited

    @property
    def can_undo(self) -> bool:
        """Whether `undo` would change anything."""
        return bool(self.past or self.scene.edits)

    def do(self, scene: Scene) -> History:
        """Move on to other edits of the same data."""
        if scene.digest == self.scene.digest:
            return self
        return replace(self, scene=scene, past=(*self.past[-_DEPTH:], self.scene), future=())

    def showing(self, scene: Scene) -> History:
        """The same edits under other settings, which is no step to undo."""
        return replace(self, scene=scene)

    def undo(self) -> History:
        """One step back."""
        if not self.can_undo:
            return self
        earlier = self.past[-1] if self.past else self.scene.at(-1)
        return self._go(earlier, self.past[:-1], (*self.future, self.scene))

    def redo(self) -> History:
        """One step forward again."""
        if not self.future:
            return self
        return self._go(self.future[-1], (*self.past[-_DEPTH:], self.scene), self.future[:-1])

    def open(self, scene: Scene, loaned: bool = False) -> History:
        """Switch to another scene, and shelve this one, unless it was just a turn of a dial."""
        old = self.scene
        retuned = old.data.table is not None and old.data.table is scene.data.table
        passing = not old.edits and (retuned or isinstance(old.data.source, Recipe))
        passing = passing or (self.loaned and not self.past)
        keep = passing and self.shelved is not None and self.shelved is not scene
        return History(scene, shelved=self.shelved if keep else old, loaned=loaned)

    def _go(self, to: Scene, past: tuple[Scene, ...], future: tuple[Scene, ...]) -> History:
        return replace(self, scene=replace(self.scene, edits=to.edits), past=past, future=future)
