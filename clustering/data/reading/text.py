"""Delimited and whitespace-aligned text, and ARFF."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from clustering.data.reading import arrow
from clustering.data.reading.layout import (
    Layout,
    Row,
    filled,
    find_layout,
    is_comment,
    is_remark,
    uncommented,
    usual_width,
)
from clustering.data.reading.numbers import is_number, is_word
from clustering.data.reading.refusals import MARGIN, check_shape, counted, quoted
from clustering.data.reading.table import Table
from clustering.data.reading.tidying import tidy_table

BLOCK = 2**20
_WEIGHTS = {"\t": 2, ";": 2, "|": 2, ",": 1, " ": 0.8}  # the first three rarely occur by chance
_UNSPLIT = re.compile(r"[-+\d.]*[,;|\s][-+\d.,;|\seE]*")
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)


def count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    end = 10 if b"\n" in data[:BLOCK] else 13
    blocks = range(0, len(codes), BLOCK)
    return sum(int(np.count_nonzero(codes[at : at + BLOCK] == end)) for at in blocks)


def read_text(text: bytes, line_count: int) -> Table:
    """The table in UTF-8 text."""
    lines = text[:BLOCK].splitlines(keepends=True)[: -1 if len(text) > BLOCK else None]
    if not lines:
        check_shape(columns=max(text.count(mark.encode(), 0, BLOCK) for mark in _WEIGHTS))
        raise ValueError("The first line is over 1 MB long, so this is not a table.")
    head = _head(lines)
    if any(line.lstrip().lower().startswith("@relation") for line in head):
        return _read_arff(text, lines, line_count)

    delimiter = max(_WEIGHTS, key=lambda mark: _WEIGHTS[mark] * _score(head, mark))
    records = _records(head, delimiter)
    rows = [row for _, row in records]
    if not any(map(filled, rows)):
        raise ValueError("The file has no rows of data.")
    check_shape(columns=usual_width(uncommented(rows)))
    layout = find_layout(rows, spaced=delimiter == " ")
    body = uncommented(rows[layout.start :])
    if not body:
        raise ValueError("The file has no rows of data.")
    layout = _align_header(layout, body, delimiter)
    width = max(usual_width(body), len(layout.header or []))
    check_shape(line_count - MARGIN, width)
    skip = records[layout.start][0]
    columns = _split(text, lines[:skip], delimiter, '"', width, layout.numeric)
    return tidy_table(columns, layout, delimiter)


def _head(lines: list[bytes]) -> list[str]:
    """Enough lines to show the layout: any preamble, and then some rows that are mostly digits."""
    head, rows, size = [], 0, 0
    for line in islice(lines, MARGIN):
        head.append(line.decode())
        if not is_comment(head[-1:]) and re.search(rb"\d", line):
            rows, size = rows + 1, size + len(line)
        if rows >= 50 or (rows >= 8 and size > 5_000):
            break
    return head


def _reader(lines: Iterator[str], delimiter: str, quote: str = '"') -> Iterator[tuple[int, Row]]:
    """Each row, after the number of lines that come before it."""
    spaced = delimiter == " "
    if spaced:
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    escape = "\\" if quote == "'" else None
    reader = csv.reader(
        lines, delimiter=delimiter, quotechar=quote, escapechar=escape, skipinitialspace=True
    )
    before = 0
    try:
        for row in reader:
            yield before, row
            before = reader.line_num
    except csv.Error:
        raise ValueError(
            f"Line {before + 1:,} has a quote that is never closed, or a cell of over 128 kB."
        ) from None


def _records(head: list[str], delimiter: str) -> list[tuple[int, Row]]:
    # A stray quote in a comment must not swallow the lines below it.
    safe = (x.replace('"', "") if is_comment([x]) and x.count('"') % 2 else x for x in head)
    return list(_reader(safe, delimiter))


def _score(head: list[str], delimiter: str) -> float:
    """How well a delimiter cuts the lines into equally many cells, and those into numbers."""
    if delimiter != " " and not any(delimiter in line for line in head):
        return 0
    try:
        rows = uncommented([row[:50] for _, row in _records(head, delimiter)])
    except ValueError:
        return 0
    width = usual_width(rows)
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in even for cell in row]
    points = sum(1 if is_number(c) else -0.5 if _UNSPLIT.fullmatch(c) else 0 for c in cells)
    if width < 2:  # one column, in which a blank is part of the cell
        return 0.01 if delimiter == "," else 0
    return (max(points, 0) + len(even) / 10) * (2 if len(rows[0]) == width else 1)


def _align_header(layout: Layout, body: list[Row], delimiter: str) -> Layout:
    """R and pandas print no name above the row names; any other short header is a fault."""
    if layout.header is None:
        return layout
    named = len(layout.header)
    longer = [row for row in body if filled(row[named:])]
    if 2 * len(longer) <= len(body):
        return layout
    firsts = [row[0].strip() for row in longer]
    labels = all(map(is_word, firsts)) or all(map(str.isdecimal, firsts))
    if usual_width(longer) == named + 1 and labels and len(set(firsts)) == len(firsts):
        return replace(layout, header=["", *layout.header])
    if delimiter == " ":
        return replace(layout, header=None, notes=["Left out the text above the data."])
    raise ValueError(
        f"The header names {counted(named, 'column')}, but the rows have {usual_width(longer)}"
        f" cells, as in {quoted(delimiter.join(longer[0]))}. Name every column, and put quotes"
        " around cells that hold the delimiter."
    )


def _read_arff(text: bytes, lines: list[bytes], line_count: int) -> Table:
    header: Row = []
    numeric = []
    for skip, line in enumerate(map(bytes.decode, lines), 1):  # noqa: B007
        if attribute := _ATTRIBUTE.match(line):
            if attribute[4].lower().startswith(("real", "numeric", "integer")):
                numeric.append(len(header))
            header.append(attribute[1] or attribute[2] or attribute[3] or "")
        elif header and line.strip().lower().startswith("@data"):
            break
    else:
        raise ValueError("The ARFF file lacks its @attribute lines or its @data line.")
    check_shape(line_count - skip - MARGIN, len(header))
    rows = [line for line in _head(lines[skip:]) if not is_comment([line])]
    if any(line.lstrip().startswith("{") for line in rows):
        raise ValueError("Sparse ARFF cannot be read. Save the data as dense ARFF or as CSV.")
    delimiter = max(",\t ", key=lambda mark: _WEIGHTS[mark] * _score(rows, mark))
    quote = '"' if any(re.search(r'(^|,)\s*"', line) for line in rows) else "'"
    columns = _split(text, lines[:skip], delimiter, quote, len(header), numeric)
    labels = frozenset(range(len(header))).difference(numeric)
    return tidy_table(columns, Layout(header, skip, numeric, []), ",", labels)


def _split(
    text: bytes, above: list[bytes], delimiter: str, quote: str, width: int, numeric: list[int]
) -> list[pa.ChunkedArray]:
    """The columns below the given lines: by Arrow if all rows are alike, else row by row."""
    start = sum(map(len, above))
    quotes = text.find(quote.encode(), start) >= 0
    padded = quotes and re.search(
        rf"\{delimiter} +{quote}|\\'".encode(), text[start : start + BLOCK]
    )
    if not padded:
        with suppress(pa.ArrowInvalid):
            body = pa.py_buffer(text)[start:]
            if delimiter == " " and not quotes:
                body = _squeezed(text, start)
            names = [str(j) for j in range(width)]
            columns: list[pa.ChunkedArray] = arrow_csv.read_csv(
                body,
                arrow_csv.ReadOptions(column_names=names, block_size=BLOCK),
                arrow_csv.ParseOptions(
                    delimiter=delimiter, quote_char=quote, newlines_in_values=quotes
                ),
                arrow_csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.string())
                ),
            ).columns
            if not (
                quotes
                and columns[-1][-1].as_py().count("\n")
                and text.count(quote.encode(), start) % 2
            ):
                return columns
    stream = io.BytesIO(text)
    stream.seek(start)
    records = _reader(io.TextIOWrapper(stream, "utf-8", newline=""), delimiter, quote)
    fitted = (_fit(row, len(above) + at + 1, delimiter, width, numeric) for at, row in records)
    return arrow.transposed(fitted, width)


def _fit(row: Row, line: int, delimiter: str, width: int, numeric: list[int]) -> Row:
    """A row with no more cells than the table has, if its numbers can be placed beyond doubt."""
    if len(row) == width:
        return row
    if row and "\n" in row[-1].rstrip("\r\n"):
        raise ValueError(f"Line {line:,} has a quote that is never closed.")
    count = sum(map(is_number, row))
    short = delimiter != " " and not filled(row[width:])
    if is_remark(row, numeric) or (not short and count < min(2, len(numeric))):
        return [delimiter.join(row)]
    if short:
        return row
    placed = all(j < len(row) and not is_word(row[j]) for j in numeric)
    if delimiter == " " and placed and width - 1 not in numeric:  # a last label, absent or in words
        return [*row[: width - 1], " ".join(row[width - 1 :])]
    raise ValueError(
        f"Line {line:,} has {counted(len(row), 'cell')}, but the table has"
        f" {counted(width, 'column')}: {quoted(delimiter.join(row))}. Write NA for a missing"
        " value, and put quotes around cells that hold the delimiter."
    )


def _squeezed(text: bytes, start: int) -> pa.Buffer:
    """The text with one blank between cells, and none at either end of a line."""
    cuts = [start]
    while cuts[-1] < len(text):
        cuts.append(text.find(b"\n", cuts[-1] + BLOCK // 4) + 1 or len(text))

    def squeeze(i: int) -> bytes:
        codes = np.frombuffer(text[cuts[i] : cuts[i + 1]].replace(b"\t", b" "), np.uint8)
        keep = codes != 32
        keep[:-1] |= codes[1:] > 32  # of a run of blanks, the one before a cell
        codes = codes.compress(keep)
        keep = codes != 32
        keep[1:] |= codes[:-1] > 32
        return (codes if keep.all() else codes[keep]).tobytes()

    return pa.py_buffer(b"".join(arrow.in_parallel(squeeze, range(len(cuts) - 1))))
