"""Takes out of a table what is not data: empty rows, comments, footnotes and totals."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustering.core import Ints
from clustering.data.reading import arrow
from clustering.data.reading.layout import COMMENT, Layout, Row, filled, is_comment, is_remark
from clustering.data.reading.numbers import GAPS, is_number, is_word
from clustering.data.reading.refusals import counted, quoted, second_table
from clustering.data.reading.table import Table, build_table
from clustering.data.reading.titles import is_symbol
from clustering.data.reading.totals import ENDS, summary_rows

Columns = list[pa.ChunkedArray]

_PROSE = re.compile(r":\s|(\S+\s+){3}\S|^[*©(]")
_GAP = rf"(?i)^\s*({'|'.join(map(re.escape, GAPS))})\s*$"
_NO_NUMERAL = bytes(range(1, 256)).translate(None, b"+-.0123456789")
_BLANK = r"^[\s\pZ]*$"
_NAME = r"^[\s\x{feff}\"'(\[_%°]*\pL"


def tidy_table(
    columns: Columns, layout: Layout, delimiter: str = "", labels: frozenset[int] = frozenset()
) -> Table:
    """The table in the columns of text that start at the layout's first row of data."""
    header, above = layout.header, layout.above
    notes = [_left_out(above[0], len(above), "above the data")] if above else []
    if header and layout.in_doubt:
        notes.append(f"{quoted(' '.join(header))} may be a title, so it does not turn scaling on.")

    def drop(ids: Ints, place: str = "") -> None:
        if len(ids):
            if place:
                notes.append(_left_out(arrow.rows(columns, ids[:1])[0], len(ids), place))
            keep = np.ones(len(columns[0]), dtype=bool)
            keep[ids] = False
            columns[:] = [column.filter(arrow.from_numpy(keep)) for column in columns]

    drop(_asides(columns, layout), "of comments or repeated names")
    blank = arrow.starting_with(columns[0], b"\0\t \xc2\xe2\xe3")  # as blanks start in UTF-8
    for column in columns:
        blank = arrow.matching(column, blank, _BLANK)
    apart = set((blank[-1000:] - np.arange(len(blank))[-1000:]).tolist())
    drop(blank)
    if layout.numeric:
        drop(_footnotes(columns, layout.numeric, apart), "below the data")
        drop(summary_rows(columns, layout.numeric), "of totals")

    names = [*(header or []), *[""] * len(columns)][: len(columns)]
    used = [j for j, column in enumerate(columns) if names[j].strip() or _has_content(column)]
    edges = slice(used[0], used[-1] + 1) if used else slice(0)
    table = build_table(columns[edges], header and names[edges], notes, delimiter, labels)
    return replace(table, header_in_doubt=layout.in_doubt)


def _left_out(first: Row, count: int, place: str) -> str:
    line = quoted(" ".join(filled(first)))
    return f"Left out {counted(count, 'line')} {place}{', from' if count > 1 else ':'} {line}."


def _has_content(column: pa.ChunkedArray) -> bool:
    return len(column) > 0 and bool(
        column[0].as_py().strip() or not pc.all(pc.match_substring_regex(column, _BLANK)).as_py()
    )


def _folded(row: Row) -> tuple[str, ...]:
    return tuple(cell.strip('\ufeff"').casefold() for cell in filled(row))


