"""Scene files and links: one versioned JSON document, which holds only data.

A file carries the points and the whole table. A link carries a recipe or a sample's name instead,
so a user's own data can never get into one.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from clustering import limits
from clustering.data.dataset import Cells, Dataset, from_source
from clustering.data.fields import require
from clustering.data.generators import Recipe
from clustering.data.samples import SAMPLES
from clustering.data.scene import Edit, Scene, Settings
lazy from clustering.data import stored_table

type Document = dict[str, Any]

FORMAT, VERSION, SUFFIX = "kstable-scene", 2, ".kstable"
_LINK_JSON = 20 * limits.LINK_CHARACTERS  # the most that a link may unpack to
_LISTS, _VALUES = limits.ROWS + 4 * limits.EDITS, 5 * limits.ROWS


def to_file(scene: Scene) -> bytes:
    """The whole scene. Raises ValueError if the file would be too large to open again."""
    document, data = _document(scene), scene.data
    document["data"] |= own_data(data) | {"points": base64.b64encode(points_of(data)).decode()}
    if data.table is not None:
        cells = base64.b64encode(stored_table.cells(data.table)).decode()
        document["data"]["table"] = stored_table.describe(data.table) | {"cells": cells}
    if len(content := json.dumps(document).encode()) > limits.FILE_BYTES:
        raise ValueError(f"this scene is over {limits.FILE_BYTES >> 20} MB, too large for a file")
    return content


def surely_fits_a_file(scene: Scene) -> bool:
    """Whether `to_file` is sure to succeed, even if the table does not compress at all."""
    data = scene.data
    numbers = (scene.rows - len(data.raw)) * data.raw.shape[1] * 26 + data.file_rows * 9
    cells = sum(column.nbytes for column in data.table.columns.values()) if data.table else 0
    return (data.raw.nbytes + cells) * 4 // 3 + numbers + 2**22 <= limits.FILE_BYTES


def to_link(scene: Scene) -> str | None:
    """The scene as a URL's parameter; None for a user's own data, or if it is too long."""
    size = sum(len(edit.deleted) + edit.added.size for edit in scene.edits)
    if scene.data.source is None or size > limits.LINK_CHARACTERS // 2:
        return None
    text = json.dumps(_document(scene), separators=(",", ":")).encode()
    link = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    return link if len(link) <= limits.LINK_CHARACTERS and len(text) <= _LINK_JSON else None


def from_file(content: bytes) -> Scene:
    """The scene in a file. Raises ValueError with the cause."""
    if len(content) > limits.FILE_BYTES:
        raise ValueError(f"a scene file holds at most {limits.FILE_BYTES >> 20} MB")
    document, decode = parse("file", content), partial(base64.b64decode, validate=True)
    with causes("file"):
        stored = document["data"]
        table = stored.get("table") and stored_table.restored(
            stored["table"], decode(stored["table"]["cells"])
        )
        return _scene(document, stored_data(stored, decode(stored["points"]), table or None))


def from_link(link: str) -> Scene:
    """The scene in a link. Raises ValueError with the cause."""
    if len(link) > limits.LINK_CHARACTERS:
        raise ValueError(f"a link holds at most {limits.LINK_CHARACTERS:,} characters")
    inflater, text = zlib.decompressobj(), b""
    with suppress(ValueError, zlib.error):
        text = inflater.decompress(base64.urlsafe_b64decode(link + "==="), _LINK_JSON)
    document = parse("link", text if inflater.eof else b"")
    with causes("link"):
        return _scene(document, named_data(document["data"]))


def edit_list(edits: tuple[Edit, ...]) -> list[Any]:
    """Edits as they are stored."""
    return [[edit.deleted.tolist(), edit.added.tolist()] for edit in edits]


def data_form(data: Dataset) -> Document:
    """Where the data is from, and how it is scaled and drawn."""
    source = asdict(data.source) if isinstance(data.source, Recipe) else data.source
    return {"source": source, "standardize": data.standardize, "shown": data.shown}


def points_of(data: Dataset) -> bytes:
    """The points as they are stored."""
    return data.raw.astype("<f8", copy=False).tobytes()


def own_data(data: Dataset) -> Document:
    """What goes with the points."""
    found = {"name": data.name, "columns": data.columns, "skipped": data.skipped_ids().tolist()}
    return found | {"crc32": zlib.crc32(np.ascontiguousarray(data.raw, "<f8"))}


def _document(scene: Scene) -> Document:
    found = {"format": FORMAT, "version": VERSION, "settings": asdict(scene.settings)}
    return found | {"edits": edit_list(scene.edits), "data": data_form(scene.data)}


def parse(what: str, content: bytes, kind: str = FORMAT) -> Document:
    """A document of that format, in a version that this kstable knows."""
    # Parsing takes many times the text's size, so what it would build is counted first.
    if content.count(b"[") + content.count(b"{") > _LISTS or content.count(b",") > _VALUES:
        raise ValueError(f"this {what} holds more than a scene can")
    try:
        document = json.loads(content)
    except ValueError, RecursionError:
        raise ValueError(f"this {what} is damaged or cut short, or is no kstable scene") from None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise ValueError(f"this {what} is not a kstable scene")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(f"this {what} is from a newer kstable (format {version}); please upgrade")
    with causes(what):
        require("its version", version, int, 1, VERSION)
    return document


@contextmanager
def causes(what: str) -> Iterator[None]:
    """Turns whatever a damaged document leads to into a ValueError that says so."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"this {what} is damaged: it lacks {error!s:.40}") from None
    except TypeError, OverflowError, AttributeError, IndexError:
        cause = "a field is unknown or of the wrong kind"
        raise ValueError(f"this {what} is damaged: {cause}") from None
    except ValueError as error:
        raise ValueError(f"this {what} cannot be opened: {error}") from None


