"""Tells a file's format from its content, unpacks it and hands it to the right reader."""

import gzip
import io
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from zipfile import ZipFile

import charset_normalizer

from clustering import limits
from clustering.data.reading.binary import read_npy, read_parquet
from clustering.data.reading.refusals import (
    MARGIN,
    TooLargeError,
    check_shape,
    check_size,
    check_unpacked,
    listed,
    quoted,
)
from clustering.data.reading.splitting import count_lines
from clustering.data.reading.table import Table
from clustering.data.reading.text import read_text
from clustering.data.reading.values import read_json
from clustering.data.reading.workbook import check_extent, read_workbook

_GZIP, _ZIP, _XLS = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FOREIGN = {
    rb"\x80[\x02-\x05]": "a Python pickle, which is never loaded",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"(?i:\s*<(!doctype|html|\?xml|table))": "a web page or XML",
    rb"\x1f\x8b|PK\x03\x04": "an archive inside an archive",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!": "packed, but not with gzip or zip",
    rb"(?!\xff\xfe|\xfe\xff).*?([\0-\x08][^\0-\x08]{0,3}){9}": "not text, nor a known format",
}
_JSON = re.compile(
    rb"""\s*(\{\s*["'}]|\[\s*[\[{\]]|\[[-+\d.,eE\s]*\]\s*(\Z|\[)|\[[-+\d.,eE\s]*\Z)"""
)
_TUPLE = re.compile(
    rb"[\s(\[]*[(\[] *[-+\d.eE]+[ ,;][-+\d.eE ,;]+[)\]]+[,\s]*"
)  # (1, 2) or [1. 2.]
_PREAMBLE = re.compile(rb"(?:\s*(?:```|//).*\n)*")


def read_file(path: str | PathLike[str], *, sheet: str | None = None) -> Table:
    """The table in the file at a path. Any failure is a ValueError that names the cause."""
    if not isinstance(path, str | PathLike):
        raise ValueError(f"Expected the path of a file, not a {type(path).__name__}.")
    file = Path(path)
    try:
        file = file.expanduser()
        about = file.stat()
        if stat.S_ISDIR(about.st_mode):
            raise ValueError(f"{quoted(path, 200)} is a folder, not a file.")
        check_size(about.st_size)
        with file.open("rb") as stream:  # a pipe has no size, so the read is bounded too
            data = stream.read(about.st_size or limits.FILE_BYTES + 1)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise ValueError(f"Cannot open {quoted(path, 200)}: {cause}.") from None
    return read_table(data, file.name, sheet=sheet)


def read_table(data: bytes, name: str = "", *, sheet: str | None = None) -> Table:
    """The table in a file's bytes. The name serves only in messages: no path is ever opened."""
    check_size(len(data))
    if data.startswith(_GZIP):
        with _reading(name, "gzip"):
            data = _gunzip(data)
    if data.startswith(_ZIP):
        with _reading(name, "xlsx or zip"), ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" in archive.namelist():
                check_extent(archive)
                return read_workbook(data, sheet)
            if {"content.xml", "xl/workbook.bin"}.intersection(archive.namelist()):
                raise ValueError("An .ods or .xlsb workbook cannot be read. Save it as .xlsx.")
            data = _only_member(archive)
    if data.startswith(_XLS):
        with _reading(name, "xls, or has a password"):
            return read_workbook(data, sheet)
    if sheet:
        raise ValueError(f"There is no sheet {quoted(sheet)}: the file is not a workbook.")
    if data.startswith(b"PAR1") and b"\0" in data[:200]:
        with _reading(name, "Parquet"):
            return read_parquet(data)
    if data.startswith(b"\x93NUMPY"):
        with _reading(name, ".npy"):
            return read_npy(data)
    for start, what in _FOREIGN.items():
        if re.match(start, data[:200]):
            raise ValueError(f"The file is {what}. Save the table as CSV or .xlsx.")
    return _read_characters(data, name)


def _read_characters(data: bytes, name: str) -> Table:
    lines = count_lines(data)
    if not _JSON.match(data[:4096]):  # JSON may give each cell a line
        check_shape(lines - MARGIN)
    text = _as_utf8(data)
    if not text or text.isspace():
        raise ValueError("The file is empty.")
    if all(map(_TUPLE.fullmatch, text[:4096].strip().splitlines()[:20] or [b""])):
        return read_text(text.translate(None, b"[]()"), lines)
    skip = len(_PREAMBLE.match(text[:4096])[0])  # type: ignore[index]
    if _JSON.match(text[skip : skip + 4096]):
        with _reading(name, "JSON"):
            return read_json(b"\n" * text.count(b"\n", 0, skip) + text[skip:].rstrip(b"`\r\n "))
    return read_text(text, lines)


def _as_utf8(data: bytes) -> bytes:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None:
        raise ValueError("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return match.output()


@contextmanager
def _reading(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file, a Rust panic included, into a message."""
    try:
        yield
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:
        if type(error) in (ValueError, TooLargeError) and re.fullmatch(r"[A-Z“].*\.", str(error)):
            raise
        file, cause = quoted(name) if name else "The file", quoted(error, 100)
        raise ValueError(f"{file} is damaged, or is not valid {kind}: {cause}.") from error


def _gunzip(data: bytes) -> bytes:
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        start = stream.read(2**26)
        if len(start) < 2**26:
            check_unpacked(len(start))
            return start
        size, lines = len(start), count_lines(start)
        plain = b"\0" not in start[:200] and not _JSON.match(start[:4096])
        while block := stream.read(2**20):  # measured first, so that a bomb is never held
            size, lines = size + len(block), lines + count_lines(block)
            check_unpacked(size)
            check_shape(lines - MARGIN if plain else 0)
        stream.rewind()
        return stream.read(size)


def _only_member(archive: ZipFile) -> bytes:
    parts = [
        part
        for part in archive.infolist()
        if not part.is_dir() and not re.search(r"(^|/)(\.|__MACOSX|readme)", part.filename, re.I)
    ]
    if len(parts) != 1:
        names = listed([part.filename for part in parts], 4) or "nothing"
        raise ValueError(
            f"The file is no .xlsx workbook, nor a zip of one table: it holds {names}."
        )
    check_unpacked(parts[0].file_size)
    with archive.open(parts[0]) as member:
        return member.read(parts[0].file_size)
