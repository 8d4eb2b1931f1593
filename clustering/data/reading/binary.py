"""Parquet and NumPy files, whose numbers stay numbers."""

import io
import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from pyarrow.parquet import ParquetFile

from clustering.data.reading import arrow
from clustering.data.reading.numbers import holds_numbers
from clustering.data.reading.refusals import check_shape, check_unpacked
from clustering.data.reading.table import Table, as_text, build_table
from clustering.data.reading.values import spell


def read_parquet(data: bytes) -> Table:
    return build_table(*parquet_columns(data))


def parquet_columns(data: bytes) -> tuple[list[pa.ChunkedArray], list[str]]:
    """The columns, as numbers or as text, and their names. Sizes are checked first."""
    file = ParquetFile(pa.BufferReader(data), pre_buffer=True)
    about = file.metadata
    check_shape(about.num_rows, about.num_columns)
    # Asking for no rows makes Arrow check each column's metadata, and raise if that is damaged.
    # `group.column`, below, would abort the whole process instead.
    next(file.reader.iter_batches(0, range(about.num_row_groups)), None)
    schema = [about.schema.column(j) for j in range(about.num_columns)]
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    parts = [group.column(j) for group in groups for j in range(about.num_columns)]
    check_shape(sum(group.num_rows for group in groups), cells=sum(p.num_values for p in parts))
    fixed = sum(column.length for column in schema) * about.num_rows
    check_unpacked(fixed + sum(part.total_uncompressed_size for part in parts))

    # A long text that every row repeats is stored once: measure it before spelling it out.
    paths = [column.path for column in schema]
    table = ParquetFile(pa.BufferReader(data), read_dictionary=paths).read()
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    check_unpacked(sum(_spelled_size(c) for column in table.columns for c in column.chunks))
    return [_plain(column) for column in table.columns], table.column_names


def _spelled_size(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type) and not holds_numbers(cells.type.value_type):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    if pa.types.is_struct(cells.type):
        return sum(map(_spelled_size, cells.flatten()))
    return _spelled_size(cells.values) if pa.types.is_nested(cells.type) else 0


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column as numbers or as text."""
    if holds_numbers(column.type):
        return column
    try:
        return as_text(column)
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:  # lists, or bytes that are no text
        return pa.chunked_array(arrow.strings(map(spell, c.to_pylist())) for c in column.chunks)


def read_npy(data: bytes) -> Table:
    """An array of numbers or of records, read in place. Nothing is ever unpickled."""
    stream, npy = io.BytesIO(data), np.lib.format
    read_header = (
        npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    )
    shape, fortran, kind = read_header(stream)
    if kind.hasobject:
        raise ValueError("The .npy file holds pickled objects, which are never loaded.")
    if len(shape) not in ((1,) if kind.names else (1, 2)) or min(shape) < 0:
        raise ValueError(f"The array has shape {shape}, but a table needs rows and columns.")
    check_shape(shape[0], len(kind.names) if kind.names else math.prod(shape[1:]))
    if math.prod(shape) * kind.itemsize > len(data) - stream.tell():
        raise ValueError("The .npy file is cut short.")
    array = np.frombuffer(data, kind, math.prod(shape), stream.tell())
    array = array.reshape((shape[0], math.prod(shape[1:])), order="F" if fortran else "C")
    columns = []
    for values in [array[name][:, 0] for name in kind.names] if kind.names else array.T:
        if values.ndim > 1 or values.dtype.kind not in "iufbUSM":
            raise ValueError(f"The array holds {values.dtype.name} values, not real numbers.")
        if values.dtype.kind in "iu" or values.dtype.char in "fd":
            cells = arrow.from_numpy(values)
        else:
            cells = arrow.strings(values.astype(str).tolist())
        columns.append(pa.chunked_array([cells]))
    return build_table(columns, list(kind.names) if kind.names else None)
