"""A file's cells, with what is known of its columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from clustering.core import Floats, Ints
from clustering.data.reading import arrow, numbers
from clustering.data.reading.refusals import NO_ROWS, check_shape, listed, quoted

_ID = re.compile(
    r"(.* )?(id|uid|uuid|key)|id .*|(row|record|case|serial|customer|order) ?(n[or]|num|number|id)"
    r"|(user|item|product)id|(zip|post|postal) ?code|zip"
    r"|row( ?names?)?|index|idx|n[or]|obs|unnamed \d+|(index )?level \d+|"
)
_SENTINELS = (-99, -200, -999, -9999, -99999, 999, 9999, 99999)


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of data in a file. A row's id is its 0-based position among them."""

    names: list[str]  # unique; "0", "1", … where the file gives none
    header: list[str] | None  # the names as the file spells them
    numeric: list[str]  # the columns that can be clustered: numbers, but no ids
    columns: dict[str, pa.ChunkedArray] = field(repr=False)  # text, or a binary file's numbers
    decimals: dict[str, str]  # the decimal mark of each column of numbers, ids included
    delimiter: str  # "" unless the file is delimited text
    layout_notes: list[str]
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    header_in_doubt: bool = False  # the header may be a title, so it does not decide the scaling

    @property
    def named(self) -> bool:
        return self.header is not None

    @property
    def rows(self) -> int:
        return len(self.columns[self.names[0]])

    @cached_property
    def notes(self) -> list[str]:
        """Plain sentences on what was assumed or left out."""
        notes = list(self.layout_notes)
        if commas := [name for name in self.numeric if self.decimals[name] == ","]:
            where = "" if commas == self.numeric else f" in {listed(commas, 3)}"
            notes.append(f"A comma is read as the decimal mark{where}.")
        marked: dict[int, list[str]] = {}
        strays = []
        for name in self.numeric:
            values = self.numbers(name)
            gaps = arrow.take(self.columns[name], np.flatnonzero(np.isnan(values)))
            if words := [c for c in pc.unique(as_text(gaps)).to_pylist() if numbers.is_word(c)]:
                strays.append(
                    f"Text in {quoted(name)}, such as {quoted(words[0])}, counts as a gap."
                )
            if sentinel := _sentinel(values):
                marked.setdefault(sentinel, []).append(name)
        notes += strays[:5]
        for sentinel, names in marked.items():
            notes.append(
                f"{sentinel} may mark missing values in {listed(names, 3)}. It is read as a number;"
                " empty those cells to skip their rows."
            )
        return notes

    def numbers(self, name: str, out: Floats | None = None) -> Floats:
        """A column's values, with NaN for a gap."""
        if name not in self.columns:
            raise ValueError(f"There is no column {quoted(name)}; there are {listed(self.names)}.")
        if name not in self.decimals:
            cells = _sample(self.columns[name], 50)
            word = next(filter(numbers.is_word, cells), None)
            holds = f"text, such as {quoted(word)}" if word else "labels" if cells else "no values"
            raise ValueError(f"Column {quoted(name)} is not numeric: it holds {holds}.")
        return numbers.parse(self.columns[name], self.decimals[name], out)

    def positions(self, ids: ArrayLike) -> Ints:
        """Row ids as a vector, if all of them exist."""
        rows = np.asarray(ids, dtype=np.intp)
        if rows.ndim != 1 or (len(rows) and not 0 <= rows.min() <= rows.max() < self.rows):
            raise ValueError(f"Row ids must lie between 0 and {self.rows - 1}.")
        return rows

    def cells(self, ids: ArrayLike | None = None) -> pa.Table:
        """The text of the given rows, in the given order, or of all rows."""
        columns = list(self.columns.values())
        if ids is not None:
            rows, order = np.unique(self.positions(np.ravel(ids)), return_inverse=True)
            columns = [arrow.take(column, rows).take(arrow.from_numpy(order)) for column in columns]
        return pa.Table.from_arrays(list(map(as_text, columns)), names=self.names)


