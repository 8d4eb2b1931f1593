"""Moves between Arrow and NumPy. Arrow's own (`array`, `scalar`, `to_numpy`) import pandas."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, zip_longest
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from clustering.arrays import Ints

T = TypeVar("T")
R = TypeVar("R")


def strings(values: Iterable[str]) -> pa.Array:
    encoded = [value.encode(errors="replace") for value in values]
    return from_parts(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def scalar(text: str) -> pa.Scalar:
    return strings([text])[0]


def from_numpy(values: NDArray[Any]) -> pa.Array:
    """An Arrow array of a vector of numbers or truth values."""
    if values.dtype == bool:
        return from_numpy(values.view(np.uint8)).cast(pa.bool_())
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    buffers = [None, pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(values: pa.Array) -> NDArray[Any]:
    """A view of an array of numbers without nulls."""
    return np.from_dlpack(values)


def where(mask: pa.ChunkedArray) -> Ints:
    """The positions at which a mask without nulls is true."""
    flags = [to_numpy(chunk.cast(pa.uint8())) for chunk in mask.chunks if len(chunk)]
    return np.flatnonzero(np.concatenate(flags).view(bool) if flags else [])


def parts_of(cells: pa.Array) -> tuple[NDArray[np.int32], bytes]:
    """Where each cell of a text array starts (and the last one ends), and the bytes of all."""
    _, offsets, data = cells.buffers()
    edges = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return edges - edges[0], data[int(edges[0]) : int(edges[-1])].to_pybytes()


def from_parts(edges: NDArray[np.int32], data: bytes) -> pa.Array:
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(edges) - 1, buffers)


def take(column: pa.ChunkedArray, ids: Ints) -> pa.ChunkedArray:
    """The cells at ascending positions, without joining the chunks as Arrow's `take` does."""
    chunks = column.chunks
    starts = np.cumsum([0, *map(len, chunks)])
    parts = np.split(ids, np.searchsorted(ids, starts[1:-1]))
    pieces = zip(chunks, parts, starts, strict=False)
    taken = [chunk.take(from_numpy(part - start)) for chunk, part, start in pieces if len(part)]
    return pa.chunked_array(taken or [pa.nulls(0, column.type)])


def transposed(rows: Iterable[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Columns from rows, padded or cut to the width, with few rows in memory at a time."""
    chunks = [[strings([])] for _ in range(width)]
    rows = iter(rows)
    while batch := list(islice(rows, 1 + 200_000 // width)):
        cells = zip_longest(range(width), *batch, fillvalue="")
        for column, (_, *values) in zip(chunks, cells, strict=False):
            column.append(strings(values))  # type: ignore[arg-type]
    return [pa.chunked_array(column) for column in chunks]


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map over threads: Arrow and NumPy release the interpreter's lock."""
    if len(items) < 3:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as pool:
        return list(pool.map(work, items))
