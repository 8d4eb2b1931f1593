"""A scene with undo and redo. It knows nothing of the interface."""

from dataclasses import dataclass, replace

from clustering.data.reshaping import settings_for
from clustering.data.scene import Scene

DEPTH = 200  # steps; beyond it, undo still works, by dropping the last edit
DATA_SETS = 8  # among those steps, since each may be large


@dataclass(frozen=True, eq=False)
class History:
    """Undo walks the edits and the changes to the data, and leaves the settings as they are."""

    scene: Scene
    past: tuple[Scene, ...] = ()
    future: tuple[Scene, ...] = ()

    @property
    def can_undo(self) -> bool:
        """Whether `undo` would change anything."""
        return bool(self.past or self.scene.edits)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        """Every step, in order."""
        return (*self.past, self.scene, *reversed(self.future))

    def do(self, scene: Scene) -> History:
        """Move on to other edits, or to another form of the data."""
        if scene.data is self.scene.data and scene.digest == self.scene.digest:
            return self
        past = (*self.past[-DEPTH:], self.scene)
        if scene.data is not self.scene.data and len({each.data for each in past}) >= DATA_SETS:
            # A mere turn of a dial goes before any step that holds edits.
            edited = {each.data for each in past if each.edits}
            oldest = min(past[:-1], key=lambda each: each.data in edited).data
            past = (*(each for each in past[:-1] if each.data is not oldest), self.scene)
        return History(scene, past)

    def showing(self, scene: Scene) -> History:
        """The same edits under other settings, which is no step to undo."""
        return replace(self, scene=scene)

    def undo(self) -> History:
        """One step back."""
        if not self.can_undo:
            return self
        earlier = self.past[-1] if self.past else self.scene.at(-1)
        return History(self._as_now(earlier), self.past[:-1], (*self.future, self.scene))

    def redo(self) -> History:
        """One step forward again."""
        if not self.future:
            return self
        past = (*self.past[-DEPTH:], self.scene)
        return History(self._as_now(self.future[-1]), past, self.future[:-1])

    def _as_now(self, scene: Scene) -> Scene:
        return replace(scene, settings=settings_for(self.scene, scene.data))
