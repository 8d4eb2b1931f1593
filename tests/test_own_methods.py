"""A user's function, clusterer or file: what it may return, and all that can go wrong in it."""

import os
import threading
import time
from concurrent.futures import CancelledError

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clustering as c
from clustering.core import Problem
from clustering.core.cancellation import WATCHER
from clustering.data import storage
from clustering.engine import catalog, opening, results
from clustering.methods import scikit
from clustering.server.launch import prepare
from tests.helpers import blobs
from tests.pages import App, scene_of

X = blobs(90, 3, spread=0.3)
HALVES = "def halves(X, k, rng):\n    print('working')\n    return (X[:, 0] > 0).astype(int)\n"


@pytest.fixture(autouse=True)
def _no_methods_loaded(monkeypatch):
    monkeypatch.setattr(catalog, "_files", {})
    monkeypatch.setattr(opening, "given", None)


@pytest.fixture
def loaded(tmp_path):
    def load(source, name="mine.py", seconds=20):
        (tmp_path / name.partition(":")[0]).write_text(source)
        return catalog.method(scene_of(X), catalog.load(str(tmp_path / name), seconds))

    return load


def test_a_function_returns_centers_or_labels():
    line = np.array([[0.0], [1], [10], [11]])
    assert c.fit(line, 2, lambda X, k, rng: [[11], [0]]).labels.tolist() == [1, 1, 0, 0]
    found = c.fit(line, 2, lambda X, k, rng: [7.0, -1, 3, 3])
    assert (found.labels.tolist(), found.clusters, len(found.centers)) == ([1, -1, 0, 0], 2, 0)


def test_a_function_gets_a_generator_that_follows_the_seed_and_a_k_that_fits():
    def any_rows(X, k, rng):
        return X[rng.choice(len(X), k, replace=False)]

    first, again, other = (c.fit(X, 3, any_rows, seed=seed).centers for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert c.fit(X[:2], 5, any_rows).clusters == 2


@pytest.mark.parametrize(
    "model",
    [
        KMeans(),
        KMeans,
        GaussianMixture(),
        AgglomerativeClustering(),
        AgglomerativeClustering(None, distance_threshold=9),
        DBSCAN(1.5),
        make_pipeline(StandardScaler(), KMeans()),
    ],
    ids=repr,
)
def test_a_clusterer_is_copied_and_given_k(model):
    found, truth = c.fit(X, 3, model), c.fit(X, 3).labels
    assert found.clusters == len(set(zip(found.labels, truth, strict=True))) == 3
    assert not hasattr(model, "labels_")


def test_a_mixtures_rows_keep_their_own_labels():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(0, 0.1, (300, 2)), rng.normal((2, 0), 2, (300, 2))])
    for method in ("mixture", GaussianMixture()):
        found = c.fit(points, 2, method)
        nearest = np.linalg.norm(points[:, None] - found.centers, axis=2).argmin(axis=1)
        assert np.mean(found.labels[300:] == found.labels[0]) < 0.02
        assert np.mean(nearest[300:] == nearest[0]) > 0.2


@pytest.mark.parametrize("k", [2, 5, 12])
def test_merging_only_neighbours_gives_plain_wards_clusters(k):
    points = blobs(600, 7, spread=0.8)
    ours, plain = c.fit(points, k, "ward").labels, AgglomerativeClustering(k).fit_predict(points)
    assert len(set(zip(ours, plain, strict=True))) == k


FAULTS = {
    "return 1 / 0": "raised ZeroDivisionError at line 2: division by zero",
    "raise SystemExit(3)": "raised SystemExit at line 2",
    "pass": "but returned None",
    "return X[:2], [0] * len(X)": "but returned tuple",
    "return X[:, 0][:5]": r"but returned the shape \(5,\)",
    "return X[:4]": r"1 to 3 centers of 2 numbers each, but returned the shape \(4, 2\)",
    "return X[:3].T": r"but returned the shape \(2, 3\)",
    "return X[:0]": r"but returned the shape \(0, 2\)",
    "return X[:3] * float('nan')": "a center with NaN",
    "return X[:, 0] * float('nan')": "the label NaN",
    "return [0.5] * len(X)": "the label 0.5",
    "return [-2] * len(X)": "the label -2",
    "return ['a'] * len(X)": "whole-number labels",
    "X -= 1; return X[:k]": "changed its input",
}


