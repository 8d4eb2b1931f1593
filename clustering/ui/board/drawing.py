"""The board's coordinates: 32-bit floats about the bulk of the data, wherever that lies."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.core import Floats
from clustering.data.dataset import Dataset
from clustering.data.scene import Scene
from clustering.data.space import Space
from clustering.engine.cache import RESULTS
from clustering.wording import short


@dataclass(frozen=True, eq=False)
class Drawing:
    """Maps between a data set's units and the board's."""

    space: Space
    origin: Floats
    span: float
    loaded: np.ndarray  # the data set's own rows, in the board's units

    def of(self, points: Floats) -> np.ndarray:
        """Where points, in the clustered units, are drawn."""
        with np.errstate(over="ignore"):
            places = (self.space.project(points) - self.origin) / self.span
        return np.clip(places, -1e30, 1e30).astype(np.float32)

    def of_added(self, scene: Scene) -> np.ndarray:
        """Where the added rows are drawn."""
        return self.of(self.space.forward(scene.added()))

    def of_rows(self, scene: Scene) -> np.ndarray:
        """Where all rows are drawn."""
        return np.vstack([self.loaded, self.of_added(scene)])

    def to_raw(self, places: Floats, like: Floats | None = None) -> Floats:
        """The points at those places, in the file's units, rounded to keep links short."""
        space = self.space
        points = space.lift(places * self.span + self.origin)
        if like is not None:
            points = points + like - space.lift(space.project(like))
        decimals = np.clip(4 - np.floor(np.log10(space.scale) + np.log10(self.span)), -300, 300)
        columns = zip(space.back(points).T, decimals.astype(int).tolist(), strict=True)
        return np.array(
            [[round(v, digits) for v in column.tolist()] for column, digits in columns]
        ).T

    def axes(self, columns: tuple[str, ...]) -> list[dict[str, Any]]:
        """For each axis, its name and the line that gives its values."""
        space, dim = self.space, len(self.origin)
        offsets, scales = np.zeros(dim), np.ones(dim)
        names = [f"PCA {axis + 1}" for axis in range(dim)]
        if space.axes is None:
            names = [
                f"column {name}" if name.isdecimal() else short(name) for name in (*columns, "")
            ]
            offsets[: len(columns)], scales[: len(columns)] = space.offset, space.scale
        lines = zip(names, offsets + scales * self.origin, scales * self.span, strict=False)
        return [{"name": name, "offset": offset, "scale": scale} for name, offset, scale in lines]


def drawing(data: Dataset) -> Drawing:
    """The data set's drawing, which no edit changes."""

    def compute() -> Drawing:
        space = data.space
        points = space.forward(data.raw)
        some = space.project(points[:: 1 + len(points) // 2_000])
        origin, span = np.zeros(some.shape[1]), 10.0
        if len(some):
            origin = np.sort(some, axis=0)[len(some) // 2]
            offsets = np.sort(np.abs(some - origin).max(axis=1))
            span = float(offsets[len(some) // 2] or offsets[-1] or 1.0)
        return Drawing(space, origin, span, Drawing(space, origin, span, points[:0]).of(points))

    return RESULTS.get(("drawing", data.digest), compute)
