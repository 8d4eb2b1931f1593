"""The contract that every method of the table keeps."""

import numpy as np
import pytest

import clustering as c
from clustering.core.keys import content_keys
from clustering.core.problem import NOISE, Problem
from clustering.engine import opening, results, sensitivities
from clustering.measures.matching import compare
from clustering.methods.solvers.moves import centers_of
from clustering.methods.table import METHODS, resolve
from clustering.server.launch import prepare
from tests.helpers import blobs, odd_inputs, solutions
from tests.pages import App

pytestmark = pytest.mark.parametrize("name", METHODS)


def rows_for(name, points):
    return points[-14:] if name == "exact" else points


def assert_sound(found, points, k):
    distinct = len(np.unique(points, axis=0))
    assert found.labels.shape == (len(points),)
    assert set(found.labels.tolist()) <= {NOISE, *range(found.clusters)}
    assert found.clusters <= distinct
    if len(found.centers):
        assert found.centers.shape == (found.clusters, points.shape[1])
        assert np.isfinite(found.centers).all()
        assert found.clusters <= k
    if found.voronoi and len(points):
        lengths = np.hypot.reduce(points[:, None] - found.centers, axis=2, initial=0.0)
        own = lengths[np.arange(len(points)), found.labels]
        np.testing.assert_allclose(own, lengths.min(axis=1), rtol=1e-6)


@pytest.mark.parametrize("data", odd_inputs())
@pytest.mark.parametrize("ell", [1, 2, 60])
def test_odd_inputs_down_to_no_rows_and_back(name, data, ell):
    X = rows_for(name, odd_inputs()[data])
    masks = [np.arange(len(X)) < count for count in (len(X), 2, 1, 0, len(X))]
    for found, rows, _ in solutions(resolve(name, size=40), Problem.of(X, 5, ell), masks):
        assert_sound(found, X[rows], 5)
        assert set(found.seeds) <= set(rows)


@pytest.mark.parametrize("n", [1, 12])
def test_rows_at_one_place_are_one_cluster(name, n):
    found = METHODS[name].fit(Problem.of(np.full((n, 2), 3.0), 4))
    assert (found.labels.tolist(), found.clusters) == ([0] * n, 1)


def test_with_k_above_n_each_row_is_its_own_cluster(name):
    labels = METHODS[name].fit(Problem.of(blobs(4, 2), 9)).labels
    assert sorted(labels) == ([NOISE] * 4 if name == "density" else [0, 1, 2, 3])  # it takes no k


def test_results_repeat_and_ignore_deleted_rows(name):
    X = rows_for(name, np.vstack([blobs(200, 3), [[1e4, 1e4]]]))
    masks = [np.ones(len(X), bool), X[:, 0] < 1e4]
    first, second = (solutions(METHODS[name], Problem.of(X, 3), masks)[1][0] for _ in range(2))
    assert np.array_equal(first.labels, second.labels)
    assert np.allclose(first.centers, second.centers)
    assert np.abs(first.centers).max(initial=0) < 20


def test_what_the_table_promises_of_order_and_seeds_holds(name):
    method, X = METHODS[name], rows_for(name, np.random.default_rng(0).random((300, 2)))
    order = np.random.default_rng(1).permutation(len(X))
    first = method.fit(Problem.of(X, 6))
    reordered = compare(first.on(order), method.fit(Problem.of(X[order], 6))).moved
    reseeded = [compare(first, method.fit(Problem.of(X, 6, seed=s))).moved for s in range(1, 9)]
    assert reordered == 0 or not method.order_free
    assert method.random or not any(reseeded)


@pytest.fixture
def opened(name, tmp_path, monkeypatch):
    """Points with duplicates, and the scene that `kstable FILE --method NAME` opens on them."""
    X = rows_for(name, np.random.default_rng(2).random((150, 2)).round(1) * [1, 1.3])
    np.save(tmp_path / "points.npy", X)
    monkeypatch.setattr(opening, "given", None)
    prepare([str(tmp_path / "points.npy"), "--method", name])
    return X, opening.given.with_settings(k=4, seed=5, left=name)


def test_the_command_line_the_page_and_python_give_the_same_clusters(name, opened):
    (X, scene), found = opened, c.fit(opened[0], 4, name, seed=5)
    app = App(scene)
    app.show("playground")
    for state in app.states().values():
        assert np.array_equal(state["labels"], found.labels.astype(np.uint8))
        assert len(state["centers"]) == len(found.centers)
    assert np.array_equal(results.fit(scene, METHODS[name]).centers, found.centers)
    assert np.array_equal(results.problem(scene).points, X)


def test_a_stream_ends_on_the_offline_result_unless_history_matters(name, opened):
    (X, scene), method = opened, resolve(name, size=12)
    X, keys = X[:40], content_keys(X)[:40]
    last = c.replay(X, 4, algorithm=name, seed=5, keys=keys, size=12).at(len(X))
    assert 0 < len(last) <= 4 or name == "density"
    if not method.follows_edits:
        problem = Problem.of(X, 4, 2, scene.settings.seed, keys)
        assert np.array_equal(last, centers_of(problem, method.fit(problem)))


def test_the_page_and_python_measure_the_same_sensitivity(name, opened):
    X, scene = opened
    shown = sensitivities.job(scene, METHODS[name], 4)[1](lambda _: None)
    found = c.sensitivity(X, 4, name, trials=4, seed=5)
    for figure in ("reshuffles", "moved", "cost"):
        assert vars(getattr(shown, figure)) == vars(getattr(found, figure))
    assert np.array_equal(
        found.trials.rows, c.sensitivity(X, 4, "race", trials=4, seed=5).trials.rows
    )
