"""Chooses the columns to cluster, and turns them into points."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from os import PathLike

import numpy as np
import pyarrow.compute as pc

from clustering import limits
from clustering.core import Floats, Ints
from clustering.data.reading.files import read_file
from clustering.data.reading.refusals import listed, quoted
from clustering.data.reading.table import Table, as_text, words_of

Columns = Iterable[str | int] | str | int | None

_AXIS = re.compile(r"(?:(?:pos|position|coord) )?([xyz])(?: (?:pos|position|coord|coordinate))?")
_LONGITUDE = re.compile(r"\b(?:longitude|long|lon|lng)\b")
_LATITUDE = re.compile(r"\b(?:latitude|lat)\b")


@dataclass(frozen=True, eq=False)
class Points:
    points: Floats  # (n, d), in the file's units
    columns: list[str]
    ids: Ints  # the positions of these rows among the rows of data
    skipped_ids: Ints  # the rows with a gap or an infinity in a chosen column
    standardize: bool  # whether these columns are scaled by default

    @property
    def skipped(self) -> int:
        return len(self.skipped_ids)


def read_points(
    path: str | PathLike[str], *, columns: Columns = None, sheet: str | None = None
) -> Points:
    """The points in a file, from the given columns (names or 0-based positions) or the usual."""
    return choose_points(read_file(path, sheet=sheet), columns)


def choose_points(table: Table, columns: Columns = None) -> Points:
    """The points in a table, from the given columns (names or 0-based positions) or the usual."""
    names = _default_columns(table) if columns is None else _given_columns(table, columns)
    points = np.empty((table.rows, len(names)))
    for j, name in enumerate(names):
        table.numbers(name, out=points[:, j])
    ids, skipped = np.arange(table.rows), np.zeros(0, dtype=np.intp)
    if not -limits.MAGNITUDE <= points.min() <= points.max() <= limits.MAGNITUDE:
        whole = np.logical_and.reduce([np.isfinite(column) for column in points.T])
        points, ids, skipped = points.compress(whole, axis=0), ids[whole], ids[~whole]
        if not len(ids):
            raise ValueError(f"Every row has a gap in one of the columns {listed(names)}.")
        if (sizes := np.abs(points)).max() > limits.MAGNITUDE:
            row, j = divmod(int(sizes.argmax()), len(names))
            raise ValueError(
                f"Row {ids[row]} of column {quoted(names[j])} holds {points[row, j]:g},"
                f" beyond the limit of ±{limits.MAGNITUDE:g}."
            )
    return Points(points, names, ids, skipped, not _share_units(table, names))


def _given_columns(table: Table, columns: Columns) -> list[str]:
    given = columns if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
    names = [_find(table, column) for column in given]
    if not names:
        raise ValueError("Choose at least one column.")
    if repeated := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise ValueError(f"Column {quoted(repeated[0])} is chosen twice.")
    return names


def _find(table: Table, column: object) -> str:
    """The name of a column, given by name, by position, or by name in another case."""
    if isinstance(column, str):
        if column in table.columns:
            return str(column)
        alike = [name for name in table.names if name.casefold() == column.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        if not (column.isdecimal() and len(column) < 20):
            return column  # `Table.numbers` says what there is instead
    elif isinstance(column, bool) or not isinstance(column, Integral):
        raise ValueError(f"A column is a name or a 0-based position, not {quoted(column)}.")
    if not 0 <= int(column) < len(table.names):
        raise ValueError(f"There is no column {column}: they run from 0 to {len(table.names) - 1}.")
    return table.names[int(column)]


def _default_columns(table: Table) -> list[str]:
    axes = {_axis(name): name for name in reversed(table.numeric)}
    if "x" in axes and "y" in axes:
        return [axes[axis] for axis in "xyz" if axis in axes]
    if pairs := _map_pairs(table.numeric):
        return pairs[0]
    if len(table.numeric) < 2:
        found = f"only {listed(table.numeric)} is" if table.numeric else "none is"
        sheet = f" of sheet {quoted(table.sheet)}" if table.sheet else ""
        ids = " (ids do not count)" if len(table.decimals) > len(table.numeric) else ""
        comma = len(table.names) == 1 and table.decimals.get(table.names[0]) == ","
        hint = " If its commas separate two columns, name both in the header." if comma else ""
        raise ValueError(
            f"Clustering needs two numeric columns{ids}, but among the columns{sheet}"
            f" {listed(table.names)}, {found} numeric.{hint}"
        )
    measured: list[str] = []
    for name in table.numeric:
        if len(measured) < 3 and not _numbers_the_rows(table, name):
            measured.append(name)
    return measured if len(measured) > 1 else table.numeric[:3]


def _numbers_the_rows(table: Table, name: str) -> bool:
    """Whether a column is an id by its values: a count of the rows, or codes such as 007."""
    head = [cell.strip() for cell in as_text(table.columns[name][:50]).to_pylist()]
    head = list(filter(None, head))
    if not head or not all(map(str.isdecimal, head)) or len(set(head)) < len(head):
        return False
    if any(len(cell) > 15 or (len(cell) > 1 and cell[0] == "0") for cell in head):
        return True
    if table.rows < (3 if table.named and name == table.names[0] and int(head[0]) < 2 else 5):
        return False
    if max(map(int, head)) - min(map(int, head)) >= table.rows:
        return False
    if len(pc.unique(start := table.columns[name][:10_000])) < len(start):
        return False
    values = table.numbers(name)
    low, high = values.min(), values.max()
    if not (high < 2**53 and low == high - table.rows + 1):
        return False
    return bool(np.bincount((values - low).astype(np.intp)).max() == 1)


def _axis(name: str) -> str | None:
    match = _AXIS.fullmatch(words_of(re.sub(r"[(\[].{0,20}[)\]]$", "", name)))
    return match[1] if match else None


def _map_pairs(names: list[str]) -> list[list[str]]:
    """Each longitude with its latitude: the column whose name differs in just that word."""

    def places(pattern: re.Pattern[str]) -> dict[str, str]:
        words = {name: words_of(re.split(r"[(\[]", name)[0]) for name in names}
        return {pattern.sub("*", words[n]): n for n in names if pattern.search(words[n])}

    north = places(_LATITUDE)
    return [[name, north[place]] for place, name in places(_LONGITUDE).items() if place in north]


def _share_units(table: Table, names: list[str]) -> bool:
    """Whether the columns are coordinates or unnamed, so that scaling would distort them."""
    on_map = {name for pair in _map_pairs(table.numeric) for name in pair}
    counted = {str(j) for j in range(len(table.names))}
    return table.header_in_doubt or all(
        name in counted or name in on_map or _axis(name) for name in names
    )
