"""Excel workbooks."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZipFile

lazy from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clustering.data.reading.refusals import (
    MARGIN,
    NO_ROWS,
    TooLargeError,
    check_shape,
    check_unpacked,
    listed,
    quoted,
)
from clustering.data.reading.table import Table
from clustering.data.reading.values import table_of_rows

_PLACE = re.compile(
    rb"""<(?:\w+:)?(?:c|row)(?:\s[^<>]*?)?\sr=["']([A-Za-z]*)(\d+)["'][^<>]*(?<!/)>"""
)
_SHARED = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")


def read_workbook(data: bytes, sheet: str | None) -> Table:
    """The given sheet, or else the visible one with the most numbers to cluster."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [s.name for s in sheets]
    if sheet is not None and sheet not in names:
        raise ValueError(f"There is no sheet {quoted(sheet)}; there are {listed(names)}.")
    visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def merit(table: Table) -> tuple[bool, int]:
        return len(table.numeric) > 1, table.rows * len(table.numeric)

    best, failures = None, []
    for name in [sheet] if sheet is not None else visible or names:
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
        try:
            table = table_of_rows(cells.iter_rows() if cells.height else [], cells.width)
        except TooLargeError:
            raise
        except ValueError as error:
            if str(error) != NO_ROWS:
                failures.append(f"Sheet {quoted(name)} cannot be read: {error}")
            continue
        if best is None or merit(table) > merit(best):
            best = replace(table, sheets=names, sheet=name)
    if best is None or (failures and len(best.numeric) < 2):
        empty = NO_ROWS if sheet is None else f"Sheet {quoted(sheet)} has no rows of data."
        raise ValueError(failures[0] if failures else empty)
    if sheet is None and len(names) > 1:
        note = f"Of {len(names)} sheets, {quoted(best.sheet)} was read: it has the most numbers."
        best = replace(best, layout_notes=[note, *failures, *best.layout_notes])
    return best


def check_extent(archive: ZipFile) -> None:
    """Calamine builds each sheet's whole rectangle, with a copy of a shared text in each cell."""
    size = sum(part.file_size for part in archive.infolist())
    check_unpacked(size)
    parts = sorted(archive.namelist(), key=lambda name: "sharedstrings" not in name.lower())
    lengths: list[int] = []
    for name in parts:
        height = width = 0
        for block in _blocks(archive, name):
            if "sharedstrings" in name.lower():
                lengths += map(len, re.split(rb"</(?:\w+:)?si>|<si/>", block)[:-1])
            elif places := _PLACE.findall(block):
                letters, rows = map(set, zip(*places, strict=True))
                height = max(height, *(int(row[:12]) for row in rows))
                width = max(width, *map(_column_number, letters))
                check_shape(height - MARGIN, width)
                size += sum(
                    lengths[i] for i in map(int, _SHARED.findall(block)) if i < len(lengths)
                )
                check_unpacked(size)


def _blocks(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A part of the archive in pieces that end with a row or a shared text."""
    with archive.open(name) as part:
        rest = b""
        while block := part.read(max(2**20, len(rest))):
            rest += block
            cut = max(rest.rfind(b"row>") + 4, rest.rfind(b"/si>") + 4)
            yield rest[:cut]
            rest = rest[cut:]
        yield rest


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**i for i, code in enumerate(reversed(letters[:8].upper())))
