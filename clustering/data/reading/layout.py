"""Finds where a table starts, among the titles, comments and units that people put above it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high

from clustering.data.reading.numbers import is_gap, is_number, is_word, number
from clustering.data.reading.refusals import second_table
from clustering.data.reading.titles import describes, signs_of_title

Row = list[str]

COMMENT = r"^\s*(?:#|%|//|```|\+[-=]{2})"
_UNIT = re.compile(
    r"|-+|[(\[].*[)\]]|[%°$€£].?|[kcmµn]?[mgls][23²³]?|\w{1,3}/\w{1,3}"
    r"|min|sec|h|ft|in|lbs?|years?|days?|usd|eur|pp[mb]|[hk]?pa|kwh?|count"
    r"|(kilo|centi|milli)?(met(er|re)|gram|lit(er|re)|second)s?|hours|minutes|percent|units?"
    r"|mmhg|bpm|rpm|px|[km]?hz|[mk][vwajn]|db|m?bar|psi|m?mol|utc|in \w{1,3}"
    r"|deg(rees?)?([_ ]?[cfnews]|[_ ]north|[_ ]east)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    header: Row | None
    start: int  # the position of the first row of data
    numeric: list[int]  # the columns that seem to hold numbers
    above: list[Row] = field(default_factory=list)  # titles, comments and units
    in_doubt: bool = False  # whether the header may be a title
    commented: bool = False  # whether the header is a comment


def is_comment(row: Row) -> bool:
    """Whether a row starts like a comment. A cell such as #N/A does not count."""
    return bool(row and re.match(COMMENT, row[0])) and not is_gap(row[0])


def filled(row: Row) -> Row:
    return [cell.strip() for cell in row if cell.strip()]


def uncommented(rows: list[Row]) -> list[Row]:
    """The rows that have content and are no comments, unless all but one start with a #."""
    rows = [row for row in rows if any(map(str.strip, row))]
    plain = [row for row in rows if not is_comment(row)]
    return plain if any(any(map(is_number, row)) for row in plain) else rows


def find_layout(rows: list[Row], delimiter: str = "") -> Layout:
    """The layout of a table, from its first rows."""
    spaced = delimiter == " "
    numeric = _numeric_columns(uncommented(rows))
    if not numeric:
        start = max(range(len(rows)), key=lambda i: len(filled(rows[i])), default=0)
        return Layout(rows[start] if rows else None, start + 1, [])

    def cells(row: Row) -> Row:
        return [row[j] for j in numeric if j < len(row)]

    counts = [0 if is_remark(row, numeric) else sum(map(is_number, cells(row))) for row in rows]
    usual = median_high([count for count in counts if count] or [0])
    width = usual_width(uncommented(rows))
    fits = [not spaced or len(row) == width for row in rows]
    clear = (i for i, row in enumerate(rows) if 2 * counts[i] > usual and not _names(row, numeric))
    first = next((i for i in clear if fits[i] or is_number(rows[i][0])), 0)

    headers, signs = {}, {}
    for i, row in enumerate(rows[:first]):
        words = spaced or (delimiter == "\t" and len(row) == 1 and width > 1)
        names = _as_header(row[0].split() if words and not spaced else row, numeric, width, words)
        if names and words:
            signs[i] = signs_of_title(names, apart=is_comment(row) or not filled(rows[i + 1]))
        if names and signs.get(i, 0) < 2:
            headers[i] = names
    if not headers and _numbers_as_names(rows[first], rows[first + 1 :], numeric):
        headers, first = {first: rows[first]}, first + 1

    def merit(i: int) -> tuple[bool, bool, bool, int, int]:
        names, plain = headers[i], not is_remark(rows[i], numeric)
        before = next((k for k in reversed(range(i)) if filled(rows[k])), -1)
        units = all(_UNIT.fullmatch(cell.strip()) for cell in cells(names))
        gloss = before in headers and (units or describes(cells(names), filled(headers[before])))
        return plain, not gloss, not signs.get(i), len(set(filled(names))), i

    at = max(headers, key=merit, default=-1)
    start = first
    for i in range(first - 1, at, -1):  # rows with gaps may come before the first clear one
        if not filled(rows[i]) or is_remark(rows[i], numeric):
            continue
        words = any(map(is_word, cells(rows[i])))
        dashes = 0 < i == at + 1 and set(filled(rows[i])) == {"-"}
        if dashes or (words and not counts[i]) or (at < 0 and len(rows[i]) < width):
            break
        if at >= 0 or counts[i] or all(map(is_gap, cells(rows[i]))) == all(cells(rows[i])):
            start = i
    if at > 0 and _holds_a_table(rows[:at]):
        raise second_table(headers[at])
    above = [row for i, row in enumerate(rows[:start]) if i != at and filled(row)]
    commented = at >= 0 and is_comment(rows[at])
    return Layout(headers.get(at), start, numeric, above, bool(signs.get(at)), commented)


