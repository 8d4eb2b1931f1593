"""What a visitor's browser keeps: workspaces with their histories, as a document and its parts.

The parts are the points, tables and workbooks. They are large and seldom change, so the document
only names them, and the browser fetches each once.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from clustering import limits
from clustering.core import checks
from clustering.data import storage
from clustering.data.dataset import Dataset
from clustering.data.fields import require
from clustering.data.history import DATA_SETS, DEPTH, History
from clustering.data.scene import Edit, Scene, Settings
from clustering.data.storage import Document
from clustering.data.workspace import Workspace
lazy from clustering.data import stored_table

FORMAT = "kstable-kept"
_WORKSPACES = 16  # the pages', and one for each step of the lesson
_WHAT = "kept scene"

_table_ids: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


def parts(data: Dataset) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """For each kind of part that a data set has, its id and a way to make it."""
    if data.source is not None:
        return {}
    found: dict[str, tuple[str, Callable[[], bytes]]]
    found = {"points": (data.digest, partial(storage.points_of, data))}
    if data.table is not None:
        table = _table_ids.setdefault(data.table, secrets.token_hex(16))
        found["cells"] = table, partial(stored_table.cells, data.table)
        if data.workbook:
            found["workbook"] = f"{table}-workbook", partial(bytes, data.workbook)
    return found


def _size(scenes: Iterable[Scene]) -> int:
    """The bytes of the scenes' own data, before any compression."""
    own = {scene.data for scene in scenes if scene.data.source is None}
    tables = {data.table: len(data.workbook or b"") for data in own if data.table}
    cells = sum(column.nbytes for table in tables for column in table.columns.values())
    return cells + sum(tables.values()) + sum(data.raw.nbytes for data in own)


def keepable(history: History, most_bytes: int) -> History | None:
    """The history; only its steps on the present data, if all are too large; or else None."""
    if _size(history.scenes) <= most_bytes:
        return history
    past, future = (
        [s for s in each if s.data is history.scene.data] for each in (history.past, history.future)
    )
    fits = _size([history.scene]) <= most_bytes
    return History(history.scene, tuple(past), tuple(future)) if fits else None


def _data(data: Dataset) -> Document:
    found = storage.data_form(data) | {"scaling_chosen": data.scaling_chosen}
    if data.source is None:
        found |= storage.own_data(data) | {kind: id for kind, (id, _) in parts(data).items()}
    return found | ({"table": stored_table.describe(data.table)} if data.table else {})


def _workspace(workspace: Workspace) -> Document:
    """Each step lists only the edits that it does not share with the step before."""
    scenes, steps = workspace.history.scenes, []
    before: tuple[Edit, ...] = ()
    data = list(dict.fromkeys(scene.data for scene in scenes))
    for scene in scenes:
        shared = min(len(before), len(scene.edits))
        if shared and before[shared - 1].digest != scene.edits[shared - 1].digest:
            shared = 0
        steps.append([data.index(scene.data), shared, storage.edit_list(scene.edits[shared:])])
        before = scene.edits
    found = {"data": [*map(_data, data)], "steps": steps, "at": len(workspace.history.past)}
    found |= {
        "settings": asdict(workspace.scene.settings),
        "selection": workspace.selected().tolist(),
    }
    return found | {"suggest_k": workspace.suggest_k, "example": workspace.example}


def to_document(workspaces: Iterable[Workspace], controls: Mapping[str, Any]) -> str:
    """The workspaces, and where the pages' own controls stand, on one line."""
    kept = {each.name: _workspace(each) for each in workspaces}
    found = {"format": FORMAT, "version": storage.VERSION, "workspaces": kept, "controls": controls}
    return json.dumps(found, separators=(",", ":"))


def from_bundle(bundle: bytes) -> tuple[dict[str, Workspace], dict[str, Any]]:
    """What the browser hands back: a line of the document, a line that gives each part's id and
    size, and then the parts. Raises ValueError with the cause."""
    text, _, rest = bundle.partition(b"\n")
    document, (listing, _, rest) = storage.parse(_WHAT, text, FORMAT), rest.partition(b"\n")
    with storage.causes(_WHAT):
        require("the length of its list of parts", len(listing), int, 2, 100_000)
        found, start = {}, 0
        for part, size in json.loads(listing).items():
            found[part], start = rest[start : start + size], start + size
        require("the number of workspaces", len(document["workspaces"]), int, 1, _WORKSPACES)
        reader, controls = _Reader(found), dict(document["controls"].items())
        kept = {name: reader.workspace(name, each) for name, each in document["workspaces"].items()}
        return kept, {key: value for key, value in controls.items() if isinstance(value, str | int)}


class _Reader:
    def __init__(self, found: Mapping[str, bytes]) -> None:
        self._parts, self._tables, self._cells = found, dict[str, Any](), 0

    def data(self, stored: Document) -> Dataset:
        if stored["source"] is not None:
            data = storage.named_data(stored)
        else:
            if (id := stored.get("cells", "")) and id not in self._tables:
                self._tables[id] = stored_table.restored(stored["table"], self._parts[id])
                _table_ids[self._tables[id]] = id
            data = storage.stored_data(stored, self._parts[stored["points"]], self._tables.get(id))
            data = replace(data, workbook=self._parts.get(stored.get("workbook", "")))
        # A few bytes of recipe can ask for a million rows, and a document can hold many recipes.
        self._cells += data.raw.size
        require("the number of values", self._cells, int, 0, limits.CELLS)
        return replace(data, scaling_chosen=stored["scaling_chosen"] is True)

    def workspace(self, name: str, stored: Document) -> Workspace:
        require("the number of data sets", len(stored["data"]), int, 1, DATA_SETS + 1)
        require("the number of steps", len(stored["steps"]), int, 1, limits.EDITS + DEPTH + 2)
        data, settings = [*map(self.data, stored["data"])], Settings(**stored["settings"])
        scenes = list[Scene]()
        for index, shared, edits in stored["steps"]:
            start = scenes[-1].at(shared) if shared else Scene(data[index], settings)
            if start.data.digest != data[index].digest:
                raise ValueError("a step goes on from one on other data")
            scenes.append(replace(start.replayed(edits), data=data[index]))
        require("the present step", at := stored["at"], int, 0, len(scenes) - 1)
        history = History(scenes[at], tuple(scenes[:at]), tuple(scenes[:at:-1]))
        selection = checks.as_ids("its selection", stored["selection"], scenes[at].rows)
        flags = stored["suggest_k"] is True, stored["example"] is True
        return Workspace(name, history, np.unique(selection), *flags)
