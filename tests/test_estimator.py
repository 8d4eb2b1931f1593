import pickle

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from clustering import StableKMeans
from clustering.core.distances import Metric
from clustering.core.problem import Solution
from clustering.measures.matching import compare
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
    ("settings", "extra", "cause"),
    [
        ({"n_clusters": 5}, {}, "n_samples=4 should be >= n_clusters=5"),
        ({"n_clusters": 0}, {}, "n_clusters must be a whole number"),
        ({"random_state": -1}, {}, "random_state must be a whole number"),
        ({}, {"keys": [1, 2, 3]}, "for each of the 4 rows"),
        ({}, {"keys": ["a", "b", "c", "a"]}, "keys must be distinct"),
        ({}, {"keys": [1, 2, 3, 4.5]}, "not 4.5"),
        ({}, {"sample_weight": [1, 1, 1, -1]}, "must not be negative"),
    ],
)
def test_refusals_name_their_cause(settings, extra, cause):
    with pytest.raises(ValueError, match=cause):
        StableKMeans(**{"n_clusters": 2} | settings).fit(blobs(4, 2), **extra)
