"""Points as they were loaded, with their names, their ids and where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256

import numpy as np

from clustering.core import Floats, Ints
from clustering.data.generators import SHAPES, Recipe
from clustering.data.samples import SAMPLES
from clustering.data.space import Space
from clustering.wording import short
lazy from clustering.data.export import csv_bytes
lazy from clustering.data.names import row_names
lazy from clustering.data.reading import Table, choose_points, read_table

# A dataclass evaluates its annotations, which would load Arrow; an alias is not looked into.
type Cells = Table | None


@dataclass(frozen=True, eq=False)
class Dataset:
    """Code knows a row by its position in `raw`; people by its id, its place in the file."""

    name: str
    raw: Floats
    columns: tuple[str, ...]
    ids: Ints
    file_rows: int  # skipped rows included; ids from here on are for added points
    standardize: bool = False
    source: Recipe | str | None = None  # a recipe or a sample's name; None for a user's own data
    table: Cells = None
    workbook: bytes | None = None  # kept only so that another sheet can be chosen
    scaling_chosen: bool = False  # by the user, so that other columns do not change it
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

    def cells(self) -> Cells:
        """All columns of the file or the sample, if there is one."""
        return _sample_table(self.source) if isinstance(self.source, str) else self.table

    def skipped_ids(self) -> Ints:
        """The ids of the file's rows that were left out."""
        return np.flatnonzero(np.bincount(self.ids, minlength=self.file_rows) == 0)

    @cached_property
    def names(self) -> bytes:
        """What the file calls its rows: a line of UTF-8 for each id, or nothing."""
        if isinstance(self.source, str) and (sample := SAMPLES[self.source]).naming:
            return "\n".join(map(sample.naming.format_map, sample.records())).encode()
        return row_names(self.table) if self.table else b""

    @cached_property
    def _name_ends(self) -> Ints:
        breaks = np.flatnonzero(np.frombuffer(self.names, np.uint8) == ord("\n"))
        return np.concatenate([[-1], breaks, [len(self.names)]])

    def name_of(self, row_id: int) -> str:
        """What the file calls a row, if anything."""
        ends = self._name_ends[row_id : row_id + 2]
        return self.names[ends[0] + 1 : ends[1]].decode().strip() if len(ends) == 2 else ""

    def describe(self, row_id: int) -> str:
        """Such as "row 982 (Denver Intl)"."""
        name = self.name_of(row_id)
        return f"row {row_id}" + f" ({short(name)})" * (name not in ("", str(row_id)))


@cache
def _sample_table(name: str) -> Table:
    records = SAMPLES[name].records()
    columns = {column: [record[column] for record in records] for column in records[0]}
    return read_table(csv_bytes(columns), f"{name}.csv")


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


def from_table(name: str, table: Table, columns: Sequence[str] | None = None) -> Dataset:
    """Columns of a user's file; by default the likeliest."""
    chosen = choose_points(table, columns)
    names, ids = tuple(chosen.columns), chosen.ids
    return Dataset(name, chosen.points, names, ids, table.rows, chosen.standardize, None, table)


def from_bytes(name: str, content: bytes, sheet: str | None = None) -> Dataset:
    """An upload, or pasted text."""
    table = read_table(content, name, sheet=sheet)
    return replace(from_table(name, table), workbook=content if table.sheets[1:] else None)
