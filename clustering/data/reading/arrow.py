"""Moves between Arrow and NumPy. Arrow's own (`array`, `scalar`, `to_numpy`) import pandas."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, zip_longest
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clustering.core import Ints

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


def parts_of(cells: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Where each cell of a text array starts (and the last one ends), and the bytes of all."""
    _, offsets, data = cells.buffers()
    edges = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    codes = np.frombuffer(data, np.uint8)[edges[0] : edges[-1]]
    return (edges - edges[0] if edges[0] else edges), codes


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


def rows(columns: Sequence[pa.ChunkedArray], ids: Ints) -> list[list[str]]:
    """The rows at ascending positions."""
    return list(map(list, zip(*(take(column, ids).to_pylist() for column in columns), strict=True)))


def starting_with(column: pa.ChunkedArray, starts: bytes) -> Ints:
    """The positions of the cells whose first byte is one of these. An empty cell's is 0."""
    wanted, flags = np.zeros(256, dtype=bool), [np.zeros(0, dtype=bool)]
    wanted[list(starts)] = True
    for edges, codes in map(parts_of, filter(len, column.chunks)):
        first = codes.take(edges[:-1], mode="clip") if len(codes) else 0
        flags.append(wanted.take(first * (edges[1:] > edges[:-1])))
    return np.flatnonzero(np.concatenate(flags))


def matching(column: pa.ChunkedArray, ids: Ints, pattern: str, *, invert: bool = False) -> Ints:
    """Those of the ascending positions whose cells hold the pattern, or lack it."""
    if not len(ids):
        return ids
    found = pc.match_substring_regex(take(column, ids), pattern)
    return ids[where(pc.invert(found) if invert else found)]


def transposed(rows: Iterable[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Columns from rows, padded or cut to the width, with few rows in memory at a time."""
    chunks = [[strings([])] for _ in range(width)]
    rows = iter(rows)
    while batch := list(islice(rows, 1 + 200_000 // width)):
        cells = zip_longest(range(width), *batch, fillvalue="")
        for column, (_, *values) in zip(chunks, cells, strict=False):
            column.append(strings(values))  # type: ignore[arg-type]
    return [pa.chunked_array(column) for column in chunks]


def in_parallel[T, R](work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map over threads: Arrow and NumPy release the interpreter's lock."""
    if len(items) < 3:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as pool:
        return list(pool.map(work, items))
