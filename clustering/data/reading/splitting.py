"""Cuts text into columns of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from clustering.data.reading import arrow
from clustering.data.reading.layout import Row, filled, is_remark
from clustering.data.reading.numbers import is_number, is_word
from clustering.data.reading.refusals import counted, quoted

BLOCK = 2**20
_REMARK = re.compile(r"\s*[#%]+\s")


@dataclass(frozen=True)
class Dialect:
    delimiter: str  # " " stands for any run of blanks and tabs
    quote: str = '"'

    def records(
        self, lines: Iterable[str], *, above: int = 0, trim: bool = True, strict: bool = False
    ) -> Iterator[tuple[int, Row]]:
        """Each row, with the number of lines before it. `trim` drops blanks before a cell."""
        spaced, done = self.delimiter == " ", 0

        def prepared() -> Iterator[str]:
            for i, line in enumerate(lines):
                if i == done and line.count(self.quote) % 2 and _REMARK.match(line):
                    line = line.replace(self.quote, "")  # it would swallow the lines below
                yield re.sub("[\t\xa0]", " ", line).strip() + "\n" if spaced else line

        reader = csv.reader(
            prepared(),
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar="\\" if self.quote == "'" else None,
            skipinitialspace=trim or spaced,
            strict=strict,
        )
        try:
            for row in reader:
                yield above + done, row
                done = reader.line_num
        except csv.Error:
            raise ValueError(
                f"Line {above + done + 1:,} has a quote that is not closed, or a cell over 128 kB."
            ) from None


def count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    end = ord("\n" if b"\n" in data[:BLOCK] else "\r")
    blocks = range(0, len(codes), BLOCK)
    return sum(int(np.count_nonzero(codes[at : at + BLOCK] == end)) for at in blocks)


def split(
    text: bytes, above: list[bytes], dialect: Dialect, width: int, numeric: list[int]
) -> list[pa.ChunkedArray]:
    """The columns below the given lines: by Arrow if all rows are alike, else row by row."""
    start, delimiter = sum(map(len, above)), dialect.delimiter
    quotes = text.find(dialect.quote.encode(), start) >= 0
    # Arrow knows neither a blank before an opening quote nor ARFF's backslashes.
    padded = rf"\{delimiter} +{dialect.quote}" + (r"|\\'" if dialect.quote == "'" else "")
    loose = quotes and bool(re.search(padded.encode(), text[start : start + BLOCK // 8]))

    def row_by_row(strict: bool) -> list[pa.ChunkedArray]:
        stream = io.BytesIO(text)
        stream.seek(start)
        lines = io.TextIOWrapper(stream, "utf-8", newline="")
        records = dialect.records(lines, above=len(above), trim=loose, strict=strict)
        rows = (
            row if len(row) == width else _fit(row, before + 1, delimiter, width, numeric)
            for before, row in records
        )
        return arrow.transposed(rows, width)

    columns = None if loose else _all_at_once(text, start, dialect, width, quotes)
    columns = columns or row_by_row(strict=False)
    if quotes and any(_holds_rows(column, delimiter, width) for column in columns):
        return row_by_row(strict=True)
    return columns


def _all_at_once(
    text: bytes, start: int, dialect: Dialect, width: int, quotes: bool
) -> list[pa.ChunkedArray] | None:
    aligned = dialect.delimiter == " " and not quotes
    kinds = {str(j): pa.string() for j in range(width)}
    try:
        return arrow_csv.read_csv(
            _squeezed(text, start) if aligned else pa.py_buffer(text)[start:],
            arrow_csv.ReadOptions(column_names=list(kinds), block_size=BLOCK * (1 + width // 100)),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=dialect.quote, newlines_in_values=quotes
            ),
            arrow_csv.ConvertOptions(check_utf8=False, column_types=kinds),
        ).columns
    except pa.ArrowInvalid:
        return None


def _holds_rows(column: pa.ChunkedArray, delimiter: str, width: int) -> bool:
    """Whether a cell has a line like a row of the table, as after a quote that is not closed."""
    row = rf"[\r\n]([^\r\n]*[{delimiter}]){{{min(width - 1, 2)}}}"
    chunks = (c for c in column.chunks if len(c) and _has_line_break(arrow.parts_of(c)[1]))
    return any(pc.any(pc.match_substring_regex(chunk, row)).as_py() for chunk in chunks)


def _has_line_break(text: bytes) -> bool:
    return b"\n" in text or b"\r" in text


def _fit(row: Row, line: int, delimiter: str, width: int, numeric: list[int]) -> Row:
    """A row of too few or too many cells, if its numbers can be placed beyond doubt."""
    short = delimiter != " " and not filled(row[width:])
    if is_remark(row, numeric) or (not short and sum(map(is_number, row)) < min(2, len(numeric))):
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
