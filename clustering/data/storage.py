"""Scene files and links: one versioned JSON document, which holds only data.

A file carries the points. A link carries a recipe or a sample's name instead, so a user's own data
can never get into one.
"""

import base64
import json
import zlib
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from clustering import limits
from clustering.data.dataset import Dataset, from_source
from clustering.data.fields import require
from clustering.data.generators import Recipe
from clustering.data.samples import SAMPLES
from clustering.data.scene import Scene, Settings

FORMAT, VERSION, SUFFIX = "kstable-scene", 1, ".kstable"
_LINK_JSON = 20 * limits.LINK_CHARACTERS  # the most that a link may unpack to
_LISTS, _VALUES = limits.ROWS + 4 * limits.EDITS, 5 * limits.ROWS


def to_file(scene: Scene) -> bytes:
    """The whole scene."""
    data, document = scene.data, _document(scene)
    points = data.raw.astype("<f8").tobytes()
    document["data"] |= {
        "name": data.name,
        "columns": data.columns,
        "skipped": data.skipped_ids().tolist(),
        "crc32": zlib.crc32(points),
        "points": base64.b64encode(points).decode(),
    }
    return json.dumps(document).encode()


def fits_a_file(scene: Scene) -> bool:
    """Whether `to_file` gives a file small enough to be opened again."""
    data = scene.data
    numbers = (scene.rows - len(data.raw)) * data.raw.shape[1] * 26 + data.file_rows * 9
    return data.raw.nbytes * 4 // 3 + numbers + 2**21 <= limits.FILE_BYTES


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
    # Parsing takes many times the text's size, so what it would build is counted first.
    if content.count(b"[") + content.count(b"{") > _LISTS or content.count(b",") > _VALUES:
        raise ValueError("this file holds more than a scene can")
    return _parse("file", lambda: content, _stored_data)


def from_link(link: str) -> Scene:
    """The scene in a link. Raises ValueError with the cause."""
    if len(link) > limits.LINK_CHARACTERS:
        raise ValueError(f"a link holds at most {limits.LINK_CHARACTERS:,} characters")

    def unpack() -> bytes:
        inflater = zlib.decompressobj()
        text = inflater.decompress(base64.urlsafe_b64decode(link + "==="), _LINK_JSON)
        if not inflater.eof:
            raise zlib.error
        return text

    return _parse("link", unpack, _named_data)


def _document(scene: Scene) -> dict[str, Any]:
    data = scene.data
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(scene.settings),
        "edits": [[edit.deleted.tolist(), edit.added.tolist()] for edit in scene.edits],
        "data": {
            "source": asdict(data.source) if isinstance(data.source, Recipe) else data.source,
            "standardize": data.standardize,
            "shown": data.shown,
        },
    }


def _parse(what: str, read: Callable[[], bytes], load: Callable[[Any], Dataset]) -> Scene:
    try:
        document = json.loads(read())
    except ValueError, RecursionError, zlib.error:
        raise ValueError(f"this {what} is damaged or cut short, or is no kstable scene") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"this {what} is not a kstable scene")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(f"this {what} is from a newer kstable (format {version}); please upgrade")
    try:
        require("its version", version, int, 1, VERSION)
        settings, stored = _settings(document["settings"]), document["data"]
        require("the number of axes drawn", stored["shown"], int, 2, 3)
        if not isinstance(stored["standardize"], bool) or not isinstance(document["edits"], list):
            raise TypeError
        data = replace(load(stored), standardize=stored["standardize"], shown=stored["shown"])
        return Scene(data, settings).replayed(document["edits"])
    except KeyError as error:
        raise ValueError(f"this {what} is damaged: it lacks {error}") from None
    except TypeError, OverflowError:
        raise ValueError(
            f"this {what} is damaged: a field is unknown or of the wrong kind"
        ) from None
    except ValueError as error:
        raise ValueError(f"this {what} cannot be opened: {error}") from None


def _settings(stored: dict[str, Any]) -> Settings:
    """In a stored scene, the method "refined" stands for the race followed by the `solver`."""
    settings = Settings(**stored)
    sides = [side for side in ("left", "right") if stored.get(side) == "refined"]
    solvers: dict[str, Any] = dict.fromkeys(sides, settings.solver)
    return replace(settings, **solvers)


def _source(stored: dict[str, Any]) -> Recipe | str:
    source = stored["source"]
    if isinstance(source, str) and source not in SAMPLES:
        raise ValueError(f"there is no sample called {source!r:.40}")
    return source if isinstance(source, str) else Recipe(**source)


def _named_data(stored: dict[str, Any]) -> Dataset:
    return from_source(_source(stored))


def _stored_data(stored: dict[str, Any]) -> Dataset:
    name, columns = stored["name"], stored["columns"]
    if not isinstance(columns, list) or not all(isinstance(text, str) for text in (name, *columns)):
        raise TypeError
    require("the number of columns", len(columns), int, 1, limits.COLUMNS)
    content = base64.b64decode(stored["points"], validate=True)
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
    if stored["source"] is not None:
        # The stored points rule. Only if their source still gives them may a link name it.
        named = _named_data(stored)
        if np.array_equal(named.raw, raw):
            return named
    return Dataset(
        name[: limits.NAME], raw, tuple(column[: limits.NAME] for column in columns), ids, rows
    )
