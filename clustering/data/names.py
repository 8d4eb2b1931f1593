"""What a file calls its own rows: an airport is better known by its name than by a number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustering.data.reading import Table, arrow
from clustering.data.reading.table import as_text, words_of

_PROBED = 1_000
_DISTINCT = 0.8  # of the cells; real names repeat now and then, as "Municipal Airport" does
_LONGEST = 60  # characters


def name_column(table: Table) -> str | None:
    """Of the other columns that tell the rows apart: one that is called a name, or the first."""
    rows = np.unique(np.linspace(0, table.rows - 1, _PROBED).astype(np.intp))
    found = []
    for name in table.names:
        if name not in table.numeric:
            cells = set(as_text(arrow.take(table.columns[name], rows)).to_pylist()) - {""}
            if len(cells) >= _DISTINCT * len(rows) and np.median([*map(len, cells)]) <= _LONGEST:
                found.append(name)
    called = [name for name in found if {"name", "title"} & set(words_of(name).split())]
    return next(iter(called + found), None)


def row_names(table: Table) -> bytes:
    """A line of UTF-8 for each row, or nothing if the table names none."""
    if (column := name_column(table)) is None:
        return b""
    cells = pc.utf8_slice_codeunits(as_text(table.columns[column]), 0, _LONGEST)
    cells = pc.replace_substring_regex(cells, r"[\p{C}\p{Zl}\p{Zp}]", " ").combine_chunks()
    ends = arrow.from_numpy(np.array([0, len(cells)], np.int32))
    joined = pc.binary_join(pa.ListArray.from_arrays(ends, cells), arrow.scalar("\n"))
    return joined[0].as_buffer().to_pybytes()
