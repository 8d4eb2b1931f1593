"""The scene: one frozen value of which every page shows a function."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

import numpy as np

from clustering import limits
from clustering.core import Floats, Ints, Mask
from clustering.data.dataset import Dataset
from clustering.data.fields import require
from clustering.wording import count

_REACH = 1e18  # how far from the origin, in the clustered units, a point may be added


@dataclass(frozen=True)
class Settings:
    """What the methods are asked. `left` and `right` are methods' names."""

    k: int = 8
    ell: float = 2.0
    seed: int = 0
    left: str = "descent"
    right: str = "kmeans"
    solver: str = "descent"
    size: int = 200
    eps: float = 0.5
    n_init: int = 1

    def __post_init__(self) -> None:
        require("k", self.k, int, 1, limits.K)
        require("ℓ", self.ell, float, 1, limits.ELL)
        require("the seed", self.seed, int, 0, limits.SEED)
        require("the coreset size m", self.size, int, 1, limits.CORESET_SIZE)
        require("ε", self.eps, float, limits.LEAST_EPS, 1)
        require("n_init", self.n_init, int, 1, limits.N_INIT)
        for name in (self.left, self.right, self.solver):
            if not isinstance(name, str) or len(name) > limits.NAME:
                raise ValueError(f"a method is given by a name of up to {limits.NAME} characters")


@dataclass(frozen=True, eq=False)
class Edit:
    """One gesture. It knows the scene that it leads to by a digest and a count of rows."""

    deleted: Ints  # positions
    added: Floats  # in the file's units; they take the next positions
    digest: str
    rows: int  # all that there have been, deleted ones too

    @property
    def is_move(self) -> bool:
        """Whether it takes one row to another place."""
        return len(self.deleted) == len(self.added) == 1


@dataclass(frozen=True, eq=False)
class Scene:
    """The data, the settings and the edits."""

    data: Dataset
    settings: Settings = Settings()
    edits: tuple[Edit, ...] = ()

    @property
    def digest(self) -> str:
        """Identifies the data and the edits, but not the settings."""
        return self.edits[-1].digest if self.edits else self.data.digest

    @property
    def rows(self) -> int:
        """How many rows there have been."""
        return self.edits[-1].rows if self.edits else len(self.data.raw)

    def live(self) -> Mask:
        """Which rows have not been deleted."""
        live = np.ones(self.rows, bool)
        if self.edits:
            live[np.concatenate([edit.deleted for edit in self.edits])] = False
        return live

    def added(self) -> Floats:
        """All added points, in the file's units."""
        return np.concatenate([self.data.raw[:0], *(e.added for e in self.edits if len(e.added))])

    def ids_of(self, positions: Ints) -> Ints:
        """The ids of rows. A moved row keeps its id, and added ones go on after the file's."""
        loaded = len(self.data.raw)
        if self.rows == loaded:
            return self.data.ids.take(positions)
        ids = np.append(self.data.ids, self.data.file_rows + np.arange(self.rows - loaded))
        for edit in self.edits:
            if edit.is_move:
                ids[edit.rows - 1] = ids[edit.deleted[0]]
        return ids.take(positions)

    def changes(self) -> str:
        """What the edits come to, such as "3 rows deleted, 1 moved"; empty if there are none."""
        if not self.edits:
            return ""
        rows, loaded = np.flatnonzero(self.live()), len(self.data.raw)
        new = self.ids_of(rows[rows >= loaded])
        moved = int((new < self.data.file_rows).sum())
        deleted = loaded - (len(rows) - len(new)) - moved
        counts = {"deleted": deleted, "moved": moved, "added": len(new) - moved}
        return ", ".join(f"{count(n, 'row')} {verb}" for verb, n in counts.items() if n)

    def at(self, step: int) -> Scene:
        """The scene after its first `step` edits; a negative step counts from the end."""
        return replace(self, edits=self.edits[:step])

    def with_settings(self, **changes: Any) -> Scene:
        """The same data and edits under other settings."""
        return replace(self, settings=replace(self.settings, **changes))

    def edited(self, deleted: Any = (), added: Any = ()) -> Scene:
        """The scene after one more edit; the same scene if that would change nothing."""
        return self.replayed([(deleted, added)], strict=False)

    def replayed(self, steps: Sequence[tuple[Any, Any]], strict: bool = True) -> Scene:
        """The scene after several edits. Unless `strict`, rows already gone are ignored."""
        if len(self.edits) + len(steps) > limits.EDITS:
            raise ValueError(f"a scene holds at most {limits.EDITS:,} edits")
        parsed = [(self._positions(deleted), self._points(added)) for deleted, added in steps]
        extra = sum(len(added) for _, added in parsed)
        if self.rows + extra > limits.ROWS:
            raise ValueError(f"a scene holds at most {limits.ROWS:,} rows")
        live = np.pad(self.live(), (0, extra), constant_values=True)
        edits, digest, rows = list(self.edits), self.digest, self.rows
        for deleted, added in parsed:
            if len(deleted) and not 0 <= deleted[0] <= deleted[-1] < rows:
                raise ValueError("an edit deletes a row that does not exist")
            if strict and not live[deleted].all():
                raise ValueError("an edit deletes a row that is gone already")
            deleted = deleted[live[deleted]]
            if len(deleted) or len(added):
                live[deleted], rows = False, rows + len(added)
                content = f"{digest}:{len(deleted)}:".encode() + deleted.tobytes() + added.tobytes()
                digest = sha256(content).hexdigest()[:32]
                edits.append(Edit(deleted, added, digest, rows))
        return self if len(edits) == len(self.edits) else replace(self, edits=tuple(edits))

    @staticmethod
    def _positions(deleted: Any) -> Ints:
        given = np.asarray(deleted)
        if given.ndim != 1 or (given.size and given.dtype.kind != "i"):
            raise ValueError("an edit must list the rows that it deletes as whole numbers")
        return np.unique(given).astype(np.intp)

    def _points(self, added: Any) -> Floats:
        given, d = np.asarray(added), self.data.raw.shape[1]
        if given.size == 0:
            return np.empty((0, d))
        if given.dtype.kind not in "if" or given.shape[1:] != (d,):
            raise ValueError(f"an added point must be {d} numbers")
        with np.errstate(over="ignore"):
            far = np.abs(self.data.space.forward(given)).max()
        if not (far <= _REACH and np.abs(given).max() <= limits.MAGNITUDE):
            raise ValueError("an added point must be finite, and not absurdly far from the data")
        return given.astype(np.float64)
