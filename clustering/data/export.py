"""The CSV writer behind every download."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from clustering.data.reading import Table, arrow
from clustering.data.reading.numbers import holds_numbers
from clustering.data.reading.table import as_text, unique_names
from clustering.data.reading.values import spell

_FORMULA = r"^[\s\x{a0}]*[=+\-@＝＋－＠]|^[\t\r]"
_NUMBER = (
    r"^ *[+-]([$€£]?[\d.,'’ \x{a0}\x{202f}]*([eE][+-]?\d+)? ?[%€°]?|-+|(?i:inf|infinity|nan)) *$"
)
_BATCH = 2**16


def csv_bytes(columns: Mapping[str, ArrayLike]) -> bytes:
    """Named columns as CSV. NaN and None are left blank, and text never runs as a formula."""
    cells = [_column(values) for values in columns.values()]
    if len(set(map(len, cells))) != 1:
        raise ValueError("A table needs at least one column, and all of one length.")
    return _write(list(map(str, columns)), cells, ",", ".")


def annotated_rows(table: Table, ids: ArrayLike, added: Mapping[str, ArrayLike]) -> bytes:
    """All rows of a table, with added columns that hold one value for each of the ids.

    Other rows are blank there. An added name that the table already has becomes `name_2`.
    A table with semicolons or decimal commas is written with semicolons.
    """
    rows = table.positions(ids)
    source = np.full(table.rows, len(rows))  # one past the values, where a blank is put
    source[rows] = np.arange(len(rows))
    columns = list(table.columns.values())
    for name, values in added.items():
        column = _column(values)
        if len(column) != len(rows):
            raise ValueError(f"Column {name!r} has {len(column)} values for {len(rows)} rows.")
        column = pa.chunked_array([*column.chunks, pa.nulls(1, column.type)])
        columns.append(column.take(arrow.from_numpy(source)))
    names = unique_names([*table.names, *added])[len(table.names) :]
    marks = list(table.decimals.values())
    decimal = "," if 2 * marks.count(",") > len(marks) else "."
    delimiter = ";" if decimal == "," or table.delimiter == ";" else ","
    return _write([*(table.header or table.names), *names], columns, delimiter, decimal)


def _column(values: ArrayLike) -> pa.ChunkedArray:
    """Values as Arrow numbers or text."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        column = pa.chunked_array(values if isinstance(values, pa.ChunkedArray) else [values])
        return column if holds_numbers(column.type) else as_text(column)
    array = np.asarray(values, dtype=object if isinstance(values, Sequence) else None)
    if array.ndim != 1:
        raise ValueError(f"A column must be one-dimensional, not of shape {array.shape}.")
    if array.dtype.kind in "iu" or array.dtype.char in "fd":
        return pa.chunked_array([arrow.from_numpy(array)])
    return pa.chunked_array([arrow.strings(map(_spelled, array.tolist()))])


def _spelled(value: object) -> str:
    text = spell(value.item() if isinstance(value, np.generic) else value)
    return "" if not isinstance(value, str) and text in ("nan", "<NA>", "NaT") else text


def _write(names: list[str], columns: list[pa.ChunkedArray], delimiter: str, decimal: str) -> bytes:
    empty, mark = arrow.scalar(""), arrow.scalar(delimiter)
    header = _escaped(pa.chunked_array([arrow.strings(names)])).to_pylist()
    parts = [(delimiter.join(header) + "\n").encode()]

    def lines(start: int) -> bytes:
        cells = [_cells(column[start : start + _BATCH], decimal, delimiter) for column in columns]
        rows = pc.binary_join_element_wise(*cells, mark).combine_chunks()
        if len(cells) == 1:  # an empty line would be no row at all
            rows = pc.if_else(pc.equal(rows, empty), arrow.scalar('""'), rows)
        ends = arrow.from_numpy(np.array([0, len(rows)], dtype=np.int32))
        joined = pc.binary_join(pa.ListArray.from_arrays(ends, rows), arrow.scalar("\n"))
        return joined[0].as_buffer().to_pybytes() + b"\n"

    parts += arrow.in_parallel(lines, range(0, len(columns[0]), _BATCH))
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    return b"".join(parts if all(map(bytes.isascii, parts)) else [b"\xef\xbb\xbf", *parts])


def _cells(column: pa.ChunkedArray, decimal: str, delimiter: str) -> pa.ChunkedArray:
    if not holds_numbers(column.type):
        return _escaped(column, delimiter)
    text = as_text(column)
    text = pc.if_else(pc.equal(text, arrow.scalar("nan")), arrow.scalar(""), text)
    return text if decimal == "." else pc.replace_substring(text, ".", decimal)


def _escaped(cells: pa.ChunkedArray, delimiter: str = ",") -> pa.ChunkedArray:
    """Text with an apostrophe before what would run as a formula, and quotes where needed."""
    marks = rf'[";\t\r\n{delimiter}]'
    if not pc.any(pc.match_substring_regex(cells, r"[^\w.\-]|^-.*[^\d.]")).as_py():
        return cells
    empty, quote = arrow.scalar(""), arrow.scalar('"')
    formula = pc.and_not(
        pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _NUMBER)
    )
    cells = pc.if_else(formula, pc.binary_join_element_wise(arrow.scalar("'"), cells, empty), cells)
    wrapped = pc.binary_join_element_wise(
        quote, pc.replace_substring(cells, '"', '""'), quote, empty
    )
    return pc.if_else(pc.match_substring_regex(cells, marks + r"|,\s*[=+\-@]"), wrapped, cells)
