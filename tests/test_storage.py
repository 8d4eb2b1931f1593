"""Scene files and links. Those under stored/ must give the same in every release."""

import base64
import json
import zlib
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from clustering import limits
from clustering.data import storage
from clustering.data.dataset import from_bytes, from_source
from clustering.data.generators import Recipe
from clustering.data.scene import Scene, Settings
from clustering.engine import catalog, results
from clustering.engine.catalog import checked

STORED = Path(__file__).with_name("stored")
FILE = (STORED / "version-1.kstable").read_bytes()
LINKS = json.loads((STORED / "version-1-links.json").read_text())
CENTERS = json.loads((STORED / "version-1-centers.json").read_text())  # the file's, then the links'


def as_link(document):
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(document).encode())).decode()


def changed(path, value):
    document = place = json.loads(FILE)
    document["data"]["source"] = {"n": 7}
    *parents, last = path.split(".")
    for name in parents:
        place = place[name]
    place[last] = value
    return document


def test_a_version_1_file_opens_whole():
    scene = checked(storage.from_file(FILE))
    points = [[1.5, 2], [3, 1], [10, 12], [11, 9.25], [3, 1], [-4, 20], [7, 7]]
    assert scene.data.raw.tolist() == points
    assert scene.data.ids.tolist() == [0, 1, 3, 4, 5, 6, 7]
    assert (scene.data.name, scene.data.columns) == ("shop.csv", ("spend", "visits"))
    assert scene.data.standardize
    assert scene.settings == Settings(k=3, ell=1.5, seed=11, left="race", right="lazy")
    edits = [(edit.deleted.tolist(), edit.added.tolist()) for edit in scene.edits]
    assert edits == [([1], []), ([0], [[2.5, 8]]), ([], [[0, 0], [9, 9]])]
    assert results.live(scene)[results.seeds(scene)].tolist() == [9, 8, 4]


@pytest.mark.parametrize("stored", LINKS, ids=lambda stored: stored["points"])
def test_a_version_1_link_opens_whole(stored):
    scene = checked(storage.from_link(stored["link"]))
    points = (scene.data.raw + 0.0).astype("<f8").tobytes()
    assert sha256(points).hexdigest()[:16] == stored["points"]
    assert [edit.deleted.tolist() for edit in scene.edits] == [[3, 17], [9]]
    assert results.live(scene)[results.seeds(scene)].tolist() == stored["seeds"]


@pytest.mark.parametrize("index", range(1 + len(LINKS)))
def test_version_1_scenes_give_the_centers_that_they_gave_on_numpy_2_4(index):
    scene = storage.from_link(LINKS[index - 1]["link"]) if index else storage.from_file(FILE)
    for name, centers in CENTERS[index].items():
        method = catalog.method(scene, "descent" if name == "refined" else name)
        np.testing.assert_allclose(
            results.fit(scene, method).centers, centers, rtol=1e-8, atol=1e-9
        )


def test_the_stored_method_refined_is_the_race_with_the_stored_solver():
    document = changed("settings", {"left": "refined", "right": "refined", "solver": "swap"})
    settings = storage.from_link(as_link(document)).settings
    assert (settings.left, settings.right) == ("swap", "swap")


def test_own_data_and_long_histories_get_no_link():
    assert storage.to_link(Scene(from_bytes("a.csv", b"1,2\n3,4\n"))) is None
    drawn = np.random.default_rng(0).random((3_000, 2))
    scene = Scene(from_source(Recipe())).edited(added=drawn)
    assert storage.to_link(scene) is None
    assert storage.from_file(storage.to_file(scene)).digest == scene.digest


def test_a_file_that_names_a_source_falsely_stays_out_of_links():
    scene = storage.from_file(json.dumps(changed("version", 1)).encode())
    assert scene.data.raw[0].tolist() == [1.5, 2]
    assert storage.to_link(scene) is None


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("version", 3, "newer"),
        ("format", "other", "not a kstable scene"),
        ("settings.k", limits.K + 1, "k must"),
        ("settings.k", "3", "k must"),
        ("settings.ell", float("nan"), "ℓ must"),
        ("settings.size", 10**9, "coreset size"),
        ("settings.n_init", 10**6, "n_init"),
        ("settings.solver", "../x", "unknown solver"),
        ("settings.colour", 1, "unknown"),
        ("data.source", {"n": 10**9}, "generated rows"),
        ("data.source", "/etc/hosts", "no sample"),
        ("edits", [[[99], []]], "does not exist"),
        ("edits", [[[1], []], [[1], []]], "gone already"),
        ("edits", [[[], [[1e999, 0]]]], "finite"),
        ("edits", [[[], [[1, 2, 3]]]], "2 numbers"),
    ],
)
def test_refusals_name_the_cause(path, value, cause):
    document = changed(path, value)
    with pytest.raises(ValueError, match=cause):
        checked(storage.from_file(json.dumps(document).encode()))
    with pytest.raises(ValueError, match=cause):
        checked(storage.from_link(as_link(document)))


def test_damage_is_noticed():
    points = json.loads(FILE)["data"]["points"].encode()
    for content in (FILE[:-1], b"", FILE.replace(points, b"B" + points[1:]), b"[" * 10**5):
        with pytest.raises(ValueError, match="damaged"):
            storage.from_file(content)
    for link in (LINKS[0]["link"][:-6], "é", as_link([0] * 10**6)):
        with pytest.raises(ValueError, match="damaged"):
            storage.from_link(link)
