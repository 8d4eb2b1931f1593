"""Numbers as people write them: decimal commas, thousands marks, currencies and gaps."""

import math
import re
import unicodedata
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustering.core import Floats
from clustering.data.reading import arrow

_GAPS = (
    "|na|n/a|n.a.|n.a|nan|-nan|null|none|nil|missing|unknown|nd|n.d.|k.a.|<na>|(null)|\\n|?|.|..|-"
    "|--|–|—|#n/a|#na|#nv|#div/0!|#value!|#ref!|#name?|#num!|#null!|#wert!|#zahl!"
)
GAPS = frozenset(_GAPS.split("|"))
_COMMON_GAPS = arrow.strings(sorted(GAPS | {gap.upper() for gap in GAPS}))

_WHOLE = r"(?:\d+|[1-9]\d{0,2}(?:[%s' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})"
_SPELLING = {
    mark: re.compile(rf"[+-]?(?:{_WHOLE % other}(?:\{mark}\d+)?|\{mark}\d+)(?:[eE][+-]?\d+)?")
    for mark, other in (".,", ",.")
}
_BARE = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?(?:e[+-]?\d+)?|inf|infinity)", re.I | re.ASCII)
_SIGNS = str.maketrans("−–’", "--'", "\u200b\u200e\u200f\ufeff\0")
_UNIT = re.compile(r" ?[$€£¥₹%°] ?")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_NUMERAL = re.compile(r"(?:[\W\d\0eE]*|\W*inf(?:inity)?\W*)", re.IGNORECASE)  # a quick first test
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_LONGEST = 400


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in GAPS


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) or not math.isnan(number(cell))


def is_word(cell: str) -> bool:
    """Whether the cell holds something that is neither a number nor the mark of a gap."""
    return not is_gap(cell) and not is_number(cell)


def number(cell: str, decimal: str = ".") -> float:
    """The cell's value, or NaN. The decimal mark settles only what reads both ways, as 1,234."""
    if decimal == "." and _PLAIN.fullmatch(cell):
        return float(cell)
    if len(cell) > _LONGEST or not _NUMERAL.fullmatch(cell):
        return math.nan
    text = _UNIT.sub("", unicodedata.normalize("NFKC", cell).translate(_SIGNS)).strip()
    text = text.removeprefix("'")
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    with suppress(ValueError):
        for mark in ",." if decimal == "," else ".,":
            if _SPELLING[mark].fullmatch(text):
                return float(text.translate(_BARE[mark]))
        if _PLAIN.fullmatch(text):
            return float(text)
    return math.nan


def reads_both_ways(cell: str) -> bool:
    """Whether a number depends on which of point and comma is the decimal mark."""
    return bool(re.search(r"[.,]\d{3}(?!\d)", cell)) and number(cell, ".") != number(cell, ",")


def decimal_mark(cells: list[str]) -> str:
    """The decimal mark that most of these numbers show beyond doubt, or "" if none does."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        mark = "." if cell.rfind(".") > cell.rfind(",") else ","
        if mark in cell and not reads_both_ways(cell):
            votes[mark if cell.count(mark) == 1 else ".,".replace(mark, "")] += 1
    return max(votes, key=votes.__getitem__) if any(votes.values()) else ""


def holds_numbers(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def parse(column: pa.ChunkedArray, decimal: str, out: Floats | None = None) -> Floats:
    """The values of a column, with NaN wherever there is no number."""
    values = np.empty(len(column)) if out is None else out
    chunks = [chunk for chunk in column.chunks if len(chunk)]
    starts = np.cumsum([0, *map(len, chunks)])

    def fill(i: int) -> None:
        values[starts[i] : starts[i + 1]] = _parse_chunk(chunks[i], decimal)

    arrow.in_parallel(fill, range(len(chunks)))
    return values


def _cast(cells: pa.Array) -> Floats:
    cells[:200].cast(pa.float64())  # a cast is slow to fail on many cells
    return arrow.to_numpy(cells.cast(pa.float64()))


def _parse_chunk(cells: pa.Array, decimal: str) -> Floats:
    """Arrow reads plain numbers; only a chunk with other spellings goes through `number`."""
    if holds_numbers(cells.type):
        nan = arrow.from_numpy(np.array([np.nan]))[0]
        return arrow.to_numpy(pc.coalesce(cells.cast(pa.float64(), safe=False), nan))
    plain = cells
    if decimal == ",":
        edges, data = arrow.parts_of(cells)
        plain = arrow.from_parts(edges, data.tobytes().translate(_SWAP_MARKS))
    with suppress(pa.ArrowInvalid):
        return _cast(plain)
    with suppress(pa.ArrowInvalid):
        plain = pc.ascii_trim_whitespace(plain)
        return _cast(pc.if_else(pc.is_in(plain, _COMMON_GAPS), arrow.scalar("nan"), plain))
    coded = cells.dictionary_encode()
    values = np.array([number(cell, decimal) for cell in coded.dictionary.to_pylist()])
    return values[arrow.to_numpy(coded.indices)]
