"""Delimited and whitespace-aligned text, and ARFF."""

import re
from dataclasses import replace
from itertools import dropwhile, islice, pairwise

from clustering.data.reading.layout import (
    Layout,
    Row,
    filled,
    find_layout,
    is_comment,
    uncommented,
    usual_width,
)
from clustering.data.reading.numbers import is_gap, is_number, is_word
from clustering.data.reading.refusals import MARGIN, NO_ROWS, check_shape, counted, quoted
from clustering.data.reading.splitting import BLOCK, Dialect, count_lines, split
from clustering.data.reading.table import Table
from clustering.data.reading.tidying import tidy_table
from clustering.data.reading.titles import is_title_with_comma, names_a_data_set

_WEIGHTS = {"\t": 2, ";": 2, "|": 2, ",": 1, " ": 0.8}  # the first three rarely occur by chance
_UNSPLIT = re.compile(r"[-+\d.eE]*[,;|\s][-+\d.,;|\seE]*")
_GUTTER = r"[ \t]{2,}|\t"
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)


def read_text(text: bytes, line_count: int) -> Table:
    """The table in UTF-8 text."""
    lines = _first_lines(text)
    head = _head(lines)
    if any(line.lstrip().lower().startswith("@relation") for line in head):
        return _read_arff(text, lines, line_count)
    if _is_wrapped(head):
        text = re.sub(rb'(?m)^"|"(?=\r?$)', b"", text).replace(b'""', b'"')
        head = _head(lines := _first_lines(text))
    delimiter = ";" if _is_one_column(head) else _delimiter(head)
    if delimiter in " \t" and _has_gutters(head, delimiter):
        text = b"\n".join(map(bytes.strip, text.splitlines()))
        text = re.sub(_GUTTER.encode(), b"\t", text)
        lines, delimiter = _first_lines(text), "\t"
        head = _head(lines)

    dialect = Dialect(delimiter)
    records = list(dialect.records(head))
    top = [filled(row) for _, row in records]
    lead = [records.pop(0)[1]] if _is_dated_title(head, top) or _gives_the_size(text, top) else []
    rows = [row for _, row in records]
    check_shape(columns=max((len(row) for row in rows if not is_comment(row)), default=0))
    layout = find_layout(rows, delimiter)
    body = uncommented(rows[layout.start :])
    if not body:
        raise ValueError(NO_ROWS)
    layout = _align_header(replace(layout, above=lead + layout.above), body, delimiter)
    width = max(usual_width(body), len(layout.header or []))
    check_shape(line_count - MARGIN, width)
    columns = split(text, lines[: records[layout.start][0]], dialect, width, layout.numeric)
    return tidy_table(columns, layout, delimiter)


def _is_dated_title(head: list[str], rows: list[Row]) -> bool:
    """Whether the first line is a title with a comma, and a blank after it that the rows lack."""
    if not rows or not is_title_with_comma(rows[0]) or ", " not in head[0]:
        return False
    return 2 * sum(", " in line for line in head[1:]) < sum(map(bool, rows[1:]))


def _gives_the_size(text: bytes, rows: list[Row]) -> bool:
    """Whether the first line counts the rows and columns below it."""
    first, *rest = rows or [[]]
    if len(first) not in (2, 3) or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in first):
        return False
    below, sizes = list(filter(None, rest)), [int(cell) for cell in first[:2]]
    if not below or len(below[0]) not in sizes:
        return False
    count = sum(sizes) - len(below[0])
    whole = sum(all(cell.lstrip("-").isdecimal() for cell in row) for row in below)
    if 2 * whole >= len(below) and count < 10:  # as in 3,2 above three points
        return False
    lines = count_lines(text.rstrip())
    return count == lines - rest[:lines].count([])


def _first_lines(text: bytes) -> list[bytes]:
    lines = text[:BLOCK].splitlines(keepends=True)[: -1 if len(text) > BLOCK else None]
    if not lines:
        check_shape(columns=max(text.count(mark.encode(), 0, BLOCK) for mark in _WEIGHTS))
        raise ValueError("The first line is over 1 MB long, so this is not a table.")
    return lines


def _head(lines: list[bytes]) -> list[str]:
    """Enough lines to show the layout: any preamble, and then some rows with digits."""
    head, rows, size = [], 0, 0
    for line in islice(lines, 10 * MARGIN):
        head.append(line.decode())
        if not is_comment(head[-1:]) and re.search(rb"\d", line):
            rows, size = rows + 1, size + len(line)
        if rows >= 80 or (rows >= 8 and size > 8_000):
            break
    return head