def _from_version_1(settings: Document) -> Document:
    """Version 1 has no table, and calls the race followed by its `solver` "refined"."""
    solver = settings.get("solver", "descent")
    sides = {"left": "refined"} | settings
    return settings | {side: solver for side in ("left", "right") if sides.get(side) == "refined"}


def _scene(document: Document, data: Dataset) -> Scene:
    settings = document["settings"]
    settings = _from_version_1(settings) if document["version"] == 1 else settings
    if not isinstance(document["edits"], list):
        raise TypeError
    return Scene(data, Settings(**settings)).replayed(document["edits"])


def _formed(data: Dataset, stored: Document) -> Dataset:
    require("the number of axes drawn", stored["shown"], int, 2, 3)
    if not isinstance(stored["standardize"], bool):
        raise TypeError
    return replace(data, standardize=stored["standardize"], shown=stored["shown"])


def named_data(stored: Document) -> Dataset:
    """Data from its recipe, or a sample by its name."""
    source = stored["source"]
    if isinstance(source, str) and source not in SAMPLES:
        raise ValueError(f"there is no sample called {source!r:.40}")
    return _formed(from_source(source if isinstance(source, str) else Recipe(**source)), stored)


def stored_data(stored: Document, content: bytes, table: Cells) -> Dataset:
    """Data from its stored points, and its table if it has one."""
    name, columns = stored["name"], stored["columns"]
    if not isinstance(columns, list) or not all(isinstance(text, str) for text in (name, *columns)):
        raise TypeError
    require("the number of columns", len(columns), int, 1, limits.COLUMNS)
    if zlib.crc32(content) != stored["crc32"] or len(content) % (8 * len(columns)):
        raise ValueError("its points are damaged")
    raw = np.frombuffer(content, "<f8").reshape(-1, len(columns))
    if not (np.abs(raw) <= limits.MAGNITUDE).all():
        raise ValueError(f"coordinates must be finite and within ±{limits.MAGNITUDE:g}")
    rows = len(raw) + len(stored["skipped"])
    require("the number of rows", rows, int, 0, limits.ROWS)
    ids = np.setdiff1d(np.arange(rows), np.array(stored["skipped"], np.intp), assume_unique=True)
    if len(ids) != len(raw):
        raise ValueError("its list of skipped rows is damaged")
    if table is not None and not (table.rows == rows > 0 and set(columns) <= set(table.decimals)):
        raise ValueError("its table does not fit its points")
    # The stored points rule. Only if their source still gives them may a link name it.
    if stored["source"] is not None and np.array_equal((named := named_data(stored)).raw, raw):
        return named
    return _formed(
        Dataset(name[: limits.NAME], raw, tuple(columns), ids, rows, table=table), stored
    )