def _holds_a_table(rows: list[Row]) -> bool:
    """Whether lines that would be left out hold names, and under them rows of numbers."""
    rows = [filled(row) for row in rows if not is_comment(row)]
    return any(
        all(map(is_word, names))
        and all(len(row) == len(names) and sum(map(is_number, row)) > 1 for row in below)
        for names, *below in zip(rows, rows[1:], rows[2:], strict=False)
    )


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells among the rows that hold a number; the greater, in a tie."""
    widths = Counter(map(len, [row for row in rows if any(map(is_number, row))] or rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def is_remark(row: Row, numeric: list[int]) -> bool:
    """Whether a row is a comment, and not data whose first cell is a text such as #12."""
    if not is_comment(row):
        return False
    label = 0 not in numeric and not re.match(r"\s*[#%/]+\s", row[0])
    return not (label and any(is_number(row[j]) for j in numeric if j < len(row)))


def _numeric_columns(rows: list[Row]) -> list[int]:
    width = usual_width(rows)
    rows = [row for row in rows if len(row) == width and any(map(is_number, row))]
    columns = ([cell for cell in column if not is_gap(cell)] for column in zip(*rows, strict=True))
    return [
        j
        for j, cells in enumerate(columns)
        if cells and 2 * sum(map(is_number, cells)) >= len(cells)
    ]


def _names(row: Row, numeric: list[int]) -> bool:
    """Whether a row has words where the others have numbers, and no measurement of its own."""
    words = [j for j in numeric if j < len(row) and is_word(row[j])]
    numbers = [cell.strip() for cell in row if is_number(cell)]
    if not numbers:
        return any(re.search(r"\w", row[j]) for j in words)
    worded = any(not re.search(r"\d", row[j]) for j in words)
    if numbers == list(map(str, range(max(2, len(numbers))))):  # 0, 1, cluster
        return worded
    return worded and all(map(str.isdecimal, numbers)) and 2 * len(words) >= max(len(numeric), 3)


def _as_header(row: Row, numeric: list[int], width: int, spaced: bool) -> Row | None:
    """The names in a row, if it could be the header."""
    if is_comment(row) and (spaced or re.match(r"\s*(#|%|//)\s*\w", row[0]) or len(row) < width):
        if 0 in numeric or spaced or re.match(r"\s*#\s", row[0]):
            first = row[0].lstrip("#%/ ")
            row = row[1:] if spaced and not first else [first, *row[1:]]
        if len(row) != width or any(":" in cell for cell in row) or not all(row):
            return None
    if spaced and len(row) not in (width, width - 1):
        return None
    if len(filled(row)) < min(2, len(numeric)) and not (len(row) == 2 and not row[0]):
        return None
    return row if _names(row, numeric) or _names(["", *row], numeric) else None


def _numbers_as_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a first row of numbers is a header: 0, 1, 2 as pandas writes it, or years."""
    at = [j for j in numeric if j < len(row) and is_number(row[j])]
    under = [other[j] for other in below for j in at if j < len(other) and is_number(other[j])]
    if len(at) < 2 or not under or not all(row[j].strip().isdecimal() for j in at):
        return False
    values = [number(row[j]) for j in at]
    steps = {b - a for a, b in pairwise(values)}
    if min(steps) <= 0:
        return False
    if values[0] >= 1900 and values[-1] <= 2100:
        return 2 * sum(1800 <= number(cell) <= 2200 for cell in under) < len(under) and (
            steps == {1} or len(at) < len(row)
        )
    if len(steps) > 1 or (len(at) < 3 and values != [0, 1]):
        return False
    fractions = sum(not cell.strip(" -").isdecimal() for cell in under)
    indexed = values[0] == 0 and not row[0] and all(other and other[0] for other in below)
    return indexed or (len(below) >= 5 and fractions > 0.9 * len(under))
