"""Takes out of a table what is not data: empty rows, comments, footnotes and totals."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustering.arrays import Ints
from clustering.data.reading import arrow
from clustering.data.reading.layout import Layout, Row, filled, is_remark, left_out
from clustering.data.reading.numbers import decimal_mark, is_number, is_word, number, parse
from clustering.data.reading.table import Table, build_table

_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|suma|gesamt\w*|mean|average|avg|mittelwert)\b",
    re.IGNORECASE,
)
_PROSE = re.compile(r":\s|(\S+\s+){3}\S|^[*©(]")
_TAIL = 30  # rows searched for footnotes


def tidy_table(
    columns: list[pa.ChunkedArray],
    layout: Layout,
    delimiter: str = "",
    labels: frozenset[int] = frozenset(),
) -> Table:
    """The table in the columns of text that start at the layout's first row of data."""
    header, notes = layout.header, list(layout.notes)
    odd = arrow.where(
        pc.less(columns[0], arrow.scalar("&"))
    )  # empty, or starts with a blank, # or %
    blank = _blank_rows(columns, odd)
    asides = _asides(columns, layout, odd)
    if len(asides):
        notes.append(left_out(_rows(columns, asides), "of comments or repeated names"))
    keep = np.ones(len(columns[0]), dtype=bool)
    keep[blank] = keep[asides] = False
    if not keep.all():
        mask = arrow.from_numpy(keep)
        columns = [column.filter(mask) for column in columns]
    last = np.flatnonzero(keep)[-_TAIL:] if len(blank) else np.zeros(0, dtype=np.intp)
    if footer := _footer(columns, layout.numeric, np.isin(last - 1, blank).tolist()):
        notes.append(left_out(footer, "below the data"))
        columns = [column[: len(column) - len(footer)] for column in columns]

    names = [*(header or []), *[""] * len(columns)][: len(columns)]
    used = [j for j, column in enumerate(columns) if names[j].strip() or _has_content(column)]
    edges = slice(used[0], used[-1] + 1) if used else slice(0)
    return build_table(columns[edges], header and names[edges], notes, delimiter, labels)


def _rows(columns: list[pa.ChunkedArray], ids: Ints) -> list[Row]:
    cells = (arrow.take(column, ids).to_pylist() for column in columns)
    return [list(row) for row in zip(*cells, strict=True)]


def _is_blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.equal(pc.utf8_trim_whitespace(cells), arrow.scalar(""))


def _has_content(column: pa.ChunkedArray) -> bool:
    return len(column) > 0 and bool(
        column[0].as_py().strip() or not pc.all(_is_blank(column)).as_py()
    )


def _blank_rows(columns: list[pa.ChunkedArray], ids: Ints) -> Ints:
    for column in columns:
        if len(ids):
            ids = ids[arrow.where(_is_blank(arrow.take(column, ids)))]
    return ids


def _asides(columns: list[pa.ChunkedArray], layout: Layout, odd: Ints) -> Ints:
    """The comments between rows, and the copies of the header that joining files leaves."""
    first, header = columns[0], filled(layout.header or [])
    ids = odd[arrow.where(pc.match_substring_regex(arrow.take(first, odd), r"^\s*[#%]"))]
    if layout.header and is_word(layout.header[0]):
        ids = np.union1d(ids, arrow.where(pc.equal(first, arrow.scalar(layout.header[0]))))
    aside = [
        is_remark(row, layout.numeric) or filled(row) == header
        for start in range(0, len(ids), 10_000)
        for row in _rows(columns, ids[start : start + 10_000])
    ]
    return ids[np.array(aside, dtype=bool)]


def _footer(columns: list[pa.ChunkedArray], numeric: list[int], apart: list[bool]) -> list[Row]:
    """The last rows, if they are notes or totals. `apart` marks those under an empty row."""
    count = len(columns[0])
    tail = _rows(columns, np.arange(max(1, count - _TAIL), count))
    if not numeric:
        return []
    end, noted = len(tail), False
    for i in reversed(range(len(tail))):
        row, back = tail[i], len(tail) - i
        cells, values = filled(row), [row[j] for j in numeric]
        if _TOTAL.match(cells[0]) and _sums_up(columns, numeric, row, count - back):
            end, noted = i, False
        elif any(map(is_number, values)) or len(cells) > max(1, len(row) // 2):
            break
        else:
            noted = noted or any(map(is_word, values))
            if noted or any(map(_PROSE.search, cells)) or (back <= len(apart) and apart[-back]):
                end = i
    return tail[end:]


def _sums_up(columns: list[pa.ChunkedArray], numeric: list[int], row: Row, at: int) -> bool:
    """Whether a row that is labelled as a total is one, and not, say, a firm of that name."""
    given = [j for j in numeric if is_number(row[j])]
    for j in given:
        decimal = decimal_mark([row[j]]) or "."
        with np.errstate(all="ignore"):
            above = parse(columns[j][:at], decimal)
            above = above[np.isfinite(above)]
            totals = np.array([above.sum(), above[:-1].sum()])  # a sum and a mean may both follow
            totals = np.append(totals, totals / np.maximum([len(above), len(above) - 1], 1))
            if np.isclose(totals, number(row[j], decimal), rtol=5e-3).any():
                return True
    return not given
