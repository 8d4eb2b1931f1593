import inspect
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from clustering import StableKMeans, limits
from clustering.core.distances import Metric
from clustering.core.problem import Problem, Solution
from clustering.measures.matching import compare
from clustering.methods import stable
from clustering.methods.solvers import descent, grid
from clustering.methods.table import METHODS
from tests.helpers import blobs, odd_inputs


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([StableKMeans()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_case_worked_by_hand():
    model = StableKMeans(2).fit([[9, 0], [0, 0], [0, 2], [9, 4]], sample_weight=[3, 1, 1, 1])
    assert model.cluster_centers_.tolist() == [[0, 1], [9, 1]]
    assert model.labels_.tolist() == [1, 0, 0, 1]
    assert model.inertia_ == 14
    assert model.transform([[0, 1]]).tolist() == [[0, 9]]
    assert model.score([[0, 4]]) == -9
    assert pickle.loads(pickle.dumps(model)).predict([[5, 0]]).tolist() == [1]


@pytest.mark.parametrize("n", [2_000, 80_000])
def test_every_cluster_of_a_grid_is_found(n):
    rng = np.random.default_rng(0)
    truth = rng.choice(25, n, p=np.arange(1, 26) / 325)
    points = 10.0 * np.column_stack(np.divmod(truth, 5)) + rng.normal(0, 0.8, (n, 2))
    for seed in range(3):
        labels = StableKMeans(25, random_state=seed).fit_predict(points)
        assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 25


@pytest.mark.parametrize(("n", "decimals"), [(300, 9), (5_000, 9), (5_000, 1), (70_000, 9)])
def test_the_order_of_the_rows_is_no_matter(n, decimals):
    points = np.random.default_rng(1).random((n, 2)).round(decimals) * [1, 1.1]
    order = np.argsort(points[:, 0])
    first, second = StableKMeans(7).fit(points), StableKMeans(7).fit(points[order])
    np.testing.assert_allclose(first.cluster_centers_, second.cluster_centers_, atol=1e-9)
    assert np.array_equal(first.labels_[order], second.labels_)


@pytest.mark.parametrize("n", [1_000, 6_000])
def test_clusters_of_noise_survive_a_deletion(n):
    rng = np.random.default_rng(2)
    points, reshuffles = rng.random((n, 2)), 0
    for seed in range(8):
        before = StableKMeans(8, random_state=seed).fit(points)
        for row in rng.integers(len(points), size=5):
            after = StableKMeans(8, random_state=seed).fit(np.delete(points, row, axis=0))
            reshuffles += np.mean(np.delete(before.labels_, row) != after.labels_) > 0.05
    assert reshuffles <= 6  # of 40; three standard errors above a rate of 5%


def thresholds(k):
    """The greatest number of rows before each constant on the estimator's path takes effect."""
    on_grid = grid.CELLS * grid.ROWS * k
    return {
        "cells": stable.CELLS,
        "margin": int(stable.MARGIN * k / stable.MISSED),
        "tolerance": descent.SMALL // k,
        "bounds": int(descent.MEDIUM * descent.SMALL / k),
        "sample": stable.SAMPLE,
        "twice the sample": 2 * stable.SAMPLE,
        "grid": on_grid + grid.ROWS - 1,
    }


@pytest.mark.parametrize("name", thresholds(8))
def test_the_row_that_crosses_a_threshold_is_like_any_other(name):
    n = thresholds(8)[name] + 1
    trials, reshuffles = 64 if n < 10_000 else 24, 0
    for trial in range(trials):
        points, seed = np.random.default_rng([n, trial]).random((n, 2)), trial * (trial % 2)
        before, after = (StableKMeans(8, random_state=seed).fit(points[cut:]) for cut in (0, 1))
        old = Solution(before.labels_[1:], before.cluster_centers_)
        reshuffles += compare(old, Solution(after.labels_, after.cluster_centers_)).reshuffled
    rate = 1.6 / np.sqrt(n)  # one row's sway; the rate that noise shows away from any threshold
    assert reshuffles <= stats.binom.ppf(0.999, trials, rate)


@pytest.mark.parametrize("n", [100, 3_000, 70_000])
@pytest.mark.parametrize("duplicates", [0, 0.01, 0.9])
def test_the_estimator_gives_exactly_what_the_method_gives(n, duplicates):
    points = np.random.default_rng(4).random((n, 2))
    points[: int(duplicates * n)] = points[-1 - np.arange(int(duplicates * n)) % (n // 10)]
    model = StableKMeans(8, random_state=5).fit(points)
    found = METHODS["stable"].fit(Problem.of(points, 8, seed=5))
    assert np.array_equal(model.cluster_centers_, found.centers)
    assert np.array_equal(model.labels_, found.labels)


@pytest.mark.parametrize("spell", [int, "row {}".format])
def test_keys_keep_the_clusters_when_a_scaler_moves_every_row(spell):
    points = np.random.default_rng(3).random((2_000, 2)) * [1, 500]
    keys = np.array([spell(row) for row in range(len(points))])

    def fit(rows):
        steps = make_pipeline(StandardScaler(), StableKMeans(11))
        return steps.fit(points[rows], stablekmeans__keys=keys[rows])

    before, reshuffles = fit(slice(None)), 0
    assert np.array_equal(before.predict(points), before[-1].labels_)
    for row in range(10):
        rows = np.delete(np.arange(len(points)), row)
        old, new = before[-1], fit(rows)[-1]
        first = Solution(old.labels_[rows], old.cluster_centers_)
        reshuffles += compare(first, Solution(new.labels_, new.cluster_centers_)).reshuffled
    assert reshuffles <= 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("k", [1, 3, 12])
@pytest.mark.parametrize("kind", odd_inputs())
def test_odd_inputs_give_finite_centers_and_their_labels(kind, k):
    points = odd_inputs()[kind]
    k = min(k, len(points))
    model = StableKMeans(k).fit(points)
    centers = model.cluster_centers_
    assert centers.shape == (k, points.shape[1])
    assert np.isfinite(centers).all()
    assert np.isfinite(model.transform(points)).all()
    assert not np.isnan(model.inertia_)
    assert np.array_equal(model.labels_, Metric.fit(points).nearest(points, centers)[0])
    assert np.array_equal(model.labels_, model.predict(points))
    assert len(set(model.labels_)) == min(k, len(np.unique(points, axis=0)))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_is_no_matter(scale):
    points, keys = blobs(1_500, 5), np.arange(1_500)
    plain, scaled = (StableKMeans(5).fit(points * s, keys=keys) for s in (1, scale))
    assert np.array_equal(plain.labels_, scaled.labels_)


def test_too_few_distinct_points_are_all_centers():
    points = np.repeat([[0.0, 1], [5, 5]], 400, axis=0)
    with pytest.warns(ConvergenceWarning, match="only 2 distinct points"):
        model = StableKMeans(4).fit(points)
    assert model.inertia_ == 0


@pytest.mark.parametrize(
    "name", ["__init__", "fit", "fit_predict", "fit_transform", "predict", "transform", "score"]
)
def test_the_signatures_cover_those_of_kmeans(name):
    ours, theirs = (inspect.signature(getattr(c, name)).parameters for c in (StableKMeans, KMeans))
    assert list(ours)[: len(theirs)] == list(theirs)
    for argument, parameter in theirs.items():
        assert ours[argument].kind == parameter.kind
        assert ours[argument].default == parameter.default or argument in ("tol", "random_state")


@pytest.mark.parametrize("dtype", [np.float32, np.float64, int])
def test_the_fitted_attributes_cover_those_of_kmeans(dtype):
    frame = pd.DataFrame(10 * blobs(200, 3), columns=["a", "b"]).astype(dtype)
    ours, theirs = (c(3).set_output(transform="pandas").fit(frame) for c in (StableKMeans, KMeans))
    for name in (name for name in dir(theirs) if not name.startswith("_")):
        mine, other = getattr(ours, name), getattr(theirs, name)
        if name.endswith("_"):
            assert type(mine) is type(other)
            assert np.shape(mine) == np.shape(other)
            assert np.asarray(mine).dtype == np.asarray(other).dtype
    table = ours.fit_transform(frame)
    assert list(table) == ["stablekmeans0", "stablekmeans1", "stablekmeans2"]
    assert list(table.dtypes) == list(theirs.transform(frame).dtypes)


@pytest.mark.parametrize("n", [500, 70_000])
@pytest.mark.parametrize(
    "settings", [{"tol": 0, "max_iter": 1}, {"tol": 0, "max_iter": 7}, {"tol": 1e-4}, {"tol": 0.02}]
)
def test_from_given_centers_it_takes_the_steps_of_kmeans(n, settings):
    rng = np.random.default_rng(6)
    points, weights = rng.random((n, 2)), rng.uniform(0.5, 2, n)
    ours, theirs = (
        c(6, init=points[:6], **settings).fit(points, sample_weight=weights)
        for c in (StableKMeans, KMeans)
    )
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-9)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert theirs.n_iter_ - ours.n_iter_ in (0, 1)  # KMeans counts the step that moves nothing


def test_given_centers_make_one_run_and_an_empty_one_restarts():
    points = np.array([[0.0], [1], [10], [11], [500]])
    model = StableKMeans(2, init=[[400], [0]], n_init=3)
    with pytest.warns(RuntimeWarning, match="one run, not n_init=3"):
        model.fit(points, sample_weight=[1, 1, 1, 1, 0])
    assert sorted(model.cluster_centers_.ravel()) == [0.5, 10.5]


@pytest.mark.parametrize(("n_init", "runs"), [("auto", 10), (3, 3)])
@pytest.mark.parametrize("copy_x", [True, False])
def test_a_function_gives_each_runs_start(n_init, runs, copy_x):
    points, starts = blobs(300, 6), []

    def init(X, k, random_state):
        assert np.shares_memory(X, points) != copy_x
        starts.append(X[random_state.choice(len(X), k, replace=False)])
        return starts[-1]

    model = StableKMeans(6, init=init, n_init=n_init, copy_x=copy_x).fit(points)
    costs = [StableKMeans(6, init=start).fit(points).inertia_ for start in starts]
    assert len(starts) == runs
    assert model.inertia_ == pytest.approx(min(costs))
    assert np.array_equal(points, blobs(300, 6))


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_more_runs_cost_less_in_any_order_of_the_rows(init):
    points = np.random.default_rng(7).random((400, 2))
    models = [StableKMeans(12, init=init, n_init=runs).fit(points) for runs in (1, 3, 10)]
    assert models[0].inertia_ >= models[1].inertia_ >= models[2].inertia_ < models[0].inertia_
    backwards = StableKMeans(12, init=init, n_init=10).fit(points[::-1])
    assert np.array_equal(backwards.labels_[::-1], models[2].labels_)


def test_max_iter_and_tol_end_the_run_after_the_search():
    points = np.random.default_rng(8).random((20_000, 2))
    steps = [
        StableKMeans(8, **settings).fit(points).n_iter_
        for settings in ({"max_iter": 2}, {"tol": 1}, {}, {"tol": 0})
    ]
    assert steps[:2] == [2, 1]
    assert 2 < steps[2] < steps[3]


def test_verbose_prints_each_step_and_changes_nothing(capsys):
    points = np.random.default_rng(9).random((2_000, 2))
    quiet = StableKMeans(8).fit(points)
    assert capsys.readouterr().out == ""
    loud = StableKMeans(8, verbose=1).fit(points)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 1 + loud.n_iter_
    assert float(lines[-1].split()[-1].rstrip(".")) == pytest.approx(loud.inertia_)
    assert np.array_equal(loud.cluster_centers_, quiet.cluster_centers_)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.lil_array])
def test_a_sparse_matrix_gives_the_dense_result(form):
    points = np.maximum(blobs(600, 4, d=12) - 3, 0)
    dense, model = StableKMeans(4).fit(points), StableKMeans(4).fit(form(points))
    assert np.array_equal(model.cluster_centers_, dense.cluster_centers_)
    for method in ("predict", "transform", "score"):
        assert np.array_equal(getattr(model, method)(form(points)), getattr(dense, method)(points))


def test_a_sparse_matrix_too_large_to_copy_is_refused_before_the_copy():
    matrix = sparse.eye_array(1_000, limits.CELLS // 1_000 + 1, format="csr")
    tracemalloc.start()
    with pytest.raises(ValueError, match="TruncatedSVD"):
        StableKMeans().fit(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < limits.CELLS


def test_weights_and_keys_reach_fit_by_every_route():
    rng = np.random.default_rng(10)
    points, weights, keys = rng.random((300, 2)), rng.exponential(size=300), np.arange(300)
    model = StableKMeans(7).fit(points, sample_weight=weights, keys=keys)
    table = model.transform(points)
    assert np.array_equal(
        StableKMeans(7).fit_predict(points, None, weights, keys=keys), model.labels_
    )
    assert np.array_equal(StableKMeans(7).fit_transform(points, None, weights, keys=keys), table)
    with config_context(enable_metadata_routing=True):
        step = StableKMeans(7).set_fit_request(sample_weight=True, keys=True)
        steps = make_pipeline(step.set_score_request(sample_weight=True))
        metadata = {"sample_weight": weights, "keys": keys}
        assert np.array_equal(steps.fit_predict(points, **metadata), model.labels_)
        assert np.array_equal(steps.fit_transform(points, **metadata), table)
        assert steps.score(points, sample_weight=weights) == pytest.approx(-model.inertia_)


@pytest.mark.parametrize(
    ("settings", "extra", "cause"),
    [
        ({"n_clusters": 5}, {}, "n_samples=4 should be >= n_clusters=5"),
        ({"n_clusters": 0}, {}, "n_clusters must be a whole number"),
        ({"random_state": -1}, {}, "random_state must be a whole number"),
        ({"init": "forgy"}, {}, 'init must be "k-means\\+\\+", "random", an array'),
        ({"init": None}, {}, "init must be"),
        ({"init": [[0, 0], [np.nan, 0]]}, {}, "init contains NaN"),
        ({"init": np.zeros((3, 2))}, {}, r"init has the shape \(3, 2\), expected \(2, 2\)"),
        ({"init": lambda X, k, random_state: X[:1]}, {}, "init has the shape"),
        ({"n_init": 0}, {}, "n_init, unless .auto., must be a whole number"),
        ({"max_iter": 0}, {}, "max_iter must be a whole number"),
        ({"tol": -1}, {}, "tol, unless .auto., must be a finite number"),
        ({"verbose": "yes"}, {}, "verbose must be a whole number"),
        ({"copy_x": "no"}, {}, "copy_x must be True or False"),
        ({"algorithm": "elkan"}, {}, 'use "lloyd"'),
        ({}, {"keys": [1, 2, 3]}, "for each of the 4 rows"),
        ({}, {"keys": ["a", "b", "c", "a"]}, "keys must be distinct"),
        ({}, {"keys": [1, 2, 3, 4.5]}, "not 4.5"),
        ({}, {"sample_weight": [1, 1, 1, -1]}, "must not be negative"),
    ],
)
def test_refusals_name_their_cause(settings, extra, cause):
    with pytest.raises(ValueError, match=cause):
        StableKMeans(**{"n_clusters": 2} | settings).fit(blobs(4, 2), **extra)
