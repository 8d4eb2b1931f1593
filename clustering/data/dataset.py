"""Points as they were loaded, with their names, their ids and where they came from."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

import numpy as np

from clustering.arrays import Floats, Ints
from clustering.data.generators import SHAPES, Recipe
from clustering.data.samples import SAMPLES
from clustering.data.space import Space

if TYPE_CHECKING:
    from clustering.data.reading import Points, Table


@dataclass(frozen=True, eq=False)
class Dataset:
    """Code addresses a row by its position in `raw`; people know it by its id, its place in the file."""

    name: str
    raw: Floats
    columns: tuple[str, ...]
    ids: Ints
    file_rows: int  # skipped rows included; ids from here on are for added points
    standardize: bool = False
    source: Recipe | str | None = None  # a recipe or a sample's name; None for a user's own data
    table: "Table | None" = None
    shown: int = 2  # principal axes to draw, if there are more than three columns

    @cached_property
    def digest(self) -> str:
        """Identifies every coordinate, and how they are scaled and drawn."""
        found = sha256(repr((self.raw.shape, self.standardize, self.shown)).encode())
        found.update(np.ascontiguousarray(self.raw).data)
        return found.hexdigest()[:32]

    @cached_property
    def space(self) -> Space:
        """The scaling and the projection."""
        return Space.fit(self.raw, self.standardize, self.shown)

    def ids_of(self, positions: Ints) -> Ints:
        """The ids of rows, loaded or added."""
        ids = positions + (self.file_rows - len(self.raw))
        loaded = positions < len(self.raw)
        ids[loaded] = self.ids[positions[loaded]]
        return ids


def from_source(source: Recipe | str) -> Dataset:
    """Generated data, or a sample by its name."""
    if isinstance(source, Recipe):
        name = SHAPES[source.shape].label if source.n else "Your drawing"
        raw, columns, standardize = source.points(), tuple("xyz"[: source.d]), False
    else:
        sample = SAMPLES[source]
        name, columns, standardize = sample.label, sample.columns, sample.standardize
        raw = np.array([[float(row[column]) for column in columns] for row in sample.records()])
    return Dataset(name, raw, columns, np.arange(len(raw)), len(raw), standardize, source)


def from_table(name: str, table: "Table", chosen: "Points") -> Dataset:
    """The chosen columns of a user's file."""
    columns = tuple(chosen.columns)
    return Dataset(
        name, chosen.points, columns, chosen.ids, table.rows, chosen.standardize, None, table
    )
