"""What a browser keeps opens whole, and a change to the data keeps all that it can."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from clustering.data import history, keeping, storage
from clustering.data.dataset import from_bytes, from_source, from_table
from clustering.data.generators import Recipe
from clustering.data.history import History
from clustering.data.scene import Scene, Settings
from clustering.data.workspace import Workspace

STORED = Path(__file__).with_name("stored")
SHOPS = (
    "id;name;spend;visits;size\n007;Zoë;1,5;2;\n008;b;;1;3\n009;c;3;1;4\n010;=d;9;8;5\n011;e;4;7;6"
)


def shops():
    data = from_bytes("shops.csv", SHOPS.encode())
    data = from_table(data.name, data.table, ["spend", "visits"])
    return Workspace("main", History(Scene(data, Settings(k=2))))


def with_columns(workspace, *names):
    data = workspace.scene.data
    workspace.reshape(from_table(data.name, data.table, names))


def bundle(*workspaces, **controls):
    data = {scene.data for each in workspaces for scene in each.history.scenes}
    parts = {id: make() for each in data for id, make in keeping.parts(each).values()}
    sizes = json.dumps({id: len(content) for id, content in parts.items()})
    return f"{keeping.to_document(workspaces, controls)}\n{sizes}\n".encode() + b"".join(
        parts.values()
    )


def live_ids(scene):
    return scene.ids_of(np.flatnonzero(scene.live())).tolist()


def outline(workspace):
    steps = [(scene.digest, scene.data.columns) for scene in workspace.history.scenes]
    now = workspace.scene
    return steps, len(workspace.history.past), now.settings, workspace.selected().tolist()


def assert_is_the_shops(scene):
    cells = scene.data.table.cells().to_pydict()
    assert (cells["id"][:2], cells["name"][0], cells["spend"][:2]) == (
        ["007", "008"],
        "Zoë",
        ["1,5", ""],
    )
    assert (scene.data.skipped_ids().tolist(), scene.data.table.delimiter) == ([1], ";")
    assert scene.data.describe(3) == "row 3 (=d)"
    assert (live_ids(scene), scene.changes()) == ([0, 4, 3], "1 row deleted, 1 row moved")


def edited_shops():
    workspace = shops()
    workspace.edit([1])
    workspace.edit([2], [[8.0, 8.5]])
    return workspace


def test_a_saved_scene_holds_the_whole_table():
    assert_is_the_shops(storage.from_file(storage.to_file(edited_shops().scene)))


def test_what_version_2_stored_opens_whole():
    assert_is_the_shops(storage.from_file((STORED / "version-2.kstable").read_bytes()))
    workspaces, controls = keeping.from_bundle((STORED / "version-2.kept").read_bytes())
    assert_is_the_shops(workspaces["main"].scene)
    assert (len(workspaces["main"].history.past), controls) == (2, {"details": True})
    scene = storage.from_link((STORED / "version-2-link.txt").read_text())
    assert (scene.settings, live_ids(scene)) == (Settings(k=2, right="ward"), [0, 2, 3, 4])


@pytest.mark.parametrize("seed", range(12))
def test_any_history_comes_back_step_for_step(seed):
    rng, workspace = np.random.default_rng(seed), shops()
    for _ in range(25):
        scene = workspace.scene
        rows, point = rng.permutation(scene.rows)[:1], rng.random((1, len(scene.data.columns)))
        columns = rng.permutation(["spend", "visits", "size"])[: rng.integers(1, 4)].tolist()
        match rng.integers(8):
            case 0 | 1 | 2 as kind:
                workspace.edit(rows if kind else (), () if kind == 1 else point)
            case 3:
                with_columns(workspace, *columns)
            case 4:
                workspace.go(workspace.history.do(scene.at(0)))
            case 5 | 6:
                workspace.go(workspace.history.undo())
            case 7:
                workspace.go(workspace.history.redo())
                workspace.selection = rows[rows < workspace.scene.rows]
        assert len(set(ids := live_ids(workspace.scene))) == len(ids)
    again = keeping.from_bundle(bundle(workspace))[0]["main"]
    assert outline(again) == outline(workspace)
    assert len({scene.data.table for scene in again.history.scenes}) == 1


def test_a_damaged_bundle_is_refused_with_its_cause():
    whole, rng = bundle(edited_shops()), np.random.default_rng(0)
    refused = 0
    for at in rng.integers(len(whole), size=300):
        try:
            keeping.from_bundle(whole[:at] + rng.bytes(1) + whole[at + 1 :])
        except ValueError as error:
            refused += "this kept scene" in str(error)
    assert refused > 150


def test_other_columns_keep_edits_by_id_and_say_what_they_cannot():
    workspace = edited_shops()
    workspace.edit([], [[0.0, 0.0]])
    workspace.selection, before = np.array([0, 3]), workspace.scene
    with_columns(workspace, "visits")
    assert (live_ids(workspace.scene), workspace.dropped) == ([0, 1, 4, 3, 6], "")
    assert workspace.scene.added().tolist() == [[8.5], [0]]
    with_columns(workspace, "visits", "size")
    assert live_ids(workspace.scene) == [1, 3, 4]
    assert workspace.dropped == (
        "This change could not keep 1 move or 1 added point or the selection of 1 row."
    )
    assert workspace.scene.ids_of(workspace.selected()).tolist() == [4]
    for _ in range(2):
        workspace.go(workspace.history.undo())
    assert (workspace.scene.digest, workspace.scene.settings.k) == (before.digest, 2)


def test_another_spread_keeps_deletions_and_another_shape_keeps_a_chosen_k():
    recipe = Recipe(n=20, groups=5)
    for k, later in ((5, 2), (7, 7)):
        workspace = Workspace("main", History(Scene(from_source(recipe), Settings(k)).edited([3])))
        workspace.reshape(from_source(replace(recipe, spread=2.0)))
        assert (3 in live_ids(workspace.scene), workspace.dropped) == (False, "")
        workspace.reshape(from_source(Recipe("moons", 20, groups=2)))
        assert (workspace.scene.settings.k, "1 deletion" in workspace.dropped) == (later, True)
        workspace.go(workspace.history.undo())
        assert (workspace.scene.settings.k, 3 in live_ids(workspace.scene)) == (k, False)


def test_turning_a_dial_pushes_no_edit_out_of_the_history():
    edited = Scene(from_source(Recipe(n=20))).edited([3])
    workspace = Workspace("main", History(edited))
    for seed in range(1, 40):
        workspace.reshape(from_source(Recipe(n=20, seed=seed)))
    assert workspace.history.past[0] is edited
    assert len(workspace.history.scenes) <= history.DATA_SETS