def _delimiter(head: list[str]) -> str:
    """The mark that best cuts the lines into equally many cells, and those into numbers."""

    def score(mark: str) -> float:
        try:
            rows = uncommented([row[:20] for _, row in Dialect(mark).records(head)])
        except ValueError:
            return 0
        width = usual_width(rows)
        if width < 2:
            return 0
        even = [row for row in rows if len(row) == width]
        cells = [cell.strip() for row in even for cell in row]
        points = sum(1 if is_number(c) else -0.5 if _UNSPLIT.fullmatch(c) else 0 for c in cells)
        return _WEIGHTS[mark] * (max(points, 0) + len(even) / 10) * (1 + (len(rows[0]) == width))

    sample = "".join(head).replace("\t", "\t ")
    marks = [mark for mark in _WEIGHTS if mark in sample]
    if marks in ([","], [";"]):
        return marks[0]
    scores = {mark: score(mark) for mark in marks}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _is_one_column(head: list[str]) -> bool:
    """Whether one name stands right above lines that are one number each, such as 1,5."""
    lines = [line.strip() for line in head if not is_comment([line])]
    lines = [line for line in lines if not (line and is_gap(line))]
    first = next((i for i, line in enumerate(lines) if is_number(line)), 0)
    *titles, name = lines[:first] or [""]
    if not re.fullmatch(r'"[^"]+"|[^,\t]+', name) or names_a_data_set(name):
        return False
    if any(re.search(r",\S", line) for line in titles):  # the header is further up
        return False
    split = [line for line in lines[first:] if "," in line]
    strays = [line for line in split if not is_number(line) or " " in line]
    return bool(split) and not any(map(_UNSPLIT.fullmatch, strays)) and 2 * len(strays) < len(split)


def _is_wrapped(head: list[str]) -> bool:
    """Whether each line is one quoted cell, as a spreadsheet saves a CSV that it did not split."""
    lines = filled(head)
    wrapped = all(re.fullmatch(r'"(?=.*[,;\t])([^"]|"")*"', line) for line in lines)
    return wrapped and not all(is_number(line[1:-1]) for line in lines[1:])


def _has_gutters(head: list[str], delimiter: str) -> bool:
    """Whether only the wider gaps make even columns, as when aligned names hold blanks."""
    lines = [line for line in head if line.strip() and not is_comment([line])]
    lines = list(dropwhile(lambda line: not re.search(_GUTTER, line.strip()), lines))
    wide = {len(re.split(_GUTTER, line.strip())) for line in lines}
    narrow = {len(line.split() if delimiter == " " else line.split("\t")) for line in lines}
    return len(wide) == 1 < len(narrow)


def _align_header(layout: Layout, body: list[Row], delimiter: str) -> Layout:
    """R and pandas print no name above the row names; any other short header is a fault."""
    if layout.header is None:
        return layout
    named = len(layout.header)
    longer = [row for row in body if filled(row[named:])]
    if 2 * len(longer) <= len(body):
        return layout
    if usual_width(longer) == named + 1 and _are_row_names([row[0].strip() for row in longer]):
        return replace(layout, header=["", *layout.header])
    if delimiter == " ":
        return replace(layout, header=None, above=[*layout.above, layout.header])
    raise ValueError(
        f"The header names {counted(named, 'column')}, but the rows have {usual_width(longer)}"
        f" cells, as in {quoted(delimiter.join(longer[-1]))}. Name every column, and put quotes"
        " around cells that hold the delimiter."
    )


def _are_row_names(cells: Row) -> bool:
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return all(map(is_word, cells)) and len(set(cells)) == len(cells)
    steps = [b - a for a, b in pairwise(map(int, cells))]
    return set(steps) <= {1} or (len(steps) >= 5 and min(steps) > 0)


def _read_arff(text: bytes, lines: list[bytes], line_count: int) -> Table:
    skip = next((i for i, line in enumerate(lines, 1) if re.match(rb"(?i)\s*@data", line)), 0)
    attributes = [match for line in lines[:skip] if (match := _ATTRIBUTE.match(line.decode()))]
    if not attributes:
        raise ValueError("The ARFF file lacks its @attribute lines or its @data line.")
    header = [match[1] or match[2] or match[3] or "" for match in attributes]
    numeric = [j for j, a in enumerate(attributes) if re.match("(?i)real|numeric|integer", a[4])]
    check_shape(line_count - skip - MARGIN, len(header))
    rows = [line for line in _head(lines[skip:]) if not is_comment([line])]
    if any(line.lstrip().startswith("{") for line in rows):
        raise ValueError("Sparse ARFF cannot be read. Save the data as dense ARFF or as CSV.")
    quote = '"' if any(re.search(r'(^|,)\s*"', line) for line in rows) else "'"
    delimiter = "," if any("," in line for line in rows) else " "
    columns = split(text, lines[:skip], Dialect(delimiter, quote), len(header), numeric)
    labels = frozenset(range(len(header))).difference(numeric)
    return tidy_table(columns, Layout(header, skip, numeric), ",", labels)
