"""Generators, scaling, edits, undo, and what the app makes of a scene."""

import numpy as np
import pytest

from clustering.data.dataset import from_bytes, from_source
from clustering.data.generators import SHAPES, Recipe
from clustering.data.history import History
from clustering.data.scene import Scene, Settings
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.engine.cache import Cache
from clustering.methods.table import METHODS
from clustering.ui.playground.finder import rows_named
from tests.helpers import blobs


def loaded(points, header="x,y"):
    text = "\n".join([header, *(",".join(map(repr, row)) for row in points.tolist())])
    return Scene(from_bytes("points.csv", text.encode()), Settings(k=5))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "d"), [(1, 2), (50, 2), (50, 3)])
def test_generators_follow_their_recipe(shape, n, d):
    points = Recipe(shape, n, d).points()
    assert points.shape == (n, d)
    assert np.isfinite(points).all()
    assert n == 1 or not np.array_equal(points, Recipe(shape, n, d, seed=1).points())


def test_a_file_gives_the_same_seeds_reordered_or_less_another_row():
    points = blobs(300, 5)
    points[100:120] = points[:20]
    seeds = results.fit(loaded(points), METHODS["race"])
    spare = next(row for row in range(20, 100) if row not in seeds.seeds)
    for other in (points[::-1], np.delete(points, spare, axis=0)):
        assert np.array_equal(results.fit(loaded(other), METHODS["race"]).centers, seeds.centers)


def test_one_changed_cell_is_other_data():
    points = blobs(50_000, 5)
    before = results.fit(loaded(points), METHODS["descent"]).centers
    points[25_001, 1] += 1e-3
    assert not np.array_equal(results.fit(loaded(points), METHODS["descent"]).centers, before)


def test_scaling_is_frozen_when_the_data_is_loaded():
    scene = loaded(blobs(50, 2) * [1, 1_000], "age,income")
    before = results.problem(scene).points
    assert before.std(axis=0) == pytest.approx([1, 1])
    after = results.points(scene.edited([0, 1], [[500, 0]]))
    assert np.array_equal(after[:50], before)


def test_ids_skip_gaps_and_go_on_after_the_file():
    scene = Scene(from_bytes("a.csv", b"x,y\n1,2\n,3\n4,5\n6,7\n"))
    assert rows_named(scene.edited([2], [[0, 0]]), "3").tolist() == [3]  # a moved row keeps its id
    scene = scene.edited([2]).edited([], [[0, 0]])
    assert rows_named(scene, "2, 3 - 9").tolist() == [1, 3]
    for text in ("1", "3", "two"):
        with pytest.raises(ValueError, match="no row"):
            rows_named(scene, text)


def test_undo_goes_back_past_its_depth_and_keeps_the_settings():
    history = History(Scene(from_source(Recipe())))
    for row in range(250):
        history = history.do(history.scene.edited([row]))
    history, last = history.showing(history.scene.with_settings(k=3)), history.scene.digest
    for _ in range(251):
        history = history.undo()
    assert (history.scene.edits, history.scene.settings.k) == ((), 3)
    for _ in range(250):
        history = history.redo()
    assert history.scene.digest == last


def test_own_work_stays_at_hand_while_one_browses():
    own = loaded(blobs(20, 2)).edited([3])
    workspace = Workspace("main", History(own))
    for seed in range(3):
        workspace.load(from_source(Recipe(seed=seed)))
        workspace.load(from_source("wine"))
        workspace.open(Scene(from_source("iris")).edited([seed]), example=True)
    assert workspace.previous.scene is own
    workspace.edit([9])
    edited = workspace.scene
    workspace.resume(workspace.previous)
    assert (workspace.scene, workspace.previous.scene) == (own, edited)


def test_the_cache_is_bounded_and_drops_the_least_recent():
    memo = Cache(3_500, 10)
    for key in "abcad":
        memo.get(key, lambda: bytes(1_000))
    assert [key for key in "abcd" if memo.peek(key)] == ["a", "c", "d"]
