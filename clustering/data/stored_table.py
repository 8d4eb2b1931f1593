"""A table as it is stored: its cells as Parquet, and what the reader made of them as JSON.

The original file is not read again, so a later reader cannot change what a stored scene means.
"""

import zlib
from itertools import chain
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from clustering.data.reading import Table
from clustering.data.reading.binary import parquet_columns

_LISTS = ("names", "numeric", "layout_notes", "sheets")
_FIELDS = (*_LISTS, "header", "decimals", "delimiter", "sheet", "header_in_doubt")


def describe(table: Table) -> dict[str, Any]:
    """All but the cells."""
    return {name: getattr(table, name) for name in _FIELDS}


def cells(table: Table) -> bytes:
    """The cells, in columns named by their positions; then the CRC-32 of that."""
    columns, sink = list(table.columns.values()), pa.BufferOutputStream()
    whole = pa.Table.from_arrays(columns, names=[*map(str, range(len(columns)))])
    parquet.write_table(whole, sink, compression="zstd", use_dictionary=False, store_schema=False)
    content = sink.getvalue().to_pybytes()
    return content + zlib.crc32(content).to_bytes(4, "little")


def restored(stored: dict[str, Any], content: bytes) -> Table:
    """The table. Raises TypeError for a field of the wrong kind, and ValueError for damage."""
    about = {name: stored[name] for name in _FIELDS}
    names, header, marks = about["names"], about["header"], about["decimals"]
    lists = [*(about[name] for name in _LISTS), names if header is None else header]
    if not (isinstance(marks, dict) and all(isinstance(each, list) for each in lists)):
        raise TypeError
    for text in (about["delimiter"], about["sheet"] or "", *chain(*lists)):
        str.encode(text)  # raises unless it is sound text
    if zlib.crc32(content[:-4]).to_bytes(4, "little") != content[-4:]:
        raise ValueError("its table is damaged")
    try:
        columns = parquet_columns(content[:-4])[0]
        for column in columns:
            column.validate(full=True)
    except pa.ArrowException, OSError, UnicodeError:
        raise ValueError("its table is damaged") from None
    shaped = 0 < len(columns) == len(set(names)) == len(names) == len(lists[-1])
    numbers = set(about["numeric"]) <= set(marks) <= set(names) and set(marks.values()) <= {
        ".",
        ",",
    }
    if not (shaped and numbers):
        raise ValueError("its table is damaged")
    return Table(columns=dict(zip(names, columns, strict=True)), **about)