@pytest.mark.parametrize(("body", "cause"), FAULTS.items())
def test_a_fault_names_the_method_and_the_cause(body, cause, loaded):
    source, names, points = f"def faulty(X, k, rng):\n    {body}\n", {}, X.copy()
    exec(source, names)
    for call in (c.fit, c.sensitivity, lambda X, k, f: c.replay(X, k, algorithm=f).at(90)):
        with pytest.raises(ValueError, match="the method faulty "):
            call(points, 3, names["faulty"])
    with pytest.raises(ValueError, match=f"the method mine.py .*{cause}"):
        loaded(source).fit(Problem.of(points, 3))
    assert np.array_equal(points, X)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(X, k, rng):\n    while True: pass", "was stopped after 2 seconds"),
        ("while True: pass", "was stopped after 2 seconds"),
        ("import os\ndef f(X, k, rng): os._exit(7)", "crashed: its process ended with code 7"),
        ("def f(X, k, rng): return input()", "raised EOFError"),
        ("def f(X, k, rng) return", "cannot be loaded: SyntaxError"),
        ("\nimport absent", "cannot be loaded: ModuleNotFoundError at line 2"),
        ("x = 1", "the file has no function"),
        ("def f(X, k, rng): pass\ndef g(X, k, rng): pass", "could be f or g; .* mine.py:f"),
    ],
)
def test_a_file_cannot_harm_the_app(source, cause, loaded):
    with pytest.raises(ValueError, match=f"the method mine.py .*{cause}"):
        loaded(source, seconds=2 if "while" in source else 20).fit(Problem.of(X, 3))


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (HALVES + "def helper(a, b, c): pass", "mine.py"),
        (HALVES.replace("rng", "random"), "mine.py"),
        (HALVES + "def other(X, k, rng): pass", "mine.py:halves"),
        (HALVES + "def other(X, k, rng): pass\nmethod = halves", "mine.py"),
        ("from sklearn.cluster import KMeans\nmodel = KMeans()", "mine.py"),
        ("from beside import halves as method", "mine.py"),
    ],
)
def test_a_files_method_is_found(source, name, loaded, tmp_path):
    (tmp_path / "beside.py").write_text(HALVES)
    assert loaded(source, name).fit(Problem.of([[-1], [-2], [5]], 2)).clusters == 2


def test_an_edit_to_the_file_is_picked_up(loaded):
    scene = scene_of(X)
    assert results.fit(scene, loaded(HALVES)).clusters == 2
    assert results.fit(scene, loaded(HALVES.replace("> 0", "> 99"))).clusters == 1


@pytest.mark.skipif(os.name == "nt", reason="asks whether a process exists by a signal")
def test_an_abandoned_method_ends_within_a_second(loaded, tmp_path):
    mark = tmp_path / "pid"
    body = f"    open({str(mark)!r}, 'w').write(str(os.getpid()))\n    while True: pass"
    method = loaded(f"import os\ndef f(X, k, rng):\n{body}")

    def leave_once_it_runs():
        if mark.exists() and mark.read_text():
            raise CancelledError

    with WATCHER.set(leave_once_it_runs), pytest.raises(CancelledError):
        method.fit(Problem.of(X, 3))
    for thread in threading.enumerate():
        if "exchange" in thread.name:
            thread.join(10)
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)


@pytest.mark.parametrize("name", ["kmeans", "warm", "greedy", "mixture", "density", "ward"])
def test_a_fit_in_its_own_process_gives_the_same(name, monkeypatch):
    here = c.fit(X, 4, name)
    monkeypatch.setattr(scikit, "_BRIEF", -1)
    with WATCHER.set(time.monotonic):
        there = c.fit(X, 4, name)
    assert np.array_equal(here.labels, there.labels)
    assert np.array_equal(here.centers, there.centers)


def test_a_stream_waits_for_a_method_that_needs_some_rows():
    trace = c.replay(X, 3, algorithm=HDBSCAN(min_cluster_size=10))
    assert (len(trace.at(9)), len(trace.at(90))) == (0, 3)


def test_the_command_line_puts_the_first_method_on_the_right(tmp_path):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text(HALVES)
    methods = ["--method", str(tmp_path / "a.py"), f"--method={tmp_path / 'b.py'}"]
    assert prepare([*methods, "--server.port", "1"]) == ["--server.port", "1"]
    assert (catalog.names()[:2], opening.given.settings.right) == (["a.py", "b.py"], "a.py")
    (tmp_path / "more").mkdir()
    (tmp_path / "more/a.py").write_text(HALVES)
    for path, cause in (("more/a.py", "two methods are called a.py"), ("c.py", "neither a file")):
        with pytest.raises(ValueError, match=cause):
            prepare(["--method", str(tmp_path / path)])


def test_a_scene_that_names_a_file_opens_says_so_and_runs_nothing(tmp_path):
    (path := tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    scene = storage.from_file(storage.to_file(scene_of(X, right=str(path)).edited([0])))
    app = App(catalog.checked(scene))
    assert "on the left" in app.show("playground", {"more-tools": True})
    assert "is not loaded" in app.states()[1]["message"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("page", "controls"),
    [
        ("playground", {"details": True}),
        ("algorithms", {"algorithms-tab": "table", "trials-20": 2}),
        ("sensitivity", {}),
        ("stream", {}),
        ("stream", {"stream-tab": "many"}),
    ],
)
def test_every_page_shows_a_method_or_its_fault_as_text(page, controls, loaded):
    name = "*a*_<b>[x](y).py" if os.name != "nt" else "mine.py"
    loaded(HALVES, name)
    app = App(scene_of(X[:30], right=name).edited([0]))
    assert name not in app.show(page, controls)
    loaded("def f(X, k, rng): raise KeyError('<i>')", name)
    text = app.show(page, controls) + str(app.states())
    assert "raised KeyError at line 1" in text
