"""Cuts text into columns of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from clustering.data.reading import arrow
from clustering.data.reading.layout import Row, filled, is_remark
from clustering.data.reading.numbers import is_number, is_word
from clustering.data.reading.refusals import counted, quoted
from clustering.data.reading.totals import TOTAL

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


def count_lines(data: bytes, end: int | None = None) -> int:
    codes = np.frombuffer(data, np.uint8)[:end]
    mark = ord("\n" if b"\n" in data[:BLOCK] else "\r")
    blocks = range(0, len(codes), BLOCK)
    return sum(int(np.count_nonzero(codes[at : at + BLOCK] == mark)) for at in blocks)


def split(
    text: bytes, above: list[bytes], dialect: Dialect, width: int, numeric: list[int]
) -> list[pa.ChunkedArray]:
    """The columns below the given lines. Arrow reads each block whose rows are all alike."""
    first, delimiter = sum(map(len, above)), dialect.delimiter
    quotes = text.find(dialect.quote.encode(), first) >= 0
    # Arrow knows neither a blank before an opening quote nor ARFF's backslashes.
    padded = rf"\{delimiter} +{dialect.quote}" + (r"|\\'" if dialect.quote == "'" else "")
    loose = quotes and bool(re.search(padded.encode(), text[first : first + BLOCK // 8]))

    def read(span: tuple[int, int], strict: bool = False) -> list[pa.ChunkedArray]:
        block = memoryview(text)[slice(*span)]
        if not (strict or loose):
            with suppress(pa.ArrowInvalid):
                return _even_rows(block, dialect, width, quotes)
        lines = io.TextIOWrapper(io.BytesIO(block), "utf-8", newline="")
        before = count_lines(text, span[0])
        rows = (
            row if len(row) == width else _fit(row, at + 1, delimiter, width, numeric)
            for at, row in dialect.records(lines, above=before, trim=loose, strict=strict)
        )
        return arrow.transposed(rows, width)

    cuts = [first]
    while len(cuts) < 2 or cuts[-1] < len(text):
        cuts.append(text.find(b"\n", cuts[-1] + BLOCK * (2 + width // 100)) + 1 or len(text))
    try:
        blocks = zip(*arrow.in_parallel(read, list(pairwise(cuts))), strict=True)
        columns = [pa.chunked_array([c for part in parts for c in part.chunks]) for parts in blocks]
        if not (quotes and any(map(_has_line_break, columns))):
            return columns
    except ValueError:
        if not quotes:
            raise
    # A cut may have fallen inside a quoted cell, so read the text in one piece.
    columns = read((first, len(text)))
    like_a_row = rf"[\r\n]([^\r\n]*[{delimiter}]){{{min(width - 1, 2)}}}"
    if any(pc.any(pc.match_substring_regex(column, like_a_row)).as_py() for column in columns):
        return read((first, len(text)), strict=True)  # a stray quote may have swallowed rows
    return columns


def _even_rows(
    block: memoryview, dialect: Dialect, width: int, quotes: bool
) -> list[pa.ChunkedArray]:
    kinds = {str(j): pa.string() for j in range(width)}
    return arrow_csv.read_csv(
        pa.py_buffer(_squeezed(block) if dialect.delimiter == " " and not quotes else block),
        arrow_csv.ReadOptions(column_names=list(kinds), block_size=8 * BLOCK, use_threads=False),
        arrow_csv.ParseOptions(
            delimiter=dialect.delimiter, quote_char=dialect.quote, newlines_in_values=quotes
        ),
        arrow_csv.ConvertOptions(check_utf8=False, column_types=kinds),
    ).columns


def _has_line_break(column: pa.ChunkedArray) -> bool:
    texts = (arrow.parts_of(chunk)[1].tobytes() for chunk in column.chunks if len(chunk))
    return any(b"\n" in text or b"\r" in text for text in texts)


def _fit(row: Row, line: int, delimiter: str, width: int, numeric: list[int]) -> Row:
    """A row of too few or too many cells, if its numbers can be placed beyond doubt."""
    short = delimiter != " " and not filled(row[width:])
    prose = sum(map(is_number, row)) < min(2, len(numeric))
    total = len(row) == width + 1 and re.search(TOTAL, row[0]) and all(map(is_number, row[1:]))
    if is_remark(row, numeric) or (not short and (prose or total)):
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


def _squeezed(block: memoryview) -> NDArray[np.uint8]:
    """The text with one blank between cells, and none at either end of a line."""
    codes = np.frombuffer(block.tobytes().replace(b"\t", b" "), np.uint8)
    keep = codes != 32
    keep[:-1] |= codes[1:] > 32  # of a run of blanks, the one before a cell
    codes = codes.compress(keep)
    keep = codes != 32
    keep[1:] |= codes[:-1] > 32
    return codes if keep.all() else codes[keep]
