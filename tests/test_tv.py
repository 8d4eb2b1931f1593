import numpy as np
import pytest

import clustering as c
from clustering.core.distances import Metric
from clustering.measures import tv
from clustering.measures.estimate import Rate, mean_of
from clustering.measures.exact import inclusion, tv_distance
from clustering.measures.tv import row_tvs
from tests.helpers import TINY, blobs, odd_inputs


@pytest.fixture(params=[0, tv._ENUMERATED], ids=["estimated", "exact"])
def enumerated(request, monkeypatch):
    monkeypatch.setattr(tv, "_ENUMERATED", request.param)


def exact_tv(k, deleted, ell=2.0, X=TINY):
    without = c.exact_distribution(X, k, ell=ell, deleted=deleted)
    return tv_distance(c.exact_distribution(X, k, ell=ell), without)


def test_rows_tvs_worked_by_hand():
    chances = inclusion(c.exact_distribution([[0], [1], [3]], 2), 3)
    assert chances == pytest.approx([41 / 65, 61 / 130, 9 / 10])


@pytest.mark.parametrize(("k", "ell"), [(1, 2), (2, 1), (3, 2), (4, 60), (6, 2)])
def test_influence_matches_enumeration(k, ell, enumerated):
    found = c.influence(TINY, k, ell=ell, runs=1500)
    exact = [exact_tv(k, [row], ell) for row in range(6)]
    assert (np.abs(found.value - exact) <= 4.5 * found.stderr + 1e-9).all()
    assert found.value.sum() == pytest.approx(min(k, 5))


@pytest.mark.parametrize("deleted", [[], [1], [1, 5], [0, 3], [0, 2, 3, 4], range(5), range(6)])
@pytest.mark.parametrize(("k", "ell"), [(1, 2), (2, 2), (3, 1), (3, 5), (6, 2)])
def test_deletion_tv_matches_enumeration(deleted, k, ell, enumerated):
    found = c.deletion_tv(TINY, k, deleted, ell=ell, runs=400)
    assert abs(found.value - exact_tv(k, deleted, ell)) <= 4.5 * found.stderr + 1e-9


def test_standard_errors_match_the_scatter_between_seeds():
    found = [c.deletion_tv(blobs(200, 3), 3, range(20), seed=seed, runs=16) for seed in range(100)]
    ratio = np.std([f.value for f in found]) / np.sqrt(np.mean([f.stderr**2 for f in found]))
    assert abs(ratio - 1) < 4.5 / np.sqrt(2 * 100)


def test_merging_estimates_equals_one_long_run(monkeypatch):
    monkeypatch.setattr(tv, "_ENUMERATED", 0)
    parts = [row_tvs(TINY, 3, Metric(), 0, runs) for runs in (range(1), range(1, 9), range(9))]
    merged = parts[0].merged(parts[1])
    assert merged.value == pytest.approx(parts[2].value)
    assert merged.stderr == pytest.approx(parts[2].stderr)


def test_mean_and_interval():
    assert mean_of([1e9 + 1, 1e9 + 3]).stderr == 1
    assert Rate(0, 100).interval == pytest.approx((0, 0.037), abs=1e-3)


@pytest.mark.parametrize("name", odd_inputs())
@pytest.mark.parametrize("ell", [1, 2, 60])
def test_odd_inputs_give_finite_figures(name, ell):
    X = odd_inputs()[name]
    for found in (
        c.influence(X, 4, ell=ell, runs=4),
        c.deletion_tv(X, 4, [0], ell=ell, runs=4),
        c.coreset_influence(X, 4, size=5, ell=ell, runs=4),
        c.coreset_deletion_tv(X, 4, [0], size=5, ell=ell, runs=4),
    ):
        assert np.isfinite([found.value, found.stderr]).all()


def test_enumeration_refuses_large_inputs():
    with pytest.raises(ValueError, match="outcomes"):
        c.exact_distribution(blobs(100_000, 2), 50_000)