def build_table(
    columns: Sequence[pa.ChunkedArray],
    header: list[str] | None,
    notes: Sequence[str] = (),
    delimiter: str = "",
    labels: frozenset[int] = frozenset(),
) -> Table:
    """Name the columns and tell which hold numbers. Those at `labels` are declared not to."""
    if not columns or not len(columns[0]):
        raise ValueError(NO_ROWS)
    check_shape(len(columns[0]), len(columns))
    header = header and [name.encode(errors="replace").decode() for name in header]  # JSON's \ud800
    spelled = [" ".join(unicodedata.normalize("NFC", name).split()) for name in header or []]
    spelled = spelled or [""] * len(columns)
    names = unique_names(
        name or (f"unnamed {j}" if str(j) in spelled else str(j)) for j, name in enumerate(spelled)
    )

    samples: dict[str, list[str]] = {}
    numeric = []
    for j, (name, column) in enumerate(zip(names, columns, strict=True)):
        cells = _sample(column, max(20, min(200, 10_000 // len(columns))))
        found = list(filter(numbers.is_number, cells))
        if j in labels or 2 * len(found) <= len(cells):
            continue
        samples[name] = [] if numbers.holds_numbers(column.type) else found
        id_name = (
            header and _ID.fullmatch(words_of(spelled[j])) and (j == 0 or words_of(spelled[j]))
        )
        if not (id_name and all(numbers.number(cell).is_integer() for cell in found)):
            numeric.append(name)
    decimals = _decimal_marks(samples, delimiter)
    by_name = dict(zip(names, columns, strict=True))
    return Table(names, header, numeric, by_name, decimals, delimiter, list(notes))


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with _2, _3, … after repeats. A name that occurs once is never changed."""
    given = list(names)
    taken, seen, result = set(given), dict[str, int](), []
    for name in given:
        unique = name
        while name in seen and unique in taken:
            seen[name] += 1
            unique = f"{name}_{seen[name]}"
        seen.setdefault(name, 1)
        taken.add(unique)
        result.append(unique)
    return result


def words_of(name: str) -> str:
    """A name in lower-case words: `pickupLongitude` and `PICKUP_LONGITUDE` give the same."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = column.cast(pa.string())
    return pc.coalesce(text, arrow.scalar("")) if text.null_count else text


def _sample(column: pa.ChunkedArray, size: int) -> list[str]:
    """Cells from all along a column, without its gaps."""

    def spread(cells: pa.ChunkedArray) -> list[str]:
        ids = np.linspace(0, len(cells) - 1, min(size, len(cells))).astype(np.intp)
        return [c for c in as_text(arrow.take(cells, ids)).to_pylist() if not numbers.is_gap(c)]

    cells = spread(column)
    if len(cells) < 5 and len(column) > size:
        return spread(pa.chunked_array([pc.unique(column)]))
    return cells


def _decimal_marks(samples: dict[str, list[str]], delimiter: str) -> dict[str, str]:
    """Each column's decimal mark: as its own numbers show, or else as the other columns do."""
    marks = {name: numbers.decimal_mark(cells) for name, cells in samples.items()}
    shown = set(marks.values()) - {""}
    for name, cells in samples.items():
        if marks[name]:
            continue
        unsure = next(filter(numbers.reads_both_ways, cells), "")
        mark = "," if "," in unsure else "."
        # 205 beside 1,539 suggests thousands; 0.205 would have shown the mark by itself.
        mixed = sum(mark in cell for cell in cells) < len(cells)
        if not unsure:
            marks[name] = (
                "," if cells and (shown == {","} or (not shown and delimiter == ";")) else "."
            )
        elif delimiter == "," and mark == "." and not mixed:
            marks[name] = "."
        elif len(shown) == 1:
            (marks[name],) = shown
        elif delimiter == ";" and not mixed:
            marks[name] = mark
        elif delimiter != ";" and (mark == "." or mixed or delimiter == ","):
            marks[name] = "."
        else:
            raise ValueError(
                f"{quoted(unsure)} in column {quoted(name)} could have a decimal or a thousands"
                " mark. Save the file without thousands marks, or with another number of decimals."
            )
    return marks


def _sentinel(values: Floats) -> int | None:
    """A customary code for "missing", if it is frequent and lies apart from all other values."""
    for code in {np.fmin.reduce(values), np.fmax.reduce(values)}.intersection(_SENTINELS):
        rest = values[np.isfinite(values) & (values != code)]
        if len(rest) and (values == code).sum() > 1 and abs(rest - code).min() > abs(code) / 2:
            return int(code)
    return None