def _asides(columns: Columns, layout: Layout) -> Ints:
    """The comments between rows, and the copies of the heading that joining files leaves.

    Any other header starts a second table, which is refused.
    """
    header, numeric = layout.header or [], layout.numeric
    named, above = _folded(header), set(map(_folded, layout.above))
    ids = arrow.starting_with(columns[0], b" \t#%/`+")
    ids = arrow.matching(columns[0], ids, COMMENT)
    worded, strays = _worded_rows(columns, numeric)
    years = bool(header) and is_word(header[0]) and any(map(is_number, header))
    if years:
        worded = np.append(worded, arrow.where(pc.equal(columns[0], arrow.scalar(header[0]))))
    ids = np.array(sorted({*ids.tolist(), *worded.tolist()}), dtype=np.intp)

    copies, echoes, comments, seen = set(), [], [], set()
    for part in np.split(ids, range(10_000, len(ids), 10_000)):
        for at, row in zip(part.tolist(), arrow.rows(columns, part), strict=True):
            if (cells := _folded(row)) == named:
                copies.add(at)
            elif is_remark(row, numeric):
                comments.append(at)
                names = re.findall(r"[^#%,;\s]+", " ".join(row))
                other = len(names) == len(header) and _folded(names) not in {named, *above}
                if layout.commented and other and all(map(is_symbol, names)):
                    raise second_table(names)
            elif cells in above:
                echoes.append(at)
            elif years and row[0] == header[0]:
                raise second_table(row)
            elif cells not in seen and strays.isdisjoint(row) and not is_comment(row):
                seen.add(cells)
                if _starts_a_table(columns, numeric, at, row):
                    raise second_table(row)
    reach = min(len(above), ENDS)  # a title or units count as a copy only beside the header
    echoes = [at for at in echoes if not copies.isdisjoint(range(at - reach, at + reach + 1))]
    return np.array(sorted([*copies, *echoes, *comments]), dtype=np.intp)


def _worded_rows(columns: Columns, numeric: list[int]) -> tuple[Ints, set[str]]:
    """The rows with words in place of all numbers, and the words that stand beside numbers."""
    found, strays = [np.zeros(0, dtype=np.intp)], set[str]()
    for j in numeric[:2]:
        ids = arrow.matching(columns[j], arrow.starting_with(columns[j], _NO_NUMERAL), _NAME)
        ids = rows = arrow.matching(columns[j], ids, _GAP, invert=True)
        for other in numeric:
            rows = arrow.matching(columns[other], rows, r"^[^\d]*$|[^\PLeE]")
        found.append(rows)
        beside = np.delete(ids, np.searchsorted(ids, rows))
        strays.update(pc.unique(arrow.take(columns[j], beside)).to_pylist())
    return np.concatenate(found), strays


def _starts_a_table(columns: Columns, numeric: list[int], at: int, row: Row) -> bool:
    """Whether a row is a header, and not data with remarks such as "lost" in place of numbers."""
    names = [row[j] for j in numeric if is_word(row[j])]
    if not all(re.search(r"[^\W\d]", cell) and not is_number(cell) for cell in filled(row)):
        return False
    if len(set(names)) < len(names) or len(filled(row)) < 2:
        return False
    above = arrow.rows(columns, np.arange(max(0, at - 5), at))
    below = arrow.rows(columns, np.arange(at + 1, min(at + 6, len(columns[0]))))
    if not any(is_number(cell) for other in below for cell in other):
        return False
    if any(a == b != "" for other in below for a, b in zip(row, other, strict=True)):
        return False  # a label that its neighbours share
    unnamed = [j for j in numeric if j and not row[j].strip()]
    if any(other[j].strip() for other in below for j in unnamed):
        return False
    return len(names) > 1 or any(sum(is_number(other[j]) for other in above) > 2 for j in unnamed)


def _footnotes(columns: Columns, numeric: list[int], apart: set[int]) -> Ints:
    """The last rows, if they are notes. `apart` holds the rows that follow an empty one."""
    end = count = len(columns[0])
    ids, noted = np.arange(max(1, count - ENDS), count), False
    for at, row in zip(ids[::-1].tolist(), arrow.rows(columns, ids)[::-1], strict=True):
        cells, values = filled(row), [row[j] for j in numeric]
        if any(map(is_number, values)) or len(cells) > max(1, len(row) // 2):
            break
        noted = noted or any(map(is_word, values))
        if noted or at in apart or any(map(_PROSE.search, cells)):
            end = at
    return np.arange(end, count)
